"""The Python side of alpha-beta: what each iteration is asked to do."""

import dataclasses
import math
from enum import Enum, auto
from typing import Any, NamedTuple

from outplay.bots import crew
from outplay.bots.deepening import Deepening
from outplay.bots.sweeps import Sweeps
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.engine import scores
from outplay.engine.alphabeta import AlphaBeta
from outplay.engine.judge import PRUNED, REPETITION
from outplay.engine.table import AGES
from outplay.native.memory import small_array
from outplay.result import Line, Result

ASPIRATION_DEPTH = 4
ASPIRATION_MARGIN = 0.2
"""The width of a window each way, in futility margins. Without one, the score's last swing."""
HELPERS_AFTER_NODES = 3000
"""An iteration that is smaller is over before a thread could join in."""
KEPT_LINE = 256
SEARCHES_KEPT = 3
"""A reused table grows to hold about so many searches. More would only fall out of the cache."""


class Purpose(Enum):
    """What an iteration is for."""

    DEEPEN = auto()
    VERIFY = auto()
    """Once as deep as a forced end: search exactly, to learn whether any is quicker."""
    SWEEP = auto()
    """Every line to a small depth, with no estimates, and so apart from the table."""


class Techniques(NamedTuple):
    """Each needs the game's hooks as well."""

    null_move: bool = True
    reductions: bool = True
    futility: bool = True
    extensions: bool = True
    aspiration: bool = True

    def exact(self) -> "Techniques":
        """Only those that leave the value what it is."""
        return Techniques(False, False, False, False, self.aspiration)


class AlphaBetaSearch(Deepening):
    def __init__(self, task: Task, budget: float) -> None:
        search = AlphaBeta()
        super().__init__(task, search)
        crew.furnish(self.binding, search)
        search.table.store = crew.new_store(self.binding.memory, budget)
        self._crew = crew.Crew(search)

    def configure(
        self,
        table: bool,
        quiescence: bool,
        strict_depth: bool = False,
        prunes_root: bool = True,
        *,
        techniques: Techniques | None = None,
        lines: int = 1,
        threads: int = 1,
    ) -> None:
        """Unless `prunes_root`, every root move gets its exact score."""
        search, rules = self.search, self.search.judge.rules
        self._uses_table = table
        search.strict_depth = strict_depth
        self._uses_quiescence = quiescence and (rules.has_noisy_moves or rules.has_must_respond)
        usual = Techniques() if prunes_root and not strict_depth else Techniques().exact()
        self._techniques = techniques or usual
        self._prunes_root, self._lines = prunes_root, lines
        self._threads = threads if table and self.binding.compiled else 1

    def close(self) -> None:
        self._crew.close()
        self.binding.memory.used += crew.bytes_in(self.search.table.store)
        super().close()

    def start(self, task: Task, estimates: bool, payoff_sum: float | None = None) -> None:
        super().start(task, estimates, payoff_sum)
        game, search, root = task.game, self.search, self.search.root
        self._order = task.by_priority()
        search.table.age = (search.table.age + 1) % AGES
        search.table.room = search.table.store[0].extent.size // SEARCHES_KEPT
        search.selection.margin = hooks.futility_margin(game)
        root.exact_count = min(self._lines, root.count) if self._prunes_root else root.count
        root.leaders = small_array(scores.Score, count=root.count)
        root.kept_length = KEPT_LINE if self._lines > 1 else 0
        root.kept_lines = small_array(int, count=root.count * root.kept_length + 1)
        self._values: list[float] = []
        self._sweeps = Sweeps(len(task.moves))
        self._set_purpose(Purpose.DEEPEN)
        self._crew.start(task, self._threads - 1)

    @property
    def nodes(self) -> int:
        return super().nodes + self._crew.nodes

    def _set_purpose(self, purpose: Purpose) -> None:
        """Set all the engine's switches that differ from one iteration to another."""
        search, judge, self._purpose = self.search, self.search.judge, purpose
        is_usual, is_sweep = purpose is Purpose.DEEPEN, purpose is Purpose.SWEEP
        search.uses_table = self._uses_table and not is_sweep
        search.uses_quiescence = self._uses_quiescence and not is_sweep
        judge.uses_evaluate = self._estimates and not is_sweep
        # No quickest win repeats a position, so a search for one need not rest on the path.
        judge.draws_repetitions = judge.rules.has_repetition and is_usual
        self._select(self._techniques if is_usual and self._estimates else Techniques().exact())
        search.evaluations.is_used = search.uses_table and search.selection.needs_outlook()
        search.refused_doubts = 0 if self._prunes else PRUNED
        if purpose is Purpose.VERIFY:
            search.refused_doubts |= REPETITION

    def _select(self, techniques: Techniques) -> None:
        selection, rules = self.search.selection, self.search.judge.rules
        selection.uses_null_move = techniques.null_move and rules.has_null_move
        selection.uses_reductions = techniques.reductions and rules.has_quiet_moves
        selection.uses_futility = techniques.futility and selection.margin > 0
        selection.uses_extensions = techniques.extensions and rules.has_must_respond

    @property
    def _prunes(self) -> bool:
        """Whether this iteration may leave out a line that could change the value."""
        uses = self.search.selection
        return bool(uses.uses_null_move or uses.uses_reductions or uses.uses_futility)

    def _is_finished(self) -> bool:
        latest = self.latest
        if latest.is_settled or self._lines == 1 or latest.plies_to_end is None:
            return super()._is_finished()
        return all(latest.of_move(at).plies_to_end for at in latest.leaders(self._lines))

    def _stride(self) -> int:
        """A pruned tree widens by fits and starts, and needs each iteration for its move order."""
        return 1 if self._prunes else super()._stride()

    def _next_depth(self, step: int, last: int) -> int | None:
        latest = self.latest
        distance = scores.distance_of(latest.score)
        is_unsure = latest.outcome and latest.is_proven and latest.plies_to_end is None
        if is_unsure and distance <= latest.depth and self._purpose is not Purpose.VERIFY:
            self._set_purpose(Purpose.VERIFY)
            return distance
        self._set_purpose(Purpose.DEEPEN)
        return super()._next_depth(step, last)

    def _between_iterations(self) -> None:
        may_hide_win = self._prunes and not self.latest.outcome and self._lines == 1
        is_due = may_hide_win and self._sweeps.is_due(self.nodes, self.latest.depth)
        if is_due and not self.task.watch.is_up():
            self._sweep()

    def _sweep(self) -> None:
        before, limit = self.nodes, self._node_limit
        self._set_purpose(Purpose.SWEEP)
        self._node_limit = min(limit, 2 * before)
        is_complete = self._search_to(self._sweeps.depth)
        self._node_limit = limit
        self._set_purpose(Purpose.DEEPEN)
        self._sweeps.note(self.nodes - before, is_complete)
        if is_complete and (found := self._findings(True)).plies_to_end:
            self.latest = found

    def _run(self) -> None:
        search = self.search
        search.root.expected, search.root.window = self._aspiration()
        is_large = search.uses_table and self.nodes > HELPERS_AFTER_NODES
        helpers = self._crew.jobs(is_large, self._node_limit - self.nodes)
        self.task.run([(self.binding, search), *helpers], search.judge.payoff_sum)

    def _aspiration(self) -> tuple[float, float]:
        """The score to expect, and how far off that may be."""
        values, margin = self._values[-3:], self.search.selection.margin
        is_deep = self.latest.depth >= ASPIRATION_DEPTH and len(values) == 3
        is_deep = is_deep and self.search.judge.uses_evaluate
        if not (self._techniques.aspiration and is_deep and all(map(math.isfinite, values))):
            return 0.0, math.inf
        window = ASPIRATION_MARGIN * margin or max(values) - min(values)
        return values[-1], window or math.inf

    def _has_improved(self) -> bool:
        return super()._has_improved() and (self._lines == 1 or not any(self.latest.moves))

    def _after_iteration(self) -> None:
        latest, root = self.latest, self.search.root
        leaders = latest.leaders(self._lines) if self._lines > 1 else [latest.best]
        self._order = [*leaders, *(index for index in self._order if index not in leaders)]
        self._values.append(math.inf if latest.outcome else scores.value_of(latest.score))
        if latest.outcome > 0:  # nothing more need be known of the other moves
            root.exact_count = min(self._lines, root.count)

    def safe_moves(self) -> list[Any]:
        """The root moves that are not known to lose."""
        pairs = zip(self.task.moves, self.latest.moves, strict=True)
        return [move for move, each in pairs if not each or scores.outcome_of(each.score) >= 0]

    def result(self) -> Result:
        result = super().result()
        if self._lines == 1:
            return result
        best = Line(result.line, result.value, result.proven, result.plies_to_end)
        others = map(self.latest.of_move, self.latest.leaders(self._lines)[1:])
        lines = [
            Line(self._line_of(each), self._value(each.score), each.is_proven, each.plies_to_end)
            for each in others
        ]
        return dataclasses.replace(result, lines=(best, *lines))
