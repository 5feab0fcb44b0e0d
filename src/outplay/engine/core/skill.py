"""Skill levels: the noise that makes a search play worse, on any game's scale of values."""

import math

from outplay.engine.core.sorting import sort_indexes
from outplay.native.random import INCREMENT, MULTIPLIER
from outplay.native.structs import Array, Struct, shift_unsigned, struct


@struct
class Skill(Struct):
    is_used: bool
    mean_depth: float
    slack: float
    """From 0 to 1: how far it may misjudge a move."""
    random_state: int

    def random_fraction(self) -> float:
        self.random_state = self.random_state * MULTIPLIER + INCREMENT
        return shift_unsigned(self.random_state, 11) * 2.0**-53

    def depth(self) -> int:
        """Between two whole depths it is sometimes the one and sometimes the other."""
        return int(self.mean_depth + self.random_fraction())

    def shuffle(self, items: Array[int], count: int) -> None:
        """Of equal root moves a search takes the first, which would make every game the same."""
        for last in range(count - 1, 0, -1):
            other = int(self.random_fraction() * (last + 1))
            items[last], items[other] = items[other], items[last]

    def pick(self, merits: Array[float], scratch: Array[int], count: int) -> int:
        """The index of the highest merit, after each has been misjudged a little.

        The error is at most `slack` times the gap between the best move and the median, so no move
        from the worse half is ever taken. One whose merit is minus infinity does not count.
        """
        sort_indexes(scratch, merits, count)
        best, finite = scratch[0], count
        if not math.isfinite(merits[best]):
            return best
        while merits[scratch[finite - 1]] == -math.inf:
            finite -= 1
        error = self.slack * (merits[best] - merits[scratch[(finite - 1) // 2]])
        highest = -math.inf
        for index in range(count):
            judged = merits[index] + error * self.random_fraction()
            if judged > highest:
                best, highest = index, judged
        return best
