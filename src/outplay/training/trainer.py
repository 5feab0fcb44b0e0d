"""The loop of training: a round of self-play beside the learning of the last, and trials."""

import dataclasses
import math
from collections import deque
from typing import Any

import numpy as np

from outplay.contract import hooks
from outplay.contract.hidden.deals import Dealing
from outplay.engine.network.lookahead import LEARN, POSITION_COST, SURVEY, TRIAL, Settings
from outplay.engine.network.self_play import MAX_LENGTH
from outplay.errors import InputError
from outplay.native.random import first_state
from outplay.networks.network import Check, Network
from outplay.training import symmetries
from outplay.training.actors import ANY_NUMBER, Actors, Harvest, Round
from outplay.training.config import CORRECTING, Config
from outplay.training.parameters import Parameters, blank_layers
from outplay.training.survey import LONGEST, RandomGames

SURVEY_ROUNDS = 3
SURVEY_WORK = 100_000
LARGEST_DECAY = 1.0
"""A stronger weight decay silences most units for good."""
LEAST_CONTESTS = 8
LARGEST_SCORE = 0.98
"""A trial's score counts as no more than this, or a clean sweep would be worth infinite Elo."""
RIVAL_LEAD = 150
"""In Elo. The rival of the trials stays until it is this far behind, so their errors seldom add."""


def _untrained(game: Any, games: RandomGames, width: int | None, from_scratch: bool) -> Network:
    inputs, scale, margin = games.inputs(), games.scale(), hooks.futility_margin(game)
    is_duel = game.num_players == 2 and games.has_constant_sum and not games.has_chance
    if is_duel and margin and scale.is_squashed and games.evaluate_scale() and not from_scratch:
        scale = scale._replace(evaluate_gain=CORRECTING.margin_gain / margin)
    config = CORRECTING if scale.evaluate_gain else Config()
    layers = blank_layers(len(inputs), width or config.width, game.num_players)
    return Network(
        games.subject(inputs, scale), inputs, layers, scale, is_squared=config.is_squared
    )


class Trainer:
    def __init__(
        self,
        dealing: Dealing,
        actors: Actors,
        seed: int,
        earlier: Network | None,
        width: int | None,
        from_scratch: bool,
    ) -> None:
        self._actors, self._rounds, task = actors, 0, actors.task
        program: Any = task.identity
        games = RandomGames(dealing, program)
        if earlier and (difference := earlier.subject.difference(task.game, program)):
            raise InputError(f"Cannot resume {earlier.source or 'the network'}: {difference}.")
        first = earlier or _untrained(task.game, games, width, from_scratch)
        self._inputs, corrects = first.inputs.copy(), first.scale.evaluate_gain != 0
        self._first = dataclasses.replace(
            first, subject=games.subject(self._inputs, first.scale), strength=None, source=None
        )
        self.config = CORRECTING if corrects else Config()
        self._guide = None if earlier or corrects else games.evaluate_scale()
        self._has_chance, self.length = games.has_chance, games.positions / games.games
        self.history = first.history._replace(seed=seed)
        self._seed = first_state(seed, self.history.games)  # a resumed run has new games
        self._parameters = Parameters(first, self._seed, self.config)
        self._replay: deque[Any] = deque()
        self._batches = self._untried_work = self._replayed = 0
        self._images = symmetries.Images(self._inputs, [])
        active = self._survey(dealing)
        if earlier:
            self._parameters.restore(earlier.layers)
        else:
            self._parameters.randomise(len(self._inputs), active, is_silent=corrects)
        self._best = self._rival = self._latest(is_kept=True)
        self.elo = self._rival_elo = self.history.curve[-1].elo if self.history.curve else 0.0
        self._is_gaining = not earlier

    def _latest(self, is_kept: bool = False) -> Network:
        inputs = self._inputs.copy() if is_kept else self._inputs
        layers = self._parameters.quantised(len(inputs))
        return dataclasses.replace(self._first, inputs=inputs, layers=layers, history=self.history)

    def _round(
        self, settings: Settings, work: int, *rival: Network, games: int = ANY_NUMBER
    ) -> Harvest:
        self._rounds += 1
        order = Round((self._latest(), *rival), settings, work, self._seed + self._rounds, games)
        batches, self._batches = self._batches, 0
        harvest = self._actors.play(order, self._parameters.learner, batches)
        for entry in harvest.novelties:
            self._inputs.add(entry)
        self._images.extend()
        if batches:
            self._parameters.blend(len(self._inputs), self.config.averaging)
        return harvest

    def _survey(self, dealing: Dealing) -> float:
        """Meet the common inputs, and find the symmetries. Gives the inputs of a usual position."""
        for _ in range(SURVEY_ROUNDS):
            work = SURVEY_WORK // self._actors.threads
            positions = self._round(Settings(SURVEY, longest=LONGEST), work).positions
        counts = np.bincount(positions.rows, minlength=len(self._inputs) + 1)
        task, found = self._actors.task, []
        if task.is_open and not dealing.is_fresh:
            found = task.resume(lambda: symmetries.find(task, self._inputs, counts))
        self._images = symmetries.Images(self._inputs, found)
        self.history = self.history._replace(symmetries=1 + len(found))
        return len(positions.rows) / max(len(positions.lengths), 1)

    def _settings(self, purpose: int, progress: float) -> Settings:
        config, length = self.config, self.length
        is_hasty = self._first.scale.is_squashed and not self._has_chance
        is_guided = self._guide is not None and purpose == LEARN
        centre, scale = self._guide or (0.0, 1.0)
        expansions = min(config.expansions, self.history.games / config.games_an_expansion)
        return Settings(
            purpose=purpose,
            longest=min(round(6 * length) + 100, MAX_LENGTH),
            opening=max(min(round(config.opening_share * length), 12), 2),
            exploration=min(config.random_moves / length, 0.2),
            temperature=config.temperature,
            expansions=0 if self._has_chance else expansions,
            nodes=config.nodes,
            trace_decay=config.trace_decay,
            discount=1 - config.haste / max(length, 25) if is_hasty else 1.0,
            decisive=config.decisive,
            adjudication=config.adjudication,
            guidance=max(1 - progress / config.guidance_share, 0.0) if is_guided else 0.0,
            evaluate_centre=centre,
            evaluate_scale=scale,
        )

    def step(self, progress: float, most_games: int = ANY_NUMBER) -> None:
        """`progress` runs from 0 to 1 over the training."""
        config = self.config
        decay = 1 - (1 - config.last_rate_share) * min(progress, 1)
        self._parameters.learner.learning_rate = config.learning_rate * decay
        harvest = self._round(self._settings(LEARN, progress), config.round_work, games=most_games)
        count = len(harvest.positions.lengths)
        self.history = self.history._replace(
            games=self.history.games + harvest.games, positions=self.history.positions + count
        )
        self._untried_work += harvest.work
        if not count:
            return
        self.length += 0.2 * (harvest.plies / harvest.games - self.length)
        self._remember(harvest)
        replays = (harvest.work / count - POSITION_COST) / config.evaluations_a_replay
        replays = min(max(replays, config.least_replays), config.most_replays)
        replays *= progress if config.waits_for_positions else 1
        # With many threads, the one that learns must not keep the others waiting.
        learned = min(replays * count, config.round_work / 3)
        self._batches = max(math.ceil(learned / config.batch_size), config.least_batches)

    def _remember(self, harvest: Harvest) -> None:
        config, replay = self.config, self._replay
        replay.append(harvest.positions.as_samples())
        self._replayed += replay[-1].count
        room = min(
            config.replay_positions,
            config.replay_bytes * replay[-1].count / max(harvest.positions.rows.nbytes, 1),
            config.replay_share * self.history.positions,
        )
        while len(replay) > 1 and self._replayed > room:
            self._replayed -= replay.popleft().count
        self._parameters.show(replay, self._images.table)
        decay = config.prior_positions / self._replayed
        self._parameters.learner.weight_decay = min(decay, LARGEST_DECAY)

    def best(self) -> Network | None:
        """The latest, unless the last trial has gone badly. None if nothing has been learned."""
        if not self._parameters.learner.steps:
            return None
        if self._is_gaining:
            return self._latest(is_kept=True)
        return dataclasses.replace(self._best, history=self.history)

    def check(self) -> Network:
        """The latest network becomes the best, unless a trial shows it weaker beyond the error."""
        self._round(Settings(LEARN), 0)  # what is still to be learned
        work = self._untried_work * self.config.trial_share / self._actors.threads
        trial = self._round(self._settings(TRIAL, 1), math.ceil(work), self._rival)
        self._untried_work, elo, self._is_gaining = 0, self.elo, True
        if trial.games >= LEAST_CONTESTS:
            score = min(max(trial.score / trial.games, 1 - LARGEST_SCORE), LARGEST_SCORE)
            elo = self._rival_elo + 400 * math.log10(score / (1 - score))
            expected = 1 / (1 + 10 ** ((self._rival_elo - self.elo) / 400))
            self._is_gaining = score > expected - 1 / math.sqrt(trial.games)
        curve = (*self.history.curve, Check(self.history.games, round(elo, 1)))
        self.history = self.history._replace(curve=curve)
        if self._is_gaining:
            self._best, self.elo = self._latest(is_kept=True), elo
            if elo > self._rival_elo + RIVAL_LEAD:
                self._rival, self._rival_elo = self._best, elo
        return dataclasses.replace(self._best, history=self.history)
