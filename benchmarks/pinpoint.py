"""Pinpoint's levels: their strength, their time for a move, and what each term is worth.

`python -m benchmarks.pinpoint [PART...] [--games N] [--jobs N]`; a smaller N shrinks every part.
"""

import argparse
import itertools
import math
import random
import statistics
import time

import outplay
from benchmarks.measuring import heading, read_command, row

LEVELS = ("easy", "medium", "hard", "expert")
OUTCOME = ("games", "score", "Elo", "mean margin")
# A name, the level that tries it, the number of players, and the weights that it changes.
TRIALS = (
    ("points alone", "hard", 2, {"scale": 0}),
    ("`scale=0.1`", "hard", 2, {"scale": 0.1}),
    ("no lines", "hard", 2, {f"line{length}": 0 for length in range(2, 7)}),
    ("no `centre`", "hard", 2, {"centre": 0}),
    ("no `divide`", "hard", 2, {"divide": 0}),
    ("no `block`", "hard", 2, {"block": 0}),
    ("no `defence`", "hard", 2, {"defence": 0}),
    ("no shift to a leader", "hard", 3, {"leader_share": 0.5}),
    ("no `fresh_hand`", "expert", 2, {"fresh_hand": 0}),
)


class Reweighted:
    """A level that thinks with other weights than those of the game that it is given."""

    def __init__(self, level, weights):
        self.level, self.weights = level, weights

    def search(self, game):
        game = game.copy()
        for name, weight in self.weights.items():
            setattr(game, name, weight)
        return outplay.load_bot(self.level).search(game).move


def challenge(bot, others, games, jobs, players=2):
    """The bot's standing and its pairing, where the other bot takes all the other seats."""
    game = f"pinpoint:players={players}"
    result = outplay.match(game, [bot, others], games, seed=1, jobs=jobs)
    if result.forfeits:
        raise RuntimeError(result.forfeits[0].reason)
    [pairing] = result.pairings
    return next(each for each in result.standings if each.bot == pairing.bot), pairing


def outcome(standing, pairing):
    elo = f"{pairing.elo:+.0f} ± {pairing.elo_error:.0f}"
    return str(standing.games), f"{pairing.score:.1%}", elo, f"{standing.payoff:+.1f}"


def move_times(level, players, games):
    """Of each move in games of the level against itself, but for the first, which compiles."""
    bot, rng, times = outplay.load_bot(f"{level}:compile=true"), random.Random(1), []
    for _ in range(games):
        game = outplay.load_game(f"pinpoint:players={players}")
        while not game.is_over():
            if game.turn == outplay.CHANCE:
                game.play(outplay.sample_chance(game, rng))
            else:
                start = time.perf_counter()
                move = bot.search(game).move
                times.append(time.perf_counter() - start)
                game.play(move)
    return times[1:]


def ladder(games, jobs):
    heading("Pinpoint: each level against the one below", "levels", *OUTCOME)
    for weaker, stronger in itertools.pairwise(LEVELS):
        row(f"{stronger} against {weaker}", *outcome(*challenge(stronger, weaker, games, jobs)))


def four(games, jobs):
    heading("Pinpoint: one expert among three hard bots", "games", "wins alone", "shares first")
    expert, _ = challenge("expert", "hard", games, jobs, players=4)
    share = expert.wins / games
    error = 1.96 * math.sqrt(share * (1 - share) / games)
    row(str(games), f"{share:.1%} ± {error:.1%}", f"{expert.draws / games:.1%}")


def times(games, _):
    columns = "level", "players", "moves", "mean", "99th percentile", "longest"
    heading("Pinpoint: time for a move on one core", *columns)
    for level, players in itertools.product(("hard", "expert"), (2, 4)):
        taken = move_times(level, players, max(games // 40, 1))
        figures = statistics.mean(taken), sorted(taken)[len(taken) * 99 // 100], max(taken)
        row(level, str(players), str(len(taken)), *(f"{1000 * each:.1f} ms" for each in figures))


def terms(games, jobs):
    heading("Pinpoint: other weights against the usual", "change", "level", "players", *OUTCOME)
    for name, level, players, weights in TRIALS:
        count = players * max(games // (2 * players), 1)
        found = challenge(Reweighted(level, weights), level, count, jobs, players)
        row(name, level, str(players), *outcome(*found))


def uct(games, jobs):
    heading("Pinpoint: UCT against expert", "time for a move", *OUTCOME)
    mean = statistics.mean(move_times("expert", 2, 1))
    bot = f"uct:seconds={mean:.4f},compile=true"
    found = challenge(bot, "expert", max(games // 5, 2), jobs)
    row(f"{1000 * mean:.1f} ms, expert's mean", *outcome(*found))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=200, help="for each step of the ladder")
    parser.add_argument("--jobs", type=int, default=2)
    options, parts = read_command(parser, [ladder, four, times, terms, uct])
    for part in parts:
        part(options.games, options.jobs)


if __name__ == "__main__":
    main()
