"""UCT's leaf evaluators against playouts to the end, at equal CPU time.

Each side gets a fixed count of simulations, scaled by what one costs, so load changes little.
"""

import argparse
import math
import random
import statistics
import time

import outplay
from benchmarks.measuring import ROOT, heading, row

GAMES = (
    *("connect4", "checkers", "chess", "breakthrough", "kalah", "ataxx", "oware", "pentago"),
    *("isola", "ultimate_tictactoe", "domineering", "score_four", "penguins", "pig", "royal_ur"),
)
MAX_MOVES = 200
"""A longer game is a draw."""


def load(name):
    found = [*(ROOT / "tests" / "blind_games").glob(f"*/{name}.py")]
    return outplay.load_game(str(found[0]) if found else name)


def play(start, choosers, rng, opening=0):
    """The positions of one game. Chance, and the first moves, are random."""
    game, positions = start, []
    while not game.is_over() and len(positions) < MAX_MOVES:
        positions.append(game)
        moves = list(game.moves())
        if game.turn == outplay.CHANCE:
            weigh = getattr(game, "chance_weight", None)
            [move] = rng.choices(moves, weigh and [*map(weigh, moves)])
        elif choosers is None or len(positions) <= opening or len(moves) == 1:
            move = rng.choice(moves)
        else:
            choosers[game.turn].seed = rng.getrandbits(32)
            move = choosers[game.turn].search(game).move
        game = game.after(move)
    return [*positions, game]


def simulations_in(seconds, options, positions):
    """From the difference between a long search and a short one, which leaves out the set-up."""

    def cost(simulations):
        bot, since = outplay.UCT(simulations=simulations, seed=1, **options), time.process_time()
        done = sum(bot.search(position).simulations for position in positions)
        return done, time.process_time() - since

    cost(1)
    (few, short), (many, long) = cost(1), cost(3000)
    return max(round(seconds * (many - few) / (long - short)), 1)


def score(start, bots, games, seed):
    points = []
    for number in range(games):
        seat, rng = number % 2, random.Random(f"{seed} {number // 2}")
        end = play(start, bots[:: 1 - 2 * seat], rng, opening=2)[-1]
        lead = end.payoff(seat) - end.payoff(1 - seat) if end.is_over() else 0
        points.append((lead > 0) + (lead == 0) / 2)
    return statistics.fmean(points), 1.96 * statistics.stdev(points) / math.sqrt(games)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=GAMES, metavar="GAME")
    parser.add_argument("--playout-moves", type=int, nargs="+", default=[0, 4])
    parser.add_argument("--games", type=int, default=20)
    parser.add_argument("--seconds", type=float, default=0.003, help="of CPU time, for a move")
    parser.add_argument("--seed", type=int, default=1)
    given = parser.parse_args()
    heading(
        f"`leaf=evaluate` against `leaf=playout`: {given.games} games, {given.seconds} s a move",
        *("game", "playouts"),
        *(f"`playout_moves={moves}`" for moves in given.playout_moves),
    )
    for name in given.names:
        start = load(name)
        line = [each for each in play(start, None, random.Random(1))[:-1] if each.turn >= 0]
        positions = [line[min(len(line), 80) * step // 6] for step in range(4)]

        def bot(positions=positions, **options):
            count = simulations_in(given.seconds, options, positions)
            return outplay.UCT(simulations=count, compile=True, **options)

        plain, cells = bot(leaf="playout"), []
        for moves in given.playout_moves:
            rival = bot(leaf="evaluate", playout_moves=moves)
            share, error = score(start, [rival, plain], given.games, given.seed)
            cells.append(f"{share:.0%} ± {100 * error:.0f} with {rival.simulations:,}")
        row(name, f"{plain.simulations:,}", *cells)


if __name__ == "__main__":
    main()
