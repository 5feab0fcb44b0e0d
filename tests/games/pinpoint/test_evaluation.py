"""Pinpoint's evaluation, term by term."""

import pytest

import outplay
from outplay.games.pinpoint.lookahead import WIDTH, Lookahead
from tests.support.pinpoint import position, random_game

ROW = ["a1", "b1", "c1", "d1", "e1", "f1"]
NO_TERMS = "scale=1 centre=0 divide=0"


def terms_of(game, text):
    """What the placement adds to its player's evaluation, beyond its points."""
    after = game.after(text)
    assert after.evaluate(1) == -after.evaluate(0)
    return after.evaluate(0) - after.payoff(0)


@pytest.mark.parametrize("length, weight", [(1, 0), (2, 2), (3, 8), (4, 25), (5, 75), (6, 150)])
def test_a_line_is_credited_to_the_player_who_extends_it(length, weight):
    game = position("RR,G", options=NO_TERMS, R=" ".join(ROW[: length - 1]))
    assert terms_of(game, f"R@{ROW[length - 1]}") == weight
    if weight:
        setattr(game, f"line{length}", 1000)
        assert terms_of(game, f"R@{ROW[length - 1]}") == 1000


@pytest.mark.parametrize(
    "cell, value", [("a1", 0), ("c3", 15), ("i7", 15), ("c10", 0), ("e1", 3), ("j6", 3), ("e5", 3)]
)
def test_a_cell_is_credited_near_a_centre_and_beside_a_dividing_line(cell, value):
    assert terms_of(position("RR,G", options="scale=2 divide=3"), f"R@{cell}") == 2 * value


@pytest.mark.parametrize("hand, pins, value", [("R", 4, 9), ("J", 4, 9), ("G", 4, 0), ("R", 3, 0)])
def test_a_block_is_credited_for_a_held_line_of_four(hand, pins, value):
    game = position(f"YY,{hand}", options=f"{NO_TERMS} block=9", R=" ".join(ROW[:pins]))
    assert terms_of(game, f"Y@{ROW[pins]}") == value


@pytest.mark.parametrize("jokers", [0, 0.05, 0.6])
def test_the_closed_form_is_the_mean_over_all_seventy_deals(jokers):
    dealing = [g for g, _ in random_game(f"pinpoint:jokers={jokers}", 3) if g.turn < 0]
    for game in dealing[3::6]:
        [empty] = [player for player, hand in enumerate(game.hands) if not any(hand)]
        mean = 0
        for deal in game.moves():
            dealt = game.after(deal)
            dealt.placer = empty
            mean += game.chance_weight(deal) * max(map(dealt.points, dealt.moves()))
        assert game.evaluate(empty) - dealt.evaluate(empty) == pytest.approx(mean)


@pytest.mark.parametrize(
    "scores, weights",
    [
        ("0,15,0", [1, 1]),
        ("0,16,0", [1.5, 0.5]),
        ("0,30,20", [1, 1]),
        ("40,0,0", [1, 1]),
        ("0,0,0,16", [0.25, 0.25, 1.5]),
    ],
)
def test_the_defence_shifts_to_an_opponent_who_leads_by_more_than_fifteen(scores, weights):
    for opponent, weight in enumerate(weights, 1):
        game = position(",".join("R" * (len(weights) + 1)), scores, "scale=1 defence=2")
        game.credit[opponent] = 1
        assert game.evaluate(0) - game.payoff(0) == -weight


def test_a_search_keeps_the_leader_of_its_root():
    game = position("GG,RR,YY", "0,15,0", "scale=0", R="a1 b1 c1")
    ahead = Lookahead(game)
    for text in "G@j10", "R@d1":
        ahead.play(game.parse_move(text))
        game = game.after(text)
    assert game.payoff(1) > 15
    assert ahead.evaluate(0) == -15 + 1 - 4 / 2


def test_only_a_search_narrows_the_moves_and_only_past_its_root():
    game = outplay.load_game("pinpoint").after("RGPY", "RGPJ")
    ahead = Lookahead(game)
    assert list(ahead.moves()) == list(game.moves())
    ahead.play(game.parse_move("Y@a1"))
    assert len(list(ahead.moves())) == WIDTH
    assert len(list(game.after("Y@a1").moves())) == 7 * 99
