"""Perft: counting move sequences, the usual test of a game's rules and of their speed."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from outplay.bots import options
from outplay.bots.task import Task
from outplay.contract.guards import isolation, quiet
from outplay.engine.perft import Perft
from outplay.game import Game
from outplay.native.rules import MAX_PLY
from outplay.runtime.deadline import Deadline


class Count(NamedTuple):
    nodes: int
    seconds: float
    compiled: bool


def perft(game: Game, depth: int, *, compile: bool | Literal["auto"] = "auto") -> int:
    """The number of move sequences of exactly this length. A game that ends sooner adds none."""
    return count(game, depth, compile).nodes


@quiet.silenced()
def count(
    game: Game,
    depth: int,
    compile: bool | Literal["auto"],
    on_progress: Callable[[int], object] | None = None,
) -> Count:
    depth = options.whole("depth", depth, least=0, most=MAX_PLY)
    mode, deadline = options.compile_mode(compile), Deadline(None, None)
    with isolation.guarding(game, deadline.paused):
        return _count(Task(game, mode, deadline), depth, on_progress)


def _count(task: Task, depth: int, on_progress: Callable[[int], object] | None) -> Count:
    ignores_ends = bool(getattr(task.game, "outplay_perft_ignores_is_over", False))
    if depth == 0 or not (task.moves or ignores_ends):
        return Count(int(depth == 0), task.deadline.elapsed, compiled=False)

    def work() -> Count:
        binding, search = task.bind(Perft), Perft(depth=depth)
        binding.embed_in(search)
        search.rules.lists_finished_games = ignores_ends
        binding.set_root(task.game)
        task.deadline.on_tick = on_progress and quiet.aloud(lambda: on_progress(search.count))
        task.run([(binding, search)])
        binding.close()
        return Count(search.count, task.deadline.elapsed, binding.compiled)

    return task.carry_out(work)
