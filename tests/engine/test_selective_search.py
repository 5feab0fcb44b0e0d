"""Pruning, extensions, several lines and threads: none of them may make a proof false."""

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import outplay
from outplay.games.chess import Chess
from tests.engine.test_against_minimax import assert_agrees, assert_proof_is_true, seeds
from tests.support.games import Estimated, WinOrLose, mix
from tests.support.oracles import reference

TECHNIQUES = ("null_move", "reductions", "futility", "extensions")


class Misleading(WinOrLose):
    """Every hook gives bad advice: its estimates and its null move are unrelated to the truth."""

    outplay_futility_margin = 3

    def evaluate(self, player):
        return mix(self.seed, self.node, 6, player) % 201 - 100

    def outplay_is_quiet(self, move):
        return mix(self.seed, self.node, 9, move) % 4

    def outplay_null_move(self):
        self.node += 1
        return self.node % 5


class Forcing(Misleading):
    def outplay_must_respond(self):
        return mix(self.seed, self.node, 10) % 4 == 0


class Wide(Estimated):
    """It has no early endings, so that a search is large enough for helpers to join."""

    def moves(self):
        if self.node < self.size:
            yield from range(8)

    def play(self, move):
        self.node += 1 + mix(self.seed, self.node, 4, move) % 3000
        self.seed, self.size = self.seed + 1 - 1, self.size + 1 - 1


@pytest.mark.parametrize("kind", [Misleading, Forcing])
@settings(max_examples=120)
@given(seeds, st.integers(20, 3000))
def test_a_selective_search_claims_no_false_proof(kind, seed, nodes):
    game = kind(seed, size=60)
    result = outplay.AlphaBeta(nodes=nodes).search(game)
    assert result.move in list(game.moves())
    if result.proven:
        assert_proof_is_true(game, result)


@pytest.mark.parametrize("kind", [Misleading, Forcing])
@settings(max_examples=40)
@given(seeds)
def test_given_time_it_finds_each_forced_end_at_its_true_distance(kind, seed):
    game = kind(seed)
    best = max(reference.verdicts(game).values())
    assume(best.value)
    result = outplay.AlphaBeta(nodes=200_000).search(game)
    assert (result.value, result.plies_to_end) == (best.value, best.plies)


@settings(max_examples=40)
@given(seeds, st.integers(1, 9))
def test_a_depth_is_searched_exactly_unless_selection_is_asked_for(seed, depth):
    game = Misleading(seed, size=60)
    result = outplay.AlphaBeta(depth=depth).search(game)
    assert_agrees(result, reference.verdicts(game, depth, 0))


@pytest.mark.parametrize("technique", TECHNIQUES)
def test_each_switch_changes_the_search_alone(technique):
    def nodes(**switches):
        bot = outplay.AlphaBeta(depth=9, selective=True, **switches)
        return sum(bot.search(Forcing(seed, size=400)).nodes for seed in range(8))

    none = dict.fromkeys(TECHNIQUES, False)
    assert nodes(**none | {technique: True}) != nodes(**none)


@settings(max_examples=30)
@given(seeds, st.integers(50, 2000))
def test_both_paths_make_the_same_selective_search(seed, nodes):
    native, python = (
        outplay.AlphaBeta(nodes=nodes, compile=mode, table=False).search(Forcing(seed, size=200))
        for mode in (True, False)
    )
    assert (native.candidates, native.line) == (python.candidates, python.line)


@settings(max_examples=60)
@given(seeds, st.integers(1, 7), st.integers(2, 4))
def test_several_lines_are_the_best_moves_with_their_exact_values(seed, depth, lines):
    game = Estimated(seed, size=400)
    result = outplay.AlphaBeta(depth=depth, lines=lines).search(game)
    truth = reference.verdicts(game, result.depth, 5)
    assert result.lines[0].moves == result.line
    assert [truth[line.moves[0]] for line in result.lines] == sorted(truth.values())[::-1][:lines]
    for line in result.lines:
        assert line.value == truth[line.moves[0]].value
        end = game.after(*line.moves)
        assert line.value == (end.payoff if end.is_over() else end.evaluate)(game.turn)


@pytest.mark.parametrize("memory_mb", [16, 0.01])
@pytest.mark.parametrize("seed", range(4))
def test_threads_that_race_on_a_table_find_the_value_that_one_does(seed, memory_mb):
    game = Wide(seed, size=10**6)
    alone = outplay.AlphaBeta(depth=8, table=False).search(game)
    for _ in range(20):  # on a busy machine, a search may end before a second thread has begun
        together = outplay.AlphaBeta(depth=8, threads=4, memory_mb=memory_mb).search(game)
        assert together.value == alone.value
        if together.nodes > sum(candidate.visits for candidate in together.candidates):
            return
    pytest.fail("no other thread took part")


def test_threads_share_a_limit_on_nodes():
    result = outplay.AlphaBeta(nodes=200_000, threads=3).search(Wide(1, size=10**6))
    assert 50_000 < result.nodes <= 200_000


def test_a_margin_must_be_a_positive_number():
    class Vague(Misleading):
        outplay_futility_margin = "a pawn"

    with pytest.raises(outplay.RulesError, match="must be a number above 0"):
        outplay.AlphaBeta(nodes=100, compile=False).search(Vague(1))


def test_a_short_mate_that_pruning_hides_is_still_found_soon():
    """White's quiet Qg6 gives up the queen, and each mate after it looks like a losing capture."""
    game = Chess("2rr3k/pp3pp1/1nnqbN1p/3pN3/2pP4/2P3Q1/PPB4P/R4RK1 w - -")
    result = outplay.AlphaBeta(nodes=20_000).search(game)
    assert (game.format_move(result.move), result.plies_to_end) == ("Qg6", 3)
