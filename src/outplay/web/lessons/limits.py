"""What a lesson may cost. `explain`'s own limits suit a terminal, where the user can wait."""

import threading
import time
from collections.abc import Iterable
from typing import Any

from outplay.contract import hooks
from outplay.errors import LimitError
from outplay.explain.trees.drafts import Draft
from outplay.explain.trees.reading import read_plan

MAX_TREE_LENGTH = 30_000
MAX_NODES = 5000
MAX_LEVELS = 40
MAX_SIMULATIONS = 500
MAX_COMPARED = 80_000
"""UCT's steps hold the figures of each child at each selection."""
MAX_ARMS = 10
MAX_PULLS = 20_000
MAX_ANSWER_BYTES = 8 * 2**20
MAX_SECONDS = 10


class Budget:
    """Called between pieces of work. It ends the work once the time is up or the client is gone."""

    def __init__(self, stop: threading.Event) -> None:
        self.stop = stop
        self.deadline = time.monotonic() + MAX_SECONDS

    def __call__(self, done: float = 0) -> None:
        if self.stop.is_set() or time.monotonic() > self.deadline:
            raise LimitError(
                "This takes longer than a lesson may. Ask for less depth, or fewer simulations."
            )


def check_tree(text: str, branching: list[int] | None, simulations: int = 0) -> None:
    """Shared nodes can make a short text a huge tree, so it is measured before it is unfolded."""
    root = read_plan(text, branching=branching)[0].root
    written, waiting = {}, [root]
    while waiting:
        draft = waiting.pop()
        waiting += draft.children
        if not draft.is_reference:
            written[draft.label] = draft
    nodes = 0

    def count(draft: Draft, above: tuple[Draft, ...]) -> None:
        nonlocal nodes
        nodes += 1
        _check_size(nodes, len(above), "")
        draft = written.get(draft.label, draft) if draft.is_reference else draft
        check_compared(simulations * len(draft.children))
        # A node that lies below itself is for `explain` to report, with its place.
        for child in () if draft in above else draft.children:
            count(child, (*above, draft))

    count(root, ())


def check_game(game: Any, depth: int, quiescence: bool, budget: Budget) -> None:
    """Count the positions that a search would build, since it cannot be stopped once it starts."""
    follows_noise = quiescence and hooks.defines(game, "noisy_moves")
    way_out = "Ask for less depth" if depth > 1 else "Try another position"
    advice = f" {way_out}{', or leave out quiescence' * follows_noise}."
    nodes = 1

    def count(position: Any, depth: int, level: int) -> None:
        nonlocal nodes
        budget()
        if not (depth or follows_noise) or not (moves := hooks.legal_moves(position)):
            return
        is_chance = hooks.turn_of(position) == hooks.CHANCE
        if not depth:
            moves = [] if is_chance else hooks.drain(position, "noisy_moves")
            nodes += bool(moves)  # Standing pat is a node too.
        nodes += len(moves)
        _check_size(nodes, level + bool(moves), advice)
        left = depth if is_chance else max(depth - 1, 0)
        for move in moves if left or follows_noise else ():
            child = hooks.copy_of(position)
            child.play(move)
            count(child, left, level + 1)

    count(game, depth, 0)


def check_compared(children: int) -> None:
    if children > MAX_COMPARED:
        raise LimitError(
            f"These simulations may compare more than {MAX_COMPARED:,} children, the limit for a "
            "lesson. Ask for fewer."
        )


def _check_size(nodes: int, level: int, advice: str) -> None:
    for size, most, unit in ((nodes, MAX_NODES, "nodes"), (level, MAX_LEVELS, "levels")):
        if size > most:
            raise LimitError(
                f"The tree has more than {most:,} {unit}, the limit for a lesson.{advice}"
            )


def within_size(pieces: Iterable[str]) -> str:
    """The JSON is ASCII, so a character is a byte."""
    kept, size = [], 0
    for piece in pieces:
        kept.append(piece)
        if (size := size + len(piece)) > MAX_ANSWER_BYTES:
            raise LimitError(
                f"The steps would fill more than {MAX_ANSWER_BYTES // 2**20} MiB, the limit for a "
                "lesson. Ask for a smaller search, or use shorter names."
            )
    return "".join(kept)
