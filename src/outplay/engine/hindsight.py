"""What a position teaches about the quiet move that led to it.

Reductions go by history, and cuts alone fill that in too slowly for a short search.
"""

import math
from typing import TYPE_CHECKING

from outplay.engine.node import Node
from outplay.native.rules import NULL_MOVE
from outplay.native.structs import native

if TYPE_CHECKING:
    from outplay.engine.alphabeta import AlphaBeta

GAIN_BONUS = 150
USUAL_LOSS = 0.3
"""In futility margins: about what a move seems to lose just by handing over the turn."""


@native
def learn_from_gain(search: "AlphaBeta", node: Node) -> None:
    """Credit a move that has raised the evaluation, and debit one that has lowered it."""
    parent, margin = search.path[node.ply - 1], search.selection.margin
    if parent.has_outlook and margin > 0 and follows_quiet_move(search, node):
        gain = USUAL_LOSS - (node.evaluation + parent.evaluation) / margin
        if math.isfinite(gain):
            bonus = int(GAIN_BONUS * max(-1.0, min(gain, 1.0)))
            search.ordering.nudge(search.ordering.slot(parent, node.arrival), bonus)


@native
def learn_from_surprise(search: "AlphaBeta", node: Node) -> None:
    """Credit a move that should have been refuted here, and was not."""
    if node.expects_cut and node.best < node.beta and follows_quiet_move(search, node):
        search.ordering.learn(search.path[node.ply - 1], node.arrival, 1)


@native
def follows_quiet_move(search: "AlphaBeta", node: Node) -> bool:
    parent = search.path[node.ply - 1]
    is_reply = parent.player != node.player and node.arrival != NULL_MOVE
    is_wanted = search.selection.uses_reductions and is_reply
    return is_wanted and search.judge.rules.is_quiet(parent.ply, node.arrival)
