"""What Pinpoint says of a move must be true."""

import re
from collections import Counter

import pytest

from tests.support.pinpoint import CELLS, PlainPinpoint, position, random_game


def reasons(game, text):
    return game.outplay_reasons(game.parse_move(text))


def test_points_are_given_by_pattern_and_the_evaluation_by_term():
    assert reasons(position("PP,R", P="c3 d3 c4 e4 f4"), "P@d4") == [
        "Scores 16: square on a centre (8), line of 4 (4), pair (2 x 2).",
        "Sets a trap on e3, where purple, which no opponent holds, would score 13: "
        "square (4), line of 3 (3), pair (3 x 2).",
        "Is worth +16.44 in the evaluation: points +16, lines +0.29, centre +0.15.",
    ]


@pytest.mark.parametrize(
    "game, move, sentence",
    [
        (
            position("GG,J", R="a1 b1 c1"),
            "G@d1",
            "Blocks the line of 3 on a1-c1: an opponent holds red, which would have scored 4 here.",
        ),
        (position("GJ,Y", R="a1 b1 c1"), "G@j1", "Keeps a Joker, though JR@b2 would score 6."),
        (
            position("RG,Y", R="a1 b1 c1 d1", r="e1"),
            "R@f1",
            "Reverses 5 pins from red to green, which only this player holds.",
        ),
        (
            position("RR,G,G", "0,0,16"),
            "R@a1",
            "Player 3 leads by 16, so the evaluation gives them 75% of its defence.",
        ),
    ],
)
def test_a_reason_is_given_where_it_holds(game, move, sentence):
    assert sentence in reasons(game, move)


@pytest.mark.parametrize(
    "game, move",
    [
        (position("GG,Y", R="a1 b1 c1"), "G@d1"),
        (position("GG,G", G="c3 d3"), "G@c4"),
        (position("GY,R", G="c3 d3"), "G@c4"),
        (position("JJ,G,G", "0,0,15"), "JR@a1"),
    ],
    ids=["a line that is not held", "an opponent's chance", "a colour used up", "a small lead"],
)
def test_nothing_more_is_claimed(game, move):
    assert [reason.split()[0] for reason in reasons(game, move)] == ["Scores", "Is"]


def listed_points(text):
    counted = re.findall(r"\((?:(\d) x )?(\d+)\)", text)
    return sum(int(count or 1) * int(points) for count, points in counted) or 1


def holds(hand, colour):
    return bool({colour, "J"} & set(hand))


def test_the_figures_in_random_games_are_those_of_a_plain_scorer():
    seen = Counter()
    for seed in range(4):
        plain = PlainPinpoint(2)
        for game, move in random_game("pinpoint:jokers=0.1", seed):
            text, player, said = game.format_move(move), plain.player, game.outplay_reasons(move)
            cell, before = CELLS.get(text.partition("@")[2]), dict(plain.pins)
            worth = {colour: plain.points(cell, colour) for colour in "RGPY"} if cell else {}
            plain.play(text)
            mine, theirs, after = plain.hands[player], plain.hands[1 - player], game.after(move)
            for reason in said:
                seen[kind := reason.split()[0]] += 1
                if kind == "Scores":
                    claimed = int(re.search(r"\d+", reason)[0])
                    assert claimed == listed_points(reason) == worth[text.split("@")[0][-1]]
                elif kind == "Blocks":
                    *ends, name, points = re.search(
                        r"on (\w+)-(\w+): .* holds (\w).* (\d+) here", reason
                    ).groups()
                    assert {before[CELLS[end]] for end in ends} == {name.upper()}
                    assert holds(theirs, name.upper()) and worth[name.upper()] == int(points)
                elif kind == "Sets":
                    at, name, points = re.search(r"on (\w+), where (\w).* (\d+):", reason).groups()
                    assert holds(mine, name.upper()) and not holds(theirs, name.upper())
                    assert CELLS[at] not in plain.pins
                    assert plain.points(CELLS[at], name.upper()) == int(points)
                elif kind == "Keeps":
                    assert "J" in mine
                elif kind == "Is" and mine:
                    gain = after.evaluate(player) - game.evaluate(player)
                    assert float(reason.split()[2]) == pytest.approx(gain, abs=0.01)
    assert seen.keys() >= {"Scores", "Blocks", "Sets", "Keeps", "Reverses", "Is"}
