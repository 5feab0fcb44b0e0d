"""Memory for native code: reserved at once, and paid for only where it is touched."""

import _thread
import contextlib
import ctypes
import mmap
from collections.abc import Sequence
from typing import Any

from outplay.errors import LimitError
from outplay.native.structs import c_type

_HUGE_PAGE = 2 * 2**20
DENSE_BYTES = 4 * _HUGE_PAGE
"""A table or a tree that is smaller gains nothing from huge pages."""
_PRIVATE = {"flags": mmap.MAP_PRIVATE} if hasattr(mmap, "MAP_PRIVATE") else {}

# Mapping memory costs more than a shallow search, so lightly used regions are kept for the next.
# Clearing new pages takes a tenth of a fast one, so those of one search of middle size are too.
_LIGHT_USE = 4 * 2**20
_MIDDLE_USE = 32 * 2**20
_MAX_SPARES = 24
_spares: list["_Region"] = []
_spares_lock = _thread.allocate_lock()


class _Region:
    def __init__(self, size: int, dense: bool) -> None:
        self.shape, self.is_light = (size, dense), True
        try:
            self.map = mmap.mmap(-1, size, **_PRIVATE)
        except (OSError, OverflowError, ValueError) as error:
            raise LimitError(
                f"This machine cannot reserve {size / 2**20:,.0f} MB. Lower memory_mb."
            ) from error
        if dense and hasattr(mmap, "MADV_HUGEPAGE"):
            # A short search should not have to clear a whole huge page.
            with contextlib.suppress(OSError):
                self.map.madvise(mmap.MADV_HUGEPAGE, _HUGE_PAGE // 4)
        self.address = ctypes.addressof(ctypes.c_char.from_buffer(self.map))


def _take_spare(shape: tuple[int, bool]) -> _Region | None:
    with _spares_lock:
        for place in reversed(range(len(_spares))):
            if _spares[place].shape == shape:
                return _spares.pop(place)
    return None


class Memory:
    """Owns the arrays that it hands out. They are valid until it is released or collected."""

    def __init__(self) -> None:
        self._regions: list[_Region] = []
        self.used = 0
        """About how many bytes have been touched, as far as the owner has said."""

    def array(self, item: Any, count: int, *, dense: bool = False) -> Any:
        """An `Array[item]` of any contents. A dense one fills from its start, in huge pages."""
        item = c_type(item)
        size = max(ctypes.sizeof(item) * count, 1)
        self._regions.append(region := _take_spare((size, dense)) or _Region(size, dense))
        return ctypes.cast(region.address, ctypes.POINTER(item))

    def release(self) -> None:
        regions, self._regions = self._regions, []
        if self.used > _MIDDLE_USE:
            # Giving back a large table takes milliseconds, which the caller need not wait for.
            _thread.start_new_thread(_close, (regions,))
            return
        for region in regions:
            region.is_light &= self.used <= _LIGHT_USE
        with _spares_lock:
            if not all(region.is_light for region in regions):
                _spares[:] = [region for region in _spares if region.is_light]
            _spares.extend(regions)
            del _spares[:-_MAX_SPARES]


def _close(regions: list[_Region]) -> None:
    for region in regions:
        region.map.close()


def view(array: Any, count: int, code: str) -> Any:
    """An array as a memoryview of this format, through which Python reads and writes quickly."""
    size = ctypes.sizeof(array._type_) * count
    block = (ctypes.c_char * size).from_address(ctypes.addressof(array.contents))
    return memoryview(block).cast("B").cast(code)  # type: ignore[call-overload]


def small_array(item: Any, items: Sequence[Any] = (), *, count: int = 0) -> Any:
    """An `Array[item]` of these items, or of `count` zeros. The struct that holds it keeps it."""
    return (c_type(item) * (count or len(items)))(*items)


def shared_array(item: Any, buffer: Any) -> Any:
    """An `Array[item]` over a NumPy array's own memory. The struct that holds it keeps that."""
    return (c_type(item) * 0).from_buffer(buffer)
