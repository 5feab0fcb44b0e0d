"""No proof overlooks a draw that rests on the past: a third repetition, or a count of moves."""

import functools
import random

import pytest

import outplay
from outplay.games.checkers import Checkers
from tests.support import commands
from tests.support.games import mix
from tests.web.api import connected

NODES = 6


class Cycles(outplay.Game):
    """A token on a random graph with cycles. Whoever cannot move it loses."""

    def __init__(self, seed=0):
        self.seed, self.node, self.turn = seed, 0, 0

    def moves(self):
        if self.node < NODES - 1:
            for node in range(NODES):
                if (
                    node == (self.node + 1) % (NODES - 1)
                    or mix(self.seed, self.node, node) % 5 == 0
                ):
                    yield node

    def play(self, move):
        self.node, self.turn, self.seed = move, 1 - self.turn, self.seed + 1 - 1

    def payoff(self, player):
        return 0 if player == self.turn else 1

    def repetition_key(self):
        return self.node, self.turn


def refereed_value(game, earlier, moves=None):
    """For the mover, by retrograde analysis of the positions that may still stand once more."""
    keys = [each.repetition_key() for each in (*earlier, game)]
    drawn = {key for key in keys if keys.count(key) >= 2}

    @functools.cache
    def value(node, turn, plies):
        position = Cycles(game.seed)
        position.node, position.turn = node, turn
        if not list(position.moves()):
            return 0
        if (node, turn) in drawn or not plies:
            return 0.5
        return max(1 - value(each, 1 - turn, plies - 1) for each in position.moves())

    return max(1 - value(each, 1 - game.turn, 4 * NODES) for each in moves or game.moves())


def wandered(seed):
    """A game in which some positions have stood twice, and none three times."""
    rng, positions = random.Random(seed), [Cycles(seed)]
    for _ in range(14):
        keys = [each.repetition_key() for each in positions]
        onward = [positions[-1].after(move) for move in positions[-1].moves()]
        onward = [g for g in onward if not g.is_over() and keys.count(g.repetition_key()) < 2]
        positions += rng.sample(onward, min(len(onward), 1))
    return positions[-1], positions[:-1]


@pytest.mark.parametrize("spec", ["alphabeta:depth=30", "minimax:depth=6"])
def test_every_proof_holds_under_the_referee(spec, compile):
    bot = outplay.load_bot(f"{spec},seed=1,memory_mb=1,reuse=true,compile={compile}")
    proofs = spoilt = 0
    for seed in range(60):
        game, earlier = wandered(seed)
        blind, truth = bot.search(game), refereed_value(game, earlier)
        result = bot.search(game, history=earlier)
        assert result.compiled == compile
        spoilt += blind.proven and blind.value != truth
        if result.proven:
            proofs += 1
            assert result.value == truth == refereed_value(game, earlier, [result.move])
    assert proofs >= 5 and spoilt >= 3


class Walk(outplay.Game):
    """After B C D A B C D, the only move brings A for the third time. Otherwise it loses."""

    ARROWS = {"A": "BE", "B": "C", "C": "DW", "D": "A", "E": "F", "F": "G", "G": "H", "H": "A"}

    def __init__(self):
        self.at, self.turn = "A", 0

    def moves(self):
        return list(self.ARROWS.get(self.at, ""))

    def play(self, place):
        self.at, self.turn = place, 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1

    def repetition_key(self):
        return self.at, self.turn


@pytest.mark.parametrize(
    "spec",
    [
        "auto:depth=12",
        "maxn:depth=12",
        "uct:simulations=300",
        "uct:simulations=300,threads=2",
        "ismcts:simulations=300",
    ],
)
def test_each_search_sees_the_third_time(spec, compile):
    bot = outplay.load_bot(f"{spec},reuse=true,compile={compile}")
    *earlier, game = (Walk().after(*"BCDABCD"[:count]) for count in range(8))
    assert bot.search(game).value < 0
    assert bot.search(game, history=earlier).value == 0


def test_the_command_line_and_the_server_pass_the_moves_on():
    found = commands.run_json("solve", f"{__file__}:Walk", "--moves", "B C D A B C D")
    assert (found["value"], found["proven"]) == (0, True)
    with connected(Walk()) as api:
        assert api.ok("move", "walk", moves=[*"BCDABCD"], bot="auto")["result"]["value"] == 0


class Twice(Walk):
    """The second player loses by going on to F, and can go round again instead."""

    ARROWS = {"A": "B", "B": "FA", "F": "W"}


class Heeding(outplay.Bot):
    def choose(self, context):
        result = outplay.solve(context.game, history=context.history, compile=False)
        is_last = len(context.history.repeated) == 2
        assert result.proven == is_last or context.player == 0
        return result


def test_a_match_passes_the_moves_on():
    result = outplay.match(Twice(), [Heeding(), Heeding()], 2, jobs=0, openings=0)
    assert not result.forfeits and result.standings[0].draws == 2


def test_a_history_is_checked():
    game = Walk()
    for wrong, cause in [(["A"], "earlier positions of Walk"), ([game, game], "keep a copy")]:
        with pytest.raises(outplay.InputError, match=cause):
            outplay.solve(game, history=wrong)
    with pytest.raises(outplay.GameOver, match="third time"):
        outplay.solve(game, history=[Walk(), Walk()])


class Corridor(outplay.Game):
    """The mover wins at the end of it, unless the clock runs out. Only a detour stops the clock.

    The opponent chooses, and the key leaves the clock out.
    """

    def __init__(self):
        self.at, self.clock, self.turn = 0, 0, 0

    def moves(self):
        return [0, 1] if self.at == 0 else [0]

    def play(self, move):
        self.clock += 1 + 3 * move
        self.at, self.turn = self.at + 1, 1 - self.turn

    def is_over(self):
        return self.at == 8 or self.clock >= 10

    def payoff(self, player):
        return 0 if self.at < 8 else 1 if player == 1 else -1

    def position_key(self):
        return self.at

    def outplay_key_horizon(self, player):
        return 10 - self.clock


@pytest.mark.parametrize("bot", [outplay.AlphaBeta, outplay.MaxN])
def test_the_table_lends_no_win_that_outlasts_the_clock(bot, compile):
    result = bot(compile=compile).search(Corridor())
    assert (result.move, result.value) == (1, 0)


def test_chess_trusts_its_key_only_as_far_as_the_fifty_move_rule():
    early, late = (
        outplay.load_game("chess").from_text(f"7k/8/8/8/8/8/8/KBN5 w - - {n} 90") for n in (0, 59)
    )
    assert early.position_key() == late.position_key()
    assert (early.outplay_key_horizon(0), late.outplay_key_horizon(0)) == (100, 41)


def test_the_key_of_checkers_tells_which_positions_have_stood_twice():
    start = Checkers.from_text("B:WK29:BK4")
    first, second = (
        "4-8 29-25 8-4 25-29 4-8 29-25 8-11 25-22",
        "4-8 29-25 8-12 25-21 12-16 21-17 16-11 17-22",
    )
    games = [start.after(*moves.split()) for moves in (first, second)]
    assert games[0].to_text() == games[1].to_text()
    assert games[0].position_key() != games[1].position_key()
