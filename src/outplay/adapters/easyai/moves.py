"""Hashable names for easyAI's moves, which may be lists, arrays or any other object."""

from collections.abc import Hashable, Iterable
from typing import Any

from outplay.contract.intrinsics import require_of_moves
from outplay.contract.values import equality
from outplay.contract.values.fields import fields_of, overrides

_PLAIN = frozenset({str, int, float, bool, type(None)})
_MAX_NESTING = 4


def by_name(moves: Iterable[Any]) -> dict[Hashable, Any]:
    """A move that outplay can take as it is has itself for a name."""
    named: dict[Hashable, Any] = {}
    for move in moves:
        if is_value(move):
            named[move] = move
            continue
        name = first = _name(move, _MAX_NESTING)
        count = 1
        while name in named:  # two pieces may look alike, and yet be two moves
            count += 1
            name = first, f"#{count}"
        named[name] = move
    return named


def compiled_name(move: Any) -> Any:
    """The name that `by_name` gives to a value or a row, in the Python that compiles."""
    return tuple([_as_tuple(item) for item in move]) if is_row(move) else move


def is_row(move: Any) -> bool:
    """A list or an array, or a tuple that holds one."""
    return _is_list(move) or (isinstance(move, tuple) and any(_is_list(item) for item in move))


def _is_list(value: Any) -> bool:
    import numpy as np

    return isinstance(value, list | np.ndarray)


def _as_tuple(item: Any) -> Any:
    if not _is_list(item):
        return _as_plain(item)
    # A compiled move has room for only one part whose length varies.
    require_of_moves(len(item) == 2, "a list within a move that is not a pair")
    return _as_plain(item[0]), _as_plain(item[1])


def _as_plain(item: Any) -> Any:
    import numpy as np

    return int(item) if isinstance(item, np.integer) else item


def is_value(move: Any) -> bool:
    """Whether it is hashable, and equals its own copy."""
    if type(move) in _PLAIN or (type(move) is tuple and _PLAIN.issuperset(map(type, move))):
        return True
    try:
        hash(move)
    except TypeError:
        return False
    return equality.compares_by_value(move)


def _name(value: Any, nesting: int) -> Hashable:
    """The same in every copy of a position."""
    value = value.tolist() if hasattr(value, "tolist") else value
    if type(value) in _PLAIN:
        return value  # type: ignore[no-any-return]
    if nesting == 0:
        return type(value).__name__
    if isinstance(value, list | tuple):
        return tuple([_name(item, nesting - 1) for item in value])
    if isinstance(value, set | frozenset):
        return tuple(sorted((_name(item, nesting - 1) for item in value), key=repr))
    if isinstance(value, dict):
        return _name(list(value.values()), nesting)
    if overrides(value, "__str__") and " at 0x" not in (text := str(value)):
        return text
    # Objects within it are left out, since they may lead back to the whole game.
    parts = [part for part in fields_of(value).values() if not hasattr(part, "__dict__")]
    return _name(parts, nesting) or type(value).__name__
