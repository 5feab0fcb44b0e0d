"""Calls to a game's hooks that hold it to the contract, and say what is wrong if it is broken."""

import inspect
import math
from collections.abc import Callable
from decimal import Decimal
from itertools import islice
from numbers import Real
from operator import index
from types import MethodType
from typing import Any, TypeVar

from outplay.contract.fields import fields_of
from outplay.contract.joint import JointMoves
from outplay.errors import LimitError, RulesError

F = TypeVar("F", bound=Callable[..., Any])

CHANCE = -1
EVERYONE = -2
MAX_PLAYERS = 8
REPEATS_TO_DRAW = 3
"""A real game ends when a `repetition_key` stands this many times."""
MAX_MOVES = 100_000
"""The most moves that one position may have."""
MOVE_INDEXES = 4096
"""`outplay_move_index` stays below this."""
MAX_FEATURES = 2048
FEATURE_RANGE = -(2**31), 2**31 - 1

# Each hook, with the arguments that it takes after `self`.
REQUIRED = {"moves": (), "play": ("move",), "payoff": ("player",)}
HOOKS: dict[str, tuple[str, ...]] = {
    **REQUIRED,
    "is_over": (),
    "evaluate": ("player",),
    "chance_weight": ("move",),
    "move_priority": ("move",),
    "noisy_moves": (),
    "playout_move": ("rng",),
    "position_key": (),
    "repetition_key": (),
    "copy": (),
    "format_move": ("move",),
    "parse_move": ("text",),
    "to_text": (),
    "from_text": ("text",),
    "outplay_must_respond": (),
    "outplay_null_move": (),
    "outplay_is_quiet": ("move",),
    "outplay_value_bounds": ("player",),
    "outplay_soonest_win": ("player",),
    "outplay_key_horizon": ("player",),
    "outplay_safe_moves": (),
    "outplay_symmetry_key": (),
    "outplay_move_index": ("move",),
    "outplay_prior": ("move",),
    "outplay_moves_of": ("player",),
    "outplay_could_hold": ("viewer", "holder", "item"),
    "outplay_redeal": ("viewer", "rng"),
    "outplay_view": ("viewer",),
    "outplay_view_picture": ("viewer",),
    "outplay_view_move": ("viewer", "move"),
    "outplay_features": ("player",),
    "outplay_choose": ("moves", "search"),
    "outplay_count": (),
    "outplay_recount": ("dead", "cell"),
}

_ADAPTERS = {
    "chess": "from_python_chess",
    "easyAI": "from_easyai",
    "pyspiel": "from_openspiel",
}
_NUMBERS = (int, float, Real, Decimal)
_defaults: set[object] = set()
_validated: dict[type, list[Any]] = {}
"""For each class, its hooks as they were when last found to be of the right form."""
_CLASSES_KEPT = 64


def default(method: F) -> F:
    """Mark a method of `Game` as what a game gets by not defining it."""
    _defaults.add(method)
    return method


def defines(game: object, hook: str) -> bool:
    """Whether the game has its own version of this hook."""
    method = getattr(type(game), hook, None)
    return callable(method) and method not in _defaults


def missing(game: object, hook: str) -> RulesError:
    return RulesError(f"{type(game).__name__} needs a method {_signature(hook)}.")


def validate(game: Any) -> None:
    """Refuse what is not a game, or has a hook that is missing, hidden or of the wrong form."""
    cls = type(game)
    if isinstance(game, type):
        raise RulesError(f"{game.__name__} is a class; pass a position, such as {game.__name__}().")
    if not any(vars(base).get("copy") in _defaults for base in reversed(cls.__mro__)):
        raise _not_a_game(cls)
    require_unhidden(game)
    methods = [getattr(cls, hook, None) for hook in HOOKS]
    if methods != _validated.get(cls):
        for hook in HOOKS:
            _validate_hook(game, hook)
        if len(_validated) >= _CLASSES_KEPT:
            _validated.clear()
        _validated[cls] = methods
    players = game.num_players
    if not (hasattr(players, "__index__") and 1 <= players <= MAX_PLAYERS):
        raise RulesError(
            f"{cls.__name__}.num_players must be 1 to {MAX_PLAYERS}, but is {players!r}."
        )
    if not isinstance(game.ignore_fields, tuple | list | set | frozenset):
        raise RulesError(
            f"{cls.__name__}.ignore_fields must be a tuple of names, such as "
            f'("log",), but is {game.ignore_fields!r}.'
        )
    if not hasattr(cls, "turn") and not hasattr(game, "turn"):
        raise RulesError(
            f"{cls.__name__} has no `turn`. Set `self.turn = 0` in __init__, and change it in play."
        )


def _not_a_game(cls: type) -> RulesError:
    message = f"{cls.__name__} is not a game: its class must extend outplay.Game."
    for base in cls.__mro__:
        if adapter := _ADAPTERS.get(base.__module__.partition(".")[0]):
            return RulesError(f"{message} Or pass {adapter}(game), from outplay.adapters.")
    return RulesError(message)


def require_unhidden(game: object) -> None:
    for hook in HOOKS.keys() & fields_of(game).keys():
        raise RulesError(
            f"{type(game).__name__} sets `self.{hook}`, which hides the method "
            f"{_signature(hook)} that outplay calls. Give the attribute another name."
        )


def _validate_hook(game: object, hook: str) -> None:
    name = type(game).__name__
    method = getattr(type(game), hook, None)
    if method is not None and not callable(method):
        raise RulesError(
            f"{name}.{hook} is {'a property' if isinstance(method, property) else 'an attribute'}, "
            f"but outplay calls it as the method {_signature(hook)}. Make it one, or rename it."
        )
    if method is None or method in _defaults:
        if hook in REQUIRED and not (hook == "moves" and defines(game, "outplay_moves_of")):
            raise missing(game, hook)
        return
    bound = getattr(game, hook)
    if type(bound) is MethodType and not _accepts(bound.__func__, 1 + len(HOOKS[hook])):
        raise RulesError(f"{name}.{hook} has the wrong arguments; it must be {_signature(hook)}.")


def _accepts(function: Any, count: int) -> bool:
    code = getattr(function, "__code__", None)
    if code is None or code.co_flags & inspect.CO_VARARGS:
        return True
    return bool(code.co_argcount - len(function.__defaults__ or ()) <= count <= code.co_argcount)


def _signature(hook: str) -> str:
    return f"{hook}({', '.join(('cls' if hook == 'from_text' else 'self', *HOOKS[hook]))})"


def copy_of(game: Any) -> Any:
    clone = game.copy()
    if clone is game or type(clone) is not type(game):
        what = "the position itself" if clone is game else type(clone).__name__
        name = type(game).__name__
        raise RulesError(f"{name}.copy() must return a new {name}, but returned {what}.")
    return clone


def drain(game: Any, hook: str) -> list[Any]:
    """All that `moves` or `noisy_moves` gives, as a new list. For EVERYONE, `JointMoves`."""
    if hook == "moves" and is_simultaneous(game):
        return _joint_moves(game)  # type: ignore[return-value]
    return _listed(game, hook, getattr(game, hook)())


def is_simultaneous(game: Any) -> bool:
    """Whether it is EVERYONE's turn. A game that has no `moves` has no other."""
    if not hasattr(type(game), "outplay_moves_of"):
        return False
    return bool(game.turn == EVERYONE) or not defines(game, "moves")


def choices_of(game: Any, player: int) -> list[Any]:
    return _listed(game, "outplay_moves_of", game.outplay_moves_of(player))


def _joint_moves(game: Any) -> JointMoves:
    choices = [choices_of(game, player) for player in range(game.num_players)]
    if any(choices) and not all(choices):
        raise no_choice(game, choices.index([]))
    return JointMoves(choices)


def no_choice(game: object, player: int) -> RulesError:
    return RulesError(
        f"{type(game).__name__}.outplay_moves_of({player}) gives no move in an unfinished game. "
        "A player with nothing to choose has the single move None."
    )


def _listed(game: object, hook: str, moves: Any) -> list[Any]:
    if type(moves) is not list:
        moves = _take(game, hook, moves)
    if len(moves) > MAX_MOVES:
        raise too_many_moves(game)
    return moves.copy()  # type: ignore[no-any-return]


def _take(game: object, hook: str, moves: Any) -> list[Any]:
    if not hasattr(moves, "__iter__") and not hasattr(moves, "__getitem__"):
        raise RulesError(
            f"{type(game).__name__}.{hook}() must return or yield the moves, "
            f"but returned {moves!r}."
        )
    return list(islice(moves, MAX_MOVES + 1))


def legal_moves(game: Any, player: int | None = None) -> list[Any]:
    """The moves of this position: none if, and only if, the game is over.

    At a turn of EVERYONE they are `JointMoves`, or else the choices of this `player`.
    """
    if not defines(game, "is_over"):
        moves = drain(game, "moves")
    elif game.is_over():
        return []
    elif not (moves := drain(game, "moves")):
        raise stuck(game)
    if moves and defines(game, "chance_weight") and game.turn == CHANCE:
        moves = [move for move in moves if chance_weight(game, move)]
        if not moves:
            raise stuck(game)
    return moves.choices[player] if player is not None and isinstance(moves, JointMoves) else moves


def turn_of(game: Any, players: int | None = None) -> int:
    """Who moves in an unfinished game. A search gives the number of `players` at its root."""
    turn = game.turn
    try:
        player = int(turn) if _is_numpy_bool(turn) else index(turn)
    except TypeError:
        raise bad_turn(game, turn) from None
    if not EVERYONE <= player < game.num_players:
        raise bad_turn(game, turn)
    if player == EVERYONE and not defines(game, "outplay_moves_of"):
        raise RulesError(
            f"{type(game).__name__}.turn is outplay.EVERYONE ({EVERYONE}), so it needs a method "
            f"{_signature('outplay_moves_of')}."
        )
    if player != EVERYONE and not defines(game, "moves"):
        raise missing(game, "moves")
    if players is not None and player >= players:
        raise RulesError(f"{type(game).__name__}.num_players must not change during a game.")
    return player


def movers_of(game: Any) -> range:
    """The players who must now choose, in an unfinished game."""
    turn = turn_of(game)
    return range(game.num_players) if turn == EVERYONE else range(max(turn, 0), turn + 1)


def payoffs_of(game: Any) -> list[float]:
    return [number(game, "payoff", game.payoff(player)) for player in range(game.num_players)]


def number(game: object, hook: str, value: Any) -> float:
    """What a hook returned, as a float. Only a payoff has to be finite."""
    if isinstance(value, _NUMBERS) or _is_numpy_bool(value):
        try:
            result = float(value)
        except OverflowError:
            result = math.nan
        if math.isfinite(result) or (math.isinf(result) and hook != "payoff"):
            return result
    raise RulesError(
        f"{type(game).__name__}.{hook}() must return a "
        f"{'finite ' if hook == 'payoff' else ''}number, but returned {value!r}."
    )


def chance_weight(game: Any, move: Any) -> float:
    weight = number(game, "chance_weight", game.chance_weight(move))
    if not 0 <= weight < math.inf:
        raise RulesError(
            f"{type(game).__name__}.chance_weight({move!r}) is {weight:g}. "
            "A weight must be finite and not negative."
        )
    return weight


def futility_margin(game: Any) -> float:
    """Zero for a game that has none."""
    margin = getattr(game, "outplay_futility_margin", None)
    if margin is not None and not (isinstance(margin, _NUMBERS) and 0 < float(margin) < math.inf):
        raise RulesError(
            f"{type(game).__name__}.outplay_futility_margin must be a number above 0, "
            f"in the units of evaluate(), but is {margin!r}."
        )
    return float(margin or 0)


def value_bounds(game: Any, player: int) -> tuple[float, float]:
    hook = "outplay_value_bounds"
    lowest, highest = _pair(game, hook, game.outplay_value_bounds(player), "(lowest, highest)")
    if lowest > highest:
        raise _wrong_result(game, hook, "(lowest, highest)", (lowest, highest))
    return lowest, highest


def prior(game: Any, move: Any) -> tuple[float, float]:
    form = "(wins, visits), with 0 <= wins <= visits"
    wins, visits = _pair(game, "outplay_prior", game.outplay_prior(move), form)
    if not 0 <= wins <= visits < math.inf:
        raise _wrong_result(game, "outplay_prior", form, (wins, visits))
    return wins, visits


def features(game: Any, player: int) -> list[int]:
    found, (lowest, highest) = game.outplay_features(player), FEATURE_RANGE
    items: list[Any] = (
        list(islice(found, MAX_FEATURES + 1)) if hasattr(found, "__iter__") else [None]
    )
    are_whole = all(
        _is_numpy_bool(x) or (hasattr(x, "__index__") and not getattr(x, "ndim", 0)) for x in items
    )
    if len(items) > MAX_FEATURES or not (are_whole and all(lowest <= x <= highest for x in items)):
        form = f"a list of at most {MAX_FEATURES:,} small integers"
        raise _wrong_result(game, "outplay_features", form, found)
    return list(map(int, items))


def move_index(game: Any, move: Any) -> int:
    found = game.outplay_move_index(move)
    is_whole = hasattr(found, "__index__") and not getattr(found, "ndim", 0)
    if not (is_whole and -1 <= index(found) < MOVE_INDEXES):
        form = f"a whole number from -1 to {MOVE_INDEXES - 1}"
        raise _wrong_result(game, "outplay_move_index", form, found)
    return index(found)


def _pair(game: object, hook: str, result: Any, form: str) -> tuple[float, float]:
    if not isinstance(result, tuple | list) or len(result) != 2:
        raise _wrong_result(game, hook, form, result)
    return number(game, hook, result[0]), number(game, hook, result[1])


def _wrong_result(game: object, hook: str, form: str, result: object) -> RulesError:
    return RulesError(
        f"{type(game).__name__}.{hook}() must return {form}, but returned {result!r}."
    )


def _is_numpy_bool(value: object) -> bool:
    return type(value).__module__ == "numpy" and type(value).__name__ == "bool"


def bad_turn(game: Any, turn: object) -> RulesError:
    return RulesError(
        f"{type(game).__name__}.turn must be a player's number, 0 to {game.num_players - 1}, "
        f"but is {turn!r}. Players count from 0; `turn` can be a property that converts yours."
    )


def stuck(game: object) -> RulesError:
    return RulesError(
        f"{type(game).__name__} has a position with no move where is_over() is false. "
        "End the game there, or let moves() give a pass, such as None."
    )


def too_many_moves(game: object) -> LimitError:
    return LimitError(
        f"{type(game).__name__} has a position with more than {MAX_MOVES:,} moves, the limit. "
        "Split a turn into several smaller moves by the same player."
    )


def require_hashable(game: object, moves: list[Any], hook: str = "moves") -> None:
    if isinstance(moves, JointMoves):
        moves, hook = [move for own in moves.choices for move in own], "outplay_moves_of"
    for move in moves:
        try:
            hash(move)
        except TypeError:
            raise RulesError(
                f"{type(game).__name__}.{hook}() gave {move!r}, which is not hashable. "
                "Use a tuple in place of a list, or a frozen dataclass."
            ) from None
