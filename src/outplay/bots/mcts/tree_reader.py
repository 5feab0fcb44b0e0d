"""Reads the results out of one of UCT's trees, between its runs."""

from typing import Any

from outplay.bots.mcts.search_tree import SearchTree
from outplay.bots.mcts.tallies import Count, Tally
from outplay.bots.task import Task
from outplay.contract.hooks import CHANCE
from outplay.engine.mcts.tree import CUT_OFF, Node

MAX_LINE = 32


class TreeReader:
    def __init__(self, tree: SearchTree, task: Task) -> None:
        self._tree, self._task = tree, task
        self._followed: list[tuple[int, Any, Any]] = []
        """The last line's codes, moves and positions, since Python is slow to play them again."""

    def count(self) -> Count:
        tree, root, player = self._tree, self._tree.root, self._task.player
        tallies = self._tallies(root)
        span = tree.payoffs_seen(player)
        return Count(
            tallies=tuple(tallies.get(code, (Tally(),))[0] for code in tree.codes),
            lowest=span.lowest,
            highest=span.highest,
            exact_value=tree.exact(tree.root_index, player) if root.is_proven else None,
            depth=max(search.depth for _, search in tree.jobs),
            ceiling=span.ceiling,
            nodes=tree.size,
            simulations=sum(search.simulations for _, search in tree.jobs),
        )

    def _tallies(self, parent: Node) -> dict[int, tuple[Tally, Node]]:
        """By move, for the children that have been tried."""
        tree, mover, found = self._tree, max(parent.turn, 0), {}
        nodes = tree.view.nodes
        for index in tree.children(parent):
            node = nodes[index]
            if node.is_proven:
                value = tree.exact(index, mover)
                is_loss = tree.is_duel and value < tree.exact(index, 1 - mover)
                has_haste = tree.is_duel or tree.view.players == 1
                haste = (node.plies if is_loss else -node.plies) if has_haste else 0
                found[node.move] = Tally(node.visits(), value, True, haste), node
            elif visits := node.visits():
                found[node.move] = Tally(visits, node.mean, is_guess=node.plies == CUT_OFF), node
        return found

    def line_from(self, place: int) -> list[Any]:
        """The root move in this place, and then the move that would be played at each node."""
        codes = [self._tree.codes[place]]
        node = self._tallies(self._tree.root).get(codes[0], (None, None))[1]
        while node is not None and len(codes) < MAX_LINE:
            node = self._next_in_line(node)
            codes += [] if node is None else [node.move]
        return self._moves_of(codes)

    def _next_in_line(self, parent: Node) -> Node | None:
        options = [*self._tallies(parent).values()]
        if not options:
            return None
        if parent.turn == CHANCE:
            tally, node = max(options, key=lambda option: option[0].visits)
        else:
            span = self._tree.payoffs_seen(parent.turn)
            exact_value = parent.mean if parent.is_proven else None
            count = Count(
                tuple(each for each, _ in options), span.lowest, span.highest, exact_value
            )
            tally, node = options[count.choice("visits")]
        return node if tally.visits > 1 or tally.is_proven else None

    def _moves_of(self, codes: list[int]) -> list[Any]:
        followed, position = self._followed, self._task.game
        for ply, code in enumerate(codes):
            if ply == len(followed) or followed[ply][0] != code:
                moves, after = self._tree.binding.follow(position, [code])
                followed[ply:] = [(code, move, after) for move in moves]
                if not moves:
                    break
            position = followed[ply][2]
        return [move for _, move, _ in followed[: len(codes)]]
