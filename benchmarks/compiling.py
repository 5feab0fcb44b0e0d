"""How long a game maker waits for the compiler: after a new deal, and after an edit."""

import os
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

import outplay
from benchmarks.measuring import ROOT, heading, row, seconds

GEMS = ROOT / "benchmarks" / "gems.py"
EDITS = 5
DEALS = 20


def new_deal():
    def first_search(seed):
        game = kind(deal=seed)
        return seconds(lambda: outplay.load_bot("medium:seed=1,compile=true").search(game))

    kind = type(outplay.load_game(GEMS))
    for seed in range(2):
        first_search(seed)
    times = [(first_search(seed), first_search(seed)) for seed in range(2, 2 + DEALS)]
    row(
        "the first search of a new deal, over a known one",
        f"{statistics.median(a / b for a, b in times):.2f}x",
    )
    row("the slowest of those first searches", f"{max(first for first, _ in times) * 1000:.0f} ms")


def edit(folder):
    def first_move(rounds):
        (path := Path(folder, "gems.py")).write_text(
            GEMS.read_text().replace("4, 60", f"4, {rounds}")
        )
        command = [sys.executable, "-m", "outplay", "best", path, "--bot", "medium:compile=true"]
        return seconds(lambda: subprocess.run(command, capture_output=True, check=True))

    first_move(60)
    times = [first_move(61 + each) for each in range(EDITS)]
    row("one line of 145 changed, to the first move", f"{statistics.median(times):.1f} s")


if __name__ == "__main__":
    heading("Waiting for the compiler", "measure", "result")
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["OUTPLAY_CACHE_DIR"] = scratch
        new_deal()
        edit(scratch)
