"""What is learned is compared with the values of games that can be solved."""

import dataclasses
import random

import distributed
import numpy as np
import pytest

import outplay
from outplay.contract import hooks
from outplay.training import config, parameters, trainer
from tests.support import network_twin
from tests.support.networks import Dice, Race, quick
from tests.support.shared import EXAMPLES


def greedy(network):
    return outplay.MaxN(depth=1, network=network)


def test_it_learns_to_play_tic_tac_toe():
    network, rng, kept = quick("tictactoe", 60_000), random.Random(1), []
    for _ in range(60):
        game = outplay.load_game("tictactoe")
        for _ in range(rng.randrange(1, 5)):
            game.play(rng.choice(hooks.legal_moves(game)))
        best = outplay.solve(game).value
        game.play(greedy(network).search(game).move)
        kept.append(not hooks.legal_moves(game) or outplay.solve(game).value == -best)
    assert sum(kept) >= 58  # random moves keep the value in half of these


def test_later_it_learns_from_the_tree_as_well_as_from_the_line():
    def positions_a_game(games_before):
        history = quick("connect4", 1).history._replace(games=games_before, positions=0)
        earlier = dataclasses.replace(quick("connect4", 1), history=history)
        return quick("connect4", 100, resume=earlier).history.positions / 100

    assert positions_a_game(1) < 42 < positions_a_game(10**6)  # the cells of the board


def test_the_replay_buffer_keeps_within_its_memory(monkeypatch):
    def most_positions(replay_bytes):
        counts, show = [], parameters.Parameters.show

        def counted(self, replay, images):
            counts.append(sum(samples.count for samples in replay))
            show(self, replay, images)

        with monkeypatch.context() as patch:
            patch.setattr(trainer, "Config", lambda: config.Config(replay_bytes=replay_bytes))
            patch.setattr(parameters.Parameters, "show", counted)
            outplay.train("tictactoe", games=2000, seed=1, match_games=0)
        return max(counts)

    assert most_positions(4000) <= 2000 < most_positions(2**28)  # an input takes two bytes


def test_it_learns_the_expected_score_of_a_lone_player():
    network = quick(Dice(), 20_000)
    assert network_twin.value(network, Dice(), 0) == pytest.approx(14 / 3, abs=0.15)


def test_it_learns_a_value_for_each_of_three_players():
    network, game = quick(Race(), 5000), Race()
    game.heap, game.turn = 4, 1  # whatever is taken, the next player wins
    assert [network_twin.value(network, game, p) for p in range(3)] == pytest.approx(
        [0, 0, 1], abs=0.15
    )


def test_a_seed_repeats_it_and_resuming_goes_on():
    first, again = quick(Race(), 200), quick(Race(), 200)
    other = outplay.train(Race(), games=200, seed=2, match_games=0)
    assert first.checksum == again.checksum != other.checksum
    longer = quick(Race(), 1, resume=first)
    assert (first.history.games, longer.history.games) == (200, 201)
    assert np.abs(longer.layers.first[: len(first.layers.first)] - first.layers.first).max() <= 8


class Grid(outplay.Game):
    """Each takes a cell of 3 by 4. The owner of more `prized` ones wins."""

    def __init__(self, prized):
        self.prized, self.cells, self.last, self.turn = prized, [0] * 12, None, 0

    def moves(self):
        return [cell for cell in range(12) if not self.cells[cell]]

    def play(self, cell):
        self.cells[cell], self.last, self.turn = 1 - 2 * self.turn, divmod(cell, 4), 1 - self.turn

    def payoff(self, player):
        return (1 - 2 * player) * (
            sum(self.cells[at] for at in self.prized) + (self.last == (9, 9))
        )


@pytest.mark.parametrize(
    ("game", "symmetries"),
    [
        ("tictactoe", 8),
        ("connect4", 2),
        (f"{EXAMPLES / 'hex.py'}:size=4", 2),
        (Grid((0, 3, 8, 11)), 4),
        (Grid((0, 3, 1, 2)), 2),
        (Grid((0, 1, 6, 7)), 1),
    ],
)
def test_only_the_symmetries_that_hold_are_used(game, symmetries):
    assert quick(game, 1).history.symmetries == symmetries


class Sevens(outplay.Game):
    """Its own generator rolls the die."""

    def __init__(self, seed=None):
        self.rng, self.totals, self.turn, self.left = random.Random(seed), [0, 0], 0, 4

    def moves(self):
        return [2, 8] if self.left else []

    def play(self, sides):
        self.totals[self.turn] += self.rng.randint(1, sides)
        self.turn, self.left = 1 - self.turn, self.left - 1

    def payoff(self, player):
        return self.totals[player] - self.totals[1 - player]


def test_it_learns_where_the_game_has_a_generator():
    network, game = quick(Sevens, 3000), Sevens(1)
    game.totals, game.turn, game.left = [9, 4], 1, 1
    assert network_twin.value(network, game, 1) == pytest.approx(-0.5, abs=1)


def test_each_game_has_a_fresh_deal_and_moves_may_be_made_at_once():
    # Only the one to move can ever hold the two of clubs.
    assert quick(EXAMPLES / "hearts.py", 10).inputs.counts()["hands[][]"] == 4 * 52 - 3
    assert quick(EXAMPLES / "goofspiel.py", 10).history.positions == 10 * 13


def test_a_fault_in_the_rules_is_raised_as_python_raises_it():
    class Rare(Race):
        def play(self, move):
            self.ones = self.ones + 1 if move == 1 else 0
            self.heap, self.turn = self.heap - move + 0 // (7 - self.ones), (self.turn + 1) % 3

    (game := Rare()).ones = 0
    with pytest.raises(ZeroDivisionError):
        quick(game, 2000)


def test_rules_that_do_not_compile_are_told_what_to_mend():
    class Slow(Race):
        def payoff(self, player):
            return eval("self.heap")

    with pytest.raises(outplay.UnsupportedGameError, match=r"(?s)Mend this first.*eval"):
        quick(Slow())


def test_ctrl_c_hands_over_the_best_so_far():
    seen = []

    def listen(progress):
        seen.append(progress)
        if len(seen) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        outplay.train(Race(), minutes=60, jobs=2, on_progress=listen)
    assert seen[2].network is None
    assert seen[3].network.history.games == seen[2].games > 0


def test_self_play_runs_on_a_cluster():
    options = {"processes": False, "protocol": "tcp://", "dashboard_address": None}
    with distributed.LocalCluster(2, threads_per_worker=1, host="127.0.0.1", **options) as cluster:
        network = quick(Dice(), 4000, scheduler=cluster.scheduler_address)
    assert network.history.games == 4000
    assert network_twin.value(network, Dice(), 0) == pytest.approx(14 / 3, abs=0.5)


@pytest.mark.parametrize(
    "options",
    [{"minutes": 1, "games": 1}, {"minutes": 0}, {"games": 0.5}, {"width": 100}, {"resume": 3}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(outplay.InputError, match=next(iter(options))):
        outplay.train(Race(), **options)
