"""Two games for the benchmarks of training, written as a user might write them."""

import outplay

STEPS = [(down, across) for down in (-1, 0, 1) for across in (-1, 0, 1) if down or across]


class Reversi(outplay.Game):
    """On 8x8. Its `evaluate` counts mobility and corners."""

    def __init__(self):
        self.board = [[None] * 8 for _ in range(8)]
        self.board[3][3] = self.board[4][4] = 1
        self.board[3][4] = self.board[4][3] = 0
        self.turn = self.passes = 0

    def trapped(self, row, column, down, across, player):
        count, row, column = 0, row + down, column + across
        while 0 <= row < 8 and 0 <= column < 8 and self.board[row][column] is not None:
            if self.board[row][column] == player:
                return count
            count, row, column = count + 1, row + down, column + across
        return 0

    def placements(self, player):
        for row in range(8):
            for column in range(8):
                if self.board[row][column] is None and any(
                    self.trapped(row, column, down, across, player) for down, across in STEPS
                ):
                    yield row, column

    def moves(self):
        return list(self.placements(self.turn)) or [None]

    def play(self, move):
        self.passes = self.passes + 1 if move is None else 0
        if move is not None:
            row, column = move
            for down, across in STEPS:
                for step in range(1, 1 + self.trapped(row, column, down, across, self.turn)):
                    self.board[row + step * down][column + step * across] = self.turn
            self.board[row][column] = self.turn
        self.turn = 1 - self.turn

    def is_over(self):
        return self.passes == 2

    def payoff(self, player):
        lead = sum(row.count(player) - row.count(1 - player) for row in self.board)
        return 1 if lead > 0 else -1 if lead < 0 else 0

    def evaluate(self, player):
        corners = [self.board[row][column] for row in (0, 7) for column in (0, 7)]
        mine, theirs = (sum(1 for _ in self.placements(each)) for each in (player, 1 - player))
        return mine - theirs + 8 * (corners.count(player) - corners.count(1 - player))


class Santorini(outplay.Game):
    """With no gods. Step at most one level up, and then build. To reach level 3 wins."""

    def __init__(self):
        self.levels = [[0] * 5 for _ in range(5)]
        self.workers = [[(1, 2), (3, 2)], [(2, 1), (2, 3)]]
        self.turn = 0

    def free_beside(self, place, vacated):
        for down, across in STEPS:
            row, column = cell = place[0] + down, place[1] + across
            if 0 <= row < 5 and 0 <= column < 5 and self.levels[row][column] < 4:
                is_taken = cell in self.workers[0] or cell in self.workers[1]
                if cell == vacated or not is_taken:
                    yield cell

    def height(self, place):
        return self.levels[place[0]][place[1]]

    def moves(self):
        if any(self.height(place) == 3 for place in self.workers[1 - self.turn]):
            return
        for worker, here in enumerate(self.workers[self.turn]):
            for step in self.free_beside(here, here):
                if self.height(step) <= self.height(here) + 1:
                    for site in self.free_beside(step, here):
                        yield worker, step, site

    def play(self, move):
        worker, step, (row, column) = move
        self.workers[self.turn][worker] = step
        self.levels[row][column] += 1
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1

    def evaluate(self, player):
        mine, theirs = (sum(map(self.height, self.workers[each])) for each in (player, 1 - player))
        return mine - theirs
