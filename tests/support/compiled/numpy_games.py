"""Games as someone who thinks in NumPy writes them."""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

import outplay


class ConnectFour(outplay.Game):
    def __init__(self):
        self.board = np.zeros((6, 7), dtype=np.int8)
        self.turn = 0

    def moves(self):
        free = np.flatnonzero(self.board[0] == 0)
        return free[np.argsort(np.abs(free - 3), kind="stable")]

    def play(self, column):
        row = np.where(self.board[:, column] == 0)[0].max()
        self.board[row, column] = self.turn + 1
        self.turn = 1 - self.turn

    def windows(self, player):
        mine = self.board == player + 1
        squares = sliding_window_view(mine, (4, 4))
        eye = np.eye(4, dtype=bool)
        return np.concatenate(
            [
                sliding_window_view(mine, 4, axis=0).sum(axis=-1).ravel(),
                sliding_window_view(mine, 4, axis=1).sum(axis=-1).ravel(),
                (squares & eye).sum(axis=(2, 3)).ravel(),
                (squares & np.fliplr(eye)).sum(axis=(2, 3)).ravel(),
            ]
        )

    def is_over(self):
        return 4 in self.windows(1 - self.turn) or self.board[0].all()

    def payoff(self, player):
        return int(self.windows(player).max() == 4) - int(self.windows(1 - player).max() == 4)

    def evaluate(self, player):
        counts = [np.bincount(self.windows(p), minlength=5) for p in (player, 1 - player)]
        return np.tanh((counts[0] - counts[1]) @ np.array([0, 1, 4, 16, 64]) / 100)


class Twenty48(outplay.Game):
    """One player slides, and the other places a tile."""

    def __init__(self):
        self.board = np.zeros((4, 4), dtype=int)
        self.board[[0, 2], [1, 1]] = 2
        self.turn = 0

    @staticmethod
    def slide(row):
        tiles = row[row != 0]
        for i in range(len(tiles) - 1):
            if tiles[i] == tiles[i + 1]:
                tiles[i : i + 2] = 2 * tiles[i], 0
        tiles = tiles[tiles != 0]
        return np.pad(tiles, (0, 4 - len(tiles)))

    def slid(self, way):
        turned = np.rot90(self.board, way)
        return np.rot90(np.array([self.slide(row) for row in turned]), -way)

    def moves(self):
        if self.turn == 1:
            return np.flatnonzero(self.board == 0).tolist()
        return [way for way in range(4) if not np.array_equal(self.slid(way), self.board)]

    def play(self, move):
        if self.turn == 0:
            self.board = self.slid(move)
        else:
            self.board[np.unravel_index(move, self.board.shape)] = 2
        self.turn = 1 - self.turn

    def is_over(self):
        return self.board.max() >= 32 or not self.moves()

    def payoff(self, player):
        return 1 if (self.board.max() >= 32) == (player == 0) else -1

    def evaluate(self, player):
        rough = np.abs(np.diff(self.board, axis=0)).sum() + np.abs(np.diff(self.board)).sum()
        return (np.mean(self.board == 0) - rough / 100) * (1 - 2 * player)


class Othello(outplay.Game):
    DIRECTIONS = np.array([(r, c) for r in (-1, 0, 1) for c in (-1, 0, 1) if r or c])
    WEIGHTS = np.outer([1.3, 0.2, 0.7, 0.7, 0.2, 1.3], [1.3, 0.2, 0.7, 0.7, 0.2, 1.3])

    def __init__(self):
        self.board = np.pad(np.array([[1, -1], [-1, 1]]), 2)
        self.turn = 0

    def flips(self, cell):
        me, found = 1 - 2 * self.turn, []
        for step in self.DIRECTIONS:
            line, at = [], np.array(cell) + step
            while np.all((at >= 0) & (at < 6)) and self.board[tuple(at)] == -me:
                line.append(tuple(at))
                at = at + step
            if line and ((at >= 0) & (at < 6)).all() and self.board[tuple(at)] == me:
                found.extend(line)
        return found

    def moves(self):
        return [
            cell for cell in map(tuple, np.argwhere(self.board == 0).tolist()) if self.flips(cell)
        ]

    def play(self, move):
        rows, cols = np.array([*self.flips(move), move]).T
        self.board[rows, cols] = 1 - 2 * self.turn
        self.turn = 1 - self.turn

    def payoff(self, player):
        return np.sign(self.board.sum()) * (1 - 2 * player)

    def evaluate(self, player):
        me = 1 - 2 * player
        return self.WEIGHTS[self.board == me].sum() - np.sum(self.WEIGHTS[self.board == -me])
