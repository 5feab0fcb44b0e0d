"""How fast `balance` is, and how often it finds a fault in a fair game.

python -m benchmarks.balance speed [GAMES]
python -m benchmarks.balance false-findings [RUNS]
"""

import os
import sys
import time
from pathlib import Path

import outplay
from tests.playtesting.planted import Purse, Whim

GEMS = Path(__file__).with_name("gems.py")


def speed(games: int = 1000) -> None:
    outplay.balance(GEMS, games=1, jobs=0)  # compiles
    started, before = time.perf_counter(), sum(os.times()[:4])
    report = outplay.balance(GEMS, "medium", games, seed=1, jobs=2)
    seconds, cpu = time.perf_counter() - started, sum(os.times()[:4]) - before
    print(report)
    print(f"\n{report.games:,} games with the ladder's: {seconds:.0f} s, and {cpu:.0f} s of CPU")


def false_findings(runs: int = 300) -> None:
    for players, coins, games in ((2, 3, 20), (4, 3, 50), (2, 20, 200)):
        game = Purse(players, rounds=2, coins=(1,) * coins)
        reports = (
            outplay.balance(game, Whim(), games, seed=seed, ladder=0, jobs=0)
            for seed in range(runs)
        )
        false = sum(bool(each.variants[0].findings) for each in reports)
        print(f"{players} players, {coins} moves, {games} games: {false} of {runs} runs")


if __name__ == "__main__":
    parts = {"speed": speed, "false-findings": false_findings}
    for name in sys.argv[1:2] or parts:
        parts[name](*map(int, sys.argv[2:]))
