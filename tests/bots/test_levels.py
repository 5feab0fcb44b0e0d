import json
import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import outplay
from outplay.bots.built_in.levels import NODES, SIMULATIONS, STRENGTHS
from outplay.engine.core.skill import Skill
from outplay.games.connect4 import ConnectFour
from tests.support.games import Stones
from tests.support.shared import EXAMPLES

LEVELS = ("easy", "medium", "hard", "expert")
CONNECT4 = ConnectFour()
SAMPLE = Path(__file__).parent.parent / "arena" / "samples" / "levels-v1.json"


def moves_of(name, game, seeds=20, options=""):
    return [outplay.load_bot(f"{name}:seed={n}{options}").search(game).move for n in range(seeds)]


@pytest.mark.parametrize("name", [*LEVELS, "level:strength=0"])
def test_every_level_takes_a_win_that_is_one_move_away(name):
    bot = outplay.load_bot(name)
    assert {bot.search(CONNECT4.after(1, 2, 1, 2, 1, 2)).move for _ in range(10)} == {1}


@pytest.mark.parametrize("name", LEVELS[1:])
def test_from_medium_up_a_threat_is_always_blocked(name):
    assert set(moves_of(name, CONNECT4.after(1, 2, 1, 2, 1), seeds=5)) == {1}


def test_easy_misses_a_threat_only_when_it_has_not_looked_that_far():
    threatened = CONNECT4.after(1, 2, 1, 2, 1)
    results = [outplay.load_bot(f"easy:seed={n}").search(threatened) for n in range(60)]
    missed = [result for result in results if result.move != 1]
    assert 0 < len(missed) < len(results) / 2
    assert {result.depth for result in missed} == {1}


def test_easy_varies_among_the_good_moves_and_never_takes_the_worst():
    chosen = set(moves_of("easy", CONNECT4, seeds=60))
    assert len(chosen) > 1
    assert not chosen & {1, 7}


def near_best(merits, slack, seed):
    return Skill(slack=slack, random_state=seed).pick(merits, [0] * len(merits), len(merits))


@given(
    st.lists(st.integers(-99, 99), min_size=1), st.floats(0, 1), st.integers(-9, 9), st.integers()
)
def test_a_near_best_move_is_no_worse_than_a_middling_one_on_any_scale(merits, slack, power, seed):
    chosen = near_best(merits, slack, seed)
    assert merits[chosen] >= sorted(merits)[len(merits) // 2]
    assert near_best([each * 16.0**power for each in merits], slack, seed) == chosen


def test_infinite_estimates_are_ranked_like_any_other():
    assert near_best([1, math.inf, -math.inf], 1, 0) == 1
    assert near_best([-math.inf, -math.inf, 2], 1, 0) == 2


@pytest.mark.parametrize("spec", ["connect4", EXAMPLES / "domineering.py"])
def test_a_seed_fixes_the_move_and_a_higher_level_does_more_work(spec):
    game, work = outplay.load_game(spec), []
    for name in LEVELS:
        first = outplay.load_bot(f"{name}:seed=1").search(game)
        again = outplay.load_bot(f"{name}:seed=1").search(game, on_progress=lambda result: None)
        assert (first.move, first.nodes) == (again.move, again.nodes)
        assert [each.move for each in first.candidates] == list(game.moves())
        assert first.line[0] == first.move
        work.append(first.nodes + first.simulations)
    assert work == sorted(set(work))


def test_easy_plays_the_same_whether_or_not_the_rules_compile():
    game = outplay.load_game(EXAMPLES / "domineering.py")
    assert moves_of("easy", game, 5, ",compile=False") == moves_of("easy", game, 5, ",compile=True")


def test_the_notice_of_python_rules_says_what_expert_really_gets(caplog):
    class Complex(Stones):
        def play(self, move):
            super().play(int((move * 1j).imag))

    result = outplay.load_bot("expert:seed=1").search(Complex(61), root_moves=[1])
    assert not result.compiled
    for work, unit in ((NODES, "nodes"), (SIMULATIONS, "simulations")):
        assert f"{work.at(1, False):,} {unit} in place of {work.at(1, True):,}" in caplog.text
        assert work.at(STRENGTHS["easy"], False) == work.at(STRENGTHS["easy"], True)


def test_expert_never_loses_tictactoe():
    result = outplay.match("tictactoe", ["expert", "easy"], 30, openings=0, seed=1, jobs=0)
    assert result.pairings[0].losses == 0


class Selfish(outplay.Game):
    def __init__(self):
        self.taken, self.turn = [0, 0], 0

    def moves(self):
        return () if self.taken[1] else (1, 2, 9)

    def play(self, move):
        self.taken[self.turn] = move
        self.turn = 1 - self.turn

    def payoff(self, player):
        return self.taken[player]


def test_a_level_plays_a_game_whose_payoffs_have_no_constant_sum():
    assert moves_of("hard", Selfish(), seeds=3) == [9] * 3


@pytest.mark.parametrize("name", LEVELS)
def test_a_level_takes_the_common_options_and_the_arguments_of_search(name):
    bot = outplay.load_bot(f"{name}:seconds=0,seed=1,memory_mb=1,reuse=True,compile=False")
    for _ in range(2):
        result = bot.search(CONNECT4, root_moves=[1, 7])
        assert (result.move in (1, 7), result.compiled, result.nodes) == (True, False, 0)
    with pytest.raises(outplay.GameOver):
        bot.search(CONNECT4.after(1, 2, 1, 2, 1, 2, 1))


class Leftmost:
    def search(self, game):
        return next(iter(game.moves()))


class WithLevels(ConnectFour):
    outplay_levels = {"easy": Leftmost(), "medium": "alphabeta:depth=5", "hard": 0.1}


def test_a_game_may_define_some_of_its_own_levels():
    game = WithLevels()
    assert outplay.load_bot("easy").search(game).move == 1
    result = outplay.load_bot("medium:compile=False").search(game)
    assert (result.depth, result.compiled) == (5, False)
    assert moves_of("hard", game) == moves_of("easy", CONNECT4)
    assert moves_of("expert", game, 1) == moves_of("expert", CONNECT4, 1)


@pytest.mark.parametrize("levels", [{"novice": 0}, {"easy": 2}, {"easy": "easy"}, {"easy": []}, 3])
def test_a_games_bad_level_is_named(levels):
    game = type("Odd", (ConnectFour,), {"outplay_levels": levels})()
    with pytest.raises(outplay.RulesError, match=r"Odd\.outplay_levels"):
        outplay.load_bot("easy").search(game)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_calibration_of_version_1_sets_the_strength(encoding, tmp_path):
    (path := tmp_path / "levels.json").write_text(SAMPLE.read_text(), encoding, newline="\r\n")
    strength = json.loads(SAMPLE.read_text())["strengths"]["medium"]
    calibrated = outplay.load_bot(f"medium:seed=1,calibration={path}").search(CONNECT4)
    direct = outplay.load_bot(f"level:seed=1,strength={strength}").search(CONNECT4)
    assert calibrated.candidates == direct.candidates
    assert calibrated.candidates != outplay.load_bot("medium:seed=1").search(CONNECT4).candidates


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 1', '"version": 2', "version 2"),
        ('"ConnectFour"', '"Nim"', "is for Nim, not for ConnectFour"),
        ('"expert": 1.0', '"expert": 7', "the strength of expert"),
        ('"easy": 0.1,', "", "the strength of easy"),
        ('"version": 1,', '"version": 1', "line 4"),
        ("outplay.levels", "other", "not a calibration"),
    ],
)
def test_a_bad_calibration_is_refused(old, new, message, tmp_path):
    (path := tmp_path / "levels.json").write_text(SAMPLE.read_text().replace(old, new))
    with pytest.raises(outplay.InputError, match=message):
        outplay.load_bot(f"hard:calibration={path}").search(CONNECT4)


@pytest.mark.parametrize("spec", ["level:strength=1.5", "easy:strength=1", "easy:calibration=3"])
def test_a_bad_option_is_refused(spec):
    with pytest.raises(outplay.InputError, match=spec.split(":")[1].split("=")[0]):
        outplay.load_bot(spec)
