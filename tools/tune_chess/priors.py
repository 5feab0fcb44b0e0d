"""Where the weights start, and what the fit is pulled back to: textbook values and plain formulas.

Each is a pair, for the middlegame and the endgame, in hundredths of a pawn.
"""

import math

import numpy as np

from outplay.games.chess import terms
from outplay.games.chess.pieces import BISHOP, KING, KNIGHT, PAWN, QUEEN, ROOK


def placement(kind, rank, file):
    """`file` counts from the edge, 0 to 3."""
    centrality = file + min(rank, 7 - rank) - 3
    return {
        PAWN: (2 * file * min(rank - 1, 3) - 5, 3 * (rank - 1)),
        KNIGHT: (8 * centrality, 7 * centrality),
        BISHOP: (3 * centrality - 10 * (rank == 0), 3 * centrality),
        ROOK: (4 * file - 6 + 15 * (rank == 6), 10 * (rank == 6)),
        QUEEN: (0, 5 * centrality),
        KING: (25 * (file < 2) - 20 * min(rank, 4), 10 * centrality),
    }[kind]


def mobility(usual, middlegame, endgame):
    """Each further square is worth less than the last."""
    gains = [math.sqrt(count + 1) - math.sqrt(usual + 1) for count in range(16)]
    return [(middlegame * gain, endgame * gain) for gain in gains]


def by_rank(middlegame, endgame):
    """Grows with the square of a pawn's advance, to these values on the seventh rank."""
    shares = [(max(rank - 1, 0) / 5) ** 2 if rank < 7 else 0 for rank in range(8)]
    return [(middlegame * share, endgame * share) for share in shares]


PRIORS = {
    "tempo": [(15, 10)],
    "material": [(85, 110), (325, 325), (335, 340), (460, 570), (980, 1050)],
    "placement": [
        placement(kind, rank, file)
        for kind in range(PAWN, KING + 1)
        for rank in range(8)
        for file in range(4)
    ],
    "mobility": mobility(4, 25, 30)
    + mobility(6, 25, 30)
    + mobility(6, 15, 30)
    + mobility(10, 12, 25),
    "with_pawns": [(3, 5), (0, 0), (-3, 0), (0, 0)],
    "bishop_pair": [(30, 50)],
    "bishop_pawns": [(-2, -4)],
    "outpost": [(25, 15), (15, 5)],
    "minor_behind_pawn": [(5, 0)],
    "space": [(2, 0)],
    "long_diagonal": [(15, 0)],
    "rook_on_file": [(12, 5), (30, 5)],
    "doubled": [(-8, -18)],
    "isolated": [(-6, -10)],
    "backward": [(-5, -6)],
    "weak_on_open_file": [(-10, -6)],
    "supported": [(8, 6)],
    "abreast": [(3, 2), (5, 5), (10, 10), (20, 20)],
    "passed": by_rank(80, 120),
    "passed_blocked": by_rank(-15, -40),
    "passed_free": by_rank(20, 80),
    "passed_guarded": by_rank(15, 40),
    "passed_own_king": by_rank(0, -15),
    "passed_enemy_king": by_rank(0, 30),
    "unstoppable": [(0, 300)],
    "castling_right": [(25, 0)],
    "shield": [(14, 0), (7, 0)],
    "bare_files": [(0, 0), (-15, 0), (-35, 0), (-50, 0)],
    "storm": [(-15, 0), (-4, 0)],
    "king_to_pawns": [(-10, -30)],
    "king_pressure": [(1, 0)] * 8,
    "king_holes": [(2, 0), (2, 0)],
    "safe_check": [(12, 4)] * 8,
    "king_flank": [(3, 0)],
    "king_danger": [(2.5 * step * (step + 2), 4 * step) for step in range(16)],
    "pawn_threat": [(40, 30), (80, 80)],
    "push_threat": [(10, 8), (15, 12)],
    "minor_threat": [(30, 20), (70, 70)],
    "rook_threat": [(30, 15), (80, 80)],
    "piece_pressed": [(10, 12), (15, 20)],
    "hanging_piece": [(15, 10), (60, 60)],
    "hanging_pawn": [(4, 12), (12, 30)],
}


def prior_weights():
    """A row for each term."""
    for name, block in terms.BLOCKS.items():
        assert len(PRIORS[name]) == len(block), name
    return np.array([pair for name in terms.BLOCKS for pair in PRIORS[name]], dtype=float)
