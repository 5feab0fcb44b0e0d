"""Liar's dice, for one round. All roll under their cups, and bid on how many show a face in all.

Each bid must be higher than the last, or else call "liar". Sixes are wild. The loser pays 1.
It shows secrets that come from no pool, which `outplay_redeal` draws afresh.
"""

import random

import outplay

FACES, WILD = 6, 6
LIAR = "liar"


def roll(count, rng):
    return sorted(1 + rng.randrange(FACES) for _ in range(count))


class LiarsDice(outplay.Game):
    outplay_hidden = {"cups": outplay.OWNER}

    def __init__(self, players=2, dice=2, seed=None):
        rng = random.Random(seed)
        self.num_players = players
        self.cups = [roll(dice, rng) for _ in range(players)]
        self.count, self.face = 0, FACES  # the last bid
        self.is_called = False
        self.turn = 0

    def outplay_redeal(self, viewer, rng):
        for player in range(self.num_players):
            if player != viewer:
                self.cups[player] = roll(len(self.cups[player]), rng)

    def moves(self):
        if self.is_called:
            return
        if self.count:
            yield LIAR
        for count in range(self.count, 1 + sum(len(cup) for cup in self.cups)):
            for face in range(self.face + 1 if count == self.count else 1, FACES + 1):
                yield count, face

    def play(self, move):
        if move == LIAR:
            self.is_called = True
        else:
            self.count, self.face = move
            self.turn = (self.turn + 1) % self.num_players

    def payoff(self, player):
        found = sum(die in (self.face, WILD) for cup in self.cups for die in cup)
        for_caller = 1 if found < self.count else -1
        bidder = (self.turn - 1) % self.num_players
        return for_caller if player == self.turn else -for_caller if player == bidder else 0

    def format_move(self, move):
        return move if move == LIAR else f"{move[0]}x{move[1]}"

    def bid(self):
        return f"bid: {self.count}x{self.face}" if self.count else "no bid yet"

    def __str__(self):
        cups = [
            f"player {seat + 1}: {' '.join(map(str, cup))}" for seat, cup in enumerate(self.cups)
        ]
        return "\n".join([*cups, self.bid()])

    def outplay_picture(self):
        rows = [[{"shape": "card", "text": die} for die in cup] for cup in self.cups]
        return {"board": "plain", "cells": rows, "note": self.bid()}
