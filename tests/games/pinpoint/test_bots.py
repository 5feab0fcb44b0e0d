"""Each behaviour of each Pinpoint level, in a position where the one below need not show it."""

import math
import threading
from collections import Counter

import pytest

import outplay
from outplay.games.pinpoint.lookahead import Lookahead
from tests.support.pinpoint import position, random_game

LEVELS = ("easy", "medium", "hard", "expert")
NEAR_CENTRES = {f"{column}{row}" for column in "bcdghi" for row in (2, 3, 4, 7, 8, 9)}
MIDGAME = [game for game, _ in random_game("pinpoint", 4) if game.turn >= 0]


def choice(level, game, seed=1):
    result = outplay.load_bot(f"{level}:seed={seed},compile=true").search(game)
    return game.format_move(result.move)


def cells(level, game):
    """Where the level plays, with twenty seeds."""
    return {choice(level, game, seed).split("@")[1] for seed in range(20)}


def test_easy_plays_anywhere_and_spends_jokers_at_random():
    game = position("GJ,RR", R="a1 b1 c1")
    moves = [choice("easy", game, seed) for seed in range(100)]
    assert len(set(moves)) > 80
    assert Counter(move.split("@")[0] for move in moves).keys() == {"G", "JR", "JG", "JP", "JY"}


def test_medium_takes_the_most_points():
    game = position("GP,RR", G="a1 b1 a2", P="c5 d5 e5")
    assert cells("medium", game) == {"b2"} != cells("easy", game)


@pytest.mark.parametrize("opponent", ["RP", "JP"])
def test_medium_blocks_a_held_line_of_three(opponent):
    game = position(f"GY,{opponent}", R="a1 b1 c1", G="j10")
    assert cells("medium", game) == {"d1"} != cells("easy", game)


@pytest.mark.parametrize(
    "game",
    [
        position("GY,PP", R="a1 b1 c1", G="j10"),
        position("GY,RP", R="b1 c1", G="j10"),
        position("GY,RP", R="a1 b1 c1", G="j10 i9 h8 g7"),
    ],
    ids=["not held", "too short", "gives up as much as it denies"],
)
def test_medium_scores_where_a_block_is_not_called_for(game):
    assert "d1" not in cells("medium", game)


def test_hard_blocks_a_held_line_of_four():
    game = position("GY,RP", R="a1 b2 c3 d4", P="j10 i9 h8 f7")
    assert cells("medium", game) == {"g7"}
    assert cells("hard", game) == cells("expert", game) == {"e5"}


def test_hard_contests_the_centres():
    game = position("RG,PY")
    assert not cells("medium", game) <= NEAR_CENTRES
    assert cells("hard", game) | cells("expert", game) <= NEAR_CENTRES


def test_hard_keeps_a_joker_that_would_score_seven():
    game = position("GJ,YY", R="a1 b2 c3 d4 f5")
    assert choice("medium", game) == "JR@e5"
    assert choice("hard", game).startswith("G@") and choice("expert", game).startswith("G@")


def test_hard_spends_a_joker_to_score_eight():
    assert choice("hard", position("GJ,YY", R="a1 b1 c1 d1 e2 e3")) == "JR@e1"
    game = position("RJ,GG", R="c1 d1 e1 f1 g1", P="j10 j9 i10")
    assert choice("medium", game).startswith("R@")
    assert choice("hard", game) == choice("expert", game) == "JP@i9"


def test_hard_spends_a_joker_to_block_a_line_of_four_only_if_that_is_held():
    pins = {"R": "a1 b2 c3 d4", "G": "f5 g5"}
    assert choice("hard", position("RJ,RR", **pins)) == "JG@e5"
    assert choice("hard", position("YJ,PP", **pins)).startswith("Y@")


def test_a_hand_of_jokers_is_played_freely():
    result = outplay.load_bot("hard").search(position("JJ,RR", R="a1 b2 c3 d4"))
    assert all(each.value < math.inf for each in result.candidates)


def test_expert_sets_up_a_double_threat():
    game = position("GG,YY", G="c3 d3 j10 j9 j8 j7", P="i10 i9 i8 i7 i6")
    assert choice("hard", game) == "G@j6"
    trap = game.after(choice("expert", game))
    assert max(trap.offers[1]) == 8 + 2 + 2 + 2 > max(game.offers[1])


def test_expert_holds_a_reversal_back_until_it_has_gained_from_the_line():
    game = position("RR,YY", R="c1 d1 e1 f1 g1")
    assert choice("hard", game) in ("R@b1", "R@h1")
    assert choice("expert", game) == "R@d2"
    assert choice("expert", game.after("R@d2", "Y@e2")) in ("R@b1", "R@h1")


def test_expert_reverses_at_once_into_a_colour_that_only_it_holds():
    game = position("RG,YY", R="c1 d1 e1 f1 g1")
    assert choice("expert", game) in ("R@b1", "R@h1")


def test_expert_counts_what_its_next_hand_can_expect():
    """Both squares are open to a fresh hand, and the opponent can close only one."""
    game = position("G,Y", R="j10 j9 i10", P="a10 a9 b10")
    hard, expert = (outplay.load_bot(level).search(game) for level in ("hard", "expert"))
    assert hard.value < 1
    assert expert.value - hard.value > 10 * (1 - (0.95 * 3 / 4) ** 4)


def threats(scores):
    """The second player can score 14 on d4, and the third 10 on i9."""
    return position("GG,RR,PP", scores, R="c3 d3 c4 a10 b10 c10", P="j10 j9 i10")


@pytest.mark.parametrize("level", ["hard", "expert"])
def test_a_leader_is_turned_on_at_sixteen_points_but_not_at_fifteen(level):
    assert choice(level, threats("0,0,15")) == "G@d4"
    assert choice(level, threats("0,0,16")) == "G@i9"
    assert choice("medium", threats("0,0,16")) != "G@i9"


def minimax(game, depth, player):
    if depth == 0:
        return game.evaluate(player)
    values = []
    for move in game.moves():
        after = game.copy()
        after.play(move)
        values.append(minimax(after, depth - 1, player))
    return max(values) if game.turn == player else min(values)


@pytest.mark.parametrize("level, depth", [("hard", 2), ("expert", 3)])
def test_the_value_is_that_of_plain_minimax(level, depth):
    for game in MIDGAME[92:97]:
        game = game.copy()
        hand = game.hands[game.turn]
        hand[0], hand[4] = hand[0] + hand[4], 0
        result = outplay.load_bot(f"{level}:compile=true").search(game)
        assert (result.depth, result.compiled) == (depth, True)
        assert result.value == pytest.approx(minimax(Lookahead(game), depth, game.turn))


def best_reply(game, player, may_reply=True):
    """Of the opponents, one plays what harms most, and the others their first move."""
    values = []
    for place, move in enumerate(game.moves()):
        after = game.copy()
        after.play(move)
        if game.turn == player:
            values.append(after.evaluate(player))
        elif may_reply or place == 0:
            values.append(best_reply(after, player, may_reply and place == 0))
    return max(values) if game.turn == player else min(values)


def test_with_three_players_the_value_is_that_of_plain_best_reply_search():
    placing = [game for game, _ in random_game("pinpoint:players=3", 1) if game.turn >= 0]
    for game in placing[80:90:3]:
        result, ahead = outplay.load_bot("expert:compile=true").search(game), Lookahead(game)
        ahead.play(result.move)
        game.after(*result.line)
        assert result.value == pytest.approx(best_reply(ahead, game.turn))


@pytest.mark.parametrize("level", LEVELS)
def test_a_result_speaks_of_the_real_game(level):
    for game in MIDGAME[5::9] + MIDGAME[-2:]:
        before, reports = game.to_text(), []
        result = outplay.load_bot(level).search(game, on_progress=reports.append)
        for each in (*reports, result):
            game.after(*each.line)
            assert [candidate.move for candidate in each.candidates] == list(game.moves())
            assert not each.proven
        assert game.to_text() == before


@pytest.mark.parametrize("level", LEVELS)
def test_a_level_takes_the_common_options(level):
    game, stop = position("GJ,RY", R="a1 b1 c1"), threading.Event()
    stop.set()
    assert outplay.load_bot(level).search(game, stop=stop).move in game.moves()
    assert outplay.load_bot(f"{level}:seconds=0").search(game).depth <= 1
    assert outplay.load_bot(level).search(game, root_moves=["JP@j1"]).move == game.parse_move(
        "JP@j1"
    )
    for bad in {"root_moves": []}, {"root_moves": 3}, {"on_progress": 3}, {"stop": 3}:
        with pytest.raises(outplay.InputError):
            outplay.load_bot(level).search(game, **bad)
    with pytest.raises(outplay.GameOver):
        outplay.load_bot(level).search(MIDGAME[-1].after(next(MIDGAME[-1].moves())))


def test_python_and_native_code_agree():
    python, native = (outplay.load_bot(f"expert:compile={c}") for c in ("false", "true"))
    for game in MIDGAME[85:89]:
        slow, fast = python.search(game), native.search(game)
        assert (slow.line, slow.value, slow.compiled) == (fast.line, fast.value, False)


def test_a_level_at_a_deal_gives_the_expected_value():
    game = MIDGAME[94].after(next(MIDGAME[94].moves()))
    assert game.turn == outplay.CHANCE
    expected = outplay.Expectimax(depth=1, compile=False).search(game).value
    assert outplay.load_bot("hard:compile=false").search(game).value == expected


def test_a_level_does_not_try_every_way_to_deal_the_first_hands():
    result = outplay.load_bot("expert").search(outplay.load_game("pinpoint"))
    assert 0 < result.nodes < 70 * 70 * 100


def test_its_bots_refuse_another_game():
    with pytest.raises(outplay.UnsupportedGameError, match="only Pinpoint"):
        outplay.load_bot("outplay.games.pinpoint.bots:Hard").search(outplay.load_game("connect4"))
