"""The table's move, and the test of whether it is the only good one: a singular extension."""

from typing import TYPE_CHECKING

from outplay.engine.judge import GUESSED, SURE
from outplay.engine.node import Node
from outplay.engine.scores import INFINITY
from outplay.native.structs import native

if TYPE_CHECKING:
    from outplay.engine.alphabeta import AlphaBeta


@native
def first_cuts(search: "AlphaBeta", node: Node, first: int) -> bool:
    """The table's move gets one ply more if no other comes near it."""
    extension = 0
    if node.singular_bar < INFINITY:
        if not has_rival(search, node, first):
            extension = 1
        elif node.singular_bar >= node.beta:  # two moves look good enough to cut
            node.best, node.doubt, node.tried = node.singular_bar, GUESSED, 0
            return True
    node.tried = 1
    node.depth += extension
    is_cut = search.cuts(node, first)
    node.depth -= extension
    if is_cut:
        search.ordering.learn_from_cut(search.judge.rules, node)
    return is_cut


@native
def has_rival(search: "AlphaBeta", node: Node, first: int) -> bool:
    """Whether another move reaches the bar at half the depth. The node is left as it was."""
    alpha, beta, depth = node.alpha, node.beta, node.depth
    node.alpha, node.beta = node.singular_bar - 1, node.singular_bar
    node.depth, node.tried = (depth - 1) >> 1, 1
    search.search_ranked(node, first)
    is_reached = node.best >= node.beta
    node.alpha, node.beta, node.depth = alpha, beta, depth
    node.best, node.doubt, node.postponed, node.has_met_quiet = -INFINITY, SURE, 0, False
    return is_reached
