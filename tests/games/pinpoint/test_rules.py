"""Pinpoint's rules, against worked cases and a plain scorer."""

import itertools
import json
import math
from collections import Counter

import pytest

import outplay
from tests.support.pinpoint import CELLS, PlainPinpoint, position, random_game
from tests.support.shared import shared_file


def texts(game):
    return [game.format_move(move) for move in game.moves()]


def test_the_worked_cases():
    for case in json.loads(shared_file("cases/pinpoint.json").read_text()):
        game, points = outplay.load_game("pinpoint"), []
        for text in case["moves"].split():
            before, game = sum(game.scores), game.after(text)
            points += [sum(game.scores) - before] * ("@" in text)
        assert (points, game.scores) == (case["points"], case["scores"]), case["name"]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_games_agree_with_a_plain_scorer(players):
    reversals = 0
    for seed in range(6):
        plain = PlainPinpoint(players)
        for game, move in random_game(f"pinpoint:players={players},jokers=0.2", seed):
            assert game.scores == plain.scores
            if "" in plain.hands:
                assert game.turn == outplay.CHANCE
            else:
                assert (game.turn, sorted(texts(game))) == (
                    plain.player,
                    sorted(plain.placements()),
                )
            plain.play(game.format_move(move))
        end, (second, best) = game.after(move), sorted(plain.scores)[-2:]
        assert len(plain.pins) == 100
        assert [end.payoff(player) for player in range(players)] == [
            score - (second if score == best else best) for score in plain.scores
        ]
        reversals += plain.reversals
    assert reversals > 10


def test_the_points_that_are_kept_for_every_empty_cell_stay_right():
    plain = PlainPinpoint(2)
    for number, (game, move) in enumerate(random_game("pinpoint:jokers=1", seed=1)):
        if game.turn != outplay.CHANCE and number % 3 == 0:
            for each, text in zip(game.moves(), texts(game), strict=True):
                assert game.points(each) == plain.points(CELLS[text[3:]], text[1])
        plain.play(game.format_move(move))


@pytest.mark.parametrize("jokers, outcomes", [(0.05, 70), (0, 35), (1, 1)])
def test_a_deal_is_as_likely_as_four_separate_draws(jokers, outcomes):
    game, expected = outplay.load_game(f"pinpoint:jokers={jokers}"), Counter()
    shares = {**dict.fromkeys("RGPY", (1 - jokers) / 4), "J": jokers}
    for pins in itertools.product(shares, repeat=4):
        if chance := math.prod(map(shares.get, pins)):
            expected[game.parse_move("".join(pins))] += chance
    assert len(expected) == outcomes
    assert {move: game.chance_weight(move) for move in game.moves()} == pytest.approx(expected)


def test_two_long_lines_each_score_and_their_shared_pin_turns_once():
    game = position("P,R", P="b1 c1 d1 e1 f1 a2 a3 a5 a6", p="a4", Y="g1").after("P@a1")
    turned = position("-,R", Y="a1 b1 c1 d1 e1 f1 g1 a2 a3 a5 a6", p="a4")
    assert game.scores == [20, 0]
    assert game.to_text().split()[0] == turned.to_text().split()[0]


def test_no_deal_follows_the_last_cell():
    game = position("R,GG", "3,4", Y=" ".join(CELLS.keys() - {"a1"})).after("R@a1")
    assert (game.is_over(), game.payoff(0), game.payoff(1)) == (True, 0, 0)


@pytest.mark.parametrize(
    "options, cause",
    [
        *((f"players={bad}", "must be 2, 3 or 4") for bad in (1, 5, 2.5, "true", "two")),
        *((f"jokers={bad}", "jokers must be a number from 0 to 1") for bad in (-1, 2, "nan", "x")),
        ("centre=inf", "centre must be a number"),
        (f"line2={10**400}", "line2 must be a number"),
        ("leader_share=2", "leader_share must be a number from 0 to 1"),
        ("center=3", "Did you mean 'centre'"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_option_is_refused(options, cause):
    with pytest.raises(outplay.InputError, match=cause):
        outplay.load_game(f"pinpoint:{options}")


def test_it_passes_check_and_compiles():
    report = outplay.check(outplay.load_game("pinpoint"), games=1)
    assert (report.problems, report.compiled) == ((), True)


def test_compiled_rules_count_the_moves_that_python_does():
    game = position("RJ,G", R="a1 b1 c1 d1 e1", Y=" ".join(list(CELLS)[52:]))
    assert outplay.perft(game, 3, compile=True) == (5 * 47) * 46 * 70
