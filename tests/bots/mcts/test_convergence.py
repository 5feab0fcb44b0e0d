"""UCT against the textbook's minimax, expectimax and max-n."""

import dataclasses

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay import CHANCE
from tests.support.chance_games import GAMBLE, HAND_OVER, BoundedMaze, Maze, Race, Script
from tests.support.games import Graph, Stones, Tree, WinOrLose
from tests.support.oracles import reference
from tests.support.oracles.chance_reference import Textbook
from tests.support.sampled_games import Draft, Lottery

seeds = st.integers(0, 10**6)


def require_true_proofs(result, truth):
    """Whatever is called proven is exactly so."""
    if result.proven:
        assert result.value == pytest.approx(truth[result.move]) == max(truth.values())
        for each in result.candidates:
            if each.bound == "exact":
                assert each.value == pytest.approx(truth[each.move])
            else:
                assert each.value >= truth[each.move]


@pytest.mark.parametrize("selection", ["ucb1", "tuned"])
@pytest.mark.parametrize("kind", [Graph, WinOrLose])
@settings(max_examples=25)
@given(seeds)
def test_it_finds_the_move_of_minimax(kind, selection, seed):
    game = kind(seed, size=16)
    truth = {move: verdict.value for move, verdict in reference.verdicts(game).items()}
    result = outplay.UCT(simulations=20_000, seed=seed, selection=selection).search(game)
    assert truth[result.move] == max(truth.values())
    require_true_proofs(result, truth)


@pytest.mark.parametrize("kind, players", [(Maze, 1), (Maze, 2), (Maze, 3), (BoundedMaze, 3)])
@settings(max_examples=25)
@given(seeds, st.integers(0, 2), st.sampled_from([1, 3]))
def test_it_finds_the_value_of_expectimax_and_max_n(kind, players, seed, luck, threads):
    game = kind(seed, players, luck, size=12)
    truth = Textbook(game).max_n()
    bot = outplay.UCT(simulations=30_000, seed=seed, threads=threads)
    result = bot.search(game)
    if game.turn == CHANCE:
        weights = {move: game.chance_weight(move) for move in truth}
        expected = sum(truth[move] * weights[move] for move in truth) / sum(weights.values())
        assert result.value == pytest.approx(expected, abs=1e-9 if result.proven else 0.1)
    else:
        assert truth[result.move] >= max(truth.values()) - 0.05
        require_true_proofs(result, truth)


@pytest.mark.parametrize("players", [1, 2, 3])
def test_small_games_are_proven(players):
    bot = outplay.UCT(simulations=30_000, seed=1)
    assert all(bot.search(Maze(seed, players, size=12)).proven for seed in range(20))


def test_eight_players_each_play_for_themselves():
    tree = tuple(range(8))
    for player in reversed(range(8)):
        tree = [player, tuple(-1 if seat == player else 9 for seat in range(8)), tree]
    result = outplay.UCT(simulations=5000, seed=1, exploration=9, compile=False).search(
        Script(tree, players=8)
    )
    assert (result.line, result.value, result.proven) == ((1,) * 8, 0, True)


@pytest.mark.parametrize("seed", range(3))
def test_chance_is_averaged_once(seed):
    result = outplay.UCT(simulations=2000, seed=seed, compile=False).search(Script(GAMBLE))
    assert (result.move, result.value, result.proven) == (0, 3, True)
    assert result.candidates[1].value == 2.5


@pytest.mark.parametrize("seed", range(3))
def test_opponents_are_not_assumed_to_help(seed):
    bot = outplay.UCT(simulations=2000, seed=seed, compile=False)
    assert bot.search(Script(HAND_OVER, players=3)).line == (2, 0)


class Indifferent(Script):
    def outplay_value_bounds(self, player):
        return 0, 1


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("first, value", [((1, 1), 1), ((0, 1), 0.5)])
def test_an_indifferent_player_takes_the_first_move(first, value, seed):
    game = Indifferent([0, (0.5, 0.5), [1, first, (1 - first[0], 1)]])
    result = outplay.UCT(simulations=2000, seed=seed, compile=False).search(game)
    assert (result.value, result.proven) == (value, True)


@pytest.mark.parametrize("seed", range(3))
def test_proofs_are_void_once_the_sum_turns_out_to_vary(seed):
    """Random play misses the second player's first choice, which suits both."""
    hidden, corridor = (1, 1), (0.5, 0.5)
    for _ in range(60):
        hidden, corridor = [1, (0.9, 0.1), hidden], [1, [1, corridor]]
    game = Indifferent([CHANCE, [500, [1, hidden, (0, 1)]], [499, corridor], [1, (0, 0)]])
    result = outplay.UCT(simulations=50_000, seed=seed, compile=False).search(game)
    assert (result.value, result.proven) == (pytest.approx(0.7495), True)


def test_tic_tac_toe_is_proven_a_draw():
    result = outplay.UCT(simulations=10**7, seed=1).search(outplay.load_game("tictactoe"))
    assert (result.value, result.proven, len(result.line)) == (0, True, 9)


def test_a_chance_node_at_the_root_gives_the_first_players_expected_value(compile):
    game = Race(goal=4, turns=2).after(0, 1)
    truth = Textbook(game).max_n()
    bot = outplay.UCT(simulations=3000, seed=1, exploration=3, compile=compile)
    result = bot.search(game)
    assert result.value == pytest.approx(sum(truth.values()) / 4)
    assert [each.value for each in result.candidates] == pytest.approx([*truth.values()])
    bot.simulations = 6
    assert not bot.search(game).proven


def test_many_outcomes_are_widened_gradually():
    """There are fewer simulations than tickets, so drawing from all would never look beyond one."""
    bot = outplay.UCT(simulations=1500, seed=1, exploration=2)
    result = bot.search(Lottery(), root_moves=[1])
    assert 0.6 < result.value < 0.775
    assert not result.proven
    bot.simulations = 10**7
    result = bot.search(Lottery(200))
    assert (result.move, result.value, result.proven) == (1, pytest.approx(0.775), True)


def test_a_narrowed_chance_node_keeps_to_the_odds():
    class Raffle(Script):
        def payoff(self, player):
            return self.tree[0]

    prizes = [CHANCE, *([1 + 8 * (ticket < 30), (ticket < 30,)] for ticket in range(300))]
    bots = [outplay.UCT(simulations=100, seed=seed, compile=False) for seed in range(10)]
    values = [bot.search(Raffle([0, prizes], players=1)).value for bot in bots]
    assert sum(values) / len(values) == pytest.approx(0.5, abs=0.06)


def test_a_larger_payoff_beats_a_proven_win():
    bot = outplay.UCT(simulations=500, seed=1, compile=False)
    result = bot.search(Tree([1, [[[[10]]]]]))
    assert (result.move, result.value, result.proven) == (1, 10, True)
    bot.simulations = 3
    assert not bot.search(Tree([1, [[[[10]]]]])).proven


def test_a_proof_ends_the_search(compile):
    bot = outplay.UCT(simulations=10**9, seed=1, compile=compile)
    won, lost, at_once = bot.search(Stones(9)), bot.search(Stones(8)), bot.search(Stones(3))
    assert (won.move, won.value, won.proven, won.plies_to_end) == (1, 1, True, None)
    assert not list(Stones(9).after(*won.line).moves())
    assert (lost.value, lost.proven) == (-1, True)
    assert (at_once.move, at_once.plies_to_end) == (3, 1)


def test_a_short_win_is_proven_although_other_moves_lead_to_long_games():
    game = outplay.load_game("connect4").after(4, 4, 5, 5)
    for seed in range(20):
        result = outplay.UCT(simulations=3000, seed=seed).search(game)
        assert (result.move in (3, 6), result.value, result.proven) == (True, 1, True)


def test_a_move_that_is_proven_to_lose_is_never_played():
    threatened = outplay.load_game("connect4").after(*"12121")
    for final_move in ("visits", "mean", "both", "lcb"):
        bot = outplay.UCT(simulations=1000, seed=1, exploration=50, final_move=final_move)
        assert bot.search(threatened).move == 1


def test_a_draw_that_may_be_a_repetition_is_not_called_proven():
    class Repeating(Tree):
        def repetition_key(self):
            return str(self.tree)

    bot = outplay.UCT(simulations=100, seed=1, compile=False)
    assert bot.search(Tree([0, -1])).proven
    assert not bot.search(Repeating([0, -1])).proven


@pytest.mark.parametrize(
    "make, options",
    [
        (lambda seed: Maze(seed, 3, size=80), {}),
        (lambda seed: BoundedMaze(seed, 3, size=80), {"selection": "tuned"}),
        (lambda seed: Draft(favourite=seed % 20), {}),
        (lambda seed: Lottery(200), {"expand_after": 0}),
    ],
)
@settings(max_examples=5)
@given(seeds)
def test_compiled_rules_and_callbacks_give_one_result(make, options, seed):
    native, python = (
        outplay.UCT(simulations=300, seed=seed, compile=mode, **options).search(make(seed))
        for mode in (True, False)
    )
    assert dataclasses.replace(native, seconds=python.seconds, compiled=False) == python
