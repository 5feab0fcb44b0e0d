"""The bots that search every line to a depth."""

from dataclasses import dataclass

from outplay.bots import options
from outplay.bots.alphabeta import AlphaBetaSearch, Techniques
from outplay.bots.bot import Bot, Progress
from outplay.bots.deepening import MinimaxSearch
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.result import Result


@dataclass(kw_only=True, eq=False)
class Minimax(Bot):
    """Plain minimax. It prunes nothing, so every candidate's value is exact."""

    depth: int | None = None
    nodes: int | None = None

    _LIMITS = ("depth", "nodes")

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        def work() -> Result:
            with self._searcher(task, MinimaxSearch) as searcher:
                searcher.start(task, estimates=True)
                # Shallower searches help only if this one may be cut short.
                only_depth = self.seconds is None and self.nodes is None and not on_progress
                searcher.deepen(
                    self.depth, self.nodes, on_progress, only_depth and bool(self.depth)
                )
                return searcher.result()

        return task.carry_out(work)


@dataclass(kw_only=True, eq=False)
class AlphaBeta(Bot):
    """Alpha-beta with iterative deepening and move ordering.

    With a `depth`, and apart from quiescence, its value is exactly minimax's at that depth.
    Without one it is selective, as far as the game's hooks allow.
    """

    depth: int | None = None
    nodes: int | None = None
    threads: int = 1
    lines: int = 1
    """How many of the best moves get an exact value and a line of their own."""
    table: bool = True
    """Whether to keep a transposition table."""
    quiescence: bool = True
    """Whether to follow the game's `noisy_moves` past the horizon."""
    aspiration: bool = True
    selective: bool | None = None
    """Whether the four techniques below may be used. By default: unless there is a `depth`."""
    null_move: bool = True
    reductions: bool = True
    futility: bool = True
    extensions: bool = True

    _LIMITS = ("depth", "nodes")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.threads = options.whole("threads", self.threads, most=options.MAX_THREADS)
        self.lines = options.whole("lines", self.lines, most=hooks.MAX_MOVES)
        for name in ("table", "quiescence", *Techniques._fields):
            setattr(self, name, options.switch(name, getattr(self, name)))
        if self.selective is not None:
            self.selective = options.switch("selective", self.selective)

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        is_selective = self.depth is None if self.selective is None else self.selective
        techniques = Techniques(*(getattr(self, name) for name in Techniques._fields))

        def work() -> Result:
            with self._searcher(task, AlphaBetaSearch) as searcher:
                searcher.configure(
                    self.table,
                    self.quiescence,
                    strict_depth=self.depth is not None and not is_selective,
                    techniques=techniques if is_selective else techniques.exact(),
                    lines=self.lines,
                    threads=self.threads,
                )
                searcher.start(task, estimates=True)
                searcher.deepen(self.depth, self.nodes, on_progress)
                return searcher.result()

        return task.carry_out(work)
