"""How long a user waits: at start-up, for a shallow search, and after a stop."""

import os
import statistics
import subprocess
import sys
import tempfile
import threading
import time

import outplay
from benchmarks.measuring import ROOT, heading, row, seconds

GAME = str(ROOT / "examples" / "domineering.py")


def command(cache, *arguments):
    environment = os.environ | {"OUTPLAY_CACHE_DIR": cache}
    line = [sys.executable, "-m", "outplay", *arguments]
    return seconds(lambda: subprocess.run(line, env=environment, capture_output=True, check=True))


def start_up():
    # With no `evaluate`, `auto` needs every part of the engine.
    search = "best", GAME, "--bot", "auto:seconds=0.05"
    with tempfile.TemporaryDirectory() as cache:
        row("a first search, with an empty cache", f"{command(cache, *search):.1f} s")
        other = "best", "connect4", "--bot", "auto:seconds=0.05"
        row("then a first search of another game", f"{command(cache, *other):.2f} s")
        for name, arguments in (("a later command", search), ("`--help`", ("--help",))):
            row(name, f"{statistics.median(command(cache, *arguments) for _ in range(7)):.2f} s")


def shallow(name, game, compile):
    bot = outplay.AlphaBeta(depth=1, compile=compile)
    times = [seconds(lambda: bot.search(game)) for _ in range(500)]
    row(f"a depth-1 search, {name}", f"{statistics.median(times) * 1000:.2f} ms")


def python_loop(game):
    """What a depth-1 search does, written by hand."""

    def value(move):
        child = game.copy()
        child.play(move)
        return child.payoff(game.turn) if child.is_over() else child.evaluate(game.turn)

    times = [seconds(lambda: max(game.moves(), key=value)) for _ in range(500)]
    row("a Python loop over the same moves", f"{statistics.median(times) * 1000:.2f} ms")


def delay_after_stop(bot, game):
    stop, set_at = threading.Event(), []
    timer = threading.Timer(1.5, lambda: (set_at.append(time.perf_counter()), stop.set()))
    timer.start()
    bot.search(game, stop=stop)
    return time.perf_counter() - set_at[0]


def stopping(game):
    for name in ("alphabeta", "uct"):
        for path, compile in (("native", True), ("Python", False)):
            # A stop does not cut compiling short, so that is done first.
            outplay.load_bot(f"{name}:seconds=0.01,compile={compile}").search(game)
            bot = outplay.load_bot(f"{name}:seconds=60,compile={compile}")
            delays = sorted(delay_after_stop(bot, game) * 1000 for _ in range(5))
            row(
                f"return after a stop, {name}, {path}",
                f"{delays[2]:.1f} ms (worst {delays[4]:.1f})",
            )


def slow_evaluate():
    class Sleepy(type(outplay.load_game("connect4"))):
        def evaluate(self, player):
            time.sleep(0.001)
            return 0

    bot = outplay.AlphaBeta(seconds=0.1, compile=False)
    worst = max(seconds(lambda: bot.search(Sleepy())) for _ in range(5))
    row("`seconds=0.1` with an `evaluate` that sleeps 1 ms", f"{worst:.3f} s at worst")


if __name__ == "__main__":
    heading("Waiting", "measure", "time")
    start_up()
    connect4 = outplay.load_game("connect4")
    shallow("Connect Four", connect4, True)
    python_loop(connect4)
    shallow("Domineering", outplay.load_game(GAME), True)
    shallow("Connect Four as Python", connect4, False)
    stopping(connect4)
    slow_evaluate()
