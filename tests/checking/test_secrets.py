"""`check` on declarations of secrets: sound ones pass, and each planted fault is named."""

import logging
import random

import pytest

import outplay
from outplay import NOBODY, OWNER
from tests.support.hidden_games import MAKERS, Letters, SetTricks, example

LiarsDice = type(example("liars_dice"))


def problems(game):
    return [(each.severity, each.message) for each in outplay.check(game, games=3).problems]


@pytest.mark.parametrize("name", MAKERS)
def test_a_sound_game_has_no_error(name):
    found = problems(MAKERS[name](seed=1))
    assert [each for each in found if "add up" not in each[1]] == []


class RulesOutTheTruth(Letters):
    def outplay_could_hold(self, viewer, holder, card):
        return holder is None


class Peeks(Letters):
    def outplay_could_hold(self, viewer, holder, card):
        return holder is None or card in self.players[holder].hand


class RollsOwnDice(LiarsDice):
    def outplay_redeal(self, viewer, rng):
        self.cups = [[1 + rng.randrange(6), 6] for _ in self.cups]


class KeepsADie(LiarsDice):
    def outplay_redeal(self, viewer, rng):
        self.cups[1 - viewer][0] = 1 + rng.randrange(6)


class MostlyKeepsTheDice(LiarsDice):
    def outplay_redeal(self, viewer, rng):
        if rng.random() < 0.4:
            self.cups[1 - viewer] = sorted(1 + rng.randrange(6) for _ in range(2))


class DiceFromNoPool(LiarsDice):
    outplay_redeal = None


class ChangesTheBid(LiarsDice):
    def outplay_redeal(self, viewer, rng):
        self.face = 1 + rng.randrange(6)
        self.cups[1 - viewer] = [1 + rng.randrange(6) for _ in range(2)]


class MovesThatTell(Letters):
    def moves(self):
        return [
            (card, self.deck[0] if self.deck else None) for card in self.players[self.turn].hand[:1]
        ]


class KeepsTheNextCard(Letters):
    def __init__(self, seed=None):
        super().__init__(seed)
        self.coming = self.deck[-1]


class KeepsTheWholeDeal(SetTricks):
    def __init__(self, seed=None):
        super().__init__(seed)
        self.pack = [card for hand in self.hands for card in sorted(hand)]


class KeepsATotal(LiarsDice):
    def __init__(self, seed=None):
        super().__init__(seed=seed)
        self.totals = [sum(cup) for cup in self.cups]


class LogsWhatIsPutAway(SetTricks):
    ignore_fields = ("log",)

    def __init__(self, seed=None):
        super().__init__(seed)
        self.log = []

    def play(self, card):
        self.log.append(card)
        super().play(card)


@pytest.mark.parametrize(
    ("cls", "words"),
    [
        (RulesOutTheTruth, "never rule out the truth"),
        (Peeks, "outplay_could_hold() reads what player"),
        (RollsOwnDice, "changes their own secrets"),
        (KeepsADie, "is never drawn afresh"),
        (MostlyKeepsTheDice, "like what was there before"),
        (DiceFromNoPool, "which items there are is a secret too"),
        (ChangesTheBid, "changes `self.face`, which everyone sees"),
        (MovesThatTell, "their own moves"),
        (KeepsTheNextCard, "`self.coming` gives a secret away"),
        (KeepsTheWholeDeal, "`self.pack` gives a secret away"),
        (KeepsATotal, "`self.totals[0]` gives a secret away"),
        (LogsWhatIsPutAway, "`self.log` gives a secret away"),
    ],
)
def test_a_planted_fault_is_named(cls, words):
    severity, message = problems(cls(seed=1))[0]
    assert severity == "error"
    assert words in message


@pytest.mark.parametrize(
    ("hidden", "words"),
    [
        (
            {"dekc": NOBODY},
            "'dekc', which is no attribute that this Bad holds. Did you mean 'deck'?",
        ),
        ({"hand": OWNER}, "Did you mean 'players.hand'?"),
        ({"players.cards": OWNER}, "no attribute that this Player holds"),
        ({"deck": OWNER}, "needs one entry for each of the 2 players, but it has 5"),
        ({"aside": OWNER}, "in a list, but it is of the class Role"),
        ({"players": OWNER}, 'Name those, as in "players.hand"'),
        ({"deck": "nobody"}, "must be outplay.OWNER or outplay.NOBODY, but is 'nobody'"),
        (["deck"], "must be a dict, such as"),
        (({"deck": NOBODY}, {"deck": NOBODY}), "names 'deck' twice"),
    ],
)
def test_a_bad_declaration_gets_one_message(hidden, words):
    game = type("Bad", (Letters,), {"outplay_hidden": hidden})(1)
    ((severity, message),) = problems(game)
    assert (severity, words in message) == ("error", True), message
    with pytest.raises(outplay.RulesError) as caught:
        outplay.best_move(game, simulations=1)
    assert str(caught.value) == message


def test_a_random_set_up_that_declares_nothing_is_pointed_out_once(caplog):
    class Undeclared(Letters):
        outplay_hidden = None

    class FaceUp(Letters):
        outplay_hidden = {}

    state, game = random.getstate(), Undeclared(1)
    (message,) = [text for _, text in problems(game) if "set-up" in text]
    for words in (
        "`self.aside` and `self.deck` and `self.players`",
        "outplay_hidden = {}",
        "NOBODY",
    ):
        assert words in message
    with caplog.at_level(logging.WARNING, "outplay"):
        for each in (game, game, FaceUp(1)):
            outplay.best_move(each, simulations=5, compile=False)
    assert caplog.text.count("set-up") == 1
    assert random.getstate() == state
