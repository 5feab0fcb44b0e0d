import random

import outplay


class Draws(outplay.Game):
    """Each player plays out a hand of two. The higher last card wins."""

    outplay_hidden = {"hands": outplay.OWNER, "stock": outplay.NOBODY}

    def __init__(self, seed=None):
        deck = random.Random(seed).sample(range(50), 50)
        self.hands, self.stock = [deck[:2], deck[2:4]], deck[4:]
        self.last, self.turn = [0, 0], 0

    def moves(self):
        return self.hands[self.turn]

    def play(self, card):
        self.hands[self.turn].remove(card)
        self.last[self.turn] = card
        self.turn = 1 - self.turn

    def payoff(self, player):
        return 1 if self.last[player] == max(self.last) else -1
