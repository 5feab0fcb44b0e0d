"""A search's `Result` in words, for the terminal and for a notebook.

`Result` calls these, and so is not imported here.
"""

import math
from collections.abc import Sequence
from typing import Any

from outplay.contract import notation

CANDIDATES_SHOWN = 20

_BOUNDS = {"exact": "", "at_least": ">= ", "at_most": "<= "}


def verdict(result: Any) -> str:
    value = f"{result.value:.6g}" if result.proven else f"{result.value:.3g}"
    if result.plies_to_end is not None:
        moves = "move" if result.plies_to_end == 1 else "moves"
        return f"{value} (proven; the game ends in {result.plies_to_end} {moves})"
    if result.bounds and not result.proven:
        lowest, highest = result.bounds
        return f"{value} (not proven yet; it lies between {lowest:.6g} and {highest:.6g})"
    return f"{value} ({'proven' if result.proven else 'an estimate'})"


def work(result: Any) -> str:
    if result.simulations:
        done = f"{result.simulations:,} simulations"
    else:
        done = f"depth {result.depth}, {result.nodes:,} nodes"
    return f"{done}, {result.seconds:.2f} s, {'native code' if result.compiled else 'Python'}"


def _written(game: Any, moves: Sequence[Any]) -> str:
    """A result that has been sent from another process has no position."""
    return " ".join(map(str, moves) if game is None else notation.format_line(game, moves))


def _move(game: Any, move: Any) -> str:
    return str(move if game is None else game.format_move(move))


def _mix(game: Any, result: Any) -> str:
    """Empty unless the move was drawn from several."""
    played = sorted((c for c in result.candidates if c.probability), key=lambda c: -c.probability)
    shares = (f"{_move(game, c.move)} {c.probability:.0%}" for c in played[:CANDIDATES_SHOWN])
    return ", ".join(shares) if len(played) > 1 else ""


def summary_lines(game: Any, result: Any, remarks: Sequence[str] = ()) -> list[str]:
    return [
        f"move:  {_move(game, result.move)}",
        *([f"{'':7}but the bot would rather resign"] if result.resigns else []),
        *(f"{'' if place else 'why:':7}{remark}" for place, remark in enumerate(remarks)),
        f"value: {verdict(result)}",
        *([f"line:  {_written(game, result.line)}"] if result.line else []),
        *([f"mix:   {mix}"] if (mix := _mix(game, result)) else []),
        *(f"or:    {_written(game, line.moves)} ({line.value:.3g})" for line in result.lines[1:]),
        f"work:  {work(result)}",
    ]


def candidate_rows(game: Any, result: Any) -> list[tuple[str, str, str]]:
    """The chosen move, and then those that took the most work."""

    def worth(each: Any) -> str:
        number = round(each.value, 12) if result.simulations else each.value
        is_unreached = (each.bound, number) == ("at_most", math.inf)
        return "?" if is_unreached else f"{_BOUNDS[each.bound]}{number:.4g}"

    ranked = sorted(result.candidates, key=lambda c: (c.move is not result.move, -c.visits))
    return [(_move(game, c.move), worth(c), f"{c.visits:,}") for c in ranked[:CANDIDATES_SHOWN]]


def left_out(result: Any) -> str:
    count = len(result.candidates) - CANDIDATES_SHOWN
    return f"and {count} more" if count > 0 else ""
