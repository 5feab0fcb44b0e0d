"""The steps of UCT: one kind for each phase."""

from dataclasses import dataclass
from typing import Any

from outplay.explain.algorithms.steps import Step
from outplay.explain.algorithms.worlds import Playout, share_of
from outplay.explain.trees.drafts import CHANCE, MIN
from outplay.explain.trees.nodes import Node
from outplay.explain.values import Value, show
from outplay.explain.wording import counted, listed


@dataclass(slots=True)
class Arm:
    """A child, as the player who chooses it sees it. An untried one has no mean."""

    node: Node
    visits: int
    mean: float | None
    index: float

    def as_json(self) -> dict[str, Any]:
        return {
            **_record_json(self.node, self.visits, self.mean),
            "index": self.index,
            "shown_index": rounded(self.index),
        }


def _record_json(node: Node, visits: int, mean: float | None) -> dict[str, Any]:
    return {"node": node.id, "visits": visits, "mean": mean, "shown": rounded(mean)}


def added(total: Value, result: Value) -> Value:
    if total is None:
        return result
    if isinstance(result, tuple):
        return tuple(a + b for a, b in zip(total, result, strict=True))
    return total + result


def rounded(number: float | None) -> str:
    return "-" if number is None else f"{number:z.2f}"


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class UctStep(Step):
    iteration: int

    def details(self) -> dict[str, Any]:
        return {"iteration": self.iteration, **self.phase_details()}

    def phase_details(self) -> dict[str, Any]:
        return {}


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class Select(UctStep):
    kind = "select"
    arms: list[Arm]
    chosen: Arm
    payoff_range: tuple[float, float]
    """Its width scales the bonus."""

    @property
    def sentence(self) -> str:
        node, arm = self.node, self.chosen
        if node.player == CHANCE:
            chance = show(arm.node.probability)
            return f"At {node}, chance draws {arm.node}, whose probability is {chance}."
        selects = f"At {node}, {node.player} selects {arm.node}"
        if arm.mean is None:
            return f"{selects}, as it is untried."
        end, sign = ("lowest", "-") if node.player == MIN else ("highest", "+")
        terms = f"mean {rounded(arm.mean)} {sign} bonus {rounded(abs(arm.index - arm.mean))}"
        return f"{selects}, with the {end} index: {terms} = {rounded(arm.index)}."

    def phase_details(self) -> dict[str, Any]:
        return {
            "child": self.chosen.node.id,
            "children": [arm.as_json() for arm in self.arms],
            "payoff_range": list(self.payoff_range),
        }


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class Expand(UctStep):
    kind = "expand"
    visits: int

    @property
    def sentence(self) -> str:
        why = (
            f"is mature after {counted(self.visits, 'visit')}"
            if self.node.parent
            else "is the root"
        )
        return f"{self.node} {why}, so add {listed(self.node.children)}."

    def phase_details(self) -> dict[str, Any]:
        return {"added": [child.id for child in self.node.children]}


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class PlayOut(UctStep):
    kind = "playout"
    playout: Playout

    @property
    def sentence(self) -> str:
        _, plies, moves, has_ended = self.playout
        if not plies:
            return f"The game is over at {self.node}, with the result {show(self.value)}."
        more = f" and {plies - len(moves):,} more" if plies > len(moves) else ""
        end = "The result is" if has_ended else "It does not end, so it counts as a draw:"
        return f"Play out from {self.node}: {' '.join(moves)}{more}. {end} {show(self.value)}."

    def phase_details(self) -> dict[str, Any]:
        return {"plies": self.playout.plies, "first_moves": self.playout.first_moves}


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class BackUp(UctStep):
    kind = "backup"
    path: list[tuple[Node, int, Value]]
    """From `node` up to the root: each node, and its visits and total afterwards."""

    @property
    def sentence(self) -> str:
        return f"Add {show(self.value)} and a visit to {self.node} and to each node above it."

    def phase_details(self) -> dict[str, Any]:
        return {
            "path": [
                _record_json(node, visits, share_of(node.parent or node, total) / visits)
                for node, visits, total in self.path
            ]
        }


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class Choose(UctStep):
    kind = "choose"
    arms: list[Arm]
    chosen: Arm | None = None
    by_mean: bool = False

    @property
    def sentence(self) -> str:
        if self.chosen is None:
            return f"Chance moves at {self.node}, whose mean is {rounded(self.value)}."
        why = "has the best mean" if self.by_mean else "was visited most"
        record = f"{counted(self.chosen.visits, 'visit')}, mean {rounded(self.value)}"
        return f"{self.player} plays {self.chosen.node}, which {why}: {record}."

    def phase_details(self) -> dict[str, Any]:
        child = self.chosen.node.id if self.chosen else None
        return {"child": child, "children": [arm.as_json() for arm in self.arms]}
