"""Merchants: Gems as it is more often written, in dataclasses, Enums and Counters."""

import random
from collections import Counter
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations

import outplay
from benchmarks.gems import NOBLES, PATTERNS

MOST_TOKENS, MOST_RESERVED, ON_SHOW, TARGET, LAST_ROUND = 10, 3, 4, 15, 60


class Gem(Enum):
    DIAMOND = auto()
    SAPPHIRE = auto()
    EMERALD = auto()
    RUBY = auto()
    ONYX = auto()
    GOLD = auto()


COLOURS = [gem for gem in Gem if gem is not Gem.GOLD]


def priced(counts):
    return Counter({gem: count for gem, count in zip(COLOURS, counts, strict=True) if count})


@dataclass(frozen=True)
class Card:
    bonus: Gem
    points: int
    cost: Counter


@dataclass(frozen=True)
class Take:
    gems: tuple[Gem, ...]


@dataclass(frozen=True)
class Buy:
    tier: int
    """-1 for a reserved card."""
    place: int


@dataclass(frozen=True)
class Reserve:
    tier: int
    place: int


@dataclass
class Player:
    tokens: Counter = field(default_factory=Counter)
    bonuses: Counter = field(default_factory=Counter)
    reserved: list[Card] = field(default_factory=list)
    points: int = 0

    def shortfall(self, card):
        gaps = (count - self.bonuses[gem] - self.tokens[gem] for gem, count in card.cost.items())
        return sum(max(gap, 0) for gap in gaps)

    def can_afford(self, card):
        return self.shortfall(card) <= self.tokens[Gem.GOLD]


class Merchants(outplay.Game):
    def __init__(self):
        self.decks = [
            [
                Card(gem, points, priced(cost[-turn:] + cost[:-turn]))
                for points, cost in tier
                for turn, gem in enumerate(COLOURS)
            ]
            for tier in PATTERNS
        ]
        for deck in self.decks:
            random.Random(1).shuffle(deck)
        self.market = [[deck.pop() for _ in range(ON_SHOW)] for deck in self.decks]
        self.bank = Counter(dict.fromkeys(COLOURS, 4) | {Gem.GOLD: 5})
        self.nobles = [priced(wishes) for wishes in NOBLES]
        self.players = [Player(), Player()]
        self.turn = self.round = 0

    def is_over(self):
        has_winner = any(player.points >= TARGET for player in self.players)
        return self.turn == 0 and (has_winner or self.round == LAST_ROUND)

    def moves(self):
        me, moves = self.players[self.turn], []
        room = MOST_TOKENS - me.tokens.total()
        offered = [gem for gem in COLOURS if self.bank[gem] > 0]
        moves += [Take(gems) for gems in combinations(offered, min(3, room, len(offered)))]
        moves += [Take((gem, gem)) for gem in offered if self.bank[gem] >= 4 and room >= 2]
        for tier, row in enumerate(self.market):
            for place, card in enumerate(row):
                if me.can_afford(card):
                    moves.append(Buy(tier, place))
                if len(me.reserved) < MOST_RESERVED:
                    moves.append(Reserve(tier, place))
        for place, card in enumerate(me.reserved):
            if me.can_afford(card):
                moves.append(Buy(-1, place))
        return moves

    def play(self, move):
        me = self.players[self.turn]
        match move:
            case Take(gems):
                self.hand_out(me, Counter(gems))
            case Reserve(tier, place):
                me.reserved.append(self.draw(tier, place))
                if self.bank[Gem.GOLD] and me.tokens.total() < MOST_TOKENS:
                    self.hand_out(me, Counter([Gem.GOLD]))
            case Buy(tier, place):
                self.buy(me, me.reserved.pop(place) if tier < 0 else self.draw(tier, place))
        self.turn = 1 - self.turn
        self.round += self.turn == 0

    def hand_out(self, me, gems):
        self.bank -= gems
        me.tokens += gems

    def draw(self, tier, place):
        card = self.market[tier].pop(place)
        if self.decks[tier]:
            self.market[tier].append(self.decks[tier].pop())
        return card

    def buy(self, me, card):
        paid = ((card.cost - me.bonuses) & me.tokens) + Counter({Gem.GOLD: me.shortfall(card)})
        me.tokens -= paid
        self.bank += paid
        me.bonuses[card.bonus] += 1
        me.points += card.points
        for wishes in self.nobles:
            if me.bonuses >= wishes:
                self.nobles.remove(wishes)
                me.points += 3
                break

    def payoff(self, player):
        lead = self.players[player].points - self.players[1 - player].points
        return (lead > 0) - (lead < 0)
