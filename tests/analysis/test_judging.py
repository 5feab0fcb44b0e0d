import random
from xml.etree import ElementTree

import pytest

import outplay
from outplay.analysis import graphs
from outplay.analysis.judging import Judge
from outplay.analysis.scale import scale_of
from outplay.formats.saved import SavedGame
from outplay.loading.bots import Guest
from outplay.loading.positions import load_history
from tests.support.files import random_game
from tests.support.games import Estimated, Graph
from tests.support.oracles import reference
from tests.support.shared import shared_file

SOLVER = outplay.AlphaBeta(depth=9, compile=False)


class Race(outplay.Game):
    """Each takes 0, 1 or 9 points a turn. No search here sees the end."""

    def __init__(self, unit, offset):
        self.unit, self.offset, self.lead, self.turn, self.left = unit, offset, 0, 0, 12

    def moves(self):
        return [0, 1, 9] if self.left else []

    def play(self, move):
        self.lead += -move if self.turn else move
        self.turn, self.left = 1 - self.turn, self.left - 1

    def payoff(self, player):
        return 1 if (self.lead > 0) == (player == 0) else -1

    def evaluate(self, player):
        return self.offset + self.unit * (-self.lead if player else self.lead)


def played(start, moves):
    return SavedGame("test", start, tuple(moves), tuple(map(str, moves)))


def scale_for(saved):
    return scale_of(saved.start, saved.position())


def judged(saved, bot):
    return list(Judge(bot, scale_for(saved)).verdicts(saved))


def random_line(start, seed):
    game, rng, moves = start.copy(), random.Random(seed), []
    while not game.is_over():
        moves.append(rng.choice(list(game.moves())))
        game.play(moves[-1])
    return played(start, moves)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize(("kind", "depth"), [(Graph, 40), (Estimated, 2)])
def test_each_value_is_minimaxs_and_no_bound(kind, depth, seed):
    saved = random_line(kind(seed), seed)
    verdicts = judged(saved, outplay.AlphaBeta(depth=depth, compile=False))
    for game, move, verdict in zip(saved.positions(), saved.moves, verdicts, strict=False):
        truth = reference.verdicts(game, depth)
        assert verdict.player == game.turn
        assert verdict.value.number == truth[move].value
        assert verdict.best_value.number == max(truth.values()).value
        assert verdict.loss >= 0


@pytest.mark.parametrize("seed", range(4))
def test_a_blunder_is_a_move_that_changes_the_outcome(seed):
    saved = random_game("tictactoe", seed)
    for game, move, verdict in zip(
        saved.positions(), saved.moves, judged(saved, SOLVER), strict=False
    ):
        truth = reference.verdicts(game)
        is_worse = truth[move].value < max(truth.values()).value
        assert (verdict.mark == "blunder") == (verdict.better is not None) == is_worse


@pytest.mark.parametrize(("unit", "offset"), [(1, 0), (1e6, 0), (1e-4, 0.5)])
def test_marks_do_not_depend_on_the_scale_of_evaluate(unit, offset):
    saved = played(Race(unit, offset), [9, 9, 0, 9, 9])
    verdicts = judged(saved, outplay.AlphaBeta(depth=2, compile=False))
    assert [each.mark for each in verdicts] == [None, None, "blunder", None, None]
    plain = judged(played(Race(1, 0), saved.moves), outplay.AlphaBeta(depth=2, compile=False))
    assert [each.loss for each in verdicts] == pytest.approx([each.loss for each in plain])


class RaceOfThree(Race):
    num_players = 3

    def play(self, move):
        self.lead += -move if self.turn else move
        self.turn, self.left = (self.turn + 1) % 3, self.left - 1


@pytest.mark.parametrize("unit", [0.01, 1000])
def test_each_of_three_players_has_a_curve_on_any_scale(unit):
    saved = played(RaceOfThree(unit, 0), [9, 0, 9, 9])
    verdicts = judged(saved, outplay.MaxN(depth=1, compile=False))
    assert [each.loss > 0.04 for each in verdicts] == [False, True, False, False]
    assert [len(curve.points) for curve in graphs.curves_of(verdicts, scale_for(saved))] == [
        2,
        1,
        1,
    ]


def test_a_roll_of_the_dice_is_listed_but_not_judged():
    saved = random_game(str(shared_file("cases/games/pig.py")), 1, plies=8)
    verdicts = judged(saved, outplay.Expectimax(depth=2, compile=False))
    assert {(each.player == outplay.CHANCE, each.value is None) for each in verdicts} == {
        (True, True),
        (False, False),
    }


def test_a_win_outranks_an_estimate_that_is_a_larger_number():
    saved = load_history("chess", "k7/8/1K6/8/8/8/8/7R w - -", "Rh7")
    (verdict,) = judged(saved, outplay.AlphaBeta(depth=1, compile=False))
    assert verdict.value.number > verdict.best_value.number == 1
    assert verdict.better == "Rh8#"


class KnowsNoRootMoves:
    def search(self, game):
        return SOLVER.search(game)


class GivesOnlyMoves:
    def search(self, game):
        return SOLVER.search(game).move


def test_a_bot_of_ones_own_gives_what_it_can():
    saved = load_history("tictactoe", None, "b2 b1 a1 a2")
    expected = judged(saved, SOLVER)
    assert judged(saved, Guest(KnowsNoRootMoves())) == expected
    verdicts = judged(saved, Guest(GivesOnlyMoves()))
    assert {each.value for each in verdicts} == {None}
    assert verdicts[1].better == expected[1].better


def test_the_graph_is_the_first_players_and_its_text_stays_text():
    saved = load_history("tictactoe", None, "b2 b1 a1 c3 c2")
    (curve,) = graphs.curves_of(judged(saved, SOLVER), scale_for(saved))
    assert [point.standing for point in curve.points] == [0, 1, 1, 1, 0]
    lines = graphs.text_lines(curve)
    assert (lines[0], lines[4]) == ("  won    " + "█" * 9, "level ───!!!──────!!!")
    picture = ElementTree.fromstring(graphs.to_svg([curve], ["<b>&\x00"]))
    assert {"<b>&", "b1??"} <= set(picture.itertext())
