"""Iterative deepening for the searches of `engine.general`."""

import ctypes
import dataclasses
from typing import Any

from outplay.bots import probing
from outplay.bots.bot import Progress, reporter
from outplay.bots.general.findings import Findings, MoveValue
from outplay.bots.general.plan import Plan, draw_value
from outplay.bots.options import MAX_COUNT
from outplay.bots.probing import Kind
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.contract import contents, fingerprints, hooks
from outplay.engine.extent import Extent
from outplay.engine.general import table, walk
from outplay.engine.general.dice import Outcome
from outplay.engine.general.node import HORIZON, Node
from outplay.engine.general.root import RootMove
from outplay.errors import LimitError, RulesError
from outplay.native.memory import DENSE_BYTES, small_array
from outplay.native.random import first_state
from outplay.native.rules import MAX_PLY, MOVE_STACK
from outplay.result import Result

SLOW_GROWTH = 2
"""While an iteration costs less than this many times the last, the depth takes longer strides."""
SLOW_GROWTH_OF_PROOF = 8
"""A search with no estimates learns little from one iteration for the next."""
SINGLE_STEPS = 64
"""Without chance, depth grows by one this far, so that the quickest sure way is found first."""


class EndlessChance(LimitError):
    def __init__(self, game: Any) -> None:
        super().__init__(
            f"{type(game).__name__} has more than {walk.MAX_CHAIN} chance nodes in a row, the "
            "limit of this search. If some outcomes are rolled again, leave them out of moves(). "
            "UCT and best_move can play this game."
        )


class Deepening:
    """A search with its table. It can be started on one position after another."""

    def __init__(self, task: Task, search: Any, budget: float, values_an_entry: int) -> None:
        self.search, self.walk = search, search.walk
        self.binding = task.bind(type(search))
        self.binding.embed_in(self.walk)
        array = self.binding.memory.array
        self.walk.path = array(Node, MAX_PLY + 2)
        self.walk.root.line = array(int, MAX_PLY)
        self.walk.dice.outcomes = array(Outcome, MOVE_STACK)

        own = self.walk.table
        own.units = 1 + -(-values_an_entry // table.VALUES_A_UNIT)
        self._bucket_bytes = 2 * own.units * ctypes.sizeof(table.Entry)
        capacity = max(int(budget) // self._bucket_bytes, 1)
        own.extent = Extent(capacity, size=1)
        own.entries = array(table.Entry, 2 * own.units * capacity, dense=budget > DENSE_BYTES)
        own.floats = ctypes.cast(own.entries, ctypes.POINTER(ctypes.c_double))
        ctypes.memset(own.entries, 0, self._bucket_bytes)

    def close(self) -> None:
        self.binding.memory.used += self.walk.table.extent.size * self._bucket_bytes
        self.binding.close()

    def start(self, task: Task, kind: Kind, plan: Plan) -> None:
        self.task, self.kind, self.plan = task, kind, plan
        self.is_too_long = False
        """Whether deepening has ended because some line would not fit in a search."""
        self.binding.set_root(task.game)
        own, root = self.walk, self.walk.root
        codes = task.codes(self.binding, task.moves)
        root.moves = small_array(RootMove, [(code,) for code in codes])
        root.count, root.iteration, root.prunes = len(codes), 0, plan.prunes_root
        own.player, own.nodes, own.met_chance = task.player, 0, kind.has_chance
        own.uses_evaluate = plan.estimates and own.rules.has_evaluate
        own.strict_depth = plan.strict_depth
        own.endings = probing.new_endings(kind.payoffs)
        own.dice.samples = plan.samples or 0
        # The position is part of the seed, or one seed would deal the same samples all game.
        place = fingerprints.as_seed(task.game) if plan.samples else 0
        own.dice.seed = first_state(plan.seed, place) if plan.samples else 0
        self._configure()
        self._set_values()
        self.latest = Findings((None,) * root.count, own.draw)

    def _configure(self) -> None:
        raise NotImplementedError

    def _settings(self) -> tuple[Any, ...]:
        """Whatever else changes the value that is stored for a position."""
        raise NotImplementedError

    def _set_values(self) -> None:
        own, known = self.walk, payoff_range(self.task.game)
        own.draw = draw_value(self.kind, known)
        own.lowest, own.highest = -walk.HUGE, walk.HUGE
        if known and not own.uses_evaluate:
            own.lowest, own.highest = min(known.lowest, own.draw), max(known.highest, own.draw)
        draw = own.draw if self._counts_draws else None
        shared = own.uses_evaluate, draw, own.strict_depth, own.dice.samples, own.dice.seed
        own.salt = contents.digest((*shared, *self._settings()))

    @property
    def _counts_draws(self) -> bool:
        return bool(self.walk.rules.has_repetition or not self.walk.uses_evaluate)

    def deepen(self, depth: int | None, nodes: int | None, on_progress: Progress | None) -> None:
        """Search deeper and deeper, until a limit or a proof."""
        watch, own, last = self.task.watch, self.walk, depth or MAX_PLY
        own.node_limit = nodes or MAX_COUNT
        watch.on_tick = report = reporter(on_progress, self.result)
        step, cost = 1, 0
        while self.latest.depth < last and not self._is_finished() and not watch.is_up():
            before = own.nodes
            if not self._iterate(min(self.latest.depth + step, last)):
                break
            step, cost = self._stride(step, cost, own.nodes - before), own.nodes - before
            if report:
                report()
        watch.on_tick = None
        self.is_too_long |= self.latest.depth == MAX_PLY and not self._is_finished()

    def _is_finished(self) -> bool:
        return self.latest.is_settled or self.latest.is_proven

    def _stride(self, step: int, last_cost: int, cost: int) -> int:
        if not self.walk.met_chance and self.latest.depth < SINGLE_STEPS:
            return 1
        slow = SLOW_GROWTH if self.walk.uses_evaluate else SLOW_GROWTH_OF_PROOF
        if cost < slow * last_cost:
            return min(2 * step, 1 + self.latest.depth // 2)
        return max(step // 2, 1)

    def _iterate(self, depth: int) -> bool:
        """Whether the iteration was completed."""
        own, root = self.walk, self.walk.root
        root.depth, root.iteration, root.favourite = depth, root.iteration + 1, self.latest.best
        own.trouble = walk.NO_TROUBLE
        self.task.run([(self.binding, self.search)])
        self._raise_trouble()
        if self._has_learnt_the_draw():
            return self._iterate(depth)
        self.is_too_long = own.trouble == walk.LINE_TOO_LONG
        if root.is_complete or self._has_improved():
            self._adopt(self._findings())
        return bool(root.is_complete)

    def _raise_trouble(self) -> None:
        game, breach = self.task.game, self.walk.breach
        if self.walk.trouble == walk.CHAIN_TOO_LONG:
            raise EndlessChance(game)
        if self.walk.trouble == walk.OUT_OF_BOUNDS:
            limit = max(breach.lowest, min(breach.highest, breach.value))
            raise RulesError(
                f"{type(game).__name__}.outplay_value_bounds({breach.player}) promised no value "
                f"{'above' if breach.value > limit else 'below'} {limit:g}, but a later position "
                f"is worth {breach.value:g}. The bounds must hold every payoff and every "
                "evaluate() from there on. `outplay check` finds where they do not."
            )
        if self.kind.is_rivalry:
            probing.require_constant_sum(self.task, probing.payoffs_in(self.walk.endings))

    def _has_learnt_the_draw(self) -> bool:
        """A draw's value is only a guess until the first ending is seen."""
        if self.kind.payoffs or not self.walk.endings.count:
            return False
        guess = self.walk.draw
        self.kind = dataclasses.replace(self.kind, payoffs=probing.payoffs_in(self.walk.endings))
        self._set_values()
        return self._counts_draws and self.walk.draw != guess

    def _has_improved(self) -> bool:
        """Whether an iteration that was cut short has still found a better move."""
        return self.task.turn != hooks.CHANCE and self.walk.root.best >= 0 and not self.latest.depth

    def _adopt(self, findings: Findings) -> None:
        self.latest = findings

    def _findings(self) -> Findings:
        root, top = self.walk.root, self.walk.path[0]
        is_choice = self.task.turn != hooks.CHANCE
        return Findings(
            moves=tuple(
                MoveValue(each.value, each.is_exact, each.doubt) if each.iteration else None
                for each in root.moves[: root.count]
            ),
            value=root.value,
            best=root.best,
            depth=root.depth if root.is_complete else self.latest.depth,
            doubt=top.doubt if root.is_complete else HORIZON,
            lowest=top.lowest,
            highest=top.highest,
            is_choice=is_choice,
            line=tuple(root.line[: root.line_length]),
            line_ends_game=root.line_ends_game,
        )

    def safe_moves(self) -> list[Any]:
        latest, seen = self.latest, probing.payoffs_in(self.walk.endings)
        if self.plan.trusts_seen_payoffs and seen and seen.lowest < seen.highest:
            latest = dataclasses.replace(latest, lowest=seen.lowest, highest=seen.highest)
        return latest.safe_moves(self.task.moves, self.walk.uses_evaluate)

    def result(self) -> Result:
        task, latest, root = self.task, self.latest, self.walk.root
        move = task.moves[latest.best]
        line = self.binding.follow(task.game, latest.line)[0] if len(latest.line) > 1 else []
        is_whole_game = latest.is_proven and latest.is_choice and latest.line_ends_game
        nodes = [each.nodes for each in root.moves[: root.count]]
        return Result(
            move=move,
            value=latest.value,
            proven=latest.is_proven,
            plies_to_end=len(latest.line) if is_whole_game else None,
            line=(move, *line[1:]),
            candidates=tuple(latest.candidates(task.moves, nodes)),
            depth=latest.depth,
            nodes=self.walk.nodes,
            seconds=task.watch.elapsed,
            compiled=self.binding.compiled,
        )
