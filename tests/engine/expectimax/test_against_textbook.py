"""On seeded random games, each pruned search gives what the unpruned one does."""

import os

import pytest

import outplay
from outplay import CHANCE
from tests.support.chance_games import BoundedMaze, Maze
from tests.support.oracles.chance_reference import Textbook
from tests.support.oracles.reference import after

SEEDS = range(24 * int(os.environ.get("OUTPLAY_FUZZ", "1")))
DEPTHS = (1, 2, 3, 5)


def maze(cls, seed, players):
    game = cls(seed, players, luck=1 + seed % 2)
    game.has_chance = True
    return game


def assert_agrees(result, book, values):
    assert result.value == pytest.approx(book.at_root(values), abs=1e-9)
    if book.game.turn != CHANCE:
        assert values[result.move] == pytest.approx(result.value, abs=1e-9)
    assert [each.move for each in result.candidates] == list(values)
    for each in result.candidates:
        if each.bound == "exact":
            assert each.value == pytest.approx(values[each.move], abs=1e-9)
        else:
            assert each.bound == "at_most"
            assert each.value >= values[each.move] - 1e-9


@pytest.mark.parametrize("cls, players", [(Maze, 2), (BoundedMaze, 2), (BoundedMaze, 1)])
def test_expectimax_is_exact_with_each_kind_of_pruning(cls, players):
    for seed in SEEDS:
        book = Textbook(game := maze(cls, seed, players), draw=0.5)
        for depth in DEPTHS:
            values = book.paranoid(depth)
            for star in (0, 1, 2):
                bot = outplay.Expectimax(depth=depth, star=star, quiescence=False, compile=True)
                assert_agrees(bot.search(game), book, values)


def test_quiescence_follows_noisy_moves_as_far_as_chance():
    for seed in SEEDS:
        book = Textbook(game := maze(BoundedMaze, seed, 2))
        for depth in (1, 3):
            result = outplay.Expectimax(depth=depth).search(game)
            assert_agrees(result, book, book.paranoid(depth, quiescence=True))


@pytest.mark.parametrize("players", [2, 4])
def test_paranoid_best_reply_and_max_n_are_exact(players):
    for seed in SEEDS:
        book = Textbook(game := maze(BoundedMaze, seed, players))
        for depth in DEPTHS:
            paranoid = outplay.Paranoid(depth=depth, quiescence=False).search(game)
            assert_agrees(paranoid, book, book.paranoid(depth))
            best_reply = outplay.BestReply(depth=depth, quiescence=False).search(game)
            assert_agrees(best_reply, book, book.best_reply(depth))
            assert_agrees(outplay.MaxN(depth=depth).search(game), book, book.max_n(depth))
            assert players > 2 or best_reply.value == pytest.approx(paranoid.value)


@pytest.mark.parametrize("cls, players", [(Maze, 3), (BoundedMaze, 4)])
def test_max_n_takes_the_first_of_equal_moves(cls, players):
    for seed in SEEDS:
        game = cls(seed, players, luck=seed % 2)
        book = Textbook(game)
        result, values = outplay.MaxN(depth=100).search(game), book.max_n()
        assert result.proven
        assert_agrees(result, book, values)
        assert game.turn == CHANCE or result.move == max(values, key=values.get)


@pytest.mark.parametrize("cls, players", [(Maze, 2), (BoundedMaze, 2), (Maze, 3), (BoundedMaze, 4)])
def test_whatever_is_called_proven_is_the_games_value(cls, players):
    proofs = 0
    bots = [outplay.MaxN, outplay.Paranoid, outplay.BestReply]
    for seed in SEEDS:
        game = maze(cls, seed, players)
        game.size = 14
        book = Textbook(game)
        exact = book.at_root(book.max_n())
        for bot in bots:
            for limits in ({"depth": 2}, {"depth": 9}, {"nodes": 60}):
                result = bot(**limits, chance_samples=2 + seed % 3, seed=seed).search(game)
                proofs += result.proven
                assert not result.proven or result.value == pytest.approx(exact, abs=1e-9)
    assert proofs


@pytest.mark.parametrize(
    "bot, players, method",
    [("expectimax", 2, "paranoid"), ("bestreply", 4, "best_reply"), ("maxn", 4, "max_n")],
)
@pytest.mark.parametrize("memory_mb", [0.001, 8])
def test_a_table_that_is_kept_or_crowded_stays_right(bot, players, method, memory_mb):
    searcher = outplay.load_bot(f"{bot}:reuse=true,memory_mb={memory_mb}")
    searcher.quiescence = False
    for seed in SEEDS[::3]:
        game = maze(BoundedMaze, seed, players)
        while list(game.moves()):
            book = Textbook(game)
            moves = book.options(game)
            searcher.depth = 2 + (game.node + seed) % 4
            assert_agrees(searcher.search(game), book, getattr(book, method)(searcher.depth))
            game = after(game, moves[seed % len(moves)])


@pytest.mark.parametrize("bot, players", [("expectimax", 2), ("bestreply", 4), ("maxn", 4)])
def test_python_rules_give_the_same_search(bot, players):
    for seed in SEEDS[::3]:
        game, spec = maze(BoundedMaze, seed, players), f"{bot}:depth=3,chance_samples=3,seed=1"
        native = outplay.load_bot(spec + ",compile=true").search(game)
        python = outplay.load_bot(spec + ",compile=false").search(game)
        assert (native.compiled, python.compiled) == (True, False)
        assert (native.move, native.value) == (python.move, pytest.approx(python.value))
