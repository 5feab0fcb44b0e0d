"""What a search returns."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self

Bound = Literal["exact", "at_least", "at_most"]


@dataclass(frozen=True)
class Candidate:
    """What a search found out about one root move.

    Alpha-beta learns of most moves only that they are no better than the best: their `bound` is
    "at_most". A move that the search never reached is "at_most" infinity.
    """

    move: Any
    value: float
    bound: Bound
    visits: int
    probability: float | None = None
    """From ISMCTS: how often its strategy plays this move. Other searches leave it None."""


def unreached(move: Any, visits: int = 0) -> Candidate:
    """The candidate for a move of which a search has learnt nothing."""
    return Candidate(move, math.inf, "at_most", visits)


@dataclass(frozen=True)
class Line:
    """One of several best moves with its continuation. The fields mean what they do in a Result."""

    moves: tuple[Any, ...]
    value: float
    proven: bool
    plies_to_end: int | None


class _Shown:
    """A notebook needs the position, to write the moves. That is no field, and is never copied."""

    __slots__ = ("_position",)

    def _shown_in(self, position: Any) -> Self:
        object.__setattr__(self, "_position", position)
        return self

    def __getstate__(self) -> dict[str, Any]:
        return vars(self)


@dataclass(frozen=True, kw_only=True)
class Result(_Shown):
    """The move that a search chose, with its reasons and the work that it took."""

    move: Any
    value: float
    """For the player to move: a payoff when proven, else an estimate."""
    proven: bool = False
    plies_to_end: int | None = None
    """The length of best play, where that is known."""
    line: tuple[Any, ...] = ()
    """The expected continuation, starting with `move`."""
    candidates: tuple[Candidate, ...] = ()
    """One for each root move, in the order of `moves()`."""
    lines: tuple[Line, ...] = ()
    """The best lines, best first, where a search was asked for more than one."""
    bounds: tuple[float, float] | None = None
    """From `solve`: between which payoffs the true value lies, even if it was stopped."""
    depth: int = 0
    nodes: int = 0
    simulations: int = 0
    seconds: float = 0.0
    """Time spent searching. Compiling is left out."""
    compiled: bool = False
    """Whether the rules ran as native code."""
    resigns: bool = False
    """Whether the bot would rather give up than play `move`."""

    def _repr_html_(self) -> str:
        from outplay.contract.display import notebook, result_text

        game = getattr(self, "_position", None)
        rows = result_text.candidate_rows(game, self)
        heads = "move", "value", "visits" if self.simulations else "nodes"
        text = "\n".join(result_text.summary_lines(game, self))
        more = notebook.preformatted(rest) if (rest := result_text.left_out(self)) else ""
        return notebook.preformatted(text) + notebook.table(heads, rows) + more
