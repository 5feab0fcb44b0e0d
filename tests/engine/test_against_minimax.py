"""On random game graphs, every search equals plain minimax."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from tests.support.games import Estimated, EstimatedWinOrLose, Graph, Noisy, WinOrLose
from tests.support.oracles import reference

seeds = st.integers(0, 2**40)
depths = st.integers(1, 9)
KINDS = [Graph, WinOrLose, Estimated, EstimatedWinOrLose]
TABLES = {"on": {}, "off": {"table": False}, "tiny": {"memory_mb": 0.0002}}


def draw_of(game):
    return 0 if isinstance(game, WinOrLose) else 5


def assert_agrees(result, expected):
    best = max(expected.values())
    assert result.value == best.value
    assert expected[result.move] == best
    assert [candidate.move for candidate in result.candidates] == list(expected)
    for candidate in result.candidates if not result.proven else ():
        verdict = expected[candidate.move]
        if candidate.bound == "exact":
            assert candidate.value == verdict.value


def assert_proof_is_true(game, result):
    truth = reference.verdicts(game)
    best = max(truth.values())
    assert result.value == best.value == truth[result.move].value
    assert result.plies_to_end in (None, best.plies)
    for candidate in result.candidates:
        value = truth[candidate.move].value
        assert value == candidate.value if candidate.bound == "exact" else value <= candidate.value
    if result.plies_to_end is not None:
        assert truth[result.move] == best
        assert len(result.line) == best.plies
        assert game.after(*result.line).payoff(game.turn) == best.value


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=40)
@given(seeds, depths)
def test_alpha_beta_equals_minimax_at_its_depth(kind, table, compile, seed, depth):
    game = kind(seed)
    result = outplay.AlphaBeta(depth=depth, compile=compile, **TABLES[table]).search(game)
    assert_agrees(result, reference.verdicts(game, depth, draw_of(game)))
    if result.proven:
        assert_proof_is_true(game, result)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=25)
@given(seeds, st.integers(1, 6))
def test_minimax_values_every_move_exactly(kind, compile, seed, depth):
    game = kind(seed)
    result = outplay.Minimax(depth=depth, compile=compile).search(game)
    assert_agrees(result, reference.verdicts(game, depth, draw_of(game)))
    assert result.proven or {candidate.bound for candidate in result.candidates} == {"exact"}
    assert result.nodes == sum(reference.perft(game, plies + 1) for plies in range(depth))


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("memory_mb", [1, 0.0002])
@settings(max_examples=30)
@given(seeds)
def test_solve_proves_the_value_and_the_length(kind, memory_mb, compile, seed):
    game = kind(seed)
    result = outplay.solve(game, compile=compile, memory_mb=memory_mb)
    assert result.proven
    assert result.plies_to_end == max(reference.verdicts(game).values()).plies
    assert_proof_is_true(game, result)


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=60)
@given(seeds, st.integers(1, 600))
def test_a_search_that_is_cut_short_claims_no_false_proof(kind, seed, nodes):
    game = kind(seed, size=30)
    result = outplay.AlphaBeta(nodes=nodes).search(game)
    assert result.nodes <= nodes
    assert result.move in list(game.moves())
    if result.proven:
        assert_proof_is_true(game, result)


@pytest.mark.parametrize("table", TABLES)
@settings(max_examples=40)
@given(seeds, st.integers(1, 5), st.booleans())
def test_quiescence_follows_noisy_moves_or_stands(table, compile, seed, depth, quiescence):
    game = Noisy(seed)
    bot = outplay.AlphaBeta(depth=depth, quiescence=quiescence, compile=compile, **TABLES[table])
    result = bot.search(game)
    if result.proven:
        assert_proof_is_true(game, result)
    else:
        assert_agrees(result, reference.verdicts(game, depth, quiescence=quiescence))


@pytest.mark.parametrize("kind", KINDS)
@settings(max_examples=15)
@given(seeds, st.randoms(use_true_random=False))
def test_a_kept_table_never_changes_an_answer(kind, seed, rng):
    bot = outplay.AlphaBeta(depth=1, reuse=True)
    for _ in range(12):
        game = kind(seed)
        game.node, bot.depth = rng.randrange(20), rng.randint(1, 9)
        if not game.is_over():
            assert_agrees(bot.search(game), reference.verdicts(game, bot.depth, draw_of(game)))


@settings(max_examples=25)
@given(seeds, st.integers(0, 6))
def test_perft_counts_sequences_of_exactly_that_length(compile, seed, depth):
    game = Graph(seed, size=20)
    assert outplay.perft(game, depth, compile=compile) == reference.perft(game, depth)


@settings(max_examples=20)
@given(seeds)
def test_uct_finds_the_value_of_a_small_game(seed):
    game = WinOrLose(seed, size=14)
    truth = reference.verdicts(game)
    result = outplay.UCT(simulations=30_000, seed=1).search(game)
    assert truth[result.move].value == max(truth.values()).value
    assert result.value == pytest.approx(max(truth.values()).value, abs=0.1)


@pytest.mark.parametrize("kind", [Graph, Estimated])
@settings(max_examples=15)
@given(seeds)
def test_uct_plays_the_same_playouts_on_both_paths(kind, seed):
    native, python = (
        outplay.UCT(simulations=150, seed=seed, compile=mode).search(kind(seed))
        for mode in (True, False)
    )
    assert (native.candidates, native.line) == (python.candidates, python.line)
