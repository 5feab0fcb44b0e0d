"""All the tunable numbers of the depth-first searches.

Each is an option of the bots that use it, so `outplay tune` can reach it. None can make a proof
false. Depths are in plies, and margins in the game's `outplay_futility_margin`.
"""

from dataclasses import dataclass, field
from typing import Any

from outplay.native.structs import Struct, struct

MAX_HISTORY = 2000


def tunable(default: float, least: float, most: float) -> Any:
    """A field of a config, which is also an option of a bot."""
    return field(default=default, repr=False, metadata={"range": (least, most)})


@dataclass(kw_only=True, eq=False)
class CommonTunables:
    """Of alpha-beta and of expectimax."""

    history_bonus: int = tunable(50, 0, MAX_HISTORY)
    """What a cutoff adds to a move's history, times `depth * (depth + 1)`."""
    history_bonus_limit: int = tunable(800, 0, MAX_HISTORY)
    quiescence_depth: int = tunable(64, 0, 1000)


@dataclass(kw_only=True, eq=False)
class Tunables(CommonTunables):
    pvs_depth: int = tunable(1, 0, 100)
    """Nearer the horizon than this, searching twice costs more than a null window saves."""
    aspiration_depth: int = tunable(4, 0, 100)
    aspiration_margin: float = tunable(0.2, 0, 100)
    """The window's width each way. In a game with no margin it is the score's last swing."""
    aspiration_growth: float = tunable(3.0, 1.1, 100)
    aspiration_limit: float = tunable(30.0, 1, 1000)
    """A window that has grown by more than this factor is opened all the way."""

    null_move_depth: int = tunable(2, 1, 100)
    null_move_reduction: int = tunable(2, 0, 100)
    null_move_divisor: int = tunable(4, 1, 100)
    """The reduction grows by one for so many plies of depth."""
    null_move_margin: float = tunable(2.0, 0, 100)
    """This far above beta, it grows by one more."""

    futility_depth: int = tunable(6, 0, 100)
    futility_margin: float = tunable(1.0, 0, 100)
    reverse_futility_margin: float = tunable(0.8, 0, 100)
    """Both are for each ply of depth."""
    lmp_moves: int = tunable(5, 1, 1000)
    lmp_growth: float = tunable(1.5, 0, 100)
    """Late move pruning starts after `lmp_moves + lmp_growth * depth**2` moves."""

    guidance_depth: int = tunable(2, 1, 2000)
    """From this depth on, moves are ordered by a network's value of their positions."""
    lmr_depth: int = tunable(2, 1, 100)
    lmr_base: float = tunable(0.8, -10, 10)
    lmr_growth: float = tunable(0.45, 0, 10)
    """Late move reductions are `lmr_base + lmr_growth * ln(depth) * ln(move's rank)` plies."""
    lmr_history: float = tunable(1100.0, 1, 1e6)
    """So much history takes off a ply."""
    lmr_pv: float = tunable(1.0, -10, 10)
    lmr_worsening: float = tunable(0.6, -10, 10)
    """They are so much less in a PV node, and so much more where the static eval has fallen."""
    iir_depth: int = tunable(7, 2, 100)

    singular_depth: int = tunable(7, 3, 100)
    singular_shortfall: int = tunable(3, 0, 100)
    """How much shallower than the node its entry in the table may be."""
    singular_margin: float = tunable(0.02, 0, 100)

    eval_history_bonus: int = tunable(150, 0, MAX_HISTORY)
    """The most that a quiet move's effect on the static eval adds to its history."""
    eval_history_tempo: float = tunable(0.3, -10, 10)
    """About what a move seems to lose just by handing over the turn."""
    mate_search_share: float = tunable(6.0, 0, 1e6)
    """A mate search waits until the search has spent this many times what it is likely to cost."""


@struct
class Config(Struct, Tunables):
    """The same numbers, for native code."""
