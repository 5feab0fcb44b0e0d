"""An OpenSpiel state as one of our positions."""

import pickle
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, ClassVar, Self

from outplay.adapters import libraries
from outplay.adapters.adapted import MAX_CLASSES, Adapted, described, new_class, optional_function
from outplay.adapters.openspiel import known
from outplay.contract import fingerprints, hooks, move_text, notation
from outplay.errors import InputError, RulesError, UnreadableMoveError, UnsupportedGameError
from outplay.game import Game

Evaluate = Callable[[Any, int], float]


def from_openspiel(game: Any, evaluate: Evaluate | None = None) -> Game:
    """The start of a `pyspiel.Game`, or the position of a `pyspiel.State`, which is copied.

    `evaluate(state, player)` estimates that player's return in an unfinished game.
    """
    pyspiel = libraries.require("pyspiel")
    if not isinstance(game, pyspiel.Game | pyspiel.State):
        raise InputError(
            "from_openspiel takes a game or a state, such as pyspiel.load_game('breakthrough'), "
            f"but got {described(game)}."
        )
    rules = game if isinstance(game, pyspiel.Game) else game.get_game()
    start = game.new_initial_state() if game is rules else game.clone()
    require_playable(rules.get_type(), start)
    if not 1 <= rules.num_players() <= hooks.MAX_PLAYERS:
        raise UnsupportedGameError(
            f"OpenSpiel's {rules} has {rules.num_players()} players, "
            f"and outplay takes 1 to {hooks.MAX_PLAYERS}."
        )
    name, bounds = rules.get_type().short_name, (rules.min_utility(), rules.max_utility())
    is_plain = name in known.WON_OR_LOST and rules.num_players() == 2 and bounds == (-1, 1)
    # Where rewards add up, the stated bounds can be a mere guess, as in 2048.
    is_bounded = rules.get_type().reward_model.name == "TERMINAL"
    kind = "at once" if rules.get_type().dynamics.name == "SIMULTANEOUS" else "open"
    kind = "hidden" if _is_hidden(rules.get_type()) else kind
    cls = _class_for(name, is_plain, is_bounded, optional_function("evaluate", evaluate), kind)
    position: Game = cls(rules, start)
    return position


def _is_hidden(game_type: Any) -> bool:
    return bool(game_type.information.name == "IMPERFECT_INFORMATION")


def require_playable(game_type: Any, state: Any = None) -> None:
    """A game that is written in Python says by its `state` whether it can resample."""
    own = (vars(cls) for cls in type(state).__mro__ if not cls.__module__.startswith("pyspiel"))
    can_resample = game_type.short_name in known.RESAMPLES or any(
        "resample_from_infostate" in members for members in own
    )
    may_resample = can_resample or (state is None and game_type.short_name.startswith("python_"))
    flaws = {
        "a mean field in place of players": game_type.dynamics.name == "MEAN_FIELD",
        "hidden information that it cannot resample": _is_hidden(game_type) and not may_resample,
        "sampled chance, whose outcomes it does not list": (
            game_type.chance_mode.name == "SAMPLED_STOCHASTIC"
        ),
    }
    if found := [flaw for flaw, is_there in flaws.items() if is_there]:
        raise UnsupportedGameError(
            f"OpenSpiel's {game_type.short_name} has {' and '.join(found)}. outplay needs to know "
            "the odds, and to draw what a player cannot see. Write the rules as an outplay.Game."
        )


class OpenSpielGame(Adapted):
    """A move is OpenSpiel's action, an integer. Its chance player is -1, as ours is."""

    _outplay_library = "OpenSpiel"
    ignore_fields = ("_rules", "_odds", "_texts")

    _is_pictured: ClassVar[bool]
    _estimate: ClassVar[Any]

    def __init__(self, rules: Any, state: Any) -> None:
        self._rules, self._state = rules, state
        self.num_players = rules.num_players()
        if rules.get_type().chance_mode.name != "DETERMINISTIC":
            self.has_chance = True
        self._bounds = rules.min_utility(), rules.max_utility()
        self._set_up = None if self._is_replayable(state) else state.clone()
        """The state that we were given, if it was set up and not reached from the start."""
        self._origin = fingerprints.digest((str(rules), self._set_up and _outward(state)))
        self._decisions = sum(step.player >= 0 for step in state.full_history())
        self._forget()

    def _is_replayable(self, state: Any) -> bool:
        return _follows_from_history(self._rules, state)

    def _forget(self) -> None:
        self._odds: dict[int, float] | None = None
        self._texts: dict[int, str] | None = None

    @property
    def turn(self) -> int:
        return int(self._state.current_player())

    def moves(self) -> list[int]:
        return list(
            self._outcomes() if self._state.is_chance_node() else self._state.legal_actions()
        )

    def _outcomes(self) -> dict[int, float]:
        if self._odds is None:
            self._odds = {}
            for action, probability in self._state.chance_outcomes():
                self._odds[action] = self._odds.get(action, 0) + probability
        return self._odds

    def chance_weight(self, move: int) -> float:
        return self._outcomes()[move]

    def play(self, move: int) -> None:
        self._decisions += not self._state.is_chance_node()
        self._state.apply_action(move)
        self._odds = self._texts = None

    def is_over(self) -> bool:
        return bool(self._state.is_terminal())

    def payoff(self, player: int) -> float:
        """It includes the rewards that were earned on the way."""
        return float(self._state.returns()[player])

    def _plain_payoff(self, player: int) -> int:
        """Its source shows that 1 is the most, so a search can prove the first win it finds."""
        result = self._state.returns()[player]
        if result not in (-1, 0, 1):
            raise RulesError(f"{self._rules} returned {result}, where outplay expects -1, 0 or 1.")
        return 1 if result > 0 else -1 if result < 0 else 0

    def _value_bounds(self, player: int) -> tuple[float, float]:
        return self._bounds

    def _evaluate(self, player: int) -> Any:
        return self._estimate(self._state, player)

    def position_key(self) -> Hashable:
        state = self._state
        if self._is_pictured:
            return self._origin, state.current_player(), self._decisions, str(state)
        return self._origin, *state.history()

    def copy(self) -> Self:
        return self._twin(_state=self._state.clone())

    def _move_texts(self) -> dict[int, str]:
        if self._texts is None:
            state, moves = self._state, [] if self.is_over() else self.moves()
            texts = [move_text.bare(state.action_to_string(self.turn, m)) for m in moves]
            uses = Counter(texts)
            self._texts = {
                move: text if uses[text] == 1 else f"{text}@{move}"
                for move, text in zip(moves, texts, strict=True)
            }
        return self._texts

    def format_move(self, move: int) -> str:
        return self._move_texts().get(move, str(move))

    def parse_move(self, text: str) -> Any:
        """An action's number will do too, where no move is written as a number."""
        try:
            return notation.match_text(self, text)
        except UnreadableMoveError:
            if not (text.isascii() and text.isdecimal() and len(text) < 20):
                raise
        return int(text)

    def __getstate__(self) -> dict[str, Any]:
        """The moves travel, since some of OpenSpiel's pickles lose even whose turn it is."""
        set_up = self._set_up
        if set_up and _outward(pickle.loads(pickle.dumps(set_up)))[:2] != _outward(set_up)[:2]:
            raise pickle.PicklingError(f"OpenSpiel cannot restore this state of {self._rules}")
        played = len(set_up.history()) if set_up else 0
        rules = self._rules
        if not type(rules).__module__.startswith("pyspiel"):
            rules = type(rules), rules.get_parameters()  # a pickle loses a Python game's fields
        return vars(self) | {"_rules": rules, "_state": self._state.history()[played:]}

    def __setstate__(self, fields: dict[str, Any]) -> None:
        vars(self).update(fields)
        if isinstance(self._rules, tuple):
            game_class, parameters = self._rules
            self._rules = game_class(parameters)
        self._state = self._set_up.clone() if self._set_up else self._rules.new_initial_state()
        for action in fields["_state"]:
            _apply(self._state, action)

    def __str__(self) -> str:
        return str(self._state)


class SimultaneousGame(OpenSpielGame):
    """OpenSpiel's player for all at once is -2, as ours is.

    Its histories list joint moves in ways of their own, so the moves are kept here.
    """

    _path: tuple[Any, ...] = ()

    def _is_replayable(self, state: Any) -> bool:
        return _outward(state) == _outward(self._rules.new_initial_state())

    def outplay_moves_of(self, player: int) -> list[int | None]:
        return list(self._state.legal_actions(player)) or [None]

    def play(self, move: Any) -> None:
        self._path = (*self._path, move)
        _apply(self._state, move)
        self._forget()

    def position_key(self) -> Hashable:
        return self._origin, *self._path

    def _move_texts(self) -> dict[int, str]:
        """A choice has a name only if all who can make it have that one name for it."""
        if not self._state.is_simultaneous_node():
            return super()._move_texts()
        names = defaultdict(set)
        for player in range(self.num_players):
            for action in self._state.legal_actions(player):
                names[action].add(move_text.bare(self._state.action_to_string(player, action)))
        texts = {action: each.pop() for action, each in names.items() if len(each) == 1}
        return texts if len(set(texts.values())) == len(names) else {}

    def format_move(self, move: Any) -> str:
        return move_text.PASS if move is None else super().format_move(move)

    def __getstate__(self) -> dict[str, Any]:
        return super().__getstate__() | {"_state": self._path}


def _apply(state: Any, move: Any) -> None:
    if isinstance(move, tuple):
        state.apply_actions([action or 0 for action in move])
    else:
        state.apply_action(move)


class HiddenGame(OpenSpielGame):
    """What a player knows is OpenSpiel's information state, or else its observation."""

    _viewer: int | None = None
    """For whom it was last resampled."""

    def outplay_redeal(self, viewer: int, rng: Any) -> None:
        """Some games cannot resample while the cards are still being dealt, and are left so.

        Where cards are passed, Hearts can hang on resampling for one player what was resampled for
        another. So its opponents are taken to know the hand that they play against.
        """
        is_stuck = self._viewer not in (None, viewer) and self._rules.get_parameters().get(
            "pass_cards"
        )
        if not (self._state.is_chance_node() or self._state.is_terminal() or is_stuck):
            self._viewer = viewer
            self._state = known.resampled(self._rules, self._state, viewer, rng)
            self._set_up = None
            self._forget()

    def outplay_view(self, viewer: int) -> str:
        if self._rules.get_type().provides_observation_string:
            return str(self._state.observation_string(viewer))
        return str(self._state.information_state_string(viewer))

    def _outplay_observation(self, viewer: int) -> Any:
        """OpenSpiel does not say what is public, so a search takes the players' moves to be."""
        state = self._state
        if viewer < 0:
            return tuple(step.action for step in state.full_history() if step.player >= 0)
        if self._rules.get_type().provides_information_state_string:
            return state.information_state_string(viewer)
        return state.observation_string(viewer)


_BASES = {"open": OpenSpielGame, "at once": SimultaneousGame, "hidden": HiddenGame}


def _outward(state: Any) -> tuple[Any, ...]:
    return int(state.current_player()), str(state), state.history()


def _follows_from_history(rules: Any, state: Any) -> bool:
    replayed = rules.new_initial_state()
    for action in state.history():
        if replayed.is_terminal() or action not in replayed.legal_actions():
            return False
        replayed.apply_action(action)
    return _outward(replayed) == _outward(state)


@lru_cache(MAX_CLASSES)
def _class_for(
    name: str, is_plain: bool, is_bounded: bool, evaluate: Evaluate | None, kind: str
) -> Any:
    # Bounds are a promise about estimates too, which OpenSpiel cannot make for a user's.
    gives_bounds = is_bounded and not is_plain and not evaluate
    return new_class(
        "OpenSpiel" + name.title().replace("_", ""),
        _BASES[kind],
        (_class_for, (name, is_plain, is_bounded, evaluate, kind)),
        payoff=OpenSpielGame._plain_payoff if is_plain else None,
        outplay_value_bounds=OpenSpielGame._value_bounds if gives_bounds else None,
        evaluate=OpenSpielGame._evaluate if evaluate else None,
        _estimate=staticmethod(evaluate) if evaluate else None,
        _is_pictured=name in known.PICTURED,
    )
