"""What a UCT search does wherever its trees grow: when it ends, and what it concludes."""

from abc import ABC, abstractmethod
from typing import Any

from outplay.bots.mcts.tallies import Count
from outplay.bots.task import Task
from outplay.compiler.driver.payoff_range import payoff_range
from outplay.contract import hooks
from outplay.result import Result
from outplay.runtime.deadline import Tick

PATIENCE = 0.2
"""With final_move="both": the last share of the limits, which is spent only while they differ."""
PATIENCE_STEPS = 10


class Sampler(ABC):
    _task: Task
    _moves: list[Any]

    @abstractmethod
    def grow(self, simulations: int | None, report: Tick | None) -> None:
        """Go on until there are this many simulations in all, the watch is up, or all is proven."""

    @abstractmethod
    def count(self) -> Count: ...

    @abstractmethod
    def line_from(self, place: int) -> list[Any]:
        """The expected line that starts with this root move."""

    @property
    def is_compiled(self) -> bool:
        return self._task.is_compiled

    def run(self, simulations: int | None, final_move: str, report: Tick | None) -> Result:
        if final_move == "both":
            self._grow_to_agreement(simulations, report)
        else:
            self.grow(simulations, report)
        return self.result(final_move)

    def _grow_to_agreement(self, simulations: int | None, report: Tick | None) -> None:
        """Stop short of the limits once the most visited move has the best mean (Coulom, 2006)."""
        watch = self._task.watch
        for step in range(PATIENCE_STEPS + 1):
            share = 1 - PATIENCE * (1 - step / PATIENCE_STEPS)
            with watch.until(watch.limit * share):
                self.grow(simulations and max(round(simulations * share), 1), report)
            if self._task.turn != hooks.CHANCE and self.count().leader_has_best_mean():
                return

    def result(self, final_move: str = "visits") -> Result:
        """At a chance node the move is the likeliest outcome."""
        task, game, moves, count = self._task, self._task.game, self._moves, self.count()
        if task.turn == hooks.CHANCE:
            is_weighed = hooks.defines(game, "chance_weight")
            weights = [hooks.chance_weight(game, move) if is_weighed else 1.0 for move in moves]
            best, value = weights.index(max(weights)), count.expectation(weights)
        else:
            best = count.choice(final_move)
            value = count.tallies[best].mean
        is_proven = count.exact_value is not None and not _may_rest_on_repetition(game, value)
        return Result(
            move=moves[best],
            value=value,
            proven=is_proven,
            plies_to_end=1 if is_proven and _wins_at_once(task, moves[best]) else None,
            line=(moves[best], *self.line_from(best)[1:]),
            candidates=count.candidates(moves),
            depth=count.depth,
            nodes=count.nodes,
            simulations=count.simulations,
            seconds=task.watch.elapsed,
            compiled=self.is_compiled,
        )


def _may_rest_on_repetition(game: Any, value: float) -> bool:
    """Where a repetition is a draw, only an outright win or loss is sure to be free of one."""
    if not hooks.defines(game, "repetition_key"):
        return False
    known = payoff_range(game)
    return known is None or value not in (known.lowest, known.highest)


def _wins_at_once(task: Task, move: Any) -> bool:
    """The one length of best play that UCT's proofs settle, since none can be shorter."""
    if task.turn == hooks.CHANCE or task.game.num_players != 2:
        return False
    after = task.game.after(move)
    return not hooks.legal_moves(after) and after.payoff(task.turn) > after.payoff(1 - task.turn)
