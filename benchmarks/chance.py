"""What Star1 and Star2 save, and how far the searches for more players see.

python -m benchmarks.chance [star] [solve] [reach] [--positions N] [--depth N] [--seconds S]
"""

import argparse
import random
import statistics
import time

import outplay
from benchmarks.measuring import CASES, ROOT, heading, read_command, row

SIZE, RUN = 7, 4
WINDOWS = [
    tuple((r + step * dr) * SIZE + c + step * dc for step in range(RUN))
    for r in range(SIZE)
    for c in range(SIZE)
    for dr, dc in ((0, 1), (1, 0), (1, 1), (1, -1))
    if r + (RUN - 1) * dr < SIZE and 0 <= c + (RUN - 1) * dc < SIZE
]
THROUGH = [[window for window in WINDOWS if cell in window] for cell in range(SIZE * SIZE)]
WORTH = (0, 1, 4, 16, 64)
HALF_SURE = 25
PASS = -1


class DiceRows(outplay.Game):
    """Four in a row, where a die says in which row (for the second player: column) to play.

    Hauk, Buro and Schaeffer (2004) measured Star2 on a game of this kind.
    """

    has_chance = True

    def __init__(self, players=2):
        self.num_players = players
        self.cells = [0] * (SIZE * SIZE)
        self.prospects = [0] * players
        self.roller, self.line, self.winner, self.left = 0, 0, -1, SIZE * SIZE
        self.turn = outplay.CHANCE

    def moves(self):
        if self.turn == outplay.CHANCE:
            return list(range(SIZE))
        first, step = (self.line, SIZE) if self.turn % 2 else (self.line * SIZE, 1)
        return [c for c in range(first, first + SIZE * step, step) if not self.cells[c]] or [PASS]

    def play(self, move):
        if self.turn == outplay.CHANCE:
            self.line, self.turn = move, self.roller
            return
        if move != PASS:
            self.place(move)
        self.roller = (self.roller + 1) % self.num_players
        self.line, self.left, self.turn = 0, self.left - 1, outplay.CHANCE

    def place(self, cell):
        for window in THROUGH[cell]:
            owner, count = 0, 0
            for each in window:
                if mark := self.cells[each]:
                    owner, count = (mark if owner in (0, mark) else -1), count + 1
            if owner in (0, self.turn + 1):
                self.prospects[self.turn] += WORTH[count + 1] - WORTH[count]
                self.winner = self.turn if count + 1 == RUN else self.winner
            elif owner > 0:
                self.prospects[owner - 1] -= WORTH[count]
        self.cells[cell] = self.turn + 1

    def is_over(self):
        return self.winner >= 0 or self.left == 0

    def payoff(self, player):
        return 0 if self.winner < 0 else 1 if player == self.winner else -1

    def evaluate(self, player):
        others = (sum(self.prospects) - self.prospects[player]) / (self.num_players - 1)
        lead = self.prospects[player] - others
        return lead / (abs(lead) + HALF_SURE)

    def move_priority(self, move):
        return 0 if move == PASS else len(THROUGH[move])

    def outplay_value_bounds(self, player):
        return -1, 1


def positions(start, count):
    """After some random moves, with a player to move."""
    rng, found = random.Random(1), []
    while len(found) < count:
        game, plies = start.copy(), rng.randrange(8, 30)
        while not game.is_over() and (plies > 0 or game.turn == outplay.CHANCE):
            game.play(rng.choice(list(game.moves())))
            plies -= 1
        found += [] if game.is_over() else [game]
    return found


def cost(bot, games):
    """The values, the nodes, and the processor's time."""
    type(bot)(depth=1).search(games[0])  # compiles
    started = time.process_time()
    results = [bot.search(game) for game in games]
    nodes = sum(each.nodes for each in results)
    return [each.value for each in results], nodes, time.process_time() - started


def compare_stars(name, games, **limit):
    for star, label in enumerate(("none", "Star1", "Star2")):
        values, nodes, seconds = cost(outplay.Expectimax(star=star, compile=True, **limit), games)
        if not star:
            exact, all_nodes, all_seconds = values, nodes, seconds
        if any(abs(a - b) > 1e-9 for a, b in zip(values, exact, strict=True)):
            raise SystemExit(f"{label} has changed a value in {name}.")
        shares = f"{nodes / all_nodes:.0%}", f"{seconds:.2f} s", f"{seconds / all_seconds:.0%}"
        row(name, label, f"{nodes:,}", *shares)


def star(settings):
    heading("Pruning at chance nodes", "game", "pruning", "nodes", "share", "time", "share")
    games = positions(DiceRows(), settings.positions)
    for depth in (settings.depth - 2, settings.depth):
        compare_stars(f"dice rows, depth {depth}", games, depth=depth)
    if (CASES / "pig.py").exists():
        compare_stars("Pig to 35, to the end", [outplay.load_game(CASES / "pig.py")], depth=500)


def solve(settings):
    heading("Solving from the start", "game", "value", "nodes", "time")
    sources = {f"Twenty-One for {n}": f"examples/twenty_one.py:players={n}" for n in (2, 3, 4)}
    for name, source in sources.items():
        result = outplay.solve(outplay.load_game(f"{ROOT}/{source}"), compile=True)
        row(name, f"{result.value:.6f}", f"{result.nodes:,}", f"{result.seconds:.2f} s")


def reach(settings):
    title = f"Dice rows for four, in {settings.seconds:g} s"
    heading(title, "search", "mean depth", "nodes a second")
    games = positions(DiceRows(players=4), settings.positions)
    for cls in (outplay.MaxN, outplay.Paranoid, outplay.BestReply):
        results = [cls(seconds=settings.seconds, compile=True).search(game) for game in games]
        speed = sum(each.nodes for each in results) / sum(each.seconds for each in results)
        row(cls.__name__, f"{statistics.mean(each.depth for each in results):.1f}", f"{speed:,.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--positions", type=int, default=20)
    parser.add_argument("--depth", type=int, default=5)
    parser.add_argument("--seconds", type=float, default=0.1)
    options, parts = read_command(parser, [star, solve, reach])
    for part in parts:
        part(options)


if __name__ == "__main__":
    main()
