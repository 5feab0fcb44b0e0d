"""easyAI's games as native code. The same games as Python are the oracle."""

import inspect
import logging

import numpy as np
import pytest
from easyAI import AI_Player, Human_Player, Negamax

import outplay
from outplay.adapters import EasyAIPlayer, from_easyai
from tests.adapters.bundled import BUNDLED, bundled
from tests.adapters.test_easyai import Pile, Take
from tests.support.commands import run


def answers(game, mode):
    searched = outplay.Minimax(depth=2, compile=mode).search(game)
    sampled = outplay.UCT(simulations=10, seed=1, compile=mode).search(game)
    return (
        outplay.perft(game, 2, compile=mode),
        [(each.move, each.value) for each in searched.candidates],
        [(each.move, each.value, each.visits) for each in sampled.candidates],
    )


def assert_native(game):
    assert answers(game, True) == answers(game, False)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_game_runs_natively(name):
    assert_native(from_easyai(bundled(name), BUNDLED[name][1]))


@pytest.mark.parametrize(
    "wrap, unwrap",
    [
        (lambda n: (n, 0), lambda move: move[0]),
        (lambda n: [n, [0, 1]], lambda move: move[0] * len(move[1])),
        (lambda n: ([n, 0], [0, 0]), lambda move: move[0][0]),
        (lambda n: np.array([n, 0]), lambda move: int(move.sum())),
    ],
    ids=["tuple", "nested lists", "tuple of lists", "array"],
)
def test_make_move_gets_the_kind_of_move_that_was_listed(wrap, unwrap):
    kind = type(wrap(1))

    class Wrapped(Pile):
        def possible_moves(self):
            return [wrap(take) for take in super().possible_moves()]

        def make_move(self, move):
            assert isinstance(move, kind)
            self.stones = max(self.stones - unwrap(move), 0)

    assert_native(from_easyai(Wrapped()))


def test_a_move_that_is_listed_twice_counts_once():
    class Twice(Pile):
        def possible_moves(self):
            return super().possible_moves() * 2

    assert outplay.perft(from_easyai(Twice()), 3, compile=True) == 8


def test_a_scoring_that_changes_its_game_changes_no_answer():
    class Spoiling(Pile):
        def scoring(self):
            self.stones += 1
            return -self.stones

    assert_native(from_easyai(Spoiling(stones=5)))
    found = outplay.AlphaBeta(depth=6, compile=True).search(from_easyai(Spoiling(stones=6)))
    assert (found.value, found.proven) == (-1, True)


def test_nmove_and_the_old_name_of_the_turn_are_kept():
    class Old:
        possible_moves, make_move, lose = Pile.possible_moves, Pile.make_move, Pile.lose
        nopponent = property(lambda self: 3 - self.nplayer)

        def __init__(self):
            self.stones, self.nplayer = 7, 2

        def switch_player(self):
            self.nplayer = self.nopponent

        def is_over(self):
            return self.nmove > 4 or self.stones == 0

    assert_native(from_easyai(Old()))


def test_a_whole_game_in_easyais_loop_is_native():
    ours = EasyAIPlayer(outplay.AlphaBeta(depth=8, compile=True))
    game = bundled("Hexapawn", [AI_Player(Negamax(2, BUNDLED["Hexapawn"][1])), ours], size=(3, 3))
    game.play(verbose=False)
    assert game.lose() and game.current_player == 1


class Objects(Pile):
    def possible_moves(self):
        return [Take(None, take) for take in super().possible_moves()]

    def make_move(self, move):
        self.stones -= move.count


class Alike(Pile):
    def possible_moves(self):
        return [[1], [1]]

    def make_move(self, move):
        self.stones -= 1


class Imaginary(Pile):
    def make_move(self, move):
        self.stones -= int(abs(complex(0, move)))


@pytest.mark.parametrize(
    "cls, method, line, leaves",
    [
        (Objects, "possible_moves", 0, 4),
        (Alike, "possible_moves", 0, 4),
        (Imaginary, "make_move", 1, 4),
    ],
)
def test_a_notice_names_the_users_own_line(cls, method, line, leaves, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("outplay"), "propagate", True)
    assert outplay.perft(from_easyai(cls([Human_Player(), Human_Player()])), 2) == leaves
    number = inspect.getsourcelines(getattr(cls, method))[1] + line
    assert f"{__file__}, line {number}: cannot compile" in caplog.text


def test_the_command_line_compiles_a_game_once():
    program = """
import outplay
from outplay.compiler.driver import translation
translation.Translation.run = None
print(outplay.perft(outplay.load_game("easyAI.games.TicTacToe"), 4, compile=True))
"""
    done = run("check", "easyAI.games.TicTacToe")
    assert done.returncode == 0 and "native" in done.stdout
    assert run(python=("-c", program)).stdout == "3024\n"
