"""What a person is shown depends only on what they may know."""

import json
import random

import pytest

import outplay
from outplay.contract import hooks
from outplay.contract.display import board
from outplay.contract.hidden import masking
from outplay.contract.hidden.sight import Sight
from outplay.contract.hidden.witnessing import seen_text
from tests.support.hidden_games import MAKERS, Letters, Pennies, SetTricks, example, positions


def shown(game, viewer):
    sight = Sight(game, viewer)
    return board.view_text(game, viewer), sight.picture(), sight.fields()


@pytest.mark.parametrize("name", MAKERS)
def test_unseen_secrets_change_no_view(name):
    found = list(positions(name, 1))
    for game, viewer in (found[0], found[-1]):
        assert shown(game, viewer) == shown(outplay.redeal(game, viewer, random.Random(1)), viewer)


def test_a_player_sees_their_own_hand_and_the_backs_of_the_others():
    game = example("hearts", seed=1)
    whole, lines = str(game).splitlines(), board.view_text(game, 2).splitlines()
    assert lines[2] == whole[2]
    assert lines[0] == "player 1, 0 points: " + " ".join(["??"] * 13)
    pieces = [
        each["piece"]["text"] for each in Sight(game, 2).picture()["cells"] if "piece" in each
    ]
    assert (len(pieces), pieces.count("?")) == (52, 39)
    assert board.view_text(game, None).count("??") == 52


def test_a_games_own_view_is_never_given_the_true_position():
    class Careless(Letters):
        def outplay_view(self, viewer):
            return json.dumps([self.deck, self.aside])

    game = Careless(1)
    others = (outplay.redeal(game, 0, random.Random(seed)) for seed in range(5))
    assert len({board.view_text(each, 0) for each in others}) == 1


def test_the_seed_is_no_part_of_a_redeal():
    game = Letters(7)
    game.seed = 7
    assert (outplay.redeal(game, 0).seed, game.seed) == (None, 7)


def test_only_moves_made_face_down_are_masked():
    game, told = SetTricks(1), []
    while moves := hooks.legal_moves(game):
        told.append(seen_text(game, moves[0], 1) != "?")
        game = game.after(moves[0])
    assert told == [False, True, False, *[True] * 9]
    assert [seen_text(Pennies(), "H", viewer) for viewer in (0, 1, None)] == ["H", "?", "?"]
    for letters, _ in positions("Letters", 2):  # a wrong guess changes nothing, yet all hear it
        assert all(seen_text(letters, move, 1 - letters.turn) != "?" for move in letters.moves())


def test_a_last_card_that_is_put_away_is_masked_though_there_was_no_choice():
    game = SetTricks(1)
    card = game.hands[0].pop()
    game.hands[0], game.hands[2] = {card}, game.hands[2] | game.hands[0]
    assert seen_text(game, card, 1) == "?"


@pytest.mark.parametrize(
    ("texts", "common"),
    [
        (["hand: [10, 3]", "hand: [7, 12]"], "hand: [?, ?]"),
        (["a ..S. b", "a S... b"], "a ?.?. b"),
        (["has: A B; ok", "has: C; ok"], "has: ?; ok"),
        (["top\nA\nB\nend", "top\nC\nend"], "top\n?\nend"),
    ],
)
def test_what_differs_is_masked(texts, common):
    assert masking.common_text(texts) == common
