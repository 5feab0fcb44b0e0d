"""A struct's method as a function that Python can call."""

import ctypes
import inspect
import logging
from functools import cache as remember
from pathlib import Path

from outplay.contract import hooks
from outplay.native import cache, machine_code
from outplay.native.structs import Struct

_SYMBOL = "outplay_entry"


class Entry:
    """The method `run(self)` of a struct, in machine code: from the cache, or compiled now."""

    def __init__(self, cls: type[Struct]) -> None:
        self._library = machine_code.Library(_object_code(cls))
        address = self._library.address(_SYMBOL)
        self._without_gil = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address)
        self._with_gil = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(address)

    def run(self, instance: Struct) -> None:
        """Other Python threads go on meanwhile."""
        self._without_gil(ctypes.addressof(instance))

    def run_with_gil(self, instance: Struct) -> None:
        """For code that calls Python. An exception that it leaves pending is raised here."""
        self._with_gil(ctypes.addressof(instance))


_entries: dict[type[Struct], Entry] = {}


def entry_of(cls: type[Struct]) -> Entry:
    if cls not in _entries:
        with machine_code.COMPILING:
            if cls not in _entries:
                _entries[cls] = Entry(cls)
    return _entries[cls]


def _object_code(cls: type[Struct]) -> bytes:
    key = cache.key_for(cls.__module__, cls.__qualname__, *_ingredients(cls))
    code = cache.read(key)
    if code is None:
        _announce()
        from outplay.native.lowering import lower_method  # loads Numba, which takes a while

        code = machine_code.build(lower_method(cls, "run", _SYMBOL), [_SYMBOL])
        cache.write(key, code)
    return code


def _ingredients(cls: type[Struct]) -> list[bytes]:
    """All that a struct can draw on: its package, those around it, `native`, and the limits."""
    abi = Path(__file__).parent
    depth = max(cls.__module__.count(".") - 1, 1)
    packages = Path(inspect.getfile(cls)).parents[:depth]
    limits = {name: value for name, value in vars(hooks).items() if type(value) is int}
    sources = [source for package in (abi, *packages) for source in _sources(package)]
    return [repr(limits).encode(), *sources]


@remember
def _sources(package: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted(package.glob("*.py*"))]


@remember
def _announce() -> None:
    logging.getLogger("outplay").warning(
        "outplay: compiling the search engine. This takes a few seconds, once for each algorithm."
    )
