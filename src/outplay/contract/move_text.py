"""The default notation: a short text that tells a move from the others of its position."""

import dataclasses
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from enum import Enum
from typing import Any

from outplay.contract import hooks
from outplay.contract.joint import JointMoves
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of, overrides

PASS = "pass"

_is_bare: ContextVar[bool] = ContextVar("is_bare", default=False)
_last_clashes: tuple[Any, set[str]] = (None, set())


def of_move(game: Any, move: Any) -> str:
    if _is_bare.get():
        return bare(move)
    # A game's own parser knows nothing of the names of classes.
    write = bare if hooks.defines(game, "parse_move") else usual
    text = write(move)
    has_first_claim = move is None or type(move) is int or _is_point(move)
    return text if has_first_claim or text not in _clashes(game, write) else _in_full(move)


@contextmanager
def writing_bare() -> Iterator[None]:
    token = _is_bare.set(True)
    try:
        yield
    finally:
        _is_bare.reset(token)


def bare(move: Any) -> str:
    """The values alone. It may be typed where it is clear, and version 1 of the files has it."""
    if move is None:
        return PASS
    if isinstance(move, Enum):
        return str(move.name)
    if (values := _values(move)) is not None:
        texts = list(map(bare, values))
        return ",".join(sorted(texts) if isinstance(move, frozenset) else texts) or "()"
    return "_".join(str(move).split()) or "_"


def usual(move: Any) -> str:
    """`3`, `0,2`, `RED`, `Buy(0)` or `pass`."""
    return PASS if move is None else _part(move, is_field=False)


def _part(value: Any, is_field: bool) -> str:
    if (values := _values(value)) is None:
        return "None" if value is None else bare(value)
    is_named = type(value) not in (tuple, frozenset)
    texts = [_part(each, is_field or is_named) for each in values]
    text = ",".join(sorted(texts) if isinstance(value, frozenset) else texts)
    if is_named:
        return f"{type(value).__name__}({text})"
    return f"({text})" if is_field or not text else text


def _in_full(value: Any) -> str:
    """Much as Python writes it."""
    kind = type(value)
    if isinstance(value, Enum):
        return f"{kind.__name__}.{value.name or value.value}"
    values = _values(value) or tuple(fields_of(value).values())
    if not values and not isinstance(value, tuple | frozenset):
        return repr(value).replace(" ", r"\x20")
    texts = list(map(_in_full, values))
    if kind is frozenset:
        return f"{{{','.join(sorted(texts))}}}"
    if kind is tuple:
        return f"({','.join(texts)}{',' * (len(texts) == 1)})"
    return f"{kind.__qualname__.rpartition('>.')[2]}({','.join(texts)})"


def _values(move: Any) -> Any:
    """What it is made of. None for a number, a string, an Enum, or what writes its own text."""
    if isinstance(move, Enum | type):
        return None
    if isinstance(move, tuple | frozenset):
        return move
    if dataclasses.is_dataclass(move) and not overrides(move, "__str__"):
        return [getattr(move, field.name) for field in dataclasses.fields(move)]
    return None if overrides(move, "__repr__", "__str__") else list(fields_of(move).values())


def self_written(move: Any) -> Iterator[Any]:
    """The move itself, or those of its parts, that are objects with a text of their own."""
    if (values := _values(move)) is not None:
        for value in values:
            yield from self_written(value)
    elif fields_of(move) and not isinstance(move, Enum | type):
        yield move


def _is_point(move: Any) -> bool:
    return type(move) is tuple and len(move) > 1 and all(type(each) is int for each in move)


def _clashes(game: Any, write: Any) -> set[str]:
    """The texts that several legal moves have. They are kept, since each move in turn will ask."""
    global _last_clashes
    key, (last_key, texts) = (type(game), contents.of_position(game)), _last_clashes
    if key != last_key:
        alike = defaultdict(list)
        with writing_bare():  # the rules may write a move too
            for move in choices_in(game):
                alike[write(move)].append(move)
        texts = {
            text
            for text, moves in alike.items()
            if len(moves) > 1 and len(set(map(contents.freeze, moves))) > 1
        }
        _last_clashes = key, texts
    return texts


def choices_in(game: Any) -> list[Any]:
    """All that `format_move` may be given here. At a turn of EVERYONE, each choice once."""
    moves = hooks.legal_moves(game)
    if not isinstance(moves, JointMoves):
        return moves
    return list({(type(move), move): move for own in moves.choices for move in own}.values())
