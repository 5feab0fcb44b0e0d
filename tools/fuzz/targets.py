"""What a harness is, and the list of them all."""

import contextlib
import functools
import tempfile
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from outplay.errors import InputError, LimitError

FOUND = Path(__file__).with_name("found")
"""Inputs that once broke a harness, each named after it."""

Harness = Callable[[bytes], None]


class Target(NamedTuple):
    run: Harness
    """Raises if the product does anything but read the input, or refuse it."""
    seeds: tuple[bytes, ...]
    words: tuple[str, ...]
    """Pieces of its syntax, for the fuzzer to try."""


_targets: dict[str, Target] = {}


def target(*seeds: str | bytes, words: str = "") -> Callable[[Harness], Harness]:
    def register(run: Harness) -> Harness:
        inputs = tuple(seed.encode() if isinstance(seed, str) else seed for seed in seeds)
        _targets[run.__name__] = Target(run, inputs, tuple(words.split()))
        return run

    return register


def all_targets() -> dict[str, Target]:
    for name in ("texts", "game_files", "engines", "makers"):
        import_module(f"{__package__}.{name}")
    return _targets


def inputs_for(name: str) -> list[bytes]:
    found = sorted(FOUND.glob(f"{name}-*"))
    return [*all_targets()[name].seeds, *(path.read_bytes() for path in found)]


def refusable() -> contextlib.suppress:
    return contextlib.suppress(InputError, LimitError)


def as_argument(data: bytes) -> str:
    """As Python reads a command line."""
    return data.decode(errors="surrogateescape")


def names_no_folder(text: str) -> bool:
    """Where input may name a file, it is kept from reaching any outside the current folder."""
    return not any(mark in text for mark in "/\\~:")


@functools.cache
def _folder() -> tempfile.TemporaryDirectory[str]:
    return tempfile.TemporaryDirectory(prefix="outplay-fuzz-")


def as_file(data: bytes, name: str) -> str:
    path = Path(_folder().name, name)
    path.write_bytes(data)
    return str(path)
