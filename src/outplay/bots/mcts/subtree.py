"""Finds a new position in the tree of the last search."""

from typing import Any

from outplay.bots.task import Task
from outplay.contract.values import contents
from outplay.engine.mcts.reuse import MAX_DEPTH, MAX_MATCHES, Finder, Match
from outplay.native.binding import Binding
from outplay.native.memory import small_array

NARROWING = 8
"""Each pass takes in nodes with this many times fewer visits, so the likely ones come first."""
TRIES = {True: 20_000, False: 500}
"""The most moves to play in looking, with compiled rules and with Python's."""


def prepare_for_reuse(task: Task) -> None:
    """Compile now what a later move would otherwise have to wait for."""
    task.load(Finder)


def _run_aside(task: Task, binding: Binding, helper: Any) -> None:
    """Run a struct of the engine on rules that belong to another."""
    home = binding.rules
    binding.embed_in(helper)
    task.run([(binding, helper)])
    binding.rules = home


def moves_since(task: Task, binding: Binding, search: Any, old_game: Any) -> list[int] | None:
    """The codes that lead from `old_game`, the root of `search`, to the task's position."""
    prepare_for_reuse(task)
    wanted = contents.of_position(task.game)
    finder: Any = Finder(
        tree=search.tree,
        root=search.root,
        matches=small_array(Match, count=MAX_MATCHES),
        lines=small_array(int, count=MAX_MATCHES * MAX_DEPTH),
    )
    finder.search = search  # which holds the tree's memory
    binding.set_root(task.game)
    _run_aside(task, binding, finder)
    finder.wanted, finder.tries = finder.root_key, TRIES[binding.compiled]
    binding.set_root(old_game)
    nodes, refuted = search.tree.nodes, set()
    finder.least_visits = nodes[search.root].visits()
    while finder.least_visits and finder.tries:
        finder.least_visits //= NARROWING
        finder.found = 0
        _run_aside(task, binding, finder)
        for place, match in enumerate(finder.matches[: finder.found]):
            if match.node not in refuted:
                line = finder.lines[place * MAX_DEPTH : place * MAX_DEPTH + match.plies]
                moves, position = binding.follow(old_game, line)
                if len(moves) == len(line) and contents.of_position(position) == wanted:
                    return list(line)
                refuted.add(match.node)
    return None
