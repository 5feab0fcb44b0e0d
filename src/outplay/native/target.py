"""All that a search asks of the machine that it runs on: the time, and whether to stop.

Python fills it in here. A browser or a C program would give its own clock.
"""

import ctypes
import sys
from collections.abc import Callable

from outplay.native.structs import Address, Flag, Int32, Struct, address_of, struct


@struct
class Target(Struct):
    nanoseconds: Flag
    """The latest reading of the clock."""
    read_clock: Callable[[Address, Address], Int32]
    """Writes the time, from any origin, to its first argument. Any thread may call it."""
    clock_context: Address
    stop: Flag
    """Any thread may set it."""

    def now(self) -> float:
        """In seconds."""
        self.read_clock(address_of(self), self.clock_context)
        return self.nanoseconds * 1e-9


_READER = (
    "PyTime_PerfCounterRaw" if sys.version_info >= (3, 13) else "_PyTime_GetPerfCounterWithInfo"
)
PERF_COUNTER = ctypes.cast(getattr(ctypes.pythonapi, _READER), ctypes.c_void_p).value
"""A `read_clock`: the C function behind `time.perf_counter`, which needs no GIL."""
