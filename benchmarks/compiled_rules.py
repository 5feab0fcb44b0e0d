"""UCT on games as users write them: compiled, over the same class with `compile=False`."""

import json
import statistics

import outplay
from benchmarks.measuring import CASES, ROOT, heading, in_turns, rate, row


def sample_games():
    records = sorted(CASES.glob("*.json"))
    usual = [path for path in records if json.loads(path.read_text())["style"] != "awkward"]
    return [path.with_suffix(".py") for path in usual]


def speed_up(path):
    game = outplay.load_game(path)
    native, python = (outplay.UCT(seconds=0.5, compile=mode) for mode in (True, False))
    native.search(game)
    a, b, ratio = in_turns(
        lambda: rate(lambda: native.search(game).simulations),
        lambda: rate(lambda: python.search(game).simulations),
    )
    row(path.stem, f"{a:,.0f}", f"{b:,.0f}", f"{ratio:.0f}x")
    return ratio


def compare(title, paths):
    heading(f"{title}: UCT simulations a second", "game", "native", "Python", "ratio")
    ratios = [speed_up(path) for path in paths]
    row("median", "", "", f"{statistics.median(ratios):.0f}x")


if __name__ == "__main__":
    compare(
        "The examples",
        [
            path
            for path in sorted((ROOT / "examples").glob("*.py"))
            if "outplay_hidden" not in path.read_text()
        ],
    )
    if CASES.is_dir():
        compare("The plain and idiomatic sample games", sample_games())
    else:
        print(f"\nThe sample games were skipped: there is no folder {CASES}.")
