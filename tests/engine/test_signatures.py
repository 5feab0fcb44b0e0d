"""Signatures: a change that should only make a search faster or tidier leaves these as they are.

They say that nothing has changed, not that anything is right. After a change that is meant to alter
a search, an evaluation or the hash of a key, renew them by pasting in what this prints:

    python -m tests.engine.test_signatures

Which entries meet in the table depends on their keys, and the default key is a hash of the compiled
layout. So each game here has a `position_key` of its own, and the compiler's choices play no part.
"""

import pytest

import outplay
from outplay.games.checkers import Checkers
from outplay.games.chess import Chess
from outplay.games.connect4 import ConnectFour
from outplay.games.go import Go
from outplay.games.pinpoint import Pinpoint
from outplay.games.tictactoe import TicTacToe


class KeyedTicTacToe(TicTacToe):
    def position_key(self):
        return tuple(self.cells)


class KeyedConnectFour(ConnectFour):
    def position_key(self):
        return self.mover, self.waiter


class KeyedPinpoint(Pinpoint):
    def position_key(self):
        hands = tuple(count for hand in self.hands for count in hand)
        return tuple(self.board), tuple(self.is_joker), hands, tuple(self.scores), self.placer


def dealt(game):
    while game.turn == outplay.CHANCE:
        game = game.after(list(game.moves())[sum(map(sum, game.hands)) % 3])
    return game


POSITIONS = {
    "tictactoe": KeyedTicTacToe,
    "connect4": KeyedConnectFour,
    "connect4 middle": lambda: KeyedConnectFour().after(*"274552224131661"),
    "checkers": Checkers,
    "chess": lambda: Chess().after("e4", "e5", "Nf3", "Nc6", "Bb5", "a6"),
    "chess mate": lambda: Chess.from_text("r5rk/5p1p/5R2/4B3/8/8/7P/7K w - - 0 1"),
    "go": lambda: Go(size=5),
    "pinpoint": lambda: dealt(KeyedPinpoint()),
}

# The move, and the nodes. For UCT: the move, and its visits.
SIGNATURES = {
    ("tictactoe", "minimax:depth=6"): ("a3", 73449),
    ("tictactoe", "alphabeta:depth=9"): ("b2", 3630),
    ("connect4", "alphabeta:depth=12"): ("4", 97401),
    ("connect4", "uct:simulations=20000,seed=1"): ("4", 14825),
    ("connect4 middle", "solve"): ("4", 163035),
    ("checkers", "alphabeta:depth=10"): ("12-16", 75659),
    ("checkers", "alphabeta:depth=11,selective=true"): ("11-16", 1619568),
    ("chess", "alphabeta:depth=5"): ("Bxc6", 24495),
    ("chess", "alphabeta:depth=12,selective=true"): ("Bxc6", 97916),
    ("chess", "alphabeta:depth=8,selective=true,lines=3"): ("Bxc6", 27915),
    ("chess", "alphabeta:depth=5,network=none"): ("Bxc6", 24490),
    ("chess mate", "alphabeta:depth=12,selective=true"): ("Ra6+", 2177),
    ("go", "alphabeta:depth=6"): ("A1", 61563),
    ("go", "uct:simulations=2000,seed=1"): ("C3", 1591),
    ("pinpoint", "expectimax:depth=2"): ("R@b2", 565),
    ("pinpoint", "maxn:depth=2"): ("R@b2", 20000),
}


def signature(position, bot):
    game = POSITIONS[position]()
    if bot == "solve":
        result = outplay.solve(game, compile=True)
    else:
        result = outplay.load_bot(f"{bot},compile=true").search(game)
    visits = next(each.visits for each in result.candidates if each.move == result.move)
    return game.format_move(result.move), visits if result.simulations else result.nodes


@pytest.mark.parametrize(("position", "bot"), SIGNATURES)
def test_the_search_is_unchanged(position, bot):
    assert signature(position, bot) == SIGNATURES[position, bot]


if __name__ == "__main__":
    for case in SIGNATURES:
        print(f"    {case}: {signature(*case)},".replace("'", '"'))
