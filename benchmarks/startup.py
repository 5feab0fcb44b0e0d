"""outplay as an engine: how soon it is ready, whether its flag ever falls, and its Elo scale.

`python -m benchmarks.startup [ready] [clock] [elo]`. Without a part it runs the first two.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time

import chess
import chess.engine

import outplay
from benchmarks.measuring import heading, row
from outplay.protocols.uci.settings import ELO_SCALE

OUTPLAY = [sys.executable, "-m", "outplay"]
THINKING = 0.1


def seconds_until(answer, arguments, typed, cache):
    """From the start of the process. All of the input is there at once."""
    started = time.perf_counter()
    with subprocess.Popen(
        [*OUTPLAY, *arguments],
        env=os.environ | {"OUTPLAY_CACHE_DIR": cache},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
        text=True,
    ) as engine:
        engine.stdin.write(typed)
        engine.stdin.close()
        next(line for line in engine.stdout if line.startswith(answer))
        return time.perf_counter() - started


def ready(options):
    heading("Starting as an engine", "measure", "with an empty cache", "later")
    go = "gtp", "--bot", f"uct:seconds={THINKING}"
    measures = {
        "`outplay uci`, to `uciok`": ("uciok", ["uci"], "uci\n", 0),
        "`outplay uci`, to `readyok`": ("readyok", ["uci"], "uci\nisready\n", 0),
        **{
            f"`outplay gtp`, first move on {size}x{size}, beyond its thinking time": (
                *("=1", go, f"boardsize {size}\nclear_board\n1 genmove b\n", THINKING),
            )
            for size in options.sizes
        },
    }
    for name, (*command, thinking) in measures.items():
        with tempfile.TemporaryDirectory() as cache:
            first, *later = (seconds_until(*command, cache) - thinking for _ in range(4))
        row(name, f"{first:.2f} s", f"{statistics.median(later):.2f} s")


def timed_game(engines, seconds, increment, number):
    """The moves played, and the least time that a clock showed: below zero, a flag has fallen."""
    board, left, least = chess.Board(), [seconds, seconds], seconds
    openings = sorted(board.legal_moves, key=str)
    board.push(openings[number % len(openings)])
    for engine in engines:
        engine.play(board, chess.engine.Limit(depth=1), game=number)  # a new game, off the clock
    while not board.is_game_over() and not board.is_repetition() and not board.is_fifty_moves():
        limit = chess.engine.Limit(
            white_clock=left[chess.WHITE],
            black_clock=left[chess.BLACK],
            white_inc=increment,
            black_inc=increment,
        )
        started = time.perf_counter()
        move = engines[board.turn].play(board, limit, game=number).move
        left[board.turn] -= time.perf_counter() - started
        if (least := min(least, *left)) < 0:
            break
        left[board.turn] += increment
        board.push(move)
    return board.ply(), least


def clock(options):
    heading(
        "`outplay uci` against itself under python-chess, on a fast clock",
        *("clock", "games", "moves", "losses on time", "least time left"),
    )
    start = chess.engine.SimpleEngine.popen_uci
    with start([*OUTPLAY, "uci"], timeout=300) as one, start([*OUTPLAY, "uci"], timeout=300) as two:
        for seconds, increment in ((1, 0.01), (2, 0)):
            games = [timed_game((one, two), seconds, increment, n) for n in range(options.games)]
            plies, least = zip(*games, strict=True)
            row(
                *(f"{seconds} s + {increment} s", str(len(games)), f"{sum(plies):,}"),
                *(str(sum(each < 0 for each in least)), f"{1000 * min(least):.0f} ms"),
            )


def elo(options):
    heading("`UCI_Elo` against Stockfish's", "both set to", "score", "ours, as measured")
    for claimed, strength in ELO_SCALE:
        bots = [f"level:strength={strength}", f"uci:cmd=stockfish,UCI_Elo={claimed},seconds=0.05"]
        [found] = outplay.match("chess", bots, options.games, jobs=2, seed=1).pairings
        measured = f"{claimed + found.elo:.0f} +/- {found.elo_error:.0f}"
        row(str(claimed), f"{found.score:.0%}", measured)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (ready, clock, elo)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(parts), default=["ready", "clock"])
    parser.add_argument("--games", type=int, default=10, help="for each row")
    parser.add_argument("--sizes", type=int, nargs="*", default=[9, 19], help="of Go boards")
    options = parser.parse_args()
    if unknown := set(options.parts) - set(parts):
        parser.error(f"there is no part {min(unknown)!r}")
    for name in options.parts:
        parts[name](options)
