"""A struct's method as a function that Python can call."""

import ctypes

from outplay.native import bitcode, cache, machine_code
from outplay.native.structs import Struct


class Entry:
    """The method `run` of a struct, in machine code: from the cache, or compiled now."""

    def __init__(self, cls: type[Struct]) -> None:
        self._library = machine_code.Library(_object_code(cls))
        self.address = address = self._library.address(bitcode.SYMBOL)
        self._without_gil = ctypes.CFUNCTYPE(None, ctypes.c_void_p)(address)
        self._with_gil = ctypes.PYFUNCTYPE(None, ctypes.c_void_p)(address)

    def run(self, instance: Struct) -> None:
        """Other Python threads go on meanwhile."""
        self._without_gil(ctypes.addressof(instance))

    def run_with_gil(self, instance: Struct) -> None:
        """For code that calls Python. An exception that it leaves pending is raised here."""
        self._with_gil(ctypes.addressof(instance))


_entries: dict[type[Struct], Entry] = {}


def is_loaded(cls: type[Struct]) -> bool:
    return cls in _entries


def entry_of(cls: type[Struct]) -> Entry:
    if cls not in _entries:
        with machine_code.COMPILING:
            if cls not in _entries:
                _entries[cls] = Entry(cls)
    return _entries[cls]


def _object_code(cls: type[Struct]) -> bytes:
    portable = bitcode.bitcode_of(cls)
    key = cache.key_for(portable)
    code = cache.read(key)
    if code is None:
        # Unrolling and vectorising gain a search nothing that can be measured.
        code = machine_code.emit(machine_code.parse(portable))
        cache.write(key, code)
    return code
