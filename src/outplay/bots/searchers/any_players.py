"""Expectimax and max-n, ready to run."""

from outplay.bots.probing import Kind, state_for
from outplay.bots.scope import EndlessChance
from outplay.bots.searchers.plan import Plan
from outplay.bots.searchers.searcher import Searcher
from outplay.bots.task import Task
from outplay.contract import hooks
from outplay.engine.core.search import CHAIN_TOO_LONG, OUT_OF_BOUNDS
from outplay.engine.expectimax.chance import Outcome
from outplay.engine.expectimax.expectimax import Expectimax
from outplay.engine.expectimax.maxn import MaxN
from outplay.engine.expectimax.node import ValueNode
from outplay.errors import RulesError
from outplay.native.memory import small_array
from outplay.native.rules import MAX_PLY, MOVE_STACK


class _ValueSearcher(Searcher):
    def __init__(self, task: Task, budget: float, values: int = 0) -> None:
        super().__init__(task, budget)
        self._add_table(budget, values)
        self.search.path = self._array(ValueNode, MAX_PLY + 2)
        self.search.chance.outcomes = self._array(Outcome, MOVE_STACK)
        self.search.terminal_payoffs = small_array(float, count=hooks.MAX_PLAYERS)

    def start(self, task: Task, kind: Kind, plan: Plan) -> None:
        super().start(task, kind, plan)
        search, chance = self.search, self.search.chance
        search.met_chance, search.is_rivalry = kind.has_chance, kind.is_rivalry
        search.strict_depth, chance.samples = plan.strict_depth, plan.samples or 0
        chance.seed = state_for(task, kind, plan.seed) if plan.samples else 0

    def _call(self) -> int:
        state, game, breach = super()._call(), self.task.game, self.search.breach
        if self.search.trouble == CHAIN_TOO_LONG:
            raise EndlessChance(game)
        if self.search.trouble == OUT_OF_BOUNDS:
            side = "above" if breach.value > breach.limit else "below"
            raise RulesError(
                f"{type(game).__name__}.outplay_value_bounds({breach.player}) promised no value "
                f"{side} {breach.limit:g}, but a later position "
                f"is worth {breach.value:g}. The bounds must hold every payoff and every "
                "evaluate() from there on. `outplay check` finds where they do not."
            )
        return state


class ExpectimaxSearcher(_ValueSearcher):
    """With more than two players, it is paranoid or best-reply search."""

    ENGINE = Expectimax

    def __init__(self, task: Task, budget: float) -> None:
        super().__init__(task, budget)
        self._add_ordering()

    def start(self, task: Task, kind: Kind, plan: Plan) -> None:
        super().start(task, kind, plan)
        search = self.search
        everyone = (1 << kind.players) - 1 if plan.best_reply else 0
        search.opponents, search.star = everyone & ~(1 << task.player), plan.star
        has_noise = search.rules.has_noisy_moves and search.evaluator.is_present
        search.uses_quiescence = plan.quiescence and has_noise
        search.settings = search.chance.seed + task.player


class MaxNSearcher(_ValueSearcher):
    ENGINE = MaxN

    def __init__(self, task: Task, budget: float) -> None:
        widest = max(task.game.num_players, 3)
        super().__init__(task, budget, widest)
        self.search.values = self._array(float, widest * (MAX_PLY + 2))

    def start(self, task: Task, kind: Kind, plan: Plan) -> None:
        super().start(task, kind, plan)
        search = self.search
        search.ranks_wins = kind.is_duel and search.evaluator.is_present
        search.width = search.table.values = kind.players + search.ranks_wins
        search.wants_first_of_ties = plan.first_of_ties
        search.settings = search.chance.seed + search.ranks_wins
