"""The engine's summary of the root, as a `Result`, and as bytes for another machine."""

import ctypes
from collections.abc import Iterable, Sequence
from typing import Any

from outplay.bots.task import Task
from outplay.engine.mcts.final_move import MoveStats, Summary
from outplay.native.memory import small_array
from outplay.result import Candidate, Result, unreached

Packed = tuple[bytes, bytes]


def summary_of(task: Task, codes: Iterable[int]) -> Summary:
    """Of root moves that have not been searched yet."""
    moves = small_array(MoveStats, [(code,) for code in codes])
    root = Summary(moves=moves, count=len(moves), turn=task.turn)
    root.clear()
    return root


def result_of(
    task: Task,
    moves: Sequence[Any],
    root: Summary,
    line: Sequence[Any],
    is_proven: bool,
    is_compiled: bool,
) -> Result:
    def candidate(move: Any, stats: MoveStats) -> Candidate:
        if root.is_solved and not stats.is_proven:
            # Beside a proven value, an estimate would be taken for a fact.
            return Candidate(move, root.exact_value, "at_most", stats.visits)
        if stats.is_guess:
            return Candidate(move, root.ceiling, "at_most", stats.visits)
        is_known = stats.visits or stats.is_proven
        return Candidate(move, stats.mean, "exact", stats.visits) if is_known else unreached(move)

    return Result(
        move=moves[root.best],
        value=root.value,
        proven=is_proven,
        # The one length of best play that these proofs settle, since none can be shorter.
        plies_to_end=1 if is_proven and root.moves[root.best].wins_at_once else None,
        line=(moves[root.best], *line[1:]),
        candidates=tuple(map(candidate, moves, root.moves[: root.count])),
        depth=root.depth,
        nodes=root.nodes,
        simulations=root.simulations,
        seconds=task.deadline.elapsed,
        compiled=is_compiled,
    )


def packed(root: Summary) -> Packed:
    return bytes(root), b"".join(map(bytes, root.moves[: root.count]))


def unpacked(parts: Packed) -> Summary:
    """Its moves are numbered by their places, since codes differ from process to process."""
    root = Summary.from_buffer_copy(parts[0])
    moves: Any = (MoveStats * root.count).from_buffer_copy(parts[1])
    for place, stats in enumerate(moves):
        stats.move = place
    root.moves = ctypes.cast(moves, ctypes.POINTER(MoveStats))  # type: ignore[assignment]
    return root
