"""Three sample games, compiled from their classes, beside the same rules written in C.

Ours play random games within UCT, which grows no tree here. The C plays them in a bare loop.
"""

import ctypes
import subprocess
import tempfile
import time
from pathlib import Path

import outplay
from benchmarks.measuring import CASES, heading, in_turns, row

PLAYOUTS = {"kalah": 200_000, "breakthrough": 100_000, "reversi": 5_000}
CHECKED_DEPTH = 7


def built(name, folder):
    source, library = Path(__file__).with_suffix(".c"), f"{folder}/{name}.so"
    flags = "-O3", "-march=native", "-shared", "-fPIC", f"-D{name.upper()}"
    subprocess.run(["cc", *flags, source, "-o", library], check=True)
    return ctypes.CDLL(library)


def a_second(count, work):
    start = time.process_time()
    work()
    return count / (time.process_time() - start)


def compare(name, count, library):
    game = outplay.load_game(CASES / f"{name}.py")
    assert library.perft(CHECKED_DEPTH) == outplay.perft(game, CHECKED_DEPTH, compile=True)
    flat = outplay.UCT(simulations=count, expand_after=2**62, leaf="playout", compile=True)
    flat.search(game)
    ours, theirs, ratio = in_turns(
        lambda: a_second(count, lambda: flat.search(game)),
        lambda: a_second(count, lambda: library.playouts(count)),
    )
    row(name, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratio:.2f}")


if __name__ == "__main__":
    if not CASES.is_dir():
        raise SystemExit(print(f"Skipped: there is no folder {CASES}."))
    heading("Random games a second", "game", "from Python", "C", "ratio")
    with tempfile.TemporaryDirectory() as scratch:
        for each, playouts in PLAYOUTS.items():
            compare(each, playouts, built(each, scratch))
