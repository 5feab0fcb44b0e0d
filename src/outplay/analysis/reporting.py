"""A search's result as text and as JSON, for any front end."""

import math
from typing import Any

from outplay.contract import hooks, notation
from outplay.result import Result


def reasons(game: Any, move: Any) -> list[str]:
    """What the game's `outplay_reasons` says of a move that is about to be played."""
    if not hooks.defines(game, "outplay_reasons") or hooks.turn_of(game) == hooks.CHANCE:
        return []
    said = hooks.copy_of(game).outplay_reasons(move)
    return [said] if isinstance(said, str) else list(map(str, said or ()))


def as_json(game: Any, result: Result) -> dict[str, Any]:
    def written(holder: Any) -> dict[str, Any]:
        is_unreached = getattr(holder, "bound", "") == "at_most" and holder.value == math.inf
        value = None if is_unreached else holder.value
        known = {k: v for k, v in vars(holder).items() if k != "probability" or v is not None}
        return {**known, "move": str(game.format_move(holder.move)), "value": value}

    return written(result) | {
        "line": notation.format_line(game, result.line),
        "candidates": list(map(written, result.candidates)),
        "lines": [
            {**vars(line), "moves": notation.format_line(game, line.moves)} for line in result.lines
        ],
        "bounds": result.bounds and [end if math.isfinite(end) else None for end in result.bounds],
        "reasons": reasons(game, result.move),
    }
