"""The bot for games with secrets, or with moves that are made at once."""

from dataclasses import dataclass, fields

from outplay.bots import options
from outplay.bots.bot import Bot, Progress
from outplay.bots.mcts.forest import LEAVES
from outplay.bots.mcts.information_sets import InformationSets
from outplay.bots.network_options import NetworkOptions
from outplay.bots.task import Task
from outplay.engine.ismcts.config import Tunables
from outplay.result import Result


@dataclass(kw_only=True, eq=False)
class ISMCTS(Tunables, NetworkOptions, Bot):
    """Information Set MCTS. It deals what it cannot see afresh in each simulation."""

    simulations: int | None = None
    threads: int = 1
    """Each grows a tree of its own. Rules that run as Python use one."""
    leaf: str = "auto"
    """A "playout" to the end, or a short one and then "evaluate". "auto" suits the game."""

    _LIMITS = ("simulations",)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.threads = options.whole("threads", self.threads, most=options.MAX_THREADS)
        for number in fields(Tunables):
            value = getattr(self, number.name)
            setattr(self, number.name, options.tunable(number, value))
        options.one_of("leaf", self.leaf, LEAVES)

    def _search(self, task: Task, on_progress: Progress | None) -> Result:
        numbers = {number.name: getattr(self, number.name) for number in fields(Tunables)}
        search = InformationSets(
            task, self._budget(), self.seed, self.threads, self.leaf, **numbers
        )
        return search.run(lambda: self.simulations, on_progress)
