"""Cutting a position off before any of its moves is searched: by a wide lead, or by a null move."""

from typing import TYPE_CHECKING

from outplay.engine.hindsight import learn_from_gain
from outplay.engine.node import Node
from outplay.engine.scores import (
    DECISIVE,
    SKIPPED,
    Score,
    estimate,
    estimate_in,
    is_decisive,
    rounded,
)
from outplay.engine.table import AT_LEAST, AT_MOST, EMPTY, Entry
from outplay.native.rules import NULL_MOVE, OVER
from outplay.native.structs import native

if TYPE_CHECKING:
    from outplay.engine.alphabeta import AlphaBeta


@native
def stands_well(search: "AlphaBeta", node: Node) -> bool:
    """Whether the position may be taken to hold beta, without a move being searched."""
    selection = search.selection
    node.outlook = node.evaluation = search.evaluations.of(search.judge, node)
    node.has_outlook = True
    learn_from_gain(search, node)
    if node.ply >= 2:
        before = search.path[node.ply - 2]
        is_comparable = before.has_outlook and before.player == node.player
        node.is_improving = not is_comparable or node.evaluation > before.evaluation
    if search.uses_table:
        correct_outlook(node, search.table.entry)
    if not selection.may_stand(node):
        return False
    if selection.is_far_ahead(node):
        # No move has shown the lead to be real, so only half of it is claimed.
        halfway = estimate(node.outlook / 2 + estimate_in(rounded(node.beta)) / 2)
        node.best = halfway if node.beta < halfway <= estimate(node.outlook) else node.beta
    elif selection.tries_null_move(node):
        score = try_null_move(search, node)
        if score >= node.beta:
            node.best = score if score < DECISIVE else node.beta
    return node.best >= node.beta


@native
def correct_outlook(node: Node, entry: Entry) -> None:
    """Even a search that was too shallow to cut knows better than `evaluate`."""
    if entry.bound != EMPTY and not is_decisive(entry.score):
        value = estimate_in(rounded(entry.score))
        if entry.bound & (AT_LEAST if value > node.outlook else AT_MOST):
            node.outlook = value


@native
def try_null_move(search: "AlphaBeta", node: Node) -> Score:
    rules, child, ply = search.judge.rules, search.path[node.ply + 1], node.ply + 1
    if not rules.null_move(node.ply) or not search.root.visit(rules, ply):
        return SKIPPED
    child.player, child.arrival = rules.player(ply), NULL_MOVE
    if child.player == OVER:
        return SKIPPED
    depth = max(search.selection.null_move_depth(node), 0)
    search.prepare(child, ply, depth)
    search.judge.repeats(ply)
    return search.descend(node, depth, node.beta)
