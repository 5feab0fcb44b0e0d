"""Alpha-beta's root: each move in turn, and the first in an aspiration window."""

from typing import TYPE_CHECKING

from outplay.engine.node import Node
from outplay.engine.scores import INFINITY, Score
from outplay.native.structs import native

if TYPE_CHECKING:
    from outplay.engine.alphabeta import AlphaBeta


@native
def search_root(search: "AlphaBeta") -> None:
    root, node, rules = search.root, search.path[0], search.judge.rules
    root.begin()
    search.judge.repeats(0)
    node.begin(0, search.judge.root_player, 0, -INFINITY, INFINITY)
    node.depth, node.must_respond = root.depth, rules.must_respond(0)
    node.arrival = node.earlier = 0
    for turn in range(root.count):
        # Helpers start the later moves from the other end.
        place = root.count - turn if turn and search.team.rank & 1 else turn
        candidate, before = root.moves[root.order[place]], root.nodes
        node.tried = place + 1
        if turn == 0:
            score = aspire(search, node, candidate.move)
        else:
            score = search.try_move(node, candidate.move)
        candidate.nodes += root.nodes - before
        if rules.halted():
            return
        root.record(root.order[place], score, search.judge.doubt, score > node.alpha)
        node.alpha = node.best = root.threshold()


@native
def aspire(search: "AlphaBeta", node: Node, move: int) -> Score:
    """Search the likely best move in a window around the last score, widened till it holds."""
    root = search.root
    below = above = root.window
    while True:
        node.alpha, node.beta = root.edge(-below), root.edge(above)
        score = search.try_move(node, move)
        if node.alpha < score < node.beta or search.judge.rules.halted():
            node.alpha, node.beta = -INFINITY, INFINITY
            return score
        if score <= node.alpha:
            below = root.widened(below, score)
        else:
            above = root.widened(above, score)
