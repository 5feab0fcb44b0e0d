"""Standard input and output, as the engine protocols use them."""

import os
import sys
from collections.abc import Iterator

from outplay.protocols.lines import read_lines


def commands() -> Iterator[str]:
    return read_lines(sys.stdin.buffer) if sys.stdin else iter(())


def write(text: str) -> None:
    """If nobody is listening any more, there is nothing left to do."""
    try:
        print(text, file=sys.__stdout__, flush=True)
    except OSError:
        os._exit(0)
