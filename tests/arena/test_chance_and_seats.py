"""Matches of games with dice, and with other than two players."""

import random
import statistics
from collections import Counter

import pytest

import outplay
from outplay import CHANCE
from outplay.arena.logs import replaying
from outplay.arena.openings import RandomOpenings, read_openings
from outplay.arena.records import Fixture, Opening, record_of
from outplay.arena.schedule import Schedule, tables_for
from outplay.arena.standings import Tally
from outplay.contract.hidden.deals import Dealing
from tests.arena.support import Always, First, logged_games
from tests.support.chance_games import Race


class Bids(outplay.Game):
    """Each player names a digit and gets a loaded die's 0 or 10 on top."""

    def __init__(self, players, bonus=0):
        self.num_players, self.bonus = players, bonus
        self.totals, self.turn = [], 0

    def moves(self):
        return (0, 10) if self.turn == CHANCE else range(10 * (self.turn < self.num_players))

    def chance_weight(self, move):
        return 1 if move else 3

    def play(self, move):
        if self.turn == CHANCE:
            self.totals[-1] += move * self.bonus
            self.turn = len(self.totals)
        else:
            self.totals.append(move)
            self.turn = CHANCE

    def payoff(self, player):
        return self.totals[player]


def here(*arguments, **settings):
    return outplay.match(*arguments, jobs=0, **{"seed": 1, "openings": 0, **settings})


def rows(result):
    return [
        (s.bot, s.score, s.games, s.wins, s.draws, s.losses, s.payoff) for s in result.standings
    ]


@pytest.mark.parametrize("players", [1, 2, 4])
def test_a_round_shares_its_dice_which_fall_by_their_weights(players, tmp_path):
    size = max(players, 2)
    here(Bids(players), [Always(1), Always(2)], 150 * size, log=tmp_path / "log")
    dice = [game["moves"][1::2] for game in logged_games(tmp_path / "log")]
    assert all(dice[at::size] == dice[::size] for at in range(size))
    rolls = [roll for game in dice[::size] for roll in game]
    assert rolls.count("10") / len(rolls) == pytest.approx(0.25, abs=0.08)


def test_no_generator_that_a_bot_has_foretells_or_disturbs_the_dice(tmp_path):
    class Seer:
        """It bids 9 if this generator's next draw would be a bonus."""

        def __init__(self, is_global):
            self.rng = None if is_global else random.Random()

        def search(self, game):
            return 9 if outplay.sample_chance(game.after(0), self.rng) else 0

    here(Bids(2), [Seer(True), Seer(False)], 400, log=tmp_path / "seers")
    here(Bids(2), [First(), First()], 400, log=tmp_path / "plain")
    seers, plain = logged_games(tmp_path / "seers"), logged_games(tmp_path / "plain")
    assert [game["moves"][1::2] for game in seers] == [game["moves"][1::2] for game in plain]
    for first_bot in (0, 1):
        rolls = [game["moves"][1] for game in seers[first_bot::2] if game["moves"][0] == "9"]
        assert 0.05 < rolls.count("10") / len(rolls) < 0.5


def test_one_bot_plays_among_copies_of_the_other_from_every_seat(tmp_path):
    result = here(Bids(4), [Always(7), Always(3)], 8, log=tmp_path / "log")
    assert rows(result) == [("always 7", 1, 8, 8, 0, 0, 7), ("always 3", 0, 8, 0, 0, 8, 3)]
    assert (result.games, result.pairings[0].games, result.pairings[0].wins) == (8, 8, 24)
    seats = [game["seats"] for game in logged_games(tmp_path / "log")]
    assert Counter(each.index(0) for each in seats) == dict.fromkeys(range(4), 2)
    assert all(sorted(each) == [0, 1, 1, 1] for each in seats)


def test_a_win_is_a_first_place_and_the_score_is_the_share_of_opponents_beaten():
    result = here(Bids(4), [Always(7), Always(5), Always(7), Always(1)], 4)
    assert [row[1:] for row in rows(result)] == [
        (5 / 6, 4, 0, 4, 0, 7),
        (5 / 6, 4, 0, 4, 0, 7),
        (1 / 3, 4, 0, 0, 4, 5),
        (0, 4, 0, 0, 4, 1),
    ]
    assert "payoff" in str(result)


def test_each_bot_follows_each_other_one_about_as_often():
    schedule = Schedule(tables_for(4, 4, False), 4, 1200, RandomOpenings(Bids(4), 0, 1), 1)
    follows = Counter(each.seats[:2] for each in schedule.fixtures())
    assert len(follows) == 12
    assert min(follows.values()) > 70


def test_lone_players_are_compared_on_the_same_dice():
    result = here(Bids(1, bonus=1), [Always(4), Always(5), Always(4)], 60)
    assert [row[1:6] for row in rows(result)] == [(1, 20, 20, 0, 0), *[(0.25, 20, 0, 0, 20)] * 2]
    assert result.standings[0].payoff - result.standings[1].payoff == pytest.approx(1)
    assert [each.games for each in result.pairings] == [40] * 3
    assert here(Bids(1), [Always(4)], 3).standings[0].payoff == 4


@pytest.mark.parametrize("players", [1, 3])
def test_the_sequential_test_stops_after_a_whole_round(players):
    for bots, verdict in (([Always(6), Always(2)], "H1"), ([Always(2), Always(6)], "H0")):
        result = here(Bids(players, bonus=1), bots, sprt=(0, 100))
        assert (result.sprt.verdict, result.games % max(players, 2)) == (verdict, 0)


def test_intervals_cover_the_truth_among_four_equals():
    rng, schedule = random.Random(1), Schedule([(0, 1, 2, 3)], 4, 40, RandomOpenings(None, 0, 1), 1)
    fixtures, covered = list(schedule.fixtures()), []
    for _ in range(250):
        tally = Tally("abcd", len(fixtures), 1, None)
        for fixture in fixtures:
            tally.add(record_of(fixture, (), "rules", [rng.random() for _ in range(4)]))
        covered += [abs(each.elo) <= each.elo_error for each in tally.result().standings]
    assert 0.92 < statistics.mean(covered) < 0.98


def test_a_lone_player_who_does_not_finish_comes_last():
    tally = Tally("ab", 2, 1, None)
    tally.add(record_of(Fixture(1, 1, (0,), Opening(), 1), (), "move limit"))
    tally.add(record_of(Fixture(2, 1, (1,), Opening(), 1), (), "rules", [-50]))
    assert rows(tally.result()) == [("b", 1, 1, 1, 0, 0, -50), ("a", 0, 1, 0, 0, 1, None)]


@pytest.mark.parametrize("players", [1, 2, 3])
def test_a_log_with_dice_resumes_and_replays(players, tmp_path):
    game, log = Race(players), tmp_path / "log"
    whole = here(game, ["random", First()], 6, log=log)
    log.write_text("".join(log.read_text().splitlines(keepends=True)[:4]))
    assert here(game, ["random", First()], 6, log=log) == whole
    records = list(replaying.open_log(log, game).records())
    assert len(records) == 6
    assert all(replaying.positions_of(record, Dealing(game))[-1].is_over() for record in records)


def test_openings_leave_the_dice_to_their_weights():
    assert read_openings(None, Dealing(Bids(8)), 100, 1).settings() == 0
    assert read_openings(None, Dealing(Bids(2)), 100, 1).settings() == 1
    openings = read_openings(2, Dealing(Bids(2)), 400, 1)
    rolls = [openings.get(index).moves[1] for index in range(400)]
    assert rolls.count("10") / 400 == pytest.approx(0.25, abs=0.06)


def test_too_many_groups_are_refused_at_once():
    with pytest.raises(outplay.InputError, match="groups of 8"):
        here(Bids(8), [First()] * 100)
