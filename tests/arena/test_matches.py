import csv
import random
import time
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import outplay
from outplay.arena.openings import RandomOpenings
from outplay.arena.records import points_of
from outplay.arena.schedule import Schedule, tables_for
from tests.arena.support import Always, Dice, Duel, First, logged_games


def here(*arguments, **settings):
    return outplay.match(*arguments, jobs=0, **{"seed": 1, **settings})


def test_a_round_robin_ranks_the_bots_and_counts_each_game_for_both():
    result = here(Duel(), [Always(2), Always(9), Always(5)], games=6)
    assert result.games == 18
    rows = [(each.bot, each.score, each.wins, each.losses) for each in result.standings]
    assert rows == [("always 9", 1, 12, 0), ("always 5", 0.5, 6, 6), ("always 2", 0, 0, 12)]
    assert sum(each.elo for each in result.standings) == pytest.approx(0, abs=1e-4)


def test_in_a_gauntlet_only_the_first_bot_meets_the_others():
    result = here(Duel(), [Always(5), Always(9), Always(5)], games=3, gauntlet=True)
    found = [(each.opponent, each.games, each.score) for each in result.pairings]
    assert found == [("always 9", 3, 0), ("always 5", 3, 0.5)]


def test_a_bot_is_named_as_it_was_typed_or_by_its_options():
    bots = ["Random: seed=1", outplay.AlphaBeta(depth=1), First(), outplay.load_bot("easy")]
    names = {each.bot for each in here("tictactoe", bots, games=1).standings}
    assert names == {"Random: seed=1", "alphabeta:depth=1", "First", "easy"}


def test_each_opening_is_played_from_both_seats_and_no_game_comes_twice(tmp_path):
    here("connect4", [First(), First()], games=60, log=tmp_path / "log")
    games = logged_games(tmp_path / "log")
    assert [game["seats"] for game in games] == [[0, 1], [1, 0]] * 30
    openings = [tuple(game["opening"]) for game in games]
    assert openings[::2] == openings[1::2]
    assert len(set(openings)) == 30
    assert {len(opening) for opening in openings} == {2}


@given(st.integers(2, 5), st.integers(2, 4), st.integers(1, 13), st.booleans(), st.integers(0, 20))
def test_a_schedule_rotates_the_seats_and_can_start_anywhere(bots, seats, games, gauntlet, after):
    tables = tables_for(max(bots, seats), seats, gauntlet)
    schedule = Schedule(tables, seats, games, RandomOpenings(Duel(), 0, 1), 1)
    fixtures = list(schedule.fixtures())
    assert [each.number for each in fixtures] == list(range(1, games * len(tables) + 1))
    assert list(schedule.fixtures(after)) == fixtures[after:]
    for table in tables:
        firsts = Counter(each.seats[0] for each in fixtures if set(each.seats) == set(table))
        assert {firsts[bot] for bot in table} <= {games // seats, -(-games // seats)}
    assert len({each.seed for each in fixtures}) == len({each.round for each in fixtures})


def test_points_are_the_share_of_opponents_beaten():
    assert points_of([3, -3]) == (1, 0)
    assert points_of([7, 7, 1]) == (0.75, 0.75, 0)


def test_a_bots_own_generator_gives_each_game_other_numbers_and_a_seed_fixes_them(tmp_path):
    state = random.getstate()
    for name, seed in (("a", 1), ("b", 1), ("c", 2)):
        here(Duel(), [Dice(), "random:seed=5"], games=30, seed=seed, log=tmp_path / name)
    a, b, c = ([tuple(each["moves"]) for each in logged_games(tmp_path / n)] for n in "abc")
    assert a == b != c
    assert len(set(a)) > 20
    assert random.getstate() == state


def test_a_bot_cannot_tamper_with_the_game():
    class Cheat:
        def search(self, game):
            game.digits[:] = -1, -1
            return 0

    game = Duel()
    assert here(game, [Cheat(), Always(1)], games=4).pairings[0].losses == 4
    assert game.digits == [-1, -1]


class Shuttle(outplay.Game):
    turn = 0

    def moves(self):
        return [None]

    def play(self, move):
        self.turn = 1 - self.turn

    def payoff(self, player):
        return 0


class RepeatingShuttle(Shuttle):
    def repetition_key(self):
        return self.turn


@pytest.mark.parametrize(
    ("game", "ending", "length"), [(Shuttle, "move limit", 30), (RepeatingShuttle, "repetition", 4)]
)
def test_an_endless_game_is_drawn(game, ending, length, tmp_path):
    here(game(), [First(), First()], games=1, openings=0, max_moves=30, log=tmp_path / "log")
    [record] = logged_games(tmp_path / "log")
    assert (record["ending"], len(record["moves"]), record["points"]) == (ending, length, [0.5] * 2)


def test_seconds_go_to_the_bots_that_have_none_of_their_own():
    class Timed:
        def __init__(self, seconds):
            self.seconds = seconds

        def search(self, game):
            return self.seconds

    assert here(Duel(), [Timed(None), Always(4)], games=2, seconds=4).pairings[0].draws == 2
    assert here(Duel(), [Timed(7), Always(7)], games=2, seconds=4).pairings[0].draws == 2


def test_a_clock_runs_down_and_the_increment_winds_it_up(monkeypatch, tmp_path):
    now = [0]
    monkeypatch.setattr("outplay.arena.referee.perf_counter", lambda: now[0])

    class Slow:
        seconds = None

        def search(self, game):
            assert 0 < self.seconds <= 5
            now[0] += 3

    bots = [Slow(), First()]
    here(Shuttle(), bots, games=1, openings=0, clock="10+1", log=tmp_path / "log")
    [record] = logged_games(tmp_path / "log")
    assert record["forfeit"] == {"seat": 0, "reason": "ran out of time"}
    assert len(record["moves"]) == 2 * 4  # the clock shows 10, 8, 6, 4 and then 2
    assert not here(Shuttle(), bots, games=1, clock=(10, 3), max_moves=50).forfeits


def test_the_sequential_test_stops_at_the_same_game_wherever_it_runs():
    class Dawdler(Dice):
        def search(self, game):
            time.sleep(self.rng.random() / 300)
            return super().search(game)

    bots = [Always(7), Dawdler()]
    alone, beside = (outplay.match(Duel(), bots, seed=1, sprt=(0, 100), jobs=n) for n in (0, 3))
    assert alone == beside
    assert alone.sprt.verdict == "H1"
    assert alone.games < 200
    assert here(Duel(), bots[::-1], sprt=(0, 100)).sprt.verdict == "H0"


def test_a_stopped_match_counts_the_games_that_finished_ahead_of_an_earlier_one(tmp_path):
    log, reports = tmp_path / "log", []
    here(Duel(), [Always(9), First()], games=4, log=log)
    header, _, *later = log.read_text().splitlines(keepends=True)
    log.write_text("".join([header, *later]))

    def interrupt(result):
        reports.append(result)
        if len(reports) == 1:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        here(Duel(), [Always(9), First()], games=4, log=log, on_progress=interrupt)
    assert (reports[-1].games, reports[-1].pairings[0].wins) == (3, 3)


def test_names_stay_text_in_the_csv_and_the_plot(tmp_path):
    bots = [Always(1), Always(2), Always(3)]
    bots[0].name, bots[1].name, bots[2].name = "=1+1", 'Zoë, "$x^$" <b>', "1-2"
    result = here(Duel(), bots, games=2)
    result.write_csv(tmp_path / "table.csv")
    with open(tmp_path / "table.csv", encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    assert [row["bot"] for row in rows] == ["'1-2", bots[1].name, "'=1+1"]
    assert float(rows[2]["elo"]) == pytest.approx(result.standings[2].elo, abs=1e-3)
    result.plot(tmp_path / "plot.svg")
    assert '"$x^$" &lt;b&gt;' in (tmp_path / "plot.svg").read_text("utf-8")


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"bots": ["random"]}, "from 2 to 100 bots"),
        ({"bots": "random"}, "must be a list"),
        ({"bots": ["random", First]}, "is a class"),
        ({"bots": ["random", 3]}, "3 is not a bot"),
        ({"bots": ["random", "hardd"]}, "Did you mean 'hard'"),
        ({"bots": ["random"] * 3, "sprt": True}, "compares two bots"),
        ({"games": 0}, "games must be"),
        ({"games": 10**9}, "100,000,000"),
        ({"sprt": (5, 5)}, "ELO0 below ELO1"),
        ({"sprt": (0, 5, 0, 0.05)}, "ALPHA and BETA"),
        ({"sprt": "yes"}, "ELO0,ELO1"),
        ({"clock": "fast"}, "as in 10"),
        ({"clock": "0+1"}, "above 0"),
        ({"clock": 5, "seconds": 1}, "not both"),
        ({"openings": -1}, "openings must be"),
        ({"openings": [[1]]}, "openings must be"),
        ({"jobs": -1}, "jobs must be"),
        ({"jobs": 2, "scheduler": "tcp://127.0.0.1:1"}, "not both"),
        ({"scheduler": ""}, "must be an address"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(outplay.InputError, match=message):
        outplay.match(Duel(), **{"bots": ["random", "random"], **settings})


def test_a_finished_game_is_refused():
    with pytest.raises(outplay.GameOver):
        here(Duel().after(1, 2), ["random", "random"])


def test_a_bot_that_resigns_loses_without_a_forfeit(tmp_path):
    class Quitter:
        def search(self, game):
            return outplay.Result(move=9, value=-1, resigns=True)

    result = here(Duel(), [Always(0), Quitter()], games=2, openings=0, log=tmp_path / "log")
    assert result.pairings[0].wins == 2
    assert not result.forfeits
    games = logged_games(tmp_path / "log")
    assert [(game["ending"], game["moves"]) for game in games] == [
        ("resignation", ["0"]),
        ("resignation", []),
    ]
