"""A bound on the time that inference may take. It counts instructions, and not seconds."""

from collections import Counter

from outplay.compiler.unsupported import Place, Unsupported

LEAST_ALLOWED = 300_000
ALLOWED_FOR_A_LINE = 1500
"""Over all passes, for each statement of the rules. Ordinary ones take 200 to 1,000."""


class TooLong(Exception):
    """Unlike `Unsupported`, no part of a pass catches it."""


class Effort:
    def __init__(self) -> None:
        self.instructions = 0
        self._charged = 0
        self._costs: Counter[Place | None] = Counter()

    def charge(self, place: Place | None) -> None:
        """Put all that was written since the last call down to this line."""
        self._costs[place] += self.instructions - self._charged
        self._charged = self.instructions
        if self.instructions > max(LEAST_ALLOWED, ALLOWED_FOR_A_LINE * len(self._costs)):
            raise TooLong

    def refusal(self) -> Unsupported:
        return Unsupported(
            "rules that take this long to compile, most of it for this line",
            "split it into short functions, and keep one sort of value in each list and variable",
            self._costs.most_common(1)[0][0],
        )


class Names:
    """In place of llvmlite's scope for a function, which spends long on making names unique."""

    def __init__(self, effort: Effort, taken: int) -> None:
        self._effort, self._taken = effort, taken

    def register(self, name: str, deduplicate: bool = False) -> str:
        self._effort.instructions += 1
        self._taken += 1
        return f"{name}.{self._taken}"
