"""Small games with secrets, generators or moves made at once, in several authors' styles."""

import enum
import random
from collections import deque
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import outplay
from outplay import EVERYONE, NOBODY, OWNER
from outplay.contract import hooks

EXAMPLES = Path(__file__).parents[2] / "examples"


def example(name, **options):
    written = ",".join(f"{key}={value}" for key, value in options.items())
    return outplay.load_game(f"{EXAMPLES / name}.py:{written}")


class Role(enum.IntEnum):
    GUARD, PRIEST, BARON, PRINCESS = 1, 2, 3, 4


class Player:
    def __init__(self, card):
        self.hand, self.is_out = [card], False


class Letters(outplay.Game):
    """A small Love Letter: objects, Enums, a card that is put aside, and private knowledge."""

    outplay_hidden = {"players.hand": OWNER, "deck": NOBODY, "aside": NOBODY}

    def __init__(self, seed=None):
        self.deck = [Role.GUARD] * 4 + [Role.PRIEST] * 2 + [Role.BARON] * 2 + [Role.PRINCESS]
        random.Random(seed).shuffle(self.deck)
        self.aside = self.deck.pop()
        self.players = [Player(self.deck.pop()) for _ in range(2)]
        self.players[0].hand.append(self.deck.pop())
        self.discards, self.turn = [], 0

    def moves(self):
        for card in sorted(set(self.players[self.turn].hand)):
            for guess in (
                (Role.PRIEST, Role.BARON, Role.PRINCESS) if card is Role.GUARD else (None,)
            ):
                yield card, guess

    def play(self, move):
        card, guess = move
        me, other = self.players[self.turn], self.players[1 - self.turn]
        me.hand.remove(card)
        self.discards.append(card)
        me.is_out = card is Role.PRINCESS
        other.is_out = other.hand[0] is guess
        self.turn = 1 - self.turn
        if self.deck:
            other.hand.append(self.deck.pop())

    def is_over(self):
        return len(self.discards) == 6 or any(player.is_out for player in self.players)

    def payoff(self, player):
        own, other = (0 if p.is_out else max(p.hand) for p in self.players[:: 1 - 2 * player])
        return (own > other) - (own < other)


class SetTricks(outplay.Game):
    """Hands are sets of strings, and each first puts a card away, face down."""

    num_players = 3
    outplay_hidden = {"hands": OWNER, "put_away": OWNER}

    def __init__(self, seed=None):
        cards = random.Random(seed).sample([r + s for r in "1234" for s in "abc"], 12)
        self.hands = [set(cards[seat::3]) for seat in range(3)]
        self.put_away = [None] * 3
        self.trick, self.tricks, self.turn = [], [0] * 3, 0

    def moves(self):
        hand = sorted(self.hands[self.turn])
        return [card for card in hand if self.trick and card[1] == self.trick[0][1]] or hand

    def play(self, card):
        seat, self.turn = self.turn, (self.turn + 1) % 3
        self.hands[seat].remove(card)
        if self.put_away[seat] is None:
            self.put_away[seat] = card
            return
        self.trick.append(card)
        if len(self.trick) == 3:
            best = max(each for each in self.trick if each[1] == self.trick[0][1])
            self.turn = (self.turn + self.trick.index(best)) % 3
            self.tricks[self.turn] += 1
            self.trick = []

    def payoff(self, player):
        return self.tricks[player]


@dataclass(frozen=True)
class Card:
    suit: str
    rank: int


class Deck:
    def __init__(self, cards):
        self.cards = deque(cards)


class TwoPools(outplay.Game):
    """Tuples of frozen cards, a deck object, and a second pool in a NumPy array."""

    outplay_hidden = ({"hands": OWNER, "deck.cards": NOBODY}, {"bonuses": NOBODY})

    def __init__(self, seed=None):
        rng = random.Random(seed)
        cards = rng.sample([Card(suit, rank) for suit in "xy" for rank in range(4)], 8)
        self.hands, self.deck = (tuple(cards[:2]), tuple(cards[2:4])), Deck(cards[4:])
        self.bonuses = np.array(rng.sample(range(1, 5), 4))
        self.scores, self.turn = [0, 0], 0

    def moves(self):
        return range(2 if self.deck.cards else 0)

    def play(self, at):
        hand = self.hands[self.turn]
        self.scores[self.turn] += hand[at].rank
        new = hand[1 - at], self.deck.cards.popleft()
        self.hands = (self.hands[0], new) if self.turn else (new, self.hands[1])
        self.turn = 1 - self.turn

    def payoff(self, player):
        return self.scores[player] + int(self.bonuses[player])


class Dice(outplay.Game):
    """It calls each method of its generator that compiles."""

    def __init__(self, seed=None):
        self.rng = random.Random(seed)
        self.bag, self.scores, self.turn, self.plies = [1, 2, 3, 4], [0, 0], 0, 0

    def moves(self):
        return range(7 if self.plies < 4 else 0)

    def gain(self, move):
        if move == 0:
            return self.rng.randint(1, 6)
        if move == 1:
            return self.rng.randrange(0, 7, 3) + self.rng.randrange(2)
        if move == 2:
            return 8 if self.rng.random() < 0.25 else 0
        if move == 3:
            return self.rng.choice(self.bag)
        if move == 4:
            return sum(self.rng.choices(self.bag, weights=[5, 1, 1, 1], k=2))
        if move == 5:
            return sum(self.rng.sample(self.bag, 2))
        self.rng.shuffle(self.bag)
        return self.bag[0]

    def play(self, move):
        self.scores[self.turn] += self.gain(move)
        self.turn, self.plies = 1 - self.turn, self.plies + 1

    def payoff(self, player):
        return self.scores[player] - self.scores[1 - player]


class NumpyDice(Dice):
    def __init__(self, seed=None):
        super().__init__()
        self.rng = np.random.default_rng(seed)

    def gain(self, move):
        if move == 0:
            return int(self.rng.integers(1, 7))
        if move == 1:
            return int(self.rng.integers(3, size=2, endpoint=True).sum())
        if move == 2:
            return 8 if self.rng.random() < 0.25 else 0
        if move == 3:
            return int(self.rng.choice(self.bag, p=[0.1, 0.2, 0.3, 0.4]) + self.rng.choice(2))
        if move == 4:
            return int(self.rng.choice(self.bag, size=2, replace=False).sum())
        if move == 5:
            return int(self.rng.permutation(4)[0])
        self.rng.shuffle(self.bag)
        return self.bag[0]


class Biased(outplay.Game):
    """Rock, paper, scissors, as in Lanctot and others (2013). The equilibrium is 1, 10, 5 in 16."""

    GAINS = ((0, -25, 50), (25, 0, -5), (-50, 5, 0))

    def __init__(self):
        self.turn, self.gain = EVERYONE, None

    def outplay_moves_of(self, player):
        return ["rock", "paper", "scissors"]

    def play(self, moves):
        first, second = (["rock", "paper", "scissors"].index(move) for move in moves)
        self.gain = self.GAINS[first][second]

    def is_over(self):
        return self.gain is not None

    def payoff(self, player):
        return -self.gain if player else self.gain


class Auction(outplay.Game):
    """All three kinds of turn. Whoever has won the last lot sits the next one out."""

    num_players = 3

    def __init__(self):
        self.turn, self.lot, self.lots, self.winner = outplay.CHANCE, 0, 2, None
        self.scores = [0] * 3

    def moves(self):
        if not self.lots:
            return []
        return [2, 4] if self.turn == outplay.CHANCE else ["keep", "sell"]

    def outplay_moves_of(self, player):
        return [None] if player == self.winner else [0, 1, 2]

    def play(self, move):
        if self.turn == outplay.CHANCE:
            self.lot, self.turn = move, EVERYONE
        elif self.turn == EVERYONE:
            bids = [-1 if bid is None else bid for bid in move]
            self.turn = self.winner = bids.index(max(bids))
            self.scores[self.winner] -= max(bids)
        else:
            self.scores[self.turn] += self.lot if move == "keep" else 3
            self.lots, self.turn = self.lots - 1, outplay.CHANCE

    def payoff(self, player):
        return self.scores[player]


class Dare(outplay.Game):
    """Player 0 may dare the other to guess their number. That pays, unless it can be seen."""

    def __init__(self, count=6, seed=None):
        self.count = count
        self.numbers = [random.Random(seed).randrange(count), None]
        self.turn, self.gain = 0, None

    def outplay_redeal(self, viewer, rng):
        if viewer == 1:
            self.numbers[0] = rng.randrange(self.count)

    def moves(self):
        return [] if self.gain is not None else range(self.count if self.turn else 2)

    def play(self, move):
        if self.turn:
            self.gain = -1 if move == self.numbers[0] else 1
        elif move == 0:
            self.gain = 0
        self.turn = 1

    def payoff(self, player):
        return -self.gain if player else self.gain


class Pennies(outplay.Game):
    """Matching pennies as two turns. The first coin lies face down."""

    outplay_hidden = {"coins": OWNER}

    def __init__(self):
        self.coins, self.turn = [None, None], 0

    def outplay_redeal(self, viewer, rng):
        if self.coins[1 - viewer] is not None:
            self.coins[1 - viewer] = rng.choice("HT")

    def moves(self):
        return "HT" if self.coins[1] is None else ""

    def play(self, side):
        self.coins[self.turn], self.turn = side, 1

    def payoff(self, player):
        return 1 if (self.coins[0] == self.coins[1]) == (player == 1) else -1


MAKERS = {
    **{cls.__name__: cls for cls in (Letters, SetTricks, TwoPools, Dice, NumpyDice)},
    "Biased": lambda seed: Biased(),
    "Auction": lambda seed: Auction(),
    "Dare": lambda seed: Dare(seed=seed),
    "Pennies": lambda seed: Pennies(),
    "hearts": lambda seed: example("hearts", seed=seed),
    "kuhn_poker": lambda seed: example("kuhn_poker", seed=seed),
    "liars_dice": lambda seed: example("liars_dice", seed=seed),
    "goofspiel": lambda seed: example("goofspiel", cards=4, seed=seed),
}


def positions(name, seed):
    """Those of a random game at which a player chooses, each with that player."""
    game, rng = MAKERS[name](seed=seed), random.Random(seed)
    while moves := hooks.legal_moves(game):
        if game.turn != outplay.CHANCE:
            yield game, rng.randrange(game.num_players) if game.turn == EVERYONE else game.turn
        game = game.after(rng.choice(moves))
