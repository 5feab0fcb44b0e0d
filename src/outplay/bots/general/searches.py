"""What expectimax and max-n each add to iterative deepening."""

import dataclasses
from typing import Any

from outplay.bots.general.deepening import Deepening
from outplay.bots.general.findings import Findings
from outplay.bots.scope import MetChance
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.engine.general.expectimax import Expectimax
from outplay.engine.general.maxn import MaxN
from outplay.engine.general.ordering import HISTORY_BITS
from outplay.engine.general.ranking import Ranked
from outplay.native.memory import small_array
from outplay.native.rules import MAX_PLY, MOVE_STACK

TIE_NODES = 100_000
"""Max-n, once it has a proof, spends this many more to see if an earlier move is as good."""


class ExpectimaxSearch(Deepening):
    """With more than two players, it is paranoid or best-reply search."""

    def __init__(self, task: Task, budget: float) -> None:
        super().__init__(task, Expectimax(), budget, values_an_entry=2)
        ordering = self.search.ordering
        ordering.ranking.items = self.binding.memory.array(Ranked, MOVE_STACK)
        ordering.history = small_array(int, count=1 << HISTORY_BITS)
        ordering.killers = small_array(int, count=MAX_PLY + 1)

    def _configure(self) -> None:
        own, players = self.walk, self.kind.players
        everyone = (1 << players) - 1 if self.plan.best_reply else 0
        own.opponents = everyone & ~(1 << own.player)
        self.search.star = self.plan.star
        has_noise = own.rules.has_noisy_moves and own.uses_evaluate
        self.search.uses_quiescence = self.plan.quiescence and has_noise

    def _settings(self) -> tuple[Any, ...]:
        return self.walk.player, self.walk.opponents, self.search.uses_quiescence

    def _has_improved(self) -> bool:
        """The old best move is searched first, so one that has since beaten it really is better."""
        root = self.walk.root
        has_changed = self.task.turn != hooks.CHANCE and root.best not in (-1, root.favourite)
        return has_changed or super()._has_improved()

    def _adopt(self, findings: Findings) -> None:
        is_lone = self.kind.players == 1
        self.latest = dataclasses.replace(
            findings,
            assumes_enmity=not is_lone and not self.kind.is_rivalry,
            # An opponent's move in the line may only have been good enough for a cut.
            line_ends_game=findings.line_ends_game and is_lone,
        )


class MaxNSearch(Deepening):
    def __init__(self, task: Task, budget: float) -> None:
        widest = max(task.game.num_players, 3)
        super().__init__(task, MaxN(), budget, values_an_entry=widest)
        self.search.values = self.binding.memory.array(float, widest * (MAX_PLY + 2))

    def _configure(self) -> None:
        self.search.ranks_wins = self.kind.is_duel and self.walk.uses_evaluate
        self.search.width = self.kind.players + self.search.ranks_wins

    def _settings(self) -> tuple[Any, ...]:
        return (self.search.ranks_wins,)

    def _raise_trouble(self) -> None:
        super()._raise_trouble()
        if self.search.ranks_wins and self.walk.met_chance:
            raise MetChance(self.task.game)

    def _is_finished(self) -> bool:
        return self.latest.is_settled if self.plan.first_of_ties else super()._is_finished()

    def _adopt(self, findings: Findings) -> None:
        if findings.is_proven and not self.latest.is_proven:
            self.walk.node_limit = min(self.walk.node_limit, self.walk.nodes + TIE_NODES)
        if findings.is_proven or not self.latest.is_proven:
            self.latest = findings
        else:
            self.latest = dataclasses.replace(self.latest, depth=findings.depth)
