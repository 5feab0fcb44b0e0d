"""Faults that other engines are known for."""

import random
import threading
import time
from dataclasses import dataclass, field

import pytest

import outplay
from tests.support.games import Stones, Tree
from tests.support.oracles import reference

BOTS = ["minimax:depth=9", "alphabeta:depth=9", "uct:simulations=3000,seed=1", "auto:seconds=20"]


def unfinished_tic_tac_toe_positions():
    pending, seen = [outplay.load_game("tictactoe")], {}
    for game in pending:
        if not game.is_over() and seen.setdefault(game.to_text(), game) is game:
            pending += [reference.after(game, move) for move in game.moves()]
    return list(seen.values())


@pytest.mark.parametrize("limit", [{"depth": 9}, {"nodes": 10**9}])
def test_one_table_solves_every_tic_tac_toe_position_in_any_order(limit):
    positions, values = unfinished_tic_tac_toe_positions(), {}
    for game in reversed(positions):  # children come later than their parents
        children = [reference.after(game, move) for move in game.moves()]
        values[game.to_text()] = max(
            child.payoff(game.turn) if child.is_over() else -values[child.to_text()]
            for child in children
        )
    random.Random(1).shuffle(positions)
    bot = outplay.AlphaBeta(reuse=True, **limit)
    assert len(positions) == 4520
    for game in positions:
        result = bot.search(game)
        assert (result.value, result.proven) == (values[game.to_text()], True)


def test_an_upper_bound_is_not_kept_as_an_exact_value():
    # Under the root, the second subtree is only shown to be worth at most 4. Its value is 1.
    inner = [[[4, 4], [1, 0]], [[0, 0], [0, 0]]]
    bot = outplay.AlphaBeta(depth=9, reuse=True, compile=False)
    game = Tree([[[[7]]], [inner]])
    assert bot.search(game).value == 7
    below = game.after(1, 0)
    assert bot.search(below).value == max(reference.verdicts(below).values()).value == 1


def test_the_distance_to_a_win_survives_the_table(compile):
    bot, game = outplay.AlphaBeta(nodes=10**6, reuse=True, compile=compile), Stones(9)
    assert bot.search(game).plies_to_end == 5
    assert bot.search(game.after(1, 2)).plies_to_end == 3
    assert bot.search(game.after(1, 2, 2, 1)).plies_to_end == 1


@pytest.mark.parametrize("seed", range(10))
def test_a_bound_is_not_taken_for_a_tie(seed):
    result = outplay.AlphaBeta(seed=seed, compile=False).search(Tree([[3, 5], [3, 1], [2, 9]]))
    assert (result.move, result.value) == (0, 3)
    assert [candidate.bound for candidate in result.candidates] == ["exact", "at_most", "at_most"]


def test_alpha_is_carried_across_root_moves():
    result = outplay.AlphaBeta(depth=2, compile=False).search(Tree([[3, 5], [2, 9]]))
    assert result.value == 3
    # Each move is played in both iterations. The leaf 9 is never read.
    assert [(each.bound, each.visits) for each in result.candidates] == [
        ("exact", 4),
        ("at_most", 3),
    ]


class MoveAgain(outplay.Game):
    DRAW, AGAIN, WIN, LOSE = 1, 2, 3, 4

    def __init__(self):
        self.last, self.turn = 0, 0

    def moves(self):
        if self.last == 0:
            return [self.DRAW, self.AGAIN]
        return [self.LOSE, self.WIN] if self.last == self.AGAIN else []

    def play(self, move):
        self.last = move

    def payoff(self, player):
        mine = (self.last == self.WIN) - (self.last == self.LOSE)
        return mine if player == 0 else -mine


@pytest.mark.parametrize("bot", BOTS)
def test_the_sign_does_not_flip_inside_one_turn(bot, compile):
    result = outplay.load_bot(f"{bot},compile={compile}").search(MoveAgain())
    assert result.move == MoveAgain.AGAIN
    assert result.value == pytest.approx(1, abs=0.05)


class RowReversi(outplay.Game):
    def __init__(self):
        self.row, self.turn = "XO.", 1

    def moves(self):
        return [2] if self.turn == 0 else [None]

    def play(self, move):
        self.row = self.row if move is None else "XXX"
        self.turn = 1 - self.turn

    def is_over(self):
        return "." not in self.row

    def payoff(self, player):
        return self.row.count("XO"[player]) - self.row.count("OX"[player])


def test_a_stuck_player_passes():
    result = outplay.solve(RowReversi())
    assert (result.line, result.value) == ((None, 2), -3)


@pytest.mark.parametrize("bot", BOTS)
@pytest.mark.parametrize("reuse", [False, True])
def test_nothing_stale_is_reused(bot, reuse, compile):
    bot = outplay.load_bot(f"{bot},reuse={reuse},compile={compile}")
    assert bot.search(Stones(5)).move == 1
    assert bot.search(Stones(2)).move == 2


def test_a_tree_keeps_within_its_memory():
    game = outplay.load_game("connect4")
    result = outplay.UCT(simulations=1_000_000, memory_mb=1, seed=1).search(game)
    assert result.simulations == 1_000_000
    assert 2**20 // 64 // 4 < result.nodes <= 2**20 // 64  # a full tree is pruned to about half
    assert result.move in (3, 4, 5)


class Corridor(outplay.Game):
    def __init__(self, length):
        self.left, self.turn = length, 0

    def moves(self):
        return [0] if self.left else []

    def play(self, move):
        self.left -= 1
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1


class Roundabout(Corridor):
    def moves(self):
        return [1, 2]

    def play(self, move):
        self.left = (self.left + move) % 5
        self.turn = 1 - self.turn


def test_a_long_forced_line_is_solved_even_on_a_small_stack(compile):
    results, size = [], threading.stack_size(1024 * 1024)
    try:
        solver = threading.Thread(
            target=lambda: results.append(outplay.solve(Corridor(1999), compile=compile))
        )
        solver.start()
        solver.join()
    finally:
        threading.stack_size(size)
    assert (results[0].value, results[0].plies_to_end) == (1, 1999)


@pytest.mark.parametrize("game", [Corridor(5001), Roundabout(0)], ids=["long", "endless"])
def test_a_line_past_the_limit_gives_a_move_or_a_clear_error(game, compile):
    with pytest.raises(outplay.LimitError, match="longer than 2,000 moves"):
        outplay.solve(game, compile=compile)
    for bot in ("alphabeta:nodes=20000", "uct:simulations=3", "minimax:nodes=5000"):
        result = outplay.load_bot(f"{bot},compile={compile}").search(game)
        assert result.move in game.moves()
        assert not result.proven


class Repeating(Roundabout):
    def repetition_key(self):
        return self.left, self.turn

    def is_over(self):
        return self.left == 99


def test_a_draw_by_repetition_is_never_called_proven(compile):
    result = outplay.solve(Repeating(0), compile=compile)
    assert (result.value, result.proven) == (0, False)


class Perpetual(outplay.Game):
    """The first player may give up, or shuffle back and forth."""

    def __init__(self):
        self.turn, self.gave_up = 0, False

    def moves(self):
        return [] if self.gave_up else [1, 0] if self.turn == 0 else [0]

    def play(self, move):
        self.gave_up, self.turn = move == 1, 1 - self.turn

    def payoff(self, player):
        return 10 * player

    def evaluate(self, player):
        return 1 + 8 * player

    def repetition_key(self):
        return self.turn


def test_a_repetition_is_worth_half_of_the_payoffs_sum(compile):
    result = outplay.AlphaBeta(depth=6, compile=compile).search(Perpetual())
    assert (result.move, result.value, result.proven) == (0, 5, False)


@dataclass
class Counters(outplay.Game):
    heaps: list = field(default_factory=lambda: [1, 2])
    turn: int = 0

    def moves(self):
        return [heap for heap, size in enumerate(self.heaps) if size]

    def play(self, heap):
        self.heaps[heap] -= 1
        self.turn ^= 1

    def payoff(self, player):
        return player != self.turn


def test_a_state_need_not_be_hashable(compile):
    assert outplay.solve(Counters(), compile=compile).value == 1


class Board:
    def __init__(self):
        self.cells = [[0] * 4 for _ in range(4)]


class Nested(outplay.Game):
    def __init__(self, fails_at):
        self.board, self.turn, self.fails_at = Board(), 0, fails_at

    def moves(self):
        return [(r, c) for r in range(4) for c in range(4) if not self.board.cells[r][c]]

    def play(self, move):
        self.board.cells[move[0]][move[1]] = 1
        self.turn = 1 - self.turn
        if len(self.moves()) == self.fails_at:
            raise KeyError("from the rules")

    def payoff(self, player):
        return 0


@pytest.mark.parametrize("bot", ["alphabeta", "uct", "auto", "minimax"])
def test_the_callers_position_never_changes(bot):
    for game in (Nested(fails_at=-1), Nested(fails_at=15)):
        before = game.position_key()
        if game.fails_at < 0:
            outplay.load_bot(f"{bot}:seconds=0.02").search(game)
        else:
            with pytest.raises(KeyError, match="from the rules"):
                outplay.load_bot(f"{bot}:seconds=60").search(game)
        assert game.position_key() == before


def test_the_clock_is_read_within_an_iteration():
    class Sleepy(Nested):
        def evaluate(self, player):
            time.sleep(0.001)
            return 0

    result = outplay.Minimax(seconds=0.1, compile=False).search(Sleepy(-1))
    # Each leaf takes at least 1 ms, so this holds however slow the machine is. Others are few.
    assert result.nodes <= 102 + 7
