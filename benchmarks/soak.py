"""Many short searches of mixed kinds, on several threads, with random stops.

Every move and line must be legal, no game may change, and memory must stay flat.
"""

import _thread
import argparse
import gc
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import outplay
from benchmarks.measuring import ROOT, heading, row
from outplay.contract import hooks

GAMES = ("tictactoe", "connect4", "checkers", "chess", "go:size=5", "pinpoint")
HEARTS = str(ROOT / "examples" / "hearts.py")
SECRET_GAMES = (HEARTS, *(str(ROOT / "examples" / f"{x}.py") for x in ("goofspiel", "liars_dice")))
LEARNED_GAMES = ("connect4", HEARTS)
SECRET_BOTS = (
    "ismcts:simulations=100",
    "ismcts:simulations=200,threads=2",
    "auto:simulations=50",
    "level:strength=0.3",
)
DUEL_BOTS = (
    "alphabeta:nodes=2000",
    "alphabeta:nodes=9000,threads=2",
    "alphabeta:depth=3,lines=2,reuse=true",
    "minimax:depth=2",
)
BOTS = (
    "uct:simulations=100",
    "uct:simulations=200,threads=2",
    "uct:simulations=100,reuse=true",
    "expectimax:nodes=1000",
    "maxn:nodes=1000",
    "auto:nodes=500,simulations=50",
    "level:strength=0.3",
)
PYTHON_SHARE = 0.1
NETWORK_SHARE = 0.5
ROUNDS = 10
ALLOWED_GROWTH_MB = 25
"""From the first half of the rounds to the second, between the peaks of each."""


class Abandoned(Exception):
    """Leaves a search as Ctrl-C would."""


class StopsLater:
    """An event that is set from its nth look on."""

    def __init__(self, looks):
        self._looks = looks

    def is_set(self):
        self._looks -= 1
        return self._looks < 0


def abandon(result):
    raise Abandoned


class Player:
    """One thread's games and bots, which last from round to round."""

    def __init__(self, seed, networks):
        self.rng, self.networks = random.Random(seed), networks
        self.games = {name: outplay.load_game(name) for name in GAMES + SECRET_GAMES}
        specs = DUEL_BOTS + BOTS + SECRET_BOTS
        self.bots = {spec: outplay.load_bot(f"{spec},memory_mb=4") for spec in specs}

    def play(self, searches):
        for _ in range(searches):
            name = self.rng.choice(GAMES + SECRET_GAMES)
            game = self.games[name]
            if not hooks.legal_moves(game):
                game = outplay.load_game(name)
            specs = BOTS if name == "pinpoint" else (*BOTS, *DUEL_BOTS, "solve")
            self.search(
                game, SECRET_BOTS if name in SECRET_GAMES else specs, self.networks.get(name)
            )
            self.games[name] = game.copy()
            self.games[name].play(self.rng.choice(hooks.legal_moves(game)))

    def search(self, game, specs, network):
        rng, before = self.rng, game.position_key()
        spec, mode = rng.choice(specs), rng.random() > PYTHON_SHARE
        stop = rng.choice([None, StopsLater(rng.randrange(4))])
        on_progress = rng.choices([None, id, abandon], [8, 1, 1])[0]
        seconds = rng.uniform(0, 0.003) if rng.random() < 0.3 or not mode else None
        player = rng.randrange(game.num_players) if game.turn == outplay.EVERYONE else None
        try:
            if spec == "solve":
                limits = {"nodes": 2000, "seconds": seconds, "compile": mode}
                result = outplay.solve(game, stop=stop, on_progress=on_progress, **limits)
            else:
                bot = self.bots[spec]
                bot.seconds, bot.compile = seconds, mode
                is_learned = network and mode and rng.random() < NETWORK_SHARE
                bot.network = network if is_learned else "auto"
                result = bot.search(game, stop=stop, on_progress=on_progress, player=player)
        except Abandoned:
            return
        if player is None:
            game.after(*result.line)  # raises unless each is legal
        if result.move not in hooks.legal_moves(game, player) or game.position_key() != before:
            raise AssertionError(f"{spec} played {result.move!r}, or changed the game:\n{game}")


def resident_mb():
    """It needs a POSIX system."""
    if (status := Path("/proc/self/status")).exists():
        return int(status.read_text().partition("VmRSS:")[2].split()[0]) / 2**10
    line = ["ps", "-o", "rss=", "-p", str(os.getpid())]
    return int(subprocess.run(line, capture_output=True, check=True).stdout) / 2**10


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--searches", type=int, default=100_000)
    parser.add_argument("--threads", type=int, default=4)
    options = parser.parse_args()
    networks = {x: outplay.train(x, games=200, seed=1, match_games=0) for x in LEARNED_GAMES}
    players = [Player(seed, networks) for seed in range(options.threads)]
    each = max(options.searches // (ROUNDS * len(players)), 1)
    heading("Soak", "searches", "resident memory", "Python objects", "threads")
    sizes = []
    with ThreadPoolExecutor(len(players)) as pool:
        for done in range(1, ROUNDS + 1):
            list(pool.map(lambda player: player.play(each), players))
            gc.collect()
            sizes.append(resident_mb())
            counts = done * each * len(players), sys.getallocatedblocks(), _thread._count()
            row(f"{counts[0]:,}", f"{sizes[-1]:.0f} MB", f"{counts[1]:,}", f"{counts[2]}")
    growth = max(sizes[ROUNDS // 2 :]) - max(sizes[: ROUNDS // 2])
    print(f"\nEvery move was legal. In the second half, memory grew by {growth:.0f} MB.")
    if growth > ALLOWED_GROWTH_MB:
        sys.exit(f"That is more than the {ALLOWED_GROWTH_MB} MB that are allowed.")


if __name__ == "__main__":
    main()
