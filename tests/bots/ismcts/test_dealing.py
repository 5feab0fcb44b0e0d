"""Both dealers, the engine's and Python's, against a list of all the possible deals."""

import itertools
import random
from collections import Counter

import pytest
from scipy.stats import chisquare

import outplay
from outplay import NOBODY, OWNER
from outplay.contract.hidden import dealing
from outplay.contract.hidden.worlds import Worlds


class Cards(outplay.Game):
    """It ends at once, and notes each deal in which the search has valued it."""

    outplay_hidden = {"hands": OWNER, "stock": NOBODY}
    turn = 0

    def __init__(self, hands, stock, barred):
        self.num_players, self.hands, self.stock, self.barred = len(hands), hands, stock, barred
        self.is_done = False

    def outplay_could_hold(self, viewer, holder, card):
        return (holder, card) not in self.barred

    def moves(self):
        return [] if self.is_done else [0]

    def play(self, move):
        self.is_done = True

    def deal(self):
        return *map(frozenset, self.hands[1:]), frozenset(self.stock)

    def payoff(self, player):
        if not player:
            SEEN.append(self.deal())
        return 0


SEEN = []


def constrained(seed):
    """Seven cards among three hands and a stock, with some two fifths of their places barred."""
    rng = random.Random(seed)
    hands, stock = [[9], [0, 1], [2, 3], [4]], [5, 6]
    truth = {(who, card) for who, own in [*enumerate(hands), (None, stock)] for card in own}
    places = sorted(set(itertools.product((1, 2, 3, None), range(7))) - truth, key=str)
    return Cards(hands, stock, frozenset(rng.sample(places, 9)))


def possible(game):
    found = set()
    for cards in itertools.permutations(range(7)):
        deal = tuple(map(frozenset, (cards[:2], cards[2:4], cards[4:5], cards[5:])))
        pairs = zip((1, 2, 3, None), deal, strict=True)
        if all(game.outplay_could_hold(0, who, card) for who, own in pairs for card in own):
            found.add(deal)
    return found


def searched(game, simulations):
    """Rules that run as Python are dealt by the same engine."""
    bot = outplay.ISMCTS(simulations=simulations, seed=1, compile=False, bluff=0, wide_bluff=0)
    bot.search(game)
    return SEEN[-simulations:]


def require_uniform(deals, game):
    counts = Counter(deals)
    assert counts.keys() == possible(game)
    assert chisquare(list(counts.values())).pvalue > 0.001


@pytest.mark.parametrize("seed", range(3))
def test_the_engine_deals_uniformly_over_what_is_possible(seed):
    require_uniform(searched(game := constrained(seed), 1200), game)


@pytest.mark.parametrize("states", [dealing.MAX_STATES, 0], ids=["counted", "walked"])
def test_python_deals_uniformly_over_what_is_possible(monkeypatch, states):
    monkeypatch.setattr(dealing, "TRIES", 0)
    monkeypatch.setattr(dealing, "MAX_STATES", states)
    monkeypatch.setattr(dealing, "CYCLES_AN_ITEM", 40)
    worlds, rng = Worlds(game := constrained(0), 0), random.Random(1)
    require_uniform([worlds.draw(rng).deal() for _ in range(500)], game)


def test_a_deal_is_found_where_almost_none_is_possible():
    """Each of seven hands of eight can hold only its own cards and its neighbour's."""
    hands = [[99], *([*range(8 * seat, 8 * seat + 8)] for seat in range(7))]
    barred = {(s + 1, card) for s in range(7) for card in range(56) if (card // 8 - s) % 7 > 1}
    deals = searched(Cards(hands, [], frozenset(barred)), 100)
    assert all((s + 1, card) not in barred for deal in deals for s in range(7) for card in deal[s])
    assert len(set(deals)) > 50


def test_no_possible_deal_is_an_error_in_the_rules():
    game = Cards([[9], [0, 1], [2]], [], frozenset({(1, 0), (1, 1)}))
    with pytest.raises(outplay.RulesError, match="allows no deal at all of what player 0"):
        outplay.best_move(game, simulations=1)
