"""How long each level takes over a move, in games between hard and expert."""

import statistics

import outplay
from benchmarks.measuring import CASES, ROOT, heading, row, seconds

LEVELS = ("easy", "medium", "hard", "expert")
GAMES = (
    "connect4",
    *(CASES / f"{name}.py" for name in ("breakthrough", "gomoku", "kalah", "penguins", "skirmish")),
    ROOT / "examples" / "domineering.py",
    ROOT / "benchmarks" / "merchants.py",
)
POSITIONS = 40


def times_in(start):
    """For each level, its seconds on each of the same positions."""
    times = {name: [] for name in LEVELS}
    game = start
    outplay.load_bot("easy").search(game)  # compiling is not a part of a move
    for number in range(POSITIONS):
        moves = []
        for name in LEVELS:
            bot = outplay.load_bot(f"{name}:seed={number}")
            times[name].append(seconds(lambda b=bot, g=game, m=moves: m.append(b.search(g).move)))
        game = game.after(moves[-1 - number % 2])
        game = start if game.is_over() else game
    return times


def main():
    heading("Seconds for a level's move: the median, and the longest", "game", "rules", *LEVELS)
    for spec in GAMES:
        if spec != "connect4" and not spec.exists():
            continue
        game = outplay.load_game(spec)
        times = times_in(game).values()
        rules = "native" if outplay.load_bot("easy").search(game).compiled else "Python"
        cells = (f"{statistics.median(each):.3f}, {max(each):.3f}" for each in times)
        row(type(game).__name__, rules, *cells)


if __name__ == "__main__":
    main()
