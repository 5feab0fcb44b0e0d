"""Runs a round of self-play on this machine's threads, one of which first runs the learner."""

import ctypes
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, NamedTuple, cast

import numpy as np

from outplay.bots.probing import Kind
from outplay.bots.searchers.plan import Plan
from outplay.bots.searchers.two_players import SelectiveSearcher, margin_for
from outplay.bots.task import Task
from outplay.compiler.hooks.program import NativeRules
from outplay.contract.hidden.deals import Dealing
from outplay.engine.core.evaluator import Evaluator
from outplay.engine.network.evaluator import NetworkEvaluator
from outplay.engine.network.learner import Learner, Samples
from outplay.engine.network.lookahead import Node, Settings
from outplay.engine.network.self_play import MAX_LENGTH, NODE_ROOM, SelfPlay, Step
from outplay.engine.network.vocabulary import RECENT_SLOTS, Novelties
from outplay.errors import CompileError, UnsupportedGameError
from outplay.native.entry import entry_of
from outplay.native.memory import shared_array, small_array
from outplay.native.random import first_state
from outplay.native.rules import FIRST_CHECK
from outplay.native.structs import Float32, Int8, Int16, Int32
from outplay.networks import evaluator
from outplay.networks.inputs import Input
from outplay.networks.network import Network
from outplay.runtime.deadline import Deadline
from outplay.training.starts import Starts

SAMPLE_ROOM = 2**17
ROW_ROOM = 2**23
NOVELTY_ROOM = 2**16
TABLE_BYTES = 2**21
DEALS_A_ROUND = 64
ANY_NUMBER = 2**62


class Round(NamedTuple):
    networks: tuple[Network, ...]
    """For a trial, the second is the rival."""
    settings: Settings
    work: int
    """For each thread, in evaluations."""
    seed: int
    games: int = ANY_NUMBER
    """The most for all threads together."""


class Positions(NamedTuple):
    """As the engine's `Samples`, but with each position's number of rows."""

    lengths: Any
    rows: Any
    heads: Any
    leads: Any
    targets: Any

    def as_samples(self) -> Samples:
        starts = np.concatenate([[0], np.cumsum(self.lengths)]).astype(np.int32)
        return _samples(len(self.lengths), starts, *self[1:])


def _samples(count: int, *arrays: Any) -> Samples:
    return Samples(count, *map(shared_array, (Int32, Int16, Int8, Float32, Float32), arrays))


class Harvest(NamedTuple):
    positions: Positions
    novelties: list[Input]
    games: int
    plies: int
    work: int
    score: float

    @classmethod
    def of_all(cls, parts: Sequence["Harvest"]) -> "Harvest":
        positions, novelties, games, plies, work, score = zip(*parts, strict=True)
        joined = Positions(*map(np.concatenate, zip(*positions, strict=True)))
        new = [entry for entries in novelties for entry in entries]
        return cls(joined, new, sum(games), sum(plies), sum(work), sum(score))


class _Actor:
    def __init__(self, task: Task) -> None:
        players = task.game.num_players
        self._arrays: tuple[Any, ...] = (
            np.zeros(SAMPLE_ROOM + 1, np.int32),
            np.empty(ROW_ROOM, np.int16),
            np.empty(SAMPLE_ROOM, np.int8),
            np.empty(SAMPLE_ROOM, np.float32),
            np.empty((SAMPLE_ROOM, players), np.float32),
        )
        self._novelties, self._recent = np.empty(NOVELTY_ROOM, int), np.empty(RECENT_SLOTS, int)
        self.play: Any = SelfPlay(
            samples=_samples(0, *self._arrays),
            sample_room=SAMPLE_ROOM,
            row_room=ROW_ROOM,
            values=small_array(float, count=players),
            nodes=small_array(Node, count=NODE_ROOM),
            node_values=small_array(float, count=NODE_ROOM * players),
            backed=small_array(float, count=(MAX_LENGTH + 1) * players),
            taken=small_array(float, count=(MAX_LENGTH + 1) * players),
            steps=small_array(Step, count=MAX_LENGTH),
        )
        self.binding = cast(NativeRules, task.bind(SelfPlay))
        self.binding.embed_in(self.play)
        self.starts = Starts(self.binding)
        self._searcher: SelectiveSearcher | None = None

    def begin(self, task: Task, order: Round, rank: int) -> None:
        play = self.play
        play.starts, play.start_count = self.starts.patches, len(self.starts.games)
        play.evaluators = evaluators = small_array(NetworkEvaluator, count=2)
        for own, network in zip(evaluators, order.networks, strict=False):
            evaluator.fill(own, network, self.binding)
        self._recent[:] = 0
        words, recent = shared_array(int, self._novelties), shared_array(int, self._recent)
        evaluators[0].inputs.reader.novelties = Novelties(words, 0, NOVELTY_ROOM, recent)
        play.settings, play.rules.random_state = order.settings, first_state(order.seed, rank)
        play.samples.count = play.games = play.plies = play.work = play.score = play.batches = 0
        if order.settings.nodes:
            self._prepare_teacher(task, order.networks[0])

    def _prepare_teacher(self, task: Task, network: Network) -> None:
        if not self._searcher:
            self._searcher = SelectiveSearcher(task, TABLE_BYTES)
            self._searcher.start(task, Kind(2, False), Plan())
            task.load(NetworkEvaluator)
        search, play = self._searcher.search, self.play
        search.rules, search.player = play.rules, 0
        search.evaluator = Evaluator(True, entry_of(NetworkEvaluator).address, 0, True)
        search.margin = margin_for(task.game, network)
        for own in (play.evaluators[0], play.evaluators[1]):
            own.is_in_own_units = own.evaluate_gain != 0
        play.teacher.searches = ctypes.pointer(search)

    def harvest(self) -> Harvest:
        """Its arrays are views, which the next round overwrites."""
        play, (starts, rows, *others) = self.play, self._arrays
        count, found = play.samples.count, []
        words, at = self._novelties[: play.evaluators[0].inputs.reader.novelties.used].tolist(), 0
        while at < len(words):
            found.append(Input(words[at], tuple(words[at + 2 : at + 2 + words[at + 1]])))
            at += 2 + words[at + 1]
        lengths = np.diff(starts[: count + 1])
        positions = Positions(lengths, rows[: starts[count]], *(each[:count] for each in others))
        return Harvest(positions, found, play.games, play.plies, play.work, play.score)


def compiled_task(game: Any) -> Task:
    task = Task(game, True, Deadline(None, None))
    task.see_all()
    with _explained(game):
        task.carry_out(lambda: entry_of(SelfPlay))
    return task


@contextmanager
def _explained(game: Any) -> Iterator[None]:
    try:
        yield
    except CompileError as error:
        _, _, cause = str(error).partition("\n")
        raise UnsupportedGameError(
            f"Training needs compiled rules, and those of {type(game).__name__} would run as "
            f"Python. Mend this first; `outplay check` lists any more.\n{cause}"
        ) from None


class Actors:
    def __init__(self, dealing: Dealing, threads: int) -> None:
        self._dealing, self._own_threads = dealing, threads
        self.threads = threads
        """All that play, here or elsewhere."""
        self.task = compiled_task(dealing.start)
        self._actors: list[_Actor] = []

    def play(self, order: Round, learner: Learner | None = None, batches: int = 0) -> Harvest:
        """If compiled rules fail a check, the round is played again on those that replace them."""
        task, work = self.task, partial(self._play, order, learner, batches)
        with _explained(task.game):
            if not self._dealing.is_fresh:
                return task.resume(work)
            task.game = self._dealing.deal(first_state(order.seed))
            return task.carry_out(work)

    def _play(self, order: Round, learner: Learner | None, batches: int) -> Harvest:
        task, threads = self.task, self._own_threads
        if not self._actors or self._actors[0].binding.program is not task.identity:
            self._actors = [_Actor(task) for _ in range(threads)]
        work_left = small_array(int, [order.work * threads])
        for rank, actor in enumerate(self._actors):
            actor.binding.set_root(task.game)
            games = (order.games + rank) // threads
            for number in range(min(DEALS_A_ROUND, games) * self._dealing.is_fresh):
                if not actor.starts.add(
                    self._dealing.deal(first_state(order.seed, (rank + 1) * DEALS_A_ROUND + number))
                ):
                    break
            actor.begin(task, order, rank)
            actor.play.work_left, actor.play.game_limit = work_left, games
        if learner:
            lead = self._actors[0].play
            lead.learner, lead.batches = ctypes.pointer(learner), batches
        try:
            task.run([(actor.binding, actor.play) for actor in self._actors])
        finally:
            for actor in reversed(self._actors):  # a fault is replayed from its own deal
                if actor.play.rules.fault >= FIRST_CHECK:
                    task.game = actor.starts.games.get(actor.play.start, task.game)
        return Harvest.of_all([actor.harvest() for actor in self._actors])

    def close(self) -> None:
        """Their memory goes when the last thread has let go of it."""
        self._actors = []
