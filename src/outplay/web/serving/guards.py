"""What stands between the network and the routes: who may ask, and how much."""

import asyncio
import ipaddress
import re
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from outplay.errors import InputError
from outplay.web.serving.failures import BUSY, Refusal, refusal_for
from outplay.web.serving.limits import MAX_BODY_BYTES, MAX_REQUESTS, MAX_UPLOAD_BYTES

BODY_SECONDS = 30
UPLOAD_PATHS = ("/api/load", "/api/save")
SAFETY_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data: blob:; object-src 'none'; "
    "base-uri 'none'; form-action 'self'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}

_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::[0-9]{1,5})?")
_ORIGIN = re.compile(r"([a-z][a-z0-9+.-]*)://([^/]+)/?")
_USUAL_PORTS = {"http": ":80", "https": ":443"}


@dataclass(frozen=True)
class Trust:
    """Beside this machine's own names and the server's own page."""

    hosts: tuple[str, ...] = ()
    origins: tuple[str, ...] = ()
    any_address: bool = False
    """Whether a Host may be any IP address. Only a name can be pointed here by another site."""

    def knows_host(self, header: str) -> bool:
        if (name := host_name(header)) is None:
            return False
        if name == "localhost" or name in self.hosts:
            return True
        try:
            return ipaddress.ip_address(name).is_loopback or self.any_address
        except ValueError:
            return False

    def knows_origin(self, origin: str, host: str) -> bool:
        own = (f"{scheme}://{host.lower()}" for scheme in _USUAL_PORTS)
        return "*" in self.origins or origin.lower() in (*own, *self.origins)


def host_name(text: str) -> str | None:
    """Without its port. None if this is no host."""
    match = _HOST.fullmatch(text.strip().lower())
    return (match[1] or match[2]) if match else None


def read_host(text: str) -> str:
    if (name := host_name(text)) is None:
        raise InputError(f"--allow-host takes a name such as games.example.org, not {text!r}.")
    return name


def read_origin(text: str) -> str:
    """As a browser would send it."""
    if text == "*":
        return text
    match = _ORIGIN.fullmatch(text.strip().lower())
    if not match or host_name(match[2]) is None:
        raise InputError(
            f"--allow-origin takes an origin such as http://localhost:5173, not {text!r}."
        )
    return f"{match[1]}://{match[2].removesuffix(_USUAL_PORTS.get(match[1], ''))}"


class Gate:
    """Turns away other sites' pages, and those that have pointed their own name at this machine."""

    def __init__(self, app: ASGIApp, trust: Trust) -> None:
        self._app, self._trust = app, trust

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_safely(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(SAFETY_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope)) if scope["type"] == "http" else None
        await (refusal.response() if refusal else self._app)(scope, receive, send_safely)

    def _refusal(self, headers: Headers) -> Refusal | None:
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._trust.knows_host(host):
            advice = "To allow a name, start it with --allow-host."
            return Refusal(403, f"This server does not answer to the host {host!r:.100}. {advice}")
        if origin is not None and not self._trust.knows_origin(origin, host):
            advice = "To allow one, start it with --allow-origin."
            return Refusal(403, f"This server takes no request from {origin!r:.100}. {advice}")
        return None


class Intake:
    """Caps the requests at once and their bodies, and gives every exception an answer."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._requests = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        has_answered = False

        async def send_noted(message: Message) -> None:
            nonlocal has_answered
            has_answered = True
            await send(message)

        self._requests += 1
        try:
            if self._requests > MAX_REQUESTS:
                raise Refusal(BUSY, f"The server is busy with {MAX_REQUESTS} requests. Try again.")
            body = await _read_body(scope, receive)
            await self._app(scope, _starting_with(body, receive), send_noted)
        except Exception as error:
            refusal = refusal_for(error, scope.get("state", {}).get("own_game"))
            if not has_answered:
                await refusal.response()(scope, receive, send)
        finally:
            self._requests -= 1


async def _read_body(scope: Scope, receive: Receive) -> bytes:
    """A chunked body states no length, so the bytes are counted as they come."""
    headers, body = Headers(scope=scope), bytearray()
    most = MAX_UPLOAD_BYTES if scope["path"] in UPLOAD_PATHS else MAX_BODY_BYTES
    too_large = Refusal(413, f"The body is larger than {most:,} bytes, the limit.")
    if int(headers.get("content-length", 0)) > most:
        raise too_large
    try:
        async with asyncio.timeout(BODY_SECONDS):
            while True:
                message = await receive()
                if message["type"] == "http.disconnect":
                    raise Refusal(400, "The body was cut short.")
                body += message.get("body", b"")
                if len(body) > most:
                    raise too_large
                if not message.get("more_body"):
                    break
    except TimeoutError:
        raise Refusal(408, f"The body took more than {BODY_SECONDS} s, the limit.") from None
    except asyncio.CancelledError:
        raise Refusal(BUSY, "The server is stopping.") from None
    media_type = headers.get("content-type", "").partition(";")[0].strip().lower()
    if body and scope["method"] == "POST" and media_type != "application/json":
        raise Refusal(415, "Send the body as JSON, with Content-Type: application/json.")
    return bytes(body)


def _starting_with(body: bytes, receive: Receive) -> Receive:
    waiting: list[Message] = [{"type": "http.request", "body": body}]

    async def next_message() -> Message:
        return waiting.pop() if waiting else await receive()

    return next_message
