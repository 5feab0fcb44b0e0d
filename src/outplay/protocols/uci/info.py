"""An engine's `info` lines, as a `Result`."""

import itertools
from typing import Any, NamedTuple

from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.native.rules import MAX_PLY
from outplay.protocols.uci.options import whole_number
from outplay.result import Bound, Candidate, Result, unreached

CENTIPAWNS = 100
WIN = 1.0
MAX_RANK = 256
"""No position has more moves."""


class _Line(NamedTuple):
    moves: list[str]
    value: float
    bound: Bound
    mate: int | None
    """In moves. Negative if it is the engine that is mated."""


class Reports:
    """What an engine has said during one search."""

    def __init__(self, task: Task) -> None:
        self._task = task
        self.legal = {task.game.coordinates(move): move for move in task.moves}
        self._lines: dict[int, _Line] = {}
        """The latest, by its rank."""
        self._depth = self._nodes = 0

    def add(self, words: list[str]) -> bool:
        """Whether there is a new best line."""
        words = list(itertools.takewhile(lambda word: word != "string", words))
        numbers = {name: whole_number(value) for name, value in itertools.pairwise(words)}
        self._nodes = max(numbers.get("nodes") or 0, self._nodes)
        moves = words[words.index("pv") + 1 :] if "pv" in words else []
        mate, centipawns = numbers.get("mate"), numbers.get("cp")
        if not moves or moves[0] not in self.legal or not (mate or centipawns is not None):
            return False
        value = (WIN if mate > 0 else -WIN) if mate else (centipawns or 0) / CENTIPAWNS
        rank = numbers.get("multipv") or 1
        if not 1 <= rank <= MAX_RANK:
            return False
        self._lines[rank] = _Line(moves[:MAX_PLY], value, _bound_in(words), mate or None)
        if rank == 1:
            self._depth = max(numbers.get("depth") or 0, 0) or self._depth
        return rank == 1

    def result(self, choice: str | None = None) -> Result:
        """A weakened engine may choose a move of which it has said nothing. Its value is then
        that of the best line."""
        ranked = [line for _, line in sorted(self._lines.items())]
        by_move = {line.moves[0]: line for line in reversed(ranked)}
        choice = choice or ranked[0].moves[0]
        line = by_move.get(choice)
        mate = line.mate if line and line.bound == "exact" else None
        candidates = (
            Candidate(move, found.value, found.bound, 0)
            if (found := by_move.get(text))
            else unreached(move)
            for text, move in self.legal.items()
        )
        return Result(
            move=self.legal[choice],
            value=(line or ranked[0]).value if ranked else 0.0,
            proven=mate is not None,
            plies_to_end=None if mate is None else 2 * abs(mate) - (mate > 0),
            line=(self.legal[choice], *self._followed(line.moves if line else [])[1:]),
            candidates=tuple(candidates),
            depth=self._depth,
            nodes=self._nodes,
            seconds=self._task.deadline.elapsed,
            compiled=True,
        )

    def _followed(self, texts: list[str]) -> list[Any]:
        """As much of a line as is legal."""
        game, moves = hooks.copy_of(self._task.game), []
        for text in texts:
            found = [move for move in hooks.legal_moves(game) if game.coordinates(move) == text]
            if not found:
                break
            moves.append(found[0])
            game.play(found[0])
        return moves


def _bound_in(words: list[str]) -> Bound:
    return "at_least" if "lowerbound" in words else "at_most" if "upperbound" in words else "exact"
