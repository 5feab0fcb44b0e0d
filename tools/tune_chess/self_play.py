"""Games of the engine against itself, kept as quiet positions with a score and a result."""

import random
from typing import NamedTuple

import outplay
from outplay.games.chess import Chess

OPENING_PLIES = (4, 10)
LOPSIDED_OPENING = 2.5
DECIDED = 5.0
"""A game is called once this lead, in pawns, has stood for `PATIENCE` plies."""
LEVEL = 0.1
"""So is one that has stayed this level, for twice as long, after `LATE` plies."""
PATIENCE = 6
LATE = 100
LONGEST = 300


class Sample(NamedTuple):
    fen: str
    score: float
    """The search's value for White, in pawns."""
    result: float
    """White's points from the game."""


def random_opening(rng, bot):
    while True:
        game = Chess()
        for _ in range(rng.randint(*OPENING_PLIES)):
            if not game.is_over():
                game.play(rng.choice(list(game.moves())))
        if not game.is_over():
            result = bot.search(game)
            if not result.proven and abs(result.value) < LOPSIDED_OPENING:
                return game


def play_game(game, bot):
    scores, quiet = [], []
    while (points := _verdict(game, scores)) is None:
        result = bot.search(game)
        sign = 1 - 2 * game.turn
        if result.proven:
            points = (1 + sign * result.value) / 2
            break
        scores.append(sign * result.value)
        if game.outplay_is_quiet(result.move) and not game.outplay_must_respond():
            quiet.append((game.to_text(), scores[-1]))
        game.play(result.move)
    return [Sample(fen, score, points) for fen, score in quiet]


def _verdict(game, scores):
    if game.is_over():
        return (1 + game.payoff(0)) / 2
    if len(scores) < PATIENCE:
        return None
    if min(scores[-PATIENCE:]) > DECIDED or max(scores[-PATIENCE:]) < -DECIDED:
        return float(scores[-1] > 0)
    is_dead = len(scores) > LATE and max(map(abs, scores[-2 * PATIENCE :])) < LEVEL
    return 0.5 if is_dead or len(scores) >= LONGEST else None


def games(seed, nodes):
    """The samples of one game after another, without end."""
    rng, bot = (
        random.Random(seed),
        outplay.AlphaBeta(nodes=nodes, reuse=True, memory_mb=2, compile=True, network=None),
    )
    while True:
        yield play_game(random_opening(rng, bot), bot)
