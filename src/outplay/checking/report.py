"""What `check` finds."""

from dataclasses import dataclass
from typing import Literal

from outplay.contract.display.notebook import ShownAsText

Severity = Literal["error", "warning"]


@dataclass(frozen=True)
class Problem:
    severity: Severity
    """An error makes searches wrong or impossible. A warning is worth knowing."""
    message: str
    moves: tuple[str, ...] = ()
    """The moves, as text, that lead from the checked position to where it shows."""

    def __str__(self) -> str:
        where = f"After the moves: {' '.join(self.moves)}" if self.moves else "At the start."
        return f"{self.severity}: {self.message}\n  {where}"


@dataclass(frozen=True)
class Obstacle:
    """Something that keeps the rules from compiling."""

    file: str | None
    line: int | None
    construct: str
    rewrite: str


@dataclass(frozen=True)
class Timing:
    """The mean seconds that one call of a method takes."""

    method: str
    python: float
    native: float | None


@dataclass(frozen=True)
class Report(ShownAsText):
    problems: tuple[Problem, ...]
    compiled: bool
    why_not_compiled: str | None
    positions: int
    """How many were examined."""
    obstacles: tuple[Obstacle, ...] = ()
    timings: tuple[Timing, ...] = ()

    @property
    def ok(self) -> bool:
        """Whether no problem is an error."""
        return all(problem.severity != "error" for problem in self.problems)

    def __bool__(self) -> bool:
        return self.ok

    def __str__(self) -> str:
        return "\n".join([*map(str, self.problems), *self._verdict()])

    def _verdict(self) -> list[str]:
        if not self.ok:
            return []
        slow = f"The rules run as Python, which is slower.\n  {self.why_not_compiled}"
        speed = "The rules compile to native code." if self.compiled else slow
        return [f"ok: no error in {self.positions:,} positions.", speed]
