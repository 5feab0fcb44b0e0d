"""Listening on a port, and stopping cleanly."""

import asyncio
import errno
import ipaddress
import os
import socket

import uvicorn
from fastapi import FastAPI

from outplay.errors import InputError

SWITCH_SECONDS = 0.0005
"""For `sys.setswitchinterval`. A request waits this long for the GIL at each of its many steps
while rules run as Python or the engine compiles, and Python's own 5 ms would add up."""
SEARCH_NICENESS = 5
"""Searches fill every core, and a quick request should not wait its turn behind them."""
PARTING_SECONDS = 1


def listen(host: str, port: int) -> socket.socket:
    """Port 0 is any free one."""
    try:
        found = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)
        family, *_, address = min(found, key=lambda each: each[0] != socket.AF_INET)
        listener = socket.create_server(address, family=family)
    except (socket.gaierror, UnicodeError):
        raise InputError(f"Cannot listen on {host!r}: there is no such host.") from None
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise InputError(f"Port {port} is in use. Choose another with --port.") from None
        cause = os.strerror(error.errno) if error.errno else error
        raise InputError(f"Cannot listen on {host}, port {port}: {cause}.") from None
    # Without it, each answer's body waits for the client to acknowledge its head.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def is_loopback(listener: socket.socket) -> bool:
    return ipaddress.ip_address(listener.getsockname()[0]).is_loopback


def url_of(listener: socket.socket) -> str:
    """Where a browser on this machine finds it."""
    host, port, *_ = listener.getsockname()
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class Server(uvicorn.Server):
    def __init__(self, app: FastAPI) -> None:
        config = uvicorn.Config(
            app,
            log_config=None,
            log_level="warning",
            access_log=False,
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=PARTING_SECONDS,
        )
        super().__init__(config)
        self._lanes = app.state.lanes

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        """uvicorn waits for each request to end, so their searches are stopped first."""
        self._lanes.close()
        await super().shutdown(sockets)
        for _ in range(100):
            if not self._lanes.are_idle():
                await asyncio.sleep(PARTING_SECONDS / 100)
