"""Small games for UCT: one with its hooks, and one with very many outcomes of chance."""

import outplay
from outplay import CHANCE
from tests.support.games import mix


class Draft(outplay.Game):
    """The players take numbers in turn, and the higher total wins. Higher is always better."""

    def __init__(self, numbers=20, favourite=-1):
        self.owners = [-1] * numbers
        self.favourite = favourite
        self.lead = self.turn = 0

    def moves(self):
        return [number for number, owner in enumerate(self.owners) if owner < 0]

    def play(self, move):
        self.owners[move] = self.turn
        self.lead += move if self.turn == 0 else -move
        self.turn = 1 - self.turn
        self.favourite = self.favourite + 1 - 1  # so that all share one compiled version

    def payoff(self, player):
        if self.lead == 0:
            return 0
        return 1 if (self.lead > 0) == (player == 0) else -1

    def outplay_move_index(self, move):
        return move if move else -1

    def outplay_prior(self, move):
        if self.favourite < 0:
            return 0, 0
        return (1000, 1000) if move == self.favourite else (1, 2)


class Lottery(outplay.Game):
    """Take a sure 0.6, or draw a ticket and then find the one box in four that it opens.

    A box pays 1, but on the first half of the tickets, which are three times as likely, only 0.7.
    So a draw is worth 0.775 to whoever looks beyond it, and a quarter of that in random play.
    """

    num_players = 1

    def __init__(self, tickets=2000):
        self.tickets = tickets
        self.ticket = -1
        self.prize = -1.0
        self.turn = 0

    def moves(self):
        if self.prize >= 0:
            return range(0)
        return range(self.tickets if self.turn == CHANCE else 2 if self.ticket < 0 else 4)

    def chance_weight(self, move):
        return 3 if move < self.tickets // 2 else 1

    def play(self, move):
        if self.turn == CHANCE:
            self.ticket, self.turn = move, 0
        elif self.ticket >= 0:
            worth = 0.7 if self.ticket < self.tickets // 2 else 1.0
            self.prize = worth if move == mix(self.ticket) % 4 else 0.0
        elif move == 0:
            self.prize = 0.6
        else:
            self.turn = CHANCE

    def payoff(self, player):
        return self.prize
