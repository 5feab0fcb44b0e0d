"""Hearts: one deal for four, with no passing. Follow suit, and take as few points as you can.

Each heart is a point and the queen of spades 13. Whoever takes all 26 gives them to the others.
It shows hidden hands, and what everyone learns when a player cannot follow suit.
"""

import random

import outplay

SUITS, RANKS = "CDSH", "23456789TJQKA"
CLUBS, DIAMONDS, SPADES, HEARTS = range(4)
TWO_OF_CLUBS, QUEEN_OF_SPADES = 0, 13 * SPADES + 10  # a card is 13 * suit + rank
POINTS = [13 if card == QUEEN_OF_SPADES else int(card // 13 == HEARTS) for card in range(52)]


def name(card):
    return RANKS[card % 13] + SUITS[card // 13]


def face(card):
    return RANKS[card % 13].replace("T", "10") + "♣♦♠♥"[card // 13]


class Hearts(outplay.Game):
    num_players = 4
    outplay_hidden = {"hands": outplay.OWNER}

    def __init__(self, seed=None):
        cards = random.Random(seed).sample(range(52), 52)
        self.hands = [sorted(cards[seat::4]) for seat in range(4)]
        self.turn = cards.index(TWO_OF_CLUBS) % 4
        self.table = [None] * 4  # each player's latest card
        self.played, self.led, self.broken = 0, CLUBS, False
        self.voids = [[False] * 4 for _ in range(4)]
        self.points = [0] * 4

    def moves(self):
        hand = self.hands[self.turn]
        if self.played == 0:
            return [TWO_OF_CLUBS]
        if self.played % 4 == 0:
            return [card for card in hand if self.broken or card // 13 != HEARTS] or hand
        following = [card for card in hand if card // 13 == self.led]
        return following or [card for card in hand if self.played > 4 or not POINTS[card]] or hand

    def play(self, card):
        self.hands[self.turn].remove(card)
        if self.played % 4 == 0:
            self.led = card // 13
        elif card // 13 != self.led:
            self.voids[self.turn][self.led] = True
        self.table[self.turn] = card
        self.broken |= POINTS[card] > 0
        self.played += 1
        self.turn = (self.turn + 1) % 4
        if self.played % 4 == 0:
            self.turn = self.table.index(max(c for c in self.table if c // 13 == self.led))
            self.points[self.turn] += sum(POINTS[c] for c in self.table)

    def is_over(self):
        return self.played == 52

    def payoff(self, player):
        taken = self.points[player]
        return taken - 26 if 26 in self.points else -taken

    def outplay_could_hold(self, viewer, holder, card):
        if self.played == 0 and card == TWO_OF_CLUBS:
            return holder == self.turn
        return not self.voids[holder][card // 13]

    def format_move(self, card):
        return name(card)

    def trick(self):
        """The seats that have played to it, or to the last one until the next is led."""
        count = self.played % 4 or min(self.played, 4)
        return sorted((self.turn - back) % 4 for back in range(1, count + 1))

    def __str__(self):
        trick = " ".join(f"{seat + 1}:{name(self.table[seat])}" for seat in self.trick())
        hands = [" ".join(map(name, sorted(hand))) for hand in self.hands]
        rows = [f"player {s + 1}, {self.points[s]} points: {hands[s]}" for s in range(4)]
        return "\n".join([*rows, f"trick: {trick}"])

    def outplay_picture(self):
        def shown(card):
            return {"shape": "card", "text": face(card), "colour": ("black", "red")[card // 13 % 2]}

        rows = [sorted(hand) for hand in self.hands]
        cells = {(s, 2 + at): shown(card) for s in range(4) for at, card in enumerate(rows[s])}
        cells |= {(s, 0): shown(self.table[s]) if s in self.trick() else None for s in range(4)}
        clicks = {card: (self.turn, 2 + at) for at, card in enumerate(rows[self.turn])}
        scores = [{"score": points} for points in self.points]
        return {"board": "plain", "cells": cells, "clicks": clicks, "players": scores}
