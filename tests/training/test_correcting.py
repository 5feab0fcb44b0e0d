"""A game with a futility margin keeps its `evaluate`, and alpha-beta teaches a correction."""

import dataclasses

import pytest

import outplay
from tests.support import network_twin
from tests.support.networks import Draft, quick, scrambled, values_in_random_games

BEST_CARD = 17


@pytest.fixture(scope="module")
def network():
    return quick(Draft(), 1500)


def first_move(network):
    return outplay.AlphaBeta(depth=1, network=network).search(Draft()).move


def test_it_learns_what_evaluate_overlooks(network):
    assert network.as_json()["corrects_evaluate"]
    assert first_move(network) == BEST_CARD != first_move(None)


def test_a_resumed_run_keeps_what_was_learned(network):
    assert first_move(quick(Draft(), 60, resume=network)) == BEST_CARD


def test_a_seed_repeats_it():
    assert quick(Draft(), 60).checksum == quick(Draft(), 60).checksum


def test_the_engine_adds_evaluate_as_the_twin_does(network):
    assert all(ours == twins for ours, twins in values_in_random_games(scrambled(network), Draft()))


@pytest.mark.parametrize("bot", [outplay.Minimax, outplay.AlphaBeta, outplay.MaxN])
def test_a_duel_keeps_the_units_of_evaluate_and_other_searches_get_payoffs(network, bot):
    noise, child = scrambled(network), Draft()
    result = bot(depth=1, network=noise).search(Draft())
    child.play(result.move)
    in_own_units = network_twin.logit(noise, child, 0) / noise.scale.evaluate_gain
    as_payoff = network_twin.value(noise, child, 0)
    assert result.value == pytest.approx(as_payoff if bot is outplay.MaxN else in_own_units)


def test_one_that_has_learned_nothing_changes_nothing(network):
    layers = type(network.layers)(*(0 * layer for layer in network.layers))
    blank = dataclasses.replace(network, layers=layers)
    ours, plain = (outplay.AlphaBeta(depth=4, network=x).search(Draft()) for x in (blank, None))
    assert (ours.move, ours.value) == (plain.move, pytest.approx(plain.value))


def test_from_scratch_replaces_evaluate(network):
    assert not quick(Draft(), 10, from_scratch=True).as_json()["corrects_evaluate"]
    with pytest.raises(outplay.InputError, match="not from_scratch"):
        quick(Draft(), 10, from_scratch=True, resume=network)


def test_a_game_that_has_lost_its_evaluate_is_refused(network):
    members = {name: vars(Draft)[name] for name in vars(Draft).keys() - {"evaluate", "__dict__"}}
    with pytest.raises(outplay.InputError, match="it needs the method evaluate"):
        outplay.UCT(simulations=9, network=network).search(
            type("Draft", (outplay.Game,), members)()
        )


def test_a_fault_that_only_the_search_meets_is_raised_as_python_raises_it():
    class Rare(Draft):
        def move_priority(self, card):
            is_greedy = -1 not in self.owners[8:] and self.owners[:6].count(-1) == 6
            return 1 // (1 - is_greedy)  # random games seldom take just the best cards

    with pytest.raises(ZeroDivisionError):
        quick(Rare(), 500)
