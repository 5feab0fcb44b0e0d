"""The steps of ISMCTS that UCT does not have."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from outplay.explain.algorithms.uct_steps import UctStep, rounded
from outplay.explain.values import show
from outplay.explain.wording import listed
from outplay.text.stored import finite


class Option(NamedTuple):
    """A legal move, as the player who chooses it sees it."""

    move: str
    available: int
    visits: int
    mean: float | None
    figure: float
    """Its index under UCB, and otherwise its probability."""


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class Deal(UctStep):
    kind = "deal"
    hidden: dict[str, str]
    is_own: bool
    """If not, the searching player's own secrets are redrawn too."""

    @property
    def sentence(self) -> str:
        world = "; ".join(f"{name}: {items}" for name, items in self.hidden.items())
        if not self.is_own:
            return f"For the opponents' sake, suppose what an onlooker might. {world}."
        return (
            f"Suppose a deal that fits what is known. {world}." if world else "Nothing lies hidden."
        )

    def phase_details(self) -> dict[str, Any]:
        return {"hidden": self.hidden, "is_own": self.is_own}


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class Pick(UctStep):
    kind = "select"
    seat: int
    options: list[Option]
    chosen: int
    rule: str

    @property
    def sentence(self) -> str:
        option = self.options[self.chosen]
        start = f"P{self.seat + 1} selects {option.move}"
        if self.rule == "regret":
            return f"{start} in secret. Regret matching gives it {option.figure:.0%}, and explores."
        if self.rule == "average":
            return f"{start}, by how often it has been played."
        if option.mean is None:
            return f"{start}, as it is untried with what they have seen."
        terms = f"mean {rounded(option.mean)} + bonus {rounded(option.figure - option.mean)}"
        return f"{start}, with the highest index: {terms} = {rounded(option.figure)}."

    def phase_details(self) -> dict[str, Any]:
        options = [finite(each._asdict()) for each in self.options]
        return {"seat": self.seat, "rule": self.rule, "chosen": self.chosen, "options": options}


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class Credit(UctStep):
    kind = "backup"
    learners: list[int]
    is_own: bool

    @property
    def sentence(self) -> str:
        players = listed([f"P{seat + 1}" for seat in self.learners]) or "nobody"
        return f"Add {show(self.value)} to the choices of {players}, in their own trees."

    def phase_details(self) -> dict[str, Any]:
        return {"learners": self.learners, "is_own": self.is_own}


@dataclass(slots=True, repr=False, eq=False, kw_only=True)
class Conclude(Pick):
    kind = "choose"

    @property
    def sentence(self) -> str:
        option = self.options[self.chosen]
        share = f"{option.figure:.0%} of the average strategy, mean {rounded(option.mean)}"
        return f"P{self.seat + 1} favours {option.move}: {share}."
