"""The way to a Dask cluster. Dask is optional, so nothing loads it until it is needed."""

import importlib.util
from typing import Any

from outplay.errors import InputError, OutplayError

CONNECT_SECONDS = 10
FAILURES = (ImportError, AttributeError, OSError)
"""What Dask raises when it is the cluster that is at fault."""


def require_dask() -> None:
    if not all(map(importlib.util.find_spec, ("dask", "distributed"))):
        raise InputError("A scheduler needs Dask: pip install 'outplay[cluster]'.")


def explained(error: Exception) -> OutplayError:
    if isinstance(error, OSError):
        return OutplayError(f"The Dask cluster has been lost: {error}")
    return InputError(
        f"The cluster cannot run outplay ({error}). Install the same version of it on the "
        "scheduler and on every worker."
    )


class Connection:
    """A client for a scheduler's address, or the user's own, which is then left open."""

    def __init__(self, scheduler: Any) -> None:
        require_dask()
        import distributed

        self._is_ours = not isinstance(scheduler, distributed.Client)
        self.client: Any = scheduler
        self._slowness = 1
        if not self._is_ours:
            if scheduler.asynchronous or scheduler.status != "running":
                raise InputError("scheduler must be a Client that is open, and not asynchronous.")
            return
        if not isinstance(scheduler, str) or not scheduler.strip():
            # Given no address, Dask would start a cluster of its own.
            raise InputError(
                f"scheduler must be an address or a Dask Client, but is {scheduler!r}."
            )
        try:
            self.client = distributed.Client(  # type: ignore[no-untyped-call]
                scheduler.strip(), timeout=CONNECT_SECONDS, set_as_default=False
            )
        except (OSError, ValueError) as error:
            raise InputError(
                f"Cannot reach a Dask scheduler at {scheduler}: {error}. "
                "Start one with `dask scheduler`."
            ) from None
        except (TypeError, RuntimeError, ImportError) as error:  # such as TLS with no certificate
            raise InputError(f"Dask is not set up for {scheduler}: {error}") from None

    def result(self, future: Any, seconds: float) -> Any:
        """Raises `TimeoutError`, after which it may be asked again.

        Dask's timeout covers the transfer too, and ends it. So a slow link gets ever more time.
        """
        was_finished = future.status == "finished"
        try:
            return future.result(timeout=seconds * self._slowness)
        except TimeoutError:
            if was_finished and future.status == "finished":
                self._slowness *= 2
            raise

    def close(self) -> None:
        if self._is_ours:
            self.client.close()
