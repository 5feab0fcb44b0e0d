"""Moves to text and back."""

import dataclasses
import re
import unicodedata
from collections.abc import Iterable
from enum import Enum
from typing import Any

from outplay.contract import contents, hooks
from outplay.contract.fields import fields_of, overrides
from outplay.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    OutplayError,
    UnreadableMoveError,
)

_MOVES_SHOWN = 12
_TEXT_SHOWN = 40


def default_text(move: Any) -> str:
    if move is None:
        return "pass"
    if isinstance(move, Enum):
        return move.name
    if dataclasses.is_dataclass(move) and not overrides(move, "__str__"):
        move = tuple(getattr(move, field.name) for field in dataclasses.fields(move))
    elif not overrides(move, "__repr__", "__str__"):
        move = tuple(fields_of(move).values())
    if isinstance(move, frozenset):
        return ",".join(sorted(map(default_text, move))) or "()"
    if isinstance(move, tuple):
        return ",".join(map(default_text, move)) or "()"
    return "_".join(str(move).split()) or "_"


def play(game: Any, move: Any) -> Any:
    """Play a move that may come from another copy of this position, and point into that copy."""
    return game.play(move if contents.compares_by_value(move) else checked_move(game, move))


def format_line(game: Any, moves: Iterable[Any]) -> list[str]:
    """Moves played in turn from this position, each written where it is played."""
    position = hooks.copy_of(game)
    texts = []
    for move in moves:
        texts.append(str(position.format_move(move)))
        play(position, move)
    return texts


def match_text(game: Any, text: str) -> Any:
    """The legal move with this text. Failing that, one that differs only in how it was typed."""
    written = [(str(game.format_move(move)), move) for move in hooks.legal_moves(game)]
    for tidy in (str.strip, _loose, _caseless):
        typed = tidy(text)
        matches = {(type(move), move): None for name, move in written if tidy(name) == typed}
        if len(matches) == 1:
            return next(iter(matches))[1]
        if matches:
            fits = " and ".join(repr(move) for _, move in matches)
            raise AmbiguousMoveError(f"{_quoted(text)} fits more than one move: {fits}.")
    shapes = {_shape(name) for name, _ in written}
    if not written or _shape(text) in shapes or _caseless(text) == default_text(None):
        raise _illegal(game, _quoted(text))
    raise _unreadable(game, text)


def read_move(game: Any, text: str) -> Any:
    """The legal move that this text means, by the game's own `parse_move`."""
    if not hooks.legal_moves(game):
        raise _illegal(game, _quoted(text))
    try:
        move = game.parse_move(text.strip())
    except OutplayError:
        raise
    except (ValueError, LookupError, AttributeError, TypeError) as error:
        # A user's parser meets a typo with whatever `int` or an index happens to raise.
        raise _unreadable(game, text) from error
    for legal in _equal_moves(game, move):
        return legal
    raise _illegal(game, _quoted(text))


def checked_move(game: Any, move: Any) -> Any:
    """The game's own value for this move, which may be given as text."""
    for legal in _equal_moves(game, move):
        return legal
    if isinstance(move, str):
        return read_move(game, move)
    raise _illegal(game, repr(move))


def checked_moves(game: Any, moves: Iterable[Any]) -> list[Any]:
    """`checked_move` of each. One that is plainly legal costs no walk through all the others."""
    legal = {(type(move), move): move for move in hooks.legal_moves(game)}

    def checked(move: Any) -> Any:
        try:
            return legal[type(move), move]
        except (KeyError, TypeError):
            return checked_move(game, move)

    return list(map(checked, moves))


def _equal_moves(game: Any, move: Any) -> list[Any]:
    """The legal moves that equal this one; those of its own type come first."""
    moves = hooks.legal_moves(game)
    equal = [legal for legal in moves if _equal(legal, move)]
    if not equal and not contents.compares_by_value(move):
        equal = [legal for legal in moves if contents.freeze(legal) == contents.freeze(move)]
    return sorted(equal, key=lambda legal: type(legal) is not type(move))


def _equal(a: Any, b: Any) -> bool:
    equal = a == b
    # A NumPy scalar compared with a tuple gives an array.
    return bool(equal) if getattr(equal, "ndim", 0) == 0 else False


def _loose(text: str) -> str:
    text = unicodedata.normalize("NFKC", text).replace("\N{MINUS SIGN}", "-")
    return ",".join(re.findall(r"[^\s,_()\[\]]+", text))


def _caseless(text: str) -> str:
    return _loose(text).casefold()


def _shape(text: str) -> str:
    """`b2` and `c10` have one shape: text that is shaped like a move is illegal, not unreadable."""
    return re.sub(r"[^\W\d]", "a", re.sub(r"(?:(?<![^,])-)?\d+", "0", _loose(text)))


def _illegal(game: Any, shown: str) -> IllegalMoveError:
    if not hooks.legal_moves(game):
        return IllegalMoveError(f"{shown} is not legal: the game is over.")
    return IllegalMoveError(f"{shown} is not legal here. {describe_moves(game)}")


def _unreadable(game: Any, text: str) -> UnreadableMoveError:
    return UnreadableMoveError(f"Cannot read {_quoted(text)} as a move. {describe_moves(game)}")


def describe_moves(game: Any) -> str:
    moves = hooks.legal_moves(game)
    shown = " ".join(str(game.format_move(move)) for move in moves[:_MOVES_SHOWN])
    more = len(moves) - _MOVES_SHOWN
    return f"Legal moves: {shown}" + (f" and {more} more" if more > 0 else "")


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _TEXT_SHOWN else text[:_TEXT_SHOWN] + "...")
