"""Where an evaluator's arrays lie: in this process, or in an image that an export carries."""

from typing import Any

import numpy as np

from outplay.native.memory import shared_array, small_array


class Tables:
    """Each array lives as long as the struct that points to it."""

    def of(self, item: Any, content: Any) -> Any:
        """An `Array[item]` of a list's items, or of a NumPy array's bytes."""
        is_shared = isinstance(content, np.ndarray)
        return shared_array(item, content) if is_shared else small_array(item, content)

    def zeros(self, item: Any, count: int) -> Any:
        return small_array(item, count=count)
