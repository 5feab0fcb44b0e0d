"""How often the intervals and the SPRT are right, on simulated players of known strength."""

from benchmarks.measuring import heading, row
from outplay.arena.statistics.sprt import Sprt
from tests.arena.simulated import CONDITIONS, coverage, error_rates

MATCHES = 5000
TESTS = 3000
HABITS = {
    "draws and lopsided openings": {"draws": 0.5, "lopsided": 0.5},
    "the same result twice": {"repeated": 0.8},
}

if __name__ == "__main__":
    heading(f"The 95% interval, in {MATCHES:,} matches", "players", "lead", "games", "covered")
    for name, (elo, games, habits) in CONDITIONS.items():
        row(name, str(elo), str(games), f"{coverage(elo, games, habits, MATCHES):.1%}")
    heading(f"The SPRT of 0 against 40 Elo, {TESTS:,} times", "players", "wrong H1", "wrong H0")
    for name, habits in HABITS.items():
        row(name, *(f"{rate:.1%}" for rate in error_rates(Sprt(0, 40), habits, TESTS)))
