"""Kuhn poker: each of two players antes 1 and gets one of three cards. There is one bet, of 1.

It is the smallest game in which it pays to bluff. It shows hands and a deck that form one pool.
"""

import random

import outplay

NAMES = "JQK"
PASS, BET = 0, 1


class KuhnPoker(outplay.Game):
    outplay_hidden = {"cards": outplay.OWNER, "spare": outplay.NOBODY}

    def __init__(self, seed=None):
        *self.cards, self.spare = random.Random(seed).sample(range(3), 3)
        self.stakes = [1, 1]
        self.actions = 0
        self.folded = None
        self.turn = 0

    def moves(self):
        return [PASS, BET]

    def play(self, move):
        if move == BET:
            self.stakes[self.turn] = 2
        elif max(self.stakes) == 2:
            self.folded = self.turn
        self.actions += 1
        self.turn = 1 - self.turn

    def is_over(self):
        return self.folded is not None or (self.actions >= 2 and self.stakes[0] == self.stakes[1])

    def payoff(self, player):
        loser = self.cards.index(min(self.cards)) if self.folded is None else self.folded
        return -self.stakes[loser] if player == loser else self.stakes[loser]

    def format_move(self, move):
        return (("check", "bet"), ("fold", "call"))[max(self.stakes) - 1][move]

    def __str__(self):
        seats = zip(self.cards, self.stakes, strict=True)
        return "\n".join(
            f"player {seat + 1}: {NAMES[card]} with {stake} in the pot"
            for seat, (card, stake) in enumerate(seats)
        )

    def outplay_picture(self):
        chip = {"colour": "yellow"}
        rows = [
            [{"shape": "card", "text": NAMES[card]}, chip, chip if stake == 2 else None]
            for card, stake in zip(self.cards, self.stakes, strict=True)
        ]
        return {"board": "plain", "cells": rows}
