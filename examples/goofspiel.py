"""Goofspiel: prizes are turned up one by one, and all players bid a card for each, at once.

The highest card takes the prize, and a tie discards it. Whoever wins the most points wins.
It shows turns of EVERYONE, and a face-down deck.
"""

import random

import outplay


class Goofspiel(outplay.Game):
    outplay_hidden = {"deck": outplay.NOBODY}
    turn = outplay.EVERYONE

    def __init__(self, cards=13, players=2, seed=None):
        self.num_players = players
        self.hands = [list(range(1, cards + 1)) for _ in range(players)]
        self.deck = random.Random(seed).sample(range(1, cards + 1), cards)
        self.prize = self.deck.pop()
        self.scores = [0] * players

    def outplay_moves_of(self, player):
        return self.hands[player]

    def play(self, bids):
        for hand, bid in zip(self.hands, bids, strict=True):
            hand.remove(bid)
        if bids.count(max(bids)) == 1:
            self.scores[bids.index(max(bids))] += self.prize
        self.prize = self.deck.pop() if self.deck else 0

    def payoff(self, player):
        best, own = max(self.scores), self.scores[player]
        return 0 if min(self.scores) == best else 1 if own == best else -1

    def __str__(self):
        rows = [
            f"player {seat + 1}, {self.scores[seat]} points: {' '.join(map(str, hand))}"
            for seat, hand in enumerate(self.hands)
        ]
        return "\n".join([*rows, f"prize: {self.prize or 'none'}, and {len(self.deck)} to come"])

    def outplay_picture(self):
        cells = {(0, 0): {"shape": "card", "text": self.prize or "", "colour": "red"}}
        for seat, hand in enumerate(self.hands):
            cells |= {(2 + seat, card - 1): {"shape": "card", "text": card} for card in hand}
        scores = [{"score": score} for score in self.scores]
        return {"board": "plain", "cells": cells, "players": scores}

    def outplay_view_picture(self, viewer):
        clicks = {card: (2 + viewer, card - 1) for card in self.hands[viewer]}
        return self.outplay_picture() | {"clicks": clicks}
