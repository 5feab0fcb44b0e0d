"""Plays random games in Python, to see what a game's fields and payoffs are like."""

import inspect
import math
import os
import random
import statistics
from collections import defaultdict
from typing import Any

from outplay.compiler.driver.payoff_range import payoff_range
from outplay.compiler.hooks.program import Program
from outplay.compiler.reading.probes import field_value
from outplay.compiler.reading.source import MISSING
from outplay.contract import chance, hooks, notation
from outplay.contract.hidden import declaration
from outplay.contract.hidden.deals import Dealing
from outplay.contract.values.fields import fields_of
from outplay.engine.core.payoffs import Endings
from outplay.errors import UnsupportedGameError
from outplay.networks.inputs import FEATURES, InputSet
from outplay.networks.network import Scale
from outplay.networks.subject import EVALUATE, Subject, form_of, option_text, rules_digest
from outplay.training.readings import Survey
from outplay.training.snapshots import Row, snapshot

POSITIONS = 800
LEAST_GAMES, MOST_GAMES = 4, 100
LONGEST = 300
EVALUATE_EVERY = 8


class RandomGames:
    """Their seed is fixed, so that one game always gets the same inputs."""

    def __init__(self, dealing: Dealing, program: Program) -> None:
        self._game, self._program, layout = dealing.start, program, program.layout
        self._fields = sorted(layout.cells.keys() - layout.ignored - {layout.history})
        self._has_features = hooks.defines(self._game, FEATURES)
        self._timelines: dict[str, list[Any]] = defaultdict(list)
        self._forms: dict[str, set[str]] = defaultdict(set)
        self._attributes = {name.partition(".")[0] for name in layout.cells}
        self._options = self._options_of(self._game)
        self._payoffs: list[float] = []
        self._endings: Any = Endings()
        self._estimates: list[float] = []
        self.games = self.positions = 0
        self.has_chance = not declaration.is_open(self._game)
        while self.games < LEAST_GAMES or (self.positions < POSITIONS and self.games < MOST_GAMES):
            self._play(dealing.deal(self.games), random.Random(self.games))
            self.games += 1

    def _play(self, game: Any, rng: random.Random) -> None:
        self._options = dict(self._options.items() & self._options_of(game).items())
        players = range(game.num_players)
        for _ in range(LONGEST):
            if not (moves := hooks.legal_moves(game)):
                if not self._has_features:
                    self._note(game)
                payoffs = [hooks.number(game, "payoff", game.payoff(p)) for p in players]
                self._endings.note(min(payoffs), max(payoffs), sum(payoffs))
                self._payoffs += payoffs
                return
            self._note(game)
            if hooks.defines(game, "evaluate") and self.positions % EVALUATE_EVERY == 0:
                self._estimates += [
                    hooks.number(game, "evaluate", game.evaluate(p)) for p in players
                ]
            self.has_chance |= (is_chance := hooks.turn_of(game) == hooks.CHANCE)
            move = chance.outcome_at(game, moves, rng.random()) if is_chance else rng.choice(moves)
            notation.play(game, move)

    def _note(self, game: Any) -> None:
        self.positions += 1
        self._attributes |= fields_of(game).keys()
        if self._has_features:
            viewer = max(hooks.turn_of(game), 0)
            self._timelines[FEATURES].append(Row(hooks.features(game, viewer)))
            return
        for name in self._fields:
            value = field_value(game, name)
            self._forms[name].add("" if value is MISSING else form_of(value))
            if value is not MISSING:
                self._timelines[name].append(snapshot(value, (id(game),)))

    def _options_of(self, game: Any) -> dict[str, str]:
        """A flag that `__init__` does not take may well be set later, from outside."""
        use, taken = self._program.blueprint.use, inspect.signature(type(game).__init__).parameters
        names = (
            (use.read.keys() | (taken.keys() & fields_of(game).keys())) - use.written - use.parts
        )
        own = (
            name for name in names - {"seed", "turn"} if name.partition(".")[0] in fields_of(game)
        )
        texts = {name: option_text(field_value(game, name)) for name in own}
        return {
            name: text
            for name, text in texts.items()
            if text and (name in taken or text not in ("True", "False", "None"))
        }

    def inputs(self) -> InputSet:
        survey = Survey(self._game.num_players)
        for name, timeline in self._timelines.items():
            if self._has_features:
                survey.consider_features(timeline)
            else:
                survey.consider(name, {(): timeline})
                # Other searches gain more from updating only what a move has changed.
                if not declaration.is_open(self._game):
                    survey.count_from_mover(name, timeline)
        if not survey.readings.keys() - {"turn"}:
            raise UnsupportedGameError(
                f"No field of {type(self._game).__name__} makes inputs for a network: each is a "
                "key, a log or too large. Describe the position in outplay_features(player)."
            )
        return InputSet(survey.readings, (), {})

    def subject(self, inputs: InputSet, scale: Scale) -> Subject:
        forms = {name: self._form(name) for name in self._fields if name in inputs.readings}
        forms = {FEATURES: ""} if FEATURES in inputs.readings else forms
        forms |= {EVALUATE: ""} if scale.evaluate_gain else {}
        options, game = dict(sorted(self._options.items())), self._game
        attributes, players = sorted(self._attributes), int(game.num_players)
        cls = type(game)
        return Subject(cls.__name__, players, options, forms, attributes, rules_digest(cls))

    def _form(self, name: str) -> str:
        """What all its values have had in common. A list in the arena may yet change its length."""
        forms = self._forms[name]
        if len({form.partition(" [")[0] for form in forms}) > 1:
            return ""
        common = os.path.commonprefix(list(forms))  # noqa: RUF071
        if not common.startswith("a sequence"):
            return (
                "" if common == "a single value" and name in self._program.layout.boxed else common
            )
        is_grid = len(forms) == 1 and common.count("[") > 1
        is_firm = is_grid or name not in self._program.layout.boxed
        return (is_firm and common[: common.rfind("]") + 1]) or "a sequence"

    @property
    def has_constant_sum(self) -> bool:
        return not self._endings.sum_varies()

    def scale(self) -> Scale:
        """Wins and losses are squashed into their range. Scores may go far beyond random play's."""
        known, seen = payoff_range(self._game), sorted(set(self._payoffs))
        if known and known.lowest < known.highest:
            seen = [known.lowest, known.highest]
        elif self._game.num_players == 1 or not 2 <= len(seen) <= 3:
            payoffs = self._payoffs or [0.0]
            return Scale(statistics.fmean(payoffs), 2 * statistics.pstdev(payoffs) or 1.0, False)
        return Scale((seen[0] + seen[-1]) / 2, (seen[-1] - seen[0]) / 2, True)

    def evaluate_scale(self) -> tuple[float, float] | None:
        """The middle of the game's own `evaluate`, and a large lead. None if it says nothing."""
        estimates = list(filter(math.isfinite, self._estimates)) or [0.0]
        centre = statistics.median(estimates)
        leads = [abs(estimate - centre) for estimate in estimates if estimate != centre]
        return (centre, 4 * statistics.median(leads)) if leads else None
