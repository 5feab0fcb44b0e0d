"""The null-window solver, against plain minimax and against published Connect Four scores."""

import functools
import math
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.games.connect4 import ConnectFour
from tests.engine.test_against_minimax import assert_proof_is_true, seeds
from tests.support.games import Graph, WinOrLose
from tests.support.oracles import reference
from tests.support.shared import shared_file


class Keyed:
    def outplay_symmetry_key(self):
        return self.seed, self.size, self.node


class KeyedMargins(Keyed, Graph):
    pass


class KeyedWinOrLose(Keyed, WinOrLose):
    pass


@functools.cache
def endings(cls, seed, node):
    """Each finished game that can be reached, as its node and the fewest plies to it."""
    game = cls(seed)
    game.node, found = node, {}
    for move in game.moves():
        for end, plies in endings(cls, seed, game.after(move).node).items():
            found[end] = min(plies + 1, found.get(end, math.inf))
    return found or {node: 0}


def outcomes(game, player):
    for node, plies in endings(type(game), game.seed, game.node).items():
        end = game.copy()
        end.node = node
        yield end.payoff(player), plies


class Bounded(Graph):
    def outplay_value_bounds(self, player):
        payoffs = [payoff for payoff, _ in outcomes(self, player)]
        return min(payoffs), max(payoffs)


class Farsighted(WinOrLose):
    def outplay_soonest_win(self, player):
        return min((n for payoff, n in outcomes(self, player) if payoff > 0), default=math.inf)

    def outplay_safe_moves(self):
        def is_lost(game):
            return game.is_over() and game.payoff(self.turn) < 0

        for move in self.moves():
            then = self.after(move)
            replies = [then.after(m) for m in then.moves()] if then.turn != self.turn else []
            if not any(map(is_lost, [then, *replies])):
                yield move


KINDS = {KeyedMargins: True, KeyedWinOrLose: True, Bounded: False, Farsighted: False}


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("memory_mb", [1, 0.0002])
@settings(max_examples=40)
@given(seeds)
def test_it_proves_the_value_and_the_length(kind, memory_mb, seed):
    game = kind(seed)
    result = outplay.solve(game, compile=KINDS[kind], memory_mb=memory_mb)
    assert result.proven
    assert result.bounds == (result.value, result.value)
    assert result.plies_to_end == max(reference.verdicts(game).values()).plies
    assert_proof_is_true(game, result)


@pytest.mark.parametrize("kind", [KeyedMargins, KeyedWinOrLose, Graph, WinOrLose])
@settings(max_examples=60)
@given(seeds, st.integers(1, 300))
def test_when_stopped_its_bounds_hold_the_true_value(kind, seed, nodes):
    game = kind(seed)
    truth = reference.verdicts(game)
    result = outplay.solve(game, nodes=nodes)
    lowest, highest = result.bounds
    assert lowest <= truth[result.move].value
    assert lowest <= max(truth.values()).value <= highest
    if result.proven:
        assert result.value == lowest == highest
        assert result.plies_to_end in (None, max(truth.values()).plies)


def test_a_line_that_is_too_long_ends_in_a_clear_limit():
    class Endless(outplay.Game):
        def __init__(self):
            self.count, self.turn = 0, 0

        def moves(self):
            return (0, 1) if self.count < 3 else (0,)

        def play(self, move):
            self.count += 1

        def payoff(self, player):
            return 0

        def outplay_symmetry_key(self):
            return self.count

    with pytest.raises(outplay.LimitError, match="longer than 2,000 moves"):
        outplay.solve(Endless())


def published_score(game, result, played):
    if not result.value:
        return 0
    stones = (played + result.plies_to_end + 1) // 2
    return result.value * (22 - stones)


@pytest.mark.parametrize(
    ("name", "count"), [("L3_R1", 200), ("L2_R1", 200), ("L2_R2", 40), ("L1_R1", 60)]
)
def test_connect_four_scores_are_the_published_ones(name, count):
    for row in shared_file(f"data/connect4/Test_{name}").read_text().splitlines()[:count]:
        columns, score = row.split()
        game = ConnectFour.from_text(columns)
        result = outplay.solve(game, compile=True, memory_mb=32)
        assert published_score(game, result, len(columns)) == int(score), row
        assert game.after(*result.line).payoff(game.turn) == result.value


class PlainConnectFour(ConnectFour):
    outplay_safe_moves = outplay_soonest_win = outplay_symmetry_key = None


def test_the_hooks_of_connect_four_change_no_answer():
    rng = random.Random(4)
    for _ in range(150):
        game, plain = ConnectFour(), PlainConnectFour()
        for _ in range(rng.randint(24, 36)):
            moves = list(game.outplay_safe_moves() if rng.random() < 0.97 else game.moves())
            if not moves or game.after(move := rng.choice(moves)).is_over():
                break
            game.play(move)
            plain.play(move)
        if (game.mover | game.waiter).bit_count() >= 22:
            ours, theirs = outplay.solve(game), outplay.solve(plain)
            assert (ours.value, ours.plies_to_end) == (theirs.value, theirs.plies_to_end)
