"""Go: against GNU Go and OpenSpiel; what threads, knowledge and a full tree are worth."""

import argparse
import itertools
import os
import shutil

import pyspiel

import outplay
from benchmarks.measuring import ROOT, heading, in_turns, rate, read_command, row
from benchmarks.memory import peak_mb
from outplay.bots import casual
from outplay.games.go import Go

GAME = "go:size=9,komi=7.5"
GNU_GO = "--mode gtp --level 10 --chinese-rules --positional-superko --capture-all-dead"
MEMORY_MB = 32
PLAIN = {"rave": False, "priors": False}


class NoShapes(Go):
    uses_shapes = False


class Player:
    """UCT with playouts of its own choice. It resigns lost games, which halves their cost."""

    def __init__(self, name, rules=Go, playouts="heavy", **options):
        self.name, self.rules, self.playouts = name, rules, playouts
        self.bot = outplay.UCT(compile=True, **options)

    def search(self, game):
        view = game.copy()
        view.__class__, view.playouts = self.rules, self.playouts
        return casual.choose(view, self.bot)


def duel(first, second, games, jobs=2, game=GAME, log=None):
    result = outplay.match(game, [first, second], games, seed=1, jobs=jobs, timeout=600, log=log)
    assert not result.forfeits, result.forfeits
    [pairing] = result.pairings
    return f"{pairing.score:.0%} of {games}", f"{pairing.elo:+.0f} ± {pairing.elo_error:.0f}"


def _gnu_go():
    program = shutil.which("gnugo", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if not program:
        print("\nSkipped the match against GNU Go: it is not installed.")
    return program and f"gtp:cmd={program} {GNU_GO}"


def gnugo(options):
    if theirs := _gnu_go():
        simulations = options.simulations or 20_000
        ours = f"uct:simulations={simulations},compile=true"
        heading("9x9 Go against GNU Go, level 10", "simulations", "score", "Elo", "target")
        row(f"{simulations:,}", *duel(ours, theirs, options.games or 100), "at least 75%")


def full_board(options):
    """It takes about an hour, and goes on from its log."""
    if theirs := _gnu_go():
        games, ours = options.games or 20, Player("outplay", seconds=2)
        (log := ROOT / "build" / f"go 19x19 {games}.jsonl").parent.mkdir(exist_ok=True)
        heading("19x19 Go against GNU Go, level 10, at 2 s a move", "score", "Elo")
        row(*duel(ours, theirs, games, game="go:size=19,komi=7.5", log=log))


def speed(options):
    heading(
        "Light playouts, simulations a second", "board", "search", "outplay", "OpenSpiel", "ratio"
    )
    for size, simulations in ((9, 10_000), (19, 2_000)):
        game = Go(size=size, playouts="light")
        for name, switches in (("as it comes", {}), ("plain UCT, as theirs", PLAIN)):
            ours = outplay.UCT(
                simulations=options.simulations or simulations, compile=True, **switches
            )
            a, b, ratio = _beside_openspiel(game, ours)
            row(f"{size}x{size}", name, f"{a:,.0f}", f"{b:,.0f}", f"{ratio:.1f}x")


def _beside_openspiel(game, ours):
    rules = pyspiel.load_game("go", {"board_size": game.size, "komi": game.komi})
    playouts = pyspiel.RandomRolloutEvaluator(1, 1)
    theirs = pyspiel.MCTSBot(rules, playouts, 1.4, ours.simulations, 1000, False, 1, False)
    ours.search(game)
    return in_turns(
        lambda: rate(lambda: ours.search(game).simulations),
        lambda: rate(lambda: theirs.mcts_search(rules.new_initial_state()).explore_count),
        rounds=3,
    )


def threads(options):
    game = outplay.load_game(GAME)
    two, one = (outplay.UCT(seconds=1, threads=count, compile=True) for count in (2, 1))
    two.search(game)
    a, b, ratio = in_turns(
        lambda: rate(lambda: two.search(game).simulations),
        lambda: rate(lambda: one.search(game).simulations),
    )
    heading("9x9 Go: two threads on one tree, against one", "measure", "result", "target")
    row("simulations a second", f"{a:,.0f} against {b:,.0f}: {ratio:.2f}x", "at least 1.7x")
    simulations = options.simulations or 500
    bots = (Player(f"{count} threads", simulations=simulations, threads=count) for count in (2, 1))
    score = ", Elo ".join(duel(*bots, options.games or 100, jobs=1))
    row(f"a match at {simulations:,} simulations each", score, "no weaker")


def knowledge(options):
    simulations = options.simulations or 500
    steps = [
        Player("plain UCT, light playouts", Go, "light", simulations=simulations, **PLAIN),
        Player("RAVE", Go, "light", simulations=simulations, priors=False),
        Player("tactics, in playouts and priors", NoShapes, "heavy", simulations=simulations),
        Player("3x3 shapes", Go, "heavy", simulations=simulations),
    ]
    title = (
        f"9x9 Go: each step against the one before, from plain UCT, at {simulations} simulations"
    )
    heading(title, "added", "score", "Elo")
    for before, after in itertools.pairwise(steps):
        row(after.name, *duel(after, before, options.games or 100))


def memory(options):
    long = options.simulations or 200_000
    heading("9x9 Go: ten times the simulations, in a full tree", "measure", "result")
    peak_mb(GAME, "uct:simulations=20000,memory_mb=1")  # fills the cache, for pruning too
    idle = peak_mb(GAME, "uct:simulations=1")
    for cap in (MEMORY_MB, 1024):
        above = peak_mb(GAME, f"uct:simulations={long},memory_mb={cap}") - idle
        row(f"peak memory of {long:,} simulations, `memory_mb={cap}`", f"{above:.0f} MB")
    # A match of such searches takes hours. With both scaled down, the tree is just as full.
    more, cap = long // options.shrink, MEMORY_MB / options.shrink
    bots = (Player(f"{count}", simulations=count, memory_mb=cap) for count in (more, more // 10))
    score = ", Elo ".join(duel(*bots, options.games or 30))
    row(f"{more:,} against {more // 10:,} simulations, `memory_mb={cap:g}`", score)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="in each match")
    parser.add_argument("--simulations", type=int, help="for each move")
    parser.add_argument("--shrink", type=int, default=32, help="the scale of the match of `memory`")
    options, parts = read_command(parser, [gnugo, full_board, speed, threads, knowledge, memory])
    for part in parts:
        part(options)


if __name__ == "__main__":
    main()
