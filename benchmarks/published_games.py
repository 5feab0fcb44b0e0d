"""Games that other people published: which run natively, how soon, how fast, and how truly.

FOLDER holds one file for each game, with the thin `outplay.Game` that its owner would write. Their
code is no part of this project. Each runs in a process of its own, since their module names clash.
"""

import argparse
import multiprocessing
import os
import statistics
import tempfile
import time
import warnings
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import outplay
from benchmarks.measuring import heading, in_turns, rate, row
from outplay.contract.hidden import generators

LEAVES = 500
MOST_VALUED_LEAVES = 20_000
SIMULATIONS = 12


@dataclass
class Outcome:
    seconds: float = 0.0
    notice: str = ""
    agreement: str = ""
    ratio: float | None = None


def measure(path, with_speed):
    warnings.simplefilter("ignore")
    warm_up()
    game, outcome = outplay.load_game(path), Outcome()
    start = time.perf_counter()
    try:
        try:
            outplay.UCT(simulations=1, seed=1, compile=True).search(game)
        finally:
            outcome.seconds = time.perf_counter() - start
        outcome.agreement = agreement(game)
        if with_speed:
            *_, outcome.ratio = in_turns(lambda: speed(game, True), lambda: speed(game, False), 3)
    except outplay.CompileError as error:
        first, *reasons = str(error).splitlines() or [""]
        outcome.notice = " ".join(map(str.strip, reasons)).strip() or first or repr(error)
    return outcome


def warm_up():
    """Load the engine, so that only the game's own compiling is timed."""
    game = outplay.load_game("tictactoe")
    outplay.perft(game, 1)
    outplay.UCT(simulations=1).search(game)


def agreement(game):
    if generators.paths_in(game):  # perft follows the real draws, which only Python can
        is_same = seeded_search(game, True) == seeded_search(game, False)
        return "same search" if is_same else "SEARCH DIFFERS"
    depth = 1
    while depth < 6 and outplay.perft(game, depth + 1, compile=True) <= LEAVES:
        depth += 1
    if outplay.perft(game, depth, compile=True) != outplay.perft(game, depth, compile=False):
        return "PERFT DIFFERS"
    if seeded_search(game, True) == seeded_search(game, False):
        return "same"
    # Where moves are shuffled or come from a set, their order steers a seeded search.
    if values(game, True) == values(game, False):
        return "same values, in another order"
    return "SEARCH DIFFERS"


def seeded_search(game, mode):
    result = outplay.UCT(simulations=SIMULATIONS, seed=1, compile=mode).search(game)
    return [(game.format_move(each.move), each.value, each.visits) for each in result.candidates]


def values(game, mode):
    depth = 2 if outplay.perft(game, 2, compile=True) <= MOST_VALUED_LEAVES else 1
    bot = outplay.Minimax(depth=depth, compile=mode)
    return {game.format_move(each.move): each.value for each in bot.search(game).candidates}


def speed(game, mode):
    """Slow rules may finish no simulation in the time."""

    def within(**limit):
        return rate(lambda: outplay.UCT(**limit, compile=mode).search(game).simulations)

    return within(seconds=0.3) or within(simulations=1)


def report(paths, with_speed):
    heading("Published games", "game", "seconds", "answers", "speed", "notice")
    outcomes = []
    for path in paths:
        with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
            try:
                outcome = pool.submit(measure, path, with_speed).result()
            except Exception as error:
                outcome = Outcome(notice=f"FAILED: {error!r}")
        outcomes.append(outcome)
        ratio = f"{outcome.ratio:.0f}x" if outcome.ratio else ""
        notice = outcome.notice.replace("|", "\\|") or "native"
        row(path.stem, f"{outcome.seconds:.1f}", outcome.agreement, ratio, notice)
    native = [each for each in outcomes if not each.notice]
    heading("In all", "measure", "result")
    row("run natively", f"{len(native)} of {len(outcomes)}, {len(native) / len(outcomes):.0%}")
    row("differ from `compile=False`", str(sum("DIFFERS" in each.agreement for each in native)))
    if ratios := [each.ratio for each in native if each.ratio]:
        middle, least = statistics.median(ratios), min(ratios)
        row("UCT over `compile=False`: median, least", f"{middle:.0f}x, {least:.1f}x")
    row("the slowest compile or refusal", f"{max(each.seconds for each in outcomes):.1f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("names", nargs="*", metavar="GAME", help="only these files' stems")
    parser.add_argument("--no-speed", action="store_true", help="leave out the speed ratio")
    parser.add_argument(
        "--keep-cache", action="store_true", help="do not start from an empty cache"
    )
    options = parser.parse_args()
    paths = sorted(options.folder.glob("*.py"))
    paths = [path for path in paths if not options.names or path.stem in options.names]
    if not paths:
        parser.error(f"no such games in {options.folder}")
    with tempfile.TemporaryDirectory() as empty:
        if not options.keep_cache:
            os.environ["OUTPLAY_CACHE_DIR"] = empty
        report(paths, not options.no_speed)


if __name__ == "__main__":
    main()
