"""Where an evaluator's arrays lie: in this process, or in an image that an export carries."""

import ctypes
from typing import Any

import numpy as np

from outplay.engine.standalone.memory import CACHE_LINE
from outplay.native.memory import shared_array, small_array
from outplay.native.structs import c_type


def aligned(count: int, dtype: Any) -> Any:
    """Zeros. A vector that straddles two cache lines costs twice as much."""
    size = count * np.dtype(dtype).itemsize
    block = np.zeros(size + CACHE_LINE, np.uint8)
    return block[-block.ctypes.data % CACHE_LINE :][:size].view(dtype)


class Tables:
    """Each array lives as long as the struct that points to it."""

    def of(self, item: Any, content: Any) -> Any:
        """An `Array[item]` of a list's items, or of a NumPy array's bytes."""
        if not isinstance(content, np.ndarray):
            return small_array(item, content)
        (copy := aligned(content.size, content.dtype))[:] = content.ravel()
        return shared_array(item, copy)

    def zeros(self, item: Any, count: int) -> Any:
        return shared_array(item, aligned(count * ctypes.sizeof(c_type(item)), np.uint8))
