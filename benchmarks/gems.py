"""Gems: collect tokens, and spend them on cards that give points and lasting discounts.

An engine-building game in the manner of Splendor, with cards of its own, for timing `balance`.
"""

import itertools
import random
from dataclasses import dataclass, field
from typing import NamedTuple

import outplay

GOLD = 5
MOST_TOKENS, MOST_RESERVED, ON_SHOW, LAST_ROUND = 10, 2, 4, 60


class Card(NamedTuple):
    colour: int
    points: int
    cost: tuple[int, ...]


# Each tier's points and costs, which are turned once for each colour.
PATTERNS = (
    [(0, (0, 1, 1, 1, 1)), (0, (0, 2, 1, 0, 0)), (0, (0, 0, 0, 3, 0)), (0, (0, 2, 0, 0, 2)),
     (0, (1, 0, 1, 2, 0)), (1, (0, 0, 4, 0, 0))],
    [(1, (2, 0, 3, 2, 0)), (2, (0, 4, 0, 2, 0)), (2, (0, 0, 0, 0, 5)), (3, (6, 0, 0, 0, 0))],
    [(3, (0, 3, 3, 4, 2)), (4, (0, 0, 7, 0, 0)), (5, (3, 0, 0, 7, 0))],
)  # fmt: skip
CARDS = [
    Card(colour, points, cost[-colour:] + cost[:-colour])
    for tier in PATTERNS
    for points, cost in tier
    for colour in range(5)
]
TIERS = range(30), range(30, 50), range(50, 65)
NOBLES = (3, 3, 3, 0, 0), (0, 0, 4, 4, 0), (3, 0, 0, 3, 3)
TRIPLES = list(itertools.combinations(range(5), 3))


@dataclass
class Player:
    tokens: list[int] = field(default_factory=lambda: [0] * 6)
    bonuses: list[int] = field(default_factory=lambda: [0] * 5)
    reserved: list[int] = field(default_factory=list)
    points: int = 0

    def can_afford(self, card):
        short = 0
        for colour in range(5):
            short += max(card.cost[colour] - self.bonuses[colour] - self.tokens[colour], 0)
        return short <= self.tokens[GOLD]


class Gems(outplay.Game):
    def __init__(self, players=2, target=15, deal=0):
        rng = random.Random(deal)
        self.num_players, self.target = players, target
        self.decks = [rng.sample(tier, len(tier)) for tier in TIERS]
        self.shown = [deck.pop() for deck in self.decks for _ in range(ON_SHOW)]
        self.bank = [2 + players] * 5 + [5]
        self.players = [Player() for _ in range(players)]
        self.nobles = [True] * len(NOBLES)
        self.turn = self.round = 0

    def is_over(self):
        best = max(player.points for player in self.players)
        return self.turn == 0 and (best >= self.target or self.round == LAST_ROUND)

    def moves(self):
        me, moves = self.players[self.turn], []
        room = MOST_TOKENS - sum(me.tokens)
        for slot, card in enumerate(self.shown):
            if card >= 0 and me.can_afford(CARDS[card]):
                moves.append(("buy", slot))
            if card >= 0 and len(me.reserved) < MOST_RESERVED:
                moves.append(("reserve", slot))
        for slot, card in enumerate(me.reserved):
            if me.can_afford(CARDS[card]):
                moves.append(("build", slot))
        for index, triple in enumerate(TRIPLES):
            if room >= 3 and all(self.bank[colour] for colour in triple):
                moves.append(("three", index))
        for colour in range(5):
            if room >= 2 and self.bank[colour] >= 4:
                moves.append(("two", colour))
            if room >= 1 and self.bank[colour]:
                moves.append(("one", colour))
        return moves or [("pass", 0)]

    def play(self, move):
        action, index = move
        me = self.players[self.turn]
        if action == "buy":
            self.buy(me, CARDS[self.draw(index)])
        elif action == "build":
            self.buy(me, CARDS[me.reserved.pop(index)])
        elif action == "reserve":
            me.reserved.append(self.draw(index))
            self.take(me, GOLD, int(self.bank[GOLD] > 0 and sum(me.tokens) < MOST_TOKENS))
        elif action == "three":
            for colour in TRIPLES[index]:
                self.take(me, colour, 1)
        elif action != "pass":
            self.take(me, index, 2 if action == "two" else 1)
        self.turn = (self.turn + 1) % self.num_players
        self.round += self.turn == 0

    def take(self, me, colour, count):
        self.bank[colour] -= count
        me.tokens[colour] += count

    def draw(self, slot):
        card, deck = self.shown[slot], self.decks[slot // ON_SHOW]
        self.shown[slot] = deck.pop() if deck else -1
        return card

    def buy(self, me, card):
        for colour in range(5):
            price = max(card.cost[colour] - me.bonuses[colour], 0)
            paid = min(price, me.tokens[colour])
            self.take(me, colour, -paid)
            self.take(me, GOLD, paid - price)
        me.bonuses[card.colour] += 1
        me.points += card.points
        for noble, wishes in enumerate(NOBLES):
            if self.nobles[noble] and all(me.bonuses[c] >= wishes[c] for c in range(5)):
                self.nobles[noble] = False
                me.points += 3

    def payoff(self, player):
        best = max(each.points for each in self.players)
        winners = sum(each.points == best for each in self.players)
        return 1 / winners if self.players[player].points == best else 0

    def outplay_move_kind(self, move):
        action, index = move
        return f"{action} tier {index // ON_SHOW + 1}" if action in ("buy", "reserve") else action

    def outplay_stats(self):
        return {
            "winning points": max(player.points for player in self.players),
            "cards": [sum(player.bonuses) for player in self.players],
            "nobles": self.nobles.count(False),
        }
