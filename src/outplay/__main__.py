"""The command's entry point. It imports nothing slow until it is ready for Ctrl-C."""

import _signal  # type: ignore[import-not-found]  # `signal` itself takes milliseconds to import
import os
import sys

INTERRUPTED = 130


def main() -> None:
    # Within an import, a KeyboardInterrupt can be swallowed or turned into an ImportError.
    usual = _signal.getsignal(_signal.SIGINT)
    if usual is _signal.default_int_handler:
        _signal.signal(_signal.SIGINT, lambda *_: os._exit(INTERRUPTED))
    from outplay.cli import app

    try:
        _signal.signal(_signal.SIGINT, usual)
        app.main()
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
