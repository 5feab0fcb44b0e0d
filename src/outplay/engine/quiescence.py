"""Quiescence: past the horizon, alpha-beta follows only noisy moves and answers to threats."""

from typing import TYPE_CHECKING

from outplay.engine.judge import HORIZON, PRUNED
from outplay.engine.node import Node
from outplay.engine.scores import DECISIVE, Score, estimate
from outplay.native.rules import MAX_PLY
from outplay.native.structs import native

if TYPE_CHECKING:
    from outplay.engine.alphabeta import AlphaBeta

MAX_QUIESCENCE = 64


@native
def quiesce(search: "AlphaBeta", node: Node) -> Score:
    """At the horizon a player may stand on the estimate, or make a noisy move."""
    judge, rules, ranking = search.judge, search.judge.rules, search.ordering.ranking
    goes_on = search.uses_quiescence and node.depth > -MAX_QUIESCENCE and node.ply < MAX_PLY
    if goes_on and node.must_respond:
        node.end = rules.moves(node.ply, node.start)
    else:
        node.best, judge.doubt = estimate(search.evaluations.of(judge, node)), HORIZON
        if not (goes_on and rules.has_noisy_moves) or node.best >= node.beta:
            return node.best
        if node.best > node.alpha:
            node.alpha = node.best
        node.end = rules.noisy_moves(node.ply, node.start)
    ranking.begin(rules, node.ply, node.start, node.end)
    for _ in range(node.start, node.end):
        place = ranking.take_best(node.start, node.end)
        if is_needless_reply(search, node, rules.move_stack[place]) or search.cuts(node, place):
            break
    judge.doubt = HORIZON | node.doubt & PRUNED
    return node.best


@native
def is_needless_reply(search: "AlphaBeta", node: Node, move: int) -> bool:
    """Past the horizon, one answer to a threat is enough, unless another is noisy."""
    is_answered = search.selection.uses_futility and node.must_respond and node.best > -DECISIVE
    if is_answered and search.judge.rules.is_quiet(node.ply, move):
        node.doubt |= PRUNED
        return True
    return False
