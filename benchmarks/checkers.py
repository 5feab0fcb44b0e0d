"""Checkers: deep perft against the published counts, and alpha-beta against UCT at equal time.

`python -m benchmarks.checkers [perft] [match]` takes about two minutes on two cores.
"""

import argparse
import time

import outplay
from benchmarks.measuring import ROOT, heading, read_command, row

COUNTS = ROOT.parent / "shared" / "data" / "checkers" / "perft.txt"


def perft(options):
    if not COUNTS.exists():
        print(f"\nSkipped checkers perft: it needs {COUNTS}.")
        return
    lines = [line.split() for line in COUNTS.read_text().splitlines() if not line.startswith("#")]
    game = outplay.load_game("checkers")
    outplay.perft(game, 1, compile=True)
    heading("Checkers perft", "depth", "count", "as published", "seconds", "millions a second")
    for depth, published, _ in lines[max(options.depth - 4, 0) : options.depth]:
        start = time.perf_counter()
        count = outplay.perft(game, int(depth), compile=True)
        took = time.perf_counter() - start
        agrees = "yes" if count == int(published) else f"NO: {published}"
        row(depth, f"{count:,}", agrees, f"{took:.1f}", f"{count / took / 1e6:.0f}")


def match(options):
    bots = [f"{name}:seconds={options.seconds}" for name in ("alphabeta", "uct")]
    result = outplay.match("checkers", bots, options.games, seed=1, openings=4, jobs=2)
    [pairing] = result.pairings
    heading("Checkers: alpha-beta against UCT", "seconds a move", "games", "score", "target")
    row(f"{options.seconds}", f"{options.games}", f"{pairing.score:.1%}", "at least 90%")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--depth", type=int, default=13, help="the deepest perft, up to 14")
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--seconds", type=float, default=0.02, help="for each move")
    options, parts = read_command(parser, [perft, match])
    for part in parts:
        part(options)


if __name__ == "__main__":
    main()
