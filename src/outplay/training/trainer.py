"""The loop of training: a round of self-play beside the learning of the last, and trials."""

import dataclasses
import math
from collections import deque
from typing import Any

import numpy as np

from outplay.contract.hidden.deals import Dealing
from outplay.engine.network import self_play
from outplay.engine.network.self_play import LEARN, MAX_LENGTH, SURVEY, TRIAL, Settings
from outplay.errors import InputError
from outplay.native.random import first_state
from outplay.networks.network import TREE, Check, History, Network
from outplay.training import symmetries
from outplay.training.actors import ANY_NUMBER, Actors, Harvest, Round
from outplay.training.config import Config
from outplay.training.parameters import Parameters
from outplay.training.survey import LONGEST, RandomGames

SURVEY_ROUNDS = 3
LEAST_CONTESTS = 8
LARGEST_STEP = 0.98
"""A trial's score counts as no more than this, or a clean sweep would be worth infinite Elo."""


class Trainer:
    def __init__(
        self,
        dealing: Dealing,
        actors: Actors,
        config: Config,
        seed: int,
        width: int,
        earlier: Network | None,
    ) -> None:
        self._actors, self._config, self._rounds = actors, config, 0
        task = actors.task
        program: Any = task.identity
        games = RandomGames(dealing, program)
        if earlier and (difference := earlier.subject.difference(task.game, program)):
            raise InputError(f"Cannot resume {earlier.source or 'the network'}: {difference}.")
        self._inputs = earlier.inputs.copy() if earlier else games.inputs()
        self._scale = earlier.scale if earlier else games.scale()
        self._subject = games.subject(self._inputs)
        self._guide = None if earlier else games.evaluate_scale()
        self._has_chance, self.length = games.has_chance, games.positions / games.games
        self.history = (earlier.history if earlier else History())._replace(seed=seed)
        self._search, self._is_gaining = earlier.search if earlier else TREE, not earlier
        self._seed = first_state(seed, self.history.games)  # a resumed run has new games
        self._parameters = Parameters(
            earlier.width if earlier else width,
            self._subject.players,
            self._scale.is_squashed,
            self._seed,
            config.batch_size,
        )
        self._replay: deque[Any] = deque()
        self._batches = self._untried_work = 0
        self._images = symmetries.Images(self._inputs, [])
        active = self._survey(dealing)
        if earlier:
            self._parameters.restore(earlier.layers)
        else:
            self._parameters.randomise(len(self._inputs), active)
        self.best = self._latest(is_kept=True)
        self.elo = self.history.curve[-1].elo if self.history.curve else 0.0

    def _latest(self, is_kept: bool = False) -> Network:
        inputs = self._inputs.copy() if is_kept else self._inputs
        layers = self._parameters.quantised(len(inputs))
        return Network(self._subject, inputs, layers, self._scale, self.history, self._search)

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
            self._parameters.blend(len(self._inputs), self._config.averaging)
        return harvest

    def _survey(self, dealing: Dealing) -> float:
        """Meet the common inputs, and find the symmetries. Gives the inputs of a usual position."""
        for _ in range(SURVEY_ROUNDS):
            work = self._config.round_work // self._actors.threads
            positions = self._round(Settings(SURVEY, longest=LONGEST), work).positions
        counts = np.bincount(positions.rows, minlength=len(self._inputs) + 1)
        task, found = self._actors.task, []
        if task.is_open and not dealing.is_fresh:
            found = task.resume(lambda: symmetries.find(task, self._inputs, counts))
        self._images = symmetries.Images(self._inputs, found)
        self.history = self.history._replace(symmetries=1 + len(found))
        return len(positions.rows) / max(len(positions.lengths), 1)

    def _settings(self, purpose: int, progress: float) -> Settings:
        config, length = self._config, self.length
        is_hasty = self._scale.is_squashed and not self._has_chance
        is_guided = self._guide is not None and purpose == LEARN
        return Settings(
            purpose,
            config.trace_decay,
            1 - config.haste / max(length, 25) if is_hasty else 1.0,
            min(config.random_moves / length, 0.2),
            config.temperature,
            max(min(round(config.opening_share * length), 12), 2),
            min(round(6 * length) + 100, MAX_LENGTH),
            max(1 - progress / config.guidance_share, 0.0) if is_guided else 0.0,
            *(self._guide or ()),
        )

    def step(self, progress: float, most_games: int = ANY_NUMBER) -> None:
        """`progress` runs from 0 to 1 over the training."""
        config, parameters = self._config, self._parameters
        decay = 1 - (1 - config.last_rate_share) * min(progress, 1)
        parameters.learner.learning_rate = config.learning_rate * decay
        harvest = self._round(self._settings(LEARN, progress), config.round_work, games=most_games)
        if not harvest.plies:
            return
        self.length += 0.2 * (harvest.plies / harvest.games - self.length)
        self.history = self.history._replace(
            games=self.history.games + harvest.games,
            positions=self.history.positions + harvest.plies,
        )
        self._replay.append(harvest.positions.as_samples())
        room = min(config.replay_positions, self.history.positions // 2)
        while len(self._replay) > 1 and len(self._replay) * harvest.plies > room:
            self._replay.popleft()
        parameters.show(self._replay, self._images.table)

        self._untried_work += harvest.work
        replays = (
            harvest.work / harvest.plies - self_play.POSITION_COST
        ) / config.evaluations_a_replay
        replays = min(max(replays, config.least_replays), config.most_replays)
        # With many threads, the one that learns must not keep the others waiting.
        learned = min(replays * harvest.plies, config.round_work / 3)
        self._batches = max(math.ceil(learned / config.batch_size), config.least_batches)

    def salvage(self) -> Network | None:
        """The best so far, with no time for a trial. None if nothing has been learned."""
        if not self._parameters.learner.steps:
            return None
        return self._latest(is_kept=True) if self._is_gaining else self.best

    def check(self) -> None:
        """The latest network becomes the best, unless it loses a trial beyond the error."""
        self._round(Settings(LEARN), 0)  # what is still to be learned
        work = self._untried_work * self._config.trial_share / self._actors.threads
        trial = self._round(self._settings(TRIAL, 1), math.ceil(work), self.best)
        self._untried_work, elo = 0, self.elo
        self._is_gaining = True
        if trial.games >= LEAST_CONTESTS:
            score = min(max(trial.score / trial.games, 1 - LARGEST_STEP), LARGEST_STEP)
            elo += 400 * math.log10(score / (1 - score))
            self._is_gaining = score > 0.5 - 0.7 / math.sqrt(trial.games)
        curve = (*self.history.curve, Check(self.history.games, round(elo, 1)))
        self.history = self.history._replace(curve=curve)
        if self._is_gaining:
            self.best, self.elo = self._latest(is_kept=True), elo
        self.best = dataclasses.replace(self.best, history=self.history)
