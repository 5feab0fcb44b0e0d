"""Twenty-One with dice: each player in turn rolls two dice as often as they dare, and adds them up.

Whoever goes past 21 has nothing. The highest total takes the pot, and equal totals share it.
It shows chance nodes, their weights, bounds on values, and any number of players.
"""

import outplay

GOAL = 21
ROLL, STICK = 0, 1


class TwentyOne(outplay.Game):
    def __init__(self, players=2):
        self.num_players = players
        self.totals = [0] * players
        self.roller = 0  # whose dice they are, while it is chance's turn
        self.turn = 0

    def moves(self):
        if self.turn == outplay.CHANCE:
            return range(2, 13)
        return range(2)

    def chance_weight(self, pips):
        return 6 - abs(pips - 7)

    def play(self, move):
        if self.turn == outplay.CHANCE:
            self.totals[self.roller] += move
            if self.totals[self.roller] > GOAL:
                self.totals[self.roller] = 0
                self.roller += 1
        elif move == ROLL:
            self.turn = outplay.CHANCE
            return
        else:
            self.roller += 1
        self.turn = self.roller

    def is_over(self):
        return self.roller == self.num_players

    def payoff(self, player):
        best = max(self.totals)
        return 1 / self.totals.count(best) if self.totals[player] == best else 0

    def outplay_value_bounds(self, player):
        return 0, 1

    def format_move(self, move):
        return str(move) if self.turn == outplay.CHANCE else ("roll", "stick")[move]

    def __str__(self):
        return "totals: " + "  ".join(map(str, self.totals))
