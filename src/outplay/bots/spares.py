"""Searchers that did little are kept for the next search, since making one costs more than that."""

from collections.abc import Hashable
from typing import Any

MAX_SPARES = 6

_spares: dict[Hashable, Any] = {}


def take(key: Hashable) -> Any:
    """None if there is none. Each step here is atomic, so no two threads get the same one."""
    return _spares.pop(key, None)


def keep(key: Hashable, searcher: Any) -> None:
    if _spares.setdefault(key, searcher) is not searcher:
        searcher.close()
    for oldest in list(_spares)[:-MAX_SPARES]:
        if dropped := take(oldest):
            dropped.close()
