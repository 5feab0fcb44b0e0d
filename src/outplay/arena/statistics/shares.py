"""The mean of scores from 0 to 1, with its 95% interval."""

import math
from dataclasses import dataclass

from outplay.arena.statistics.ratings import Z_95


@dataclass(frozen=True)
class Share:
    """Sums over independent trials. A trial, such as a round, may count for several games."""

    trials: int = 0
    games: int = 0
    total: float = 0.0
    squares: float = 0.0

    def plus(self, total: float, games: int = 1) -> "Share":
        """With one more trial, in which this many games scored this much."""
        squares = self.squares + total**2 / games
        return Share(self.trials + 1, self.games + games, self.total + total, squares)

    @property
    def mean(self) -> float:
        return self.total / self.games if self.games else 0.5

    @property
    def error(self) -> float:
        """Two imaginary wins and two losses keep it honest near 0 and 1 (Agresti and Coull)."""
        scale, count = self.trials / max(self.games, 1), self.trials + 4
        mean, square = (scale * self.total + 2) / count, (scale * self.squares + 2) / count
        shift = abs(mean - self.mean)
        return round(min(Z_95 * math.sqrt(max(square - mean**2, 0) / count) + shift, 1), 6)
