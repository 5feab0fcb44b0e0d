"""Go's rules, against GNU Go and sgfmill."""

import os
import random
import shutil
import subprocess
from functools import reduce
from operator import xor

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sgfmill import boards

import outplay
from outplay.games.go import Go


@pytest.fixture
def gnugo():
    """Sends GNU Go a command, and gives the words of its answer."""
    program = shutil.which("gnugo", path=f"{os.environ['PATH']}{os.pathsep}/usr/games")
    if not program:
        pytest.skip("needs GNU Go")
    command = [program, "--mode", "gtp", "--chinese-rules", "--positional-superko"]
    with subprocess.Popen(command, stdin=-1, stdout=-1, text=True) as process:

        def ask(line):
            print(line, file=process.stdin, flush=True)
            status, *words = " ".join(iter(process.stdout.readline, "\n")).split()
            assert status == "=", (line, words)
            return words

        yield ask


def places(game):
    return [(row, column) for row in range(game.size) for column in range(game.size)]


def stones(game, player):
    owned = [place for place in places(game) if game.stone_at(*place) == player]
    return {game.format_move(game.move_at(*place)) for place in owned}


def random_game(size, seed, length):
    """Yields the game and the move about to be played. It passes only now and then."""
    game, rng = Go(size=size), random.Random(seed)
    for _ in range(length):
        if game.is_over():
            game.give_turn(game.turn)
        move = rng.choice(list(game.moves()))
        yield game, move
        game.play(move)


@pytest.mark.parametrize(
    "size, games, length", [(2, 20, 40), (3, 20, 80), (5, 8, 200), (9, 2, 400), (19, 1, 600)]
)
def test_random_games_agree_with_gnu_go_on_legal_moves_and_captures(gnugo, size, games, length):
    for seed in range(games):
        gnugo(f"boardsize {size}")
        gnugo("clear_board")
        for game, move in random_game(size, seed, length):
            colour = "bw"[game.turn]
            assert stones(game, 0) == set(gnugo("list_stones b"))
            assert stones(game, 1) == set(gnugo("list_stones w"))
            assert set(map(game.format_move, game.moves())) == {
                "pass",
                *gnugo(f"all_legal {colour}"),
            }
            gnugo(f"play {colour} {game.format_move(move)}")


@pytest.mark.parametrize("size", range(7, 20))
def test_handicap_stones_stand_where_gnu_go_puts_them(gnugo, size):
    gnugo(f"boardsize {size}")
    for count in range(2, 10 if size % 2 and size > 7 else 5):
        gnugo("clear_board")
        game = Go(size=size, handicap=count)
        assert (stones(game, 0), game.turn) == (set(gnugo(f"fixed_handicap {count}")), 1)


@settings(max_examples=25)
@given(st.integers(2, 7), st.integers())
def test_scores_and_superko_agree_with_sgfmills_board(size, seed):
    board, seen = boards.Board(size), set()
    for game, move in random_game(size, seed, 80):
        assert game.score() == game.margin() == board.area_score() - 7.5
        legal, colour = {None}, "bw"[game.turn]
        for place in places(game):
            if board.get(*place) is None:
                after = board.copy()
                after.play(*place, colour)
                if after.get(*place) and tuple(after.list_occupied_points()) not in seen:
                    legal.add(place)
        assert set(map(game.point_of, game.moves())) == legal
        if place := game.point_of(move):
            board.play(*place, colour)
            seen.add(tuple(board.list_occupied_points()))


@settings(max_examples=25)
@given(st.integers(2, 7), st.integers())
def test_each_chain_knows_its_liberties(size, seed):
    for game, _ in random_game(size, seed, 80):
        for chain in set(game.chain) - {0}:
            members = [point for point in game.points if game.chain[point] == chain]
            around = {cell for point in members for cell in game.neighbours[point]}
            liberties = around & set(game.empties[: game.empty_count])
            known = game.chain_size[chain], game.liberties[chain], game.liberty_xor[chain]
            assert known == (len(members), len(liberties), reduce(xor, liberties))


def test_superko_forbids_more_than_a_simple_ko(compile):
    game = Go(size=2).after("A1", "B2", "B1", "A2", "A1", "B1")
    with pytest.raises(outplay.IllegalMoveError, match="repeat an earlier position"):
        game.after("A1")
    assert outplay.perft(game, 1, compile=compile) == 1


def test_the_tree_obeys_superko_along_its_own_lines():
    def count(board, colour, passes, seen, depth):
        if depth == 0 or passes == 2:
            return depth == 0
        other = "w" if colour == "b" else "b"
        total = count(board, other, passes + 1, seen, depth - 1)
        for place in board.board_points:
            if board.get(*place) is None:
                after = board.copy()
                after.play(*place, colour)
                key = tuple(after.list_occupied_points())
                if after.get(*place) and key not in seen:
                    total += count(after, other, 0, seen | {key}, depth - 1)
        return total

    assert outplay.perft(Go(size=2), 9, compile=True) == count(boards.Board(2), "b", 0, set(), 9)


def test_the_key_tells_apart_equal_boards_with_different_pasts():
    game = Go(size=5)
    one, other = game.after("A1", "C3", "E5"), game.after("E5", "C3", "A1")
    assert one.to_text() == other.to_text()
    assert one.position_key() != other.position_key()
    assert one.position_key() == game.after("A1", "C3", "E5").position_key()


def test_dead_stones_change_the_score():
    game = Go.from_text("..XO./..XO./..XO./..XO./O.XO. komi=0.5")
    assert (game.score(), game.score(dead=[(0, 0)])) == (-6.5, 4.5)
    ended = game.after("pass", "pass")
    assert (ended.is_over(), ended.payoff(0), ended.payoff(1)) == (True, -1, 1)
    assert "W+6.5" in str(ended)


def test_a_late_komi_counts_and_a_tie_is_a_draw():
    game = Go(size=3).after("B2", "pass", "pass")
    assert game.payoff(0) == 1
    game.komi = 9
    assert (game.score(), game.payoff(0), game.payoff(1)) == (0, 0, 0)
    game.give_turn(1)
    assert not game.is_over()


def test_go_passes_check_and_compiles():
    report = outplay.check(outplay.load_game("go:size=5"), games=3)
    assert (report.problems, report.compiled) == ((), True)
