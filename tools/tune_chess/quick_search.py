"""Alpha-beta for self-play. It drives the engine itself: a bot's checks would double the cost."""

import math
from typing import NamedTuple

from outplay.bots.alphabeta import AlphaBetaSearch, Techniques
from outplay.bots.task import Task
from outplay.engine import scores
from outplay.engine.root import RootMove
from outplay.games.chess import Chess
from outplay.native.entry import entry_of
from outplay.native.memory import small_array
from outplay.runtime.deadline import Deadline

TABLE_BYTES = 2**21
DEEPEST = 30


class Verdict(NamedTuple):
    move: int
    value: float
    proven: bool


class QuickSearch:
    """It finishes each iteration, and starts no other once it has spent `nodes`."""

    def __init__(self, nodes, rules=Chess, techniques=Techniques()):  # noqa: B008
        task = Task(rules(), True, Deadline(None, None))
        task.require_searchable(None)
        self._nodes = nodes
        self._searcher = task.carry_out(lambda: AlphaBetaSearch(task, TABLE_BYTES))
        self._searcher.configure(True, True, techniques=techniques)
        self._searcher.start(task, estimates=True)

    def search(self, game):
        binding, search = self._searcher.binding, self._searcher.search
        root, moves = search.root, sorted(game.moves(), key=game.move_priority, reverse=True)
        binding.set_root(game)
        search.judge.root_player, search.table.age = game.turn, search.table.age % 255 + 1
        root.moves = small_array(RootMove, [(binding.code_of(move),) for move in moves])
        root.count, root.nodes, root.node_limit = len(moves), 0, 2**62
        root.window, order = math.inf, list(range(len(moves)))
        for root.depth in range(1, DEEPEST):
            root.order = small_array(int, order)
            entry_of(type(search)).run(search)
            if binding.rules.fault:
                raise RuntimeError(f"The compiled rules failed in {game.to_text()}")
            order.insert(0, order.pop(order.index(root.best)))
            score = int(root.moves[root.best].score)
            if root.nodes >= self._nodes or scores.outcome_of(score):
                break
        return Verdict(moves[root.best], scores.value_of(score), bool(scores.outcome_of(score)))
