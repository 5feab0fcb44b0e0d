"""An easyAI `TwoPlayerGame` as one of ours."""

import contextlib
import copy
import io
import math
import threading
from collections.abc import Callable, Hashable, Iterable
from functools import lru_cache
from numbers import Real
from types import FunctionType
from typing import Any, ClassVar, Self

from outplay.adapters.adapted import MAX_CLASSES, Adapted, described, new_class, optional_function
from outplay.adapters.easyai import source_names
from outplay.adapters.easyai.detaching import detached
from outplay.adapters.easyai.moves import by_name, compiled_name, is_row, is_value
from outplay.contract import hooks
from outplay.contract.intrinsics import is_compiled, python_only, require_of_moves
from outplay.contract.values import contents
from outplay.contract.values.copying import copy_position
from outplay.contract.values.fields import fields_of, overrides
from outplay.errors import IllegalMoveError, InputError, RulesError
from outplay.game import Game

Scoring = Callable[[Any], float]

METHODS = ("possible_moves", "make_move", "is_over", "switch_player")

_COUNTERPARTS = {
    "moves": "possible_moves",
    "play": "make_move",
    "position_key": "ttentry",
    **{name: name for name in ("__init__", "is_over", "repetition_key")},
}

_showing = threading.RLock()


def from_easyai(game: Any, scoring: Scoring | None = None, win_score: float | None = None) -> Game:
    """The position of an easyAI game, which is copied and not changed.

    `scoring(game)` is for the player to move, and by default the game's own method. A finished game
    is won or lost if its score is `win_score` or more from zero; by default, if it is not zero.
    """
    _require_easyai_game(game)
    scoring = optional_function("scoring", scoring)
    if win_score is not None and not (isinstance(win_score, Real) and float(win_score) > 0):
        raise InputError(f"win_score must be a number above 0, but is {win_score!r:.80}.")
    if not scoring and not any(_has_method(game, name) for name in ("scoring", "lose", "win")):
        raise RulesError(
            f"{type(game).__name__} does not say who has won. Give it a method scoring(), lose() "
            "or win(), or pass scoring=FUNCTION as you would to Negamax."
        )
    players = tuple(map(type, getattr(game, "players", None) or ()))
    cls: type = type(game)
    own_copy = detached(game, _mentioned(cls, players, scoring))
    position: Game = _class_for(cls, scoring, win_score)(own_copy)
    return position


def is_easyai_class(cls: type) -> bool:
    """By its methods, so that easyAI 1's `TwoPlayersGame` counts too."""
    is_abstract = bool(getattr(cls, "__abstractmethods__", False))
    is_base = cls.__module__.startswith("easyAI.TwoPlayer")
    return not is_abstract and not is_base and all(_has_method(cls, name) for name in METHODS)


def _has_method(owner: Any, name: str) -> bool:
    return callable(getattr(owner, name, None))


def _require_easyai_game(game: Any) -> None:
    if isinstance(game, type) or not all(_has_method(game, name) for name in METHODS):
        raise InputError(
            "from_easyai takes an instance of easyAI's TwoPlayerGame, such as "
            f"MyGame([Human_Player(), Human_Player()]), but got {described(game)}."
        )
    # easyAI 1 has `nplayer` and `nopponent` where easyAI 2 has `current_player`.
    name = "nplayer" if hasattr(type(game), "nopponent") else "current_player"
    if (number := getattr(game, name, getattr(game, "current_player", None))) not in (1, 2):
        renamed = " easyAI 2 no longer calls it nplayer." * ("nplayer" in fields_of(game))
        raise RulesError(
            f"{type(game).__name__} must set self.{name} to 1 or 2, but it is {number!r}.{renamed}"
        )


class EasyAIGame(Adapted):
    """Python takes any move. Native code takes values, lists and arrays, and stops at the rest."""

    _outplay_library = "easyAI"
    ignore_fields = ("_named", "_has_tuples", "_has_objects")

    _scoring: ClassVar[Any] = None
    _win_score: ClassVar[float]
    _has_nopponent: ClassVar[bool]
    _reads_nmove: ClassVar[bool]
    _counts_moves: ClassVar[bool]
    """Whether the rules read `nmove`, and leave it to easyAI's `play()` to count."""

    def __init__(self, game: Any) -> None:
        if self._counts_moves:
            game.nmove = getattr(game, "nmove", 0) or 1
        elif not self._reads_nmove:
            vars(game).pop("nmove", None)
        self._game = game
        self._arrive()
        moves = [] if self._is_over else self._moves_by_name().values()
        self._has_tuples = any(isinstance(each, tuple) and is_value(each) for each in moves)
        """If not, a tuple is the name of a list or an array, which native code must look up."""
        self._has_objects = not all(is_value(each) or is_row(each) for each in moves)

    def _arrive(self) -> None:
        # Asked at once, since it may leave a note for `scoring`.
        self._is_over = bool(self._game.is_over())
        if not is_compiled():
            self._named: dict[Hashable, Any] | None = None

    @property
    def turn(self) -> int:
        game = self._game
        is_old = self._has_nopponent and hasattr(game, "nplayer")
        return int(game.nplayer if is_old else game.current_player) - 1

    def _moves_by_name(self) -> dict[Hashable, Any]:
        if self._named is None:
            self._named = by_name(hooks.drain(self._game, "possible_moves"))
        return self._named

    def moves(self) -> Iterable[Hashable]:
        return self._compiled_moves() if is_compiled() else list(self._moves_by_name())

    def _compiled_moves(self) -> Iterable[Hashable]:
        require_of_moves(not self._has_objects, "moves of this kind")
        names: dict[Hashable, None] = {}
        for move in self._game.possible_moves():
            name = compiled_name(move)
            if is_row(move):
                require_of_moves(not self._has_tuples, "lists beside tuples as moves")
                require_of_moves(name not in names, "two equal lists as moves")
            names[name] = None
        return names

    def play(self, move: Hashable) -> None:
        game = self._game
        if is_compiled():
            self._make_compiled(move)
        else:
            game.make_move(self._original(move))
        game.switch_player()
        if self._counts_moves:
            game.nmove += 1
        self._arrive()

    def _original(self, name: Hashable) -> Any:
        named = self._moves_by_name()
        if name not in named:
            raise IllegalMoveError(f"{name!r} is not legal here.")
        if is_value(named[name]):
            return named[name]
        # It may point into the position that listed it, so take this position's own.
        return by_name(self._game.possible_moves())[name]

    def _make_compiled(self, name: Hashable) -> None:
        if self._has_tuples or not isinstance(name, tuple):
            self._game.make_move(name)
            return
        for move in self._game.possible_moves():
            if compiled_name(move) == name:
                self._game.make_move(move)
                return
        require_of_moves(False, "moves that change from call to call")

    def is_over(self) -> bool:
        return self._is_over

    def payoff(self, player: int) -> int:
        lead = self._final_score() if player == self.turn else -self._final_score()
        return 1 if lead >= self._win_score else -1 if lead <= -self._win_score else 0

    def _final_score(self) -> float:
        if self._scoring:
            return self._score()
        if _has_method(self._game, "lose") and self._game.lose():
            return -math.inf
        return math.inf if _has_method(self._game, "win") and self._game.win() else 0

    def _score(self) -> float:
        """Of a copy, since easyAI lets `scoring` change a position."""
        if is_compiled():
            return float(self._scoring(copy.deepcopy(self._game)))
        return hooks.number(self._game, "scoring", self._scoring(copy_position(self._game)))

    def _evaluate(self, player: int) -> float:
        return self._score() if player == self.turn else -self._score()

    def _ttentry_key(self) -> Hashable:
        # Many a `ttentry` leaves out whose turn it is, since Negamax values for the mover.
        count, entry = self._game.nmove if self._counts_moves else 0, self._game.ttentry()
        return self.turn, self._is_over, count, entry if is_compiled() else contents.freeze(entry)

    @python_only
    def position_key(self) -> Hashable:
        game = self._game
        ignored = getattr(game, "ignore_fields", ())
        fields = sorted(item for item in fields_of(game).items() if item[0] not in ignored)
        return contents.exactly(fields, holder=game)

    def _repetition_key(self) -> Any:
        return self._game.repetition_key()

    def copy(self) -> Self:
        return self._twin(_game=copy_position(self._game))

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_named": None}

    def __str__(self) -> str:
        game = self._game
        if _has_method(game, "show"):
            with _showing, contextlib.redirect_stdout(io.StringIO()) as printed:
                game.show()
            return printed.getvalue().strip("\n")
        if overrides(game, "__str__"):
            return str(game)
        shown = (item for item in fields_of(game).items() if item[0] != "players")
        return "\n".join(f"{name}: {value}" for name, value in shown)


def _own_method(game: Any) -> Any:
    return game.scoring()


def _users_functions(cls: type, scoring: Scoring | None) -> dict[str, Any]:
    found = {hook: getattr(cls, name, None) for hook, name in _COUNTERPARTS.items()}
    found["payoff"] = found["evaluate"] = scoring or getattr(cls, "scoring", None)
    return {hook: each for hook, each in found.items() if isinstance(each, FunctionType)}


@lru_cache(MAX_CLASSES)
def _mentioned(cls: type, players: tuple[type, ...], scoring: Scoring | None) -> set[str]:
    return source_names.mentioned_by_rules(cls, players, scoring)


@lru_cache(MAX_CLASSES)
def _class_for(cls: type, scoring: Scoring | None, win_score: float | None) -> Any:
    used = scoring or (_own_method if _has_method(cls, "scoring") else None)
    reads_nmove = "nmove" in _mentioned(cls, (), scoring)
    counts_its_own = "nmove" in source_names.assigned_by(cls, but=("__init__", "play"))
    return new_class(
        cls.__name__,
        EasyAIGame,
        (_class_for, (cls, scoring, win_score)),
        evaluate=EasyAIGame._evaluate if used else None,
        repetition_key=EasyAIGame._repetition_key if _has_method(cls, "repetition_key") else None,
        position_key=EasyAIGame._ttentry_key if _has_method(cls, "ttentry") else None,
        _outplay_adapts=_users_functions(cls, scoring),
        _has_nopponent=hasattr(cls, "nopponent"),
        _scoring=staticmethod(used) if used else None,
        _win_score=win_score or math.ulp(0),
        _reads_nmove=reads_nmove,
        _counts_moves=reads_nmove and not counts_its_own,
    )
