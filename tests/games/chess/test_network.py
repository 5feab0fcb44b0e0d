"""The network that chess ships."""

import outplay
from outplay.bots.network_options import own_network
from outplay.games.chess import Chess
from tests.support import network_twin
from tests.support.networks import values_in_random_games


def test_it_has_won_its_match_and_is_read_as_the_twin_reads_it():
    network = own_network(Chess())
    assert network.strength.score - network.strength.error > 0.5
    assert len(network.as_bytes()) < 2**20
    assert all(ours == twins for ours, twins in values_in_random_games(network, Chess(), 1))


def test_a_search_uses_it_without_a_word(caplog):
    result = outplay.Minimax(depth=1, compile=True).search(Chess())
    network, child = own_network(Chess()), Chess().after(result.move)
    assert result.value == network_twin.logit(network, child, 0) / network.scale.evaluate_gain
    assert result.value != child.evaluate(0)
    assert "network" not in caplog.text
