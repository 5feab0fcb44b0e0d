"""Positions for the chess tests: from the public suites, and from python-chess's random games."""

import random

import chess

from outplay.formats import epd
from tests.support.shared import shared_file

# Between them: castling, promotions, en passant, pins, and endings that are soon drawn.
STARTS = [
    chess.STARTING_FEN,
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1",
    "r3k2r/1P4P1/8/8/8/8/1p4p1/R3K2R b KQkq - 0 1",
    "8/2p1p1p1/8/KP1P1P1r/R1p1p1pk/8/1P1P1P2/8 w - - 0 1",
    "7k/8/Q1Q5/8/Q1Q4p/8/n1n3P1/4K3 w - - 0 1",
    "k7/p7/P7/8/8/7p/7P/7K w - - 0 1",
    "8/8/3bk3/8/8/2NBK3/8/8 w - - 70 90",
    "7k/8/5K2/8/8/8/8/6Q1 w - - 80 90",
]


def suite(name):
    return epd.read(shared_file(f"data/chess/{name}"))


def random_boards(count, seed=0):
    rng = random.Random(seed)
    board = chess.Board()
    for _ in range(count):
        for _ in range(rng.randrange(1, 12)):
            board.push(rng.choice(list(board.legal_moves)))
            if board.is_game_over():
                board = chess.Board(rng.choice(STARTS))
        yield board.copy(stack=False)
