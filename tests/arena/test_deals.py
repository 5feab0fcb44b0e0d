"""Matches, logs, saved games and reviews of games that are dealt, or played at once."""

import json
import random

import numpy as np
import pytest

import outplay
from outplay.arena.logs.log import LogReader
from outplay.contract.hidden.deals import Dealing
from outplay.loading.games import with_options
from tests.support.hidden_games import EXAMPLES, Biased, Letters, example

KUHN, GOOFSPIEL = f"{EXAMPLES}/kuhn_poker.py", f"{EXAMPLES}/goofspiel.py:cards=3"


class Snoop:
    """It guesses the card that it is shown."""

    def search(self, game):
        seen = game.players[1 - game.turn].hand[0]
        return max(game.moves(), key=lambda move: move[1] is seen)


class Lowest(outplay.Bot):
    def choose(self, context):
        return min(context.moves)


def played(tmp_path, game, bots, games, **options):
    outplay.match(game, bots, games, seed=1, jobs=1, log=tmp_path / "log", **options)
    return list(LogReader(tmp_path / "log").records())


@pytest.mark.parametrize("game", [KUHN, Letters, Letters(3)])
def test_each_round_has_a_deal_of_its_own(tmp_path, game):
    records = played(tmp_path, game, ["random", "random"], 12)
    deals = [each.opening.deal for each in records]
    assert deals[::2] == deals[1::2]
    assert len(set(deals)) == 6
    assert len({each.payoffs for each in records}) > 1
    assert json.loads((tmp_path / "log").read_text().splitlines()[0])["version"] == 2
    assert played(tmp_path, game, ["random", "random"], 12) == records  # it resumes


def test_a_bot_of_ones_own_cannot_cheat():
    result = outplay.match(Letters, [Snoop(), "random"], 200, seed=1, jobs=1)
    assert result.pairings[0].score < 0.68  # with the true position it scores over 0.8


def test_bots_of_every_kind_choose_at_once(tmp_path):
    class Old:
        def search(self, game):
            return 1

    first, _ = played(tmp_path, GOOFSPIEL, [Lowest(), "easy"], 2)
    assert [move.split("/")[0] for move in first.moves] == ["1", "2", "3"]
    result = outplay.match(Biased(), [Old(), "random"], 2, jobs=1)
    assert result.pairings[0].score == 0
    assert "search(self, game, player=None)" in str(result)


def test_a_number_brings_back_a_deal_however_it_was_drawn():
    class Mixed(Letters):
        def __init__(self):
            super().__init__()
            self.noise = random.random(), np.random.rand(), np.random.default_rng().random()

    dealing = Dealing.of_maker(with_options(Mixed, {}), first := Mixed())
    state = random.getstate()
    one, again, other = (dealing.deal(number) for number in (1, 1, 2))
    assert (one.deck, one.noise) == (again.deck, again.noise)
    assert not set(one.noise) & {*other.noise, *first.noise}
    assert random.getstate() == state


def test_a_deal_that_cannot_be_made_again_is_refused():
    class Secure(Letters):
        def __init__(self):
            super().__init__(random.SystemRandom().random())
            self.mark = random.SystemRandom().random()

    with pytest.raises(outplay.RulesError, match=r"cannot be made again.*`self.mark`"):
        outplay.match(Secure, ["random", "random"], 2)


def test_a_review_judges_each_choice_by_what_its_player_knew():
    review = outplay.analyse(Biased(), [("rock", "paper")], "ismcts:simulations=2000,seed=1")
    assert [(each.ply, each.player, each.move) for each in review.moves] == [
        (1, 0, "rock"),
        (1, 1, "paper"),
    ]
    assert review.complete
    game = next(g for seed in range(50) if (g := example("kuhn_poker", seed=seed)).cards == [1, 2])
    fold = outplay.analyse(game, ["bet", "fold"], "ismcts:simulations=2000,seed=1").moves[1]
    assert (fold.best, fold.value.number, fold.best_value.number) == ("call", -1, 2)


def test_tuning_calibrating_and_balance_deal_afresh():
    bot = "ismcts:simulations=20"
    tuned = outplay.tune(
        KUHN, bot, bot_options={"exploration": (1, 2)}, steps=1, games=4, check=4, jobs=1
    )
    assert tuned.games == 8
    assert len(outplay.calibrate(KUHN, games=2, hardest=0.3, jobs=1).strengths) == 4
    (variant,) = outplay.balance(GOOFSPIEL, "easy", 10, seed=1, jobs=1, ladder=0).variants
    assert variant.length.mean == 6
