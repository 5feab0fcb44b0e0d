"""Moves to text and back.

At a turn of EVERYONE a move is the tuple of all the choices, written as `rock/paper`. A game's own
`format_move` and `parse_move` see one choice at a time, and so does a function given a `player`.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable
from contextlib import nullcontext
from functools import cache, partial
from itertools import combinations, islice, pairwise, product
from typing import Any

from outplay.contract import hooks, move_text
from outplay.contract.joint import JointMoves
from outplay.contract.values import contents, equality
from outplay.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    InputError,
    OutplayError,
    UnreadableMoveError,
)

BETWEEN_CHOICES = "/"
_MOVES_SHOWN = 12
_TEXT_SHOWN = 40
_MAX_CUTS = 2000


def play(game: Any, move: Any) -> Any:
    """Play a move that may come from another copy of this position, and point into that copy."""
    return game.play(move if equality.compares_by_value(move) else checked_move(game, move))


def text_of(game: Any, move: Any) -> str:
    """A move that `play` can take in this position."""
    if hooks.is_simultaneous(game):
        return BETWEEN_CHOICES.join(str(game.format_move(choice)) for choice in move)
    return str(game.format_move(move))


def format_line(game: Any, moves: Iterable[Any]) -> list[str]:
    """Moves played in turn from this position, each written where it is played."""
    position = hooks.copy_of(game)
    texts = []
    for move in moves:
        texts.append(text_of(position, move))
        play(position, move)
    return texts


def in_order_of_text(game: Any) -> list[tuple[str, Any]]:
    """Each legal move after its text, in an order that no run and no release changes."""
    moves = hooks.legal_moves(game)
    with move_text.writing_bare():
        bare = [text_of(game, move) for move in moves]
    texts = [text_of(game, move) for move in moves]
    order = sorted(range(len(moves)), key=lambda at: (bare[at], texts[at]))
    return [(texts[at], moves[at]) for at in order]


def match_text(game: Any, text: str) -> Any:
    """The legal move with this text. Failing that, one that differs only in how it was typed."""
    moves = move_text.choices_in(game)

    @cache
    def texts(is_bare: bool) -> list[str]:
        with move_text.writing_bare() if is_bare else nullcontext():
            return [str(game.format_move(move)) for move in moves]

    tidiers: tuple[Callable[[str], str], ...] = str.strip, _loose, _caseless, _shortened
    for tidy, is_bare in product(tidiers, (False, True)):
        typed = _caseless(text) if tidy is _shortened else tidy(text)
        places = [at for at, name in enumerate(texts(is_bare)) if tidy(name) == typed]
        matches = {(type(moves[at]), moves[at]): at for at in places}
        if len(matches) == 1:
            return moves[places[0]]
        if matches:
            names = [texts(False)[at] for at in matches.values()]
            fits = names if len(set(names)) == len(names) else [repr(move) for _, move in matches]
            raise AmbiguousMoveError(
                f"{_quoted(text)} fits more than one move: {' and '.join(fits)}."
            )
    shapes = set(map(_shape, texts(False) + texts(True)))
    if not moves or _shape(text) in shapes or _caseless(text) == move_text.PASS:
        raise _illegal(game, _quoted(text))
    raise _unreadable(game, text)


def read_move(game: Any, text: str, player: int | None = None) -> Any:
    """The legal move that this text means, by the game's own `parse_move`."""
    if not (moves := hooks.legal_moves(game, player)):
        raise _illegal(game, _quoted(text))
    if isinstance(moves, JointMoves):
        return _read_joint(game, text)
    try:
        move = game.parse_move(text.strip())
    except (IllegalMoveError, UnreadableMoveError) as error:
        if player is None or not hooks.is_simultaneous(game):
            raise
        # Its message would list the other players' choices too.
        is_illegal = isinstance(error, IllegalMoveError)
        raise (
            _illegal(game, _quoted(text), player) if is_illegal else _unreadable(game, text, player)
        ) from None
    except OutplayError:
        raise
    except (ValueError, LookupError, AttributeError, TypeError) as error:
        # A user's parser meets a typo with whatever `int` or an index happens to raise.
        raise _unreadable(game, text, player) from error
    for legal in _equal_moves(moves, move):
        return legal
    raise _illegal(game, _quoted(text), player)


def _read_joint(game: Any, text: str) -> tuple[Any, ...]:
    """A choice's own text may hold the separator, so each way to cut the text is tried."""
    parts, players = text.strip().split(BETWEEN_CHOICES), game.num_players
    problem: OutplayError = UnreadableMoveError(
        f"Cannot read {_quoted(text)} as a move. All {players} players choose at once, so write "
        f"their choices in turn, as in {text_of(game, hooks.legal_moves(game)[0])}."
    )
    for cuts in islice(combinations(range(1, len(parts)), players - 1), _MAX_CUTS):
        texts = (BETWEEN_CHOICES.join(parts[a:b]) for a, b in pairwise((0, *cuts, len(parts))))
        try:
            return tuple(read_move(game, each, player) for player, each in enumerate(texts))
        except InputError as error:
            problem = error if len(parts) == players else problem
    raise problem


def checked_move(game: Any, move: Any, player: int | None = None) -> Any:
    """The game's own value for this move, which may be given as text."""
    moves = hooks.legal_moves(game, player)
    if not isinstance(moves, JointMoves):
        for legal in _equal_moves(moves, move):
            return legal
    elif isinstance(move, tuple | list) and len(move) == game.num_players:
        return tuple(checked_move(game, choice, seat) for seat, choice in enumerate(move))
    if isinstance(move, str):
        return read_move(game, move, player)
    raise _illegal(game, repr(move), player)


def checked_moves(game: Any, moves: Iterable[Any], player: int | None = None) -> list[Any]:
    """`checked_move` of each. One that is plainly legal costs no walk through all the others."""
    legal = {(type(move), move): move for move in hooks.legal_moves(game, player)}

    def checked(move: Any) -> Any:
        try:
            return legal[type(move), move]
        except (KeyError, TypeError):
            return checked_move(game, move, player)

    return list(map(checked, moves))


def _equal_moves(moves: list[Any], move: Any) -> list[Any]:
    """Those that equal this one; those of its own type come first."""
    equal = [legal for legal in moves if _equal(legal, move)]
    if not equal and not equality.compares_by_value(move):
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


def _shortened(text: str) -> str:
    """Without the last fields of a move, where those are None."""
    return re.sub(rf"(?:,(?:none|{move_text.PASS}))+$", "", _caseless(text))


def _shape(text: str) -> str:
    """`b2` and `c10` have one shape: text that is shaped like a move is illegal, not unreadable."""
    return re.sub(r"[^\W\d]", "a", re.sub(r"(?:(?<![^,])-)?\d+", "0", _loose(text)))


def _illegal(game: Any, shown: str, player: int | None = None) -> IllegalMoveError:
    if not hooks.legal_moves(game):
        return IllegalMoveError(f"{shown} is not legal: the game is over.")
    return IllegalMoveError(f"{shown} is not legal here. {describe_moves(game, player)}")


def _unreadable(game: Any, text: str, player: int | None = None) -> UnreadableMoveError:
    return UnreadableMoveError(
        f"Cannot read {_quoted(text)} as a move. {describe_moves(game, player)}"
    )


def describe_moves(game: Any, player: int | None = None) -> str:
    moves = hooks.legal_moves(game, player)
    write = partial(text_of, game) if isinstance(moves, JointMoves) else game.format_move
    shown = " ".join(str(write(move)) for move in moves[:_MOVES_SHOWN])
    more = len(moves) - _MOVES_SHOWN
    return f"Legal moves: {shown}" + (f" and {more} more" if more > 0 else "")


def _quoted(text: str) -> str:
    return repr(text if len(text) <= _TEXT_SHOWN else text[:_TEXT_SHOWN] + "...")
