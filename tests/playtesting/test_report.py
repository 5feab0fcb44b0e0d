import functools
import json
import re
import shutil
import statistics
from collections import Counter
from html.parser import HTMLParser
from pathlib import Path

import pytest

import outplay
from outplay.loading.options import parse_choices
from outplay.playtesting.playtest import PILOT_GAMES
from tests.arena.support import Duel, Faulty, First, logged_games
from tests.playtesting.planted import Purse, Whim
from tests.support.commands import run, run_json

balance = functools.partial(outplay.balance, seed=1, ladder=0, jobs=0)


def test_the_figures_are_those_of_the_logged_games(tmp_path):
    start = Purse(3, rounds=2, coins=(0, 1, 2))
    (variant,) = balance(start, Whim(), 60, log=tmp_path / "log").variants
    games = logged_games(tmp_path / "log")
    chosen = Counter(move for game in games for move in game["moves"][:6])
    assert {m.move: (m.offered, m.chosen) for m in variant.moves} == {
        move: (360, count) for move, count in chosen.items()
    }
    for move in variant.moves:
        takers = [g["points"][s] for g in games for s in range(3) if move.move in g["moves"][s:6:3]]
        assert move.score == pytest.approx(statistics.fmean(takers))
    for seat, each in enumerate(variant.seats):
        assert each.score == pytest.approx(statistics.fmean(g["points"][seat] for g in games))
    ends = [start.after(*game["moves"]).purses for game in games]
    assert variant.draws == sum(end.count(max(end)) > 1 for end in ends) / 60
    assert variant.stats["total"].mean == pytest.approx(statistics.fmean(map(sum, ends)))
    assert variant.stats["purses[2]"].spread == pytest.approx(statistics.pstdev(e[2] for e in ends))
    assert (variant.length.p10, variant.length.p90, variant.choices) == (6, 6, 3)
    assert {o.move: o.games for o in variant.openings} == Counter(g["moves"][0] for g in games)


def test_the_first_seat_of_chomp_wins_with_best_play():
    bot = outplay.AlphaBeta(compile=False, depth=12)
    (variant,) = balance("docs/chomp.py:rows=2,columns=4", bot, 12).variants
    assert [each.score for each in variant.seats] == [1, 0]
    assert [each.move for each in variant.openings] == ["1,3"]  # the only move that wins
    assert (variant.lead.changes, variant.lead.leader_wins[-1]) == (0, 1)
    assert variant.findings[0].startswith("The first seat has an advantage")


def test_a_bot_without_luck_is_made_to_vary_and_plays_no_worse():
    (variant,) = balance("tictactoe", outplay.AlphaBeta(depth=9), 20).variants
    assert (variant.games, variant.draws) == (20, 1)
    assert variant.distinct > 15
    assert "chose at random" in variant.remarks[0]


def test_a_bot_with_no_values_gets_random_openings():
    (variant,) = balance("connect4", First(), 20).variants
    assert variant.distinct > 15
    assert variant.lead is None
    assert sum(each.chosen for each in variant.moves) < 20 * variant.length.mean


class Seesaw(outplay.Game):
    """Its values follow a script: the second player leads, then the first, who wins."""

    def __init__(self):
        self.ply = self.turn = 0

    def moves(self):
        return range(2) if self.ply < 20 else ()

    def play(self, move):
        self.ply, self.turn = self.ply + 1, 1 - self.turn

    def payoff(self, player):
        return 1 - 2 * player

    def search(self, game):
        ahead = 0.8 if game.ply >= 12 else -0.5
        optimism = 0.15  # which would make the lead swing at each move, if taken at face value
        return outplay.Result(
            move=0, value=ahead * self.payoff(game.turn) + optimism, simulations=1
        )


def test_the_lead_follows_the_bots_values():
    (variant,) = balance(Seesaw(), Seesaw(), 2, openings=0).variants
    assert (variant.lead.changes, variant.lead.decided) == (1, 0.6)
    assert variant.lead.leader_wins == (0,) * 5 + (1,) * 4


def test_the_ladder_shows_that_skill_matters():
    (variant,) = balance("tictactoe", "random", 1, ladder=10).variants
    names = [(step.bot, step.opponent, step.games) for step in variant.skill]
    assert names == [("easy", "random", 10), ("medium", "easy", 10), ("hard", "medium", 10)]
    assert variant.skill[0].score > 0.6


def test_a_lone_players_score_follows_the_payoff():
    (variant,) = balance(Purse(1, rounds=1, coins=(0, 10), die=1), Whim(), 40).variants
    assert {each.move: each.score for each in variant.moves} == {"coin0": 0, "coin1": 1}
    assert variant.draws == 0


def test_a_kind_need_not_be_text():
    class Kinds(Purse):
        def outplay_move_kind(self, move):
            return bool(move), 1

    kinds = {each.move for each in balance(Kinds(), Whim(), 2).variants[0].moves}
    assert kinds == {"False,1", "True,1"}


def test_moves_are_grouped_by_their_kind():
    class Kinds(Purse):
        def outplay_move_kind(self, move):
            return "copper" if move else "<b>gold</b>"

    report = balance(Kinds(), Whim(), 10)
    assert [each.offered for each in report.variants[0].moves] == [60, 60]
    assert sum(each.chosen for each in report.variants[0].moves) == 60
    tags, parser = Counter(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.update([tag])
    parser.feed(page := report.as_html())
    assert tags["svg"] >= 3
    assert not tags.keys() & {"b", "script", "link", "img", "a"}
    assert "&lt;b&gt;gold" in page
    assert "&lt;b&gt;gold" in report._repr_html_()


def test_each_combination_of_options_is_a_variant():
    report = balance(Purse(), Whim(), 10, vary={"players": [2, 3], "rounds": [1, 2]})
    assert [(v.options, len(v.seats), v.length.mean) for v in report.variants] == [
        ({"players": players, "rounds": rounds}, players, players * rounds)
        for players in (2, 3)
        for rounds in (1, 2)
    ]


@pytest.mark.parametrize(
    ("game", "options", "message"),
    [
        (Purse(rounds=5), {"vary": {"die": [2, 3]}}, "Pass the class"),
        (Purse, {"vary": {"rouns": [2]}}, "Did you mean 'rounds'"),
        (Purse, {"vary": {"players": [2, 9]}}, "With players=9: "),
        (Purse, {"vary": {"die": "26"}}, "a dict of lists"),
        (Purse, {"vary": {"die": [2, 2]}}, "same value twice"),
        (Purse, {"vary": {"die": range(1, 10**9)}}, "more than 64 variants"),
        (Purse, {"games": 0}, "games must be"),
        (Duel, {"bot": Faulty("raise")}, "forfeited every game: it raised KeyError"),
    ],
)
def test_bad_input_is_named(game, options, message):
    with pytest.raises(outplay.InputError, match=message):
        balance(game, **{"bot": Whim(), "games": 4} | options)


@pytest.mark.parametrize("kept", [3, PILOT_GAMES + 5, PILOT_GAMES + 14, 39])
def test_a_run_resumes_from_wherever_its_log_was_cut(tmp_path, kept):
    options = {"vary": {"columns": [5, 6]}, "ladder": 0, "log": tmp_path / "log"}
    whole = balance("docs/chomp.py", First(), 12, **options)
    lines = (tmp_path / "log").read_text().splitlines(keepends=True)
    (tmp_path / "log").write_text("".join(lines[: 1 + kept]) + lines[1][:30])
    assert balance("docs/chomp.py", First(), 12, **options | {"seed": None}) == whole
    assert (tmp_path / "log").read_text() == "".join(lines)
    with pytest.raises(outplay.InputError, match="other options for the game"):
        balance("docs/chomp.py", First(), 12, **options | {"vary": {"columns": [5, 7]}})


def test_a_log_of_version_1_still_opens_and_damage_is_named(tmp_path):
    log = Path(shutil.copy(Path(__file__).parent / "samples" / "balance-v1.jsonl", tmp_path))
    before = log.read_text()
    report = balance("tictactoe", "random", 3, ladder=2, log=log)
    lengths = [len(game["moves"]) for game in logged_games(log)[:3]]
    assert (report.games, report.variants[0].length.mean) == (9, statistics.fmean(lengths))
    assert log.read_text() == before
    log.write_text(re.sub(r'"counts": \[', '"counts": [7, ', before))
    with pytest.raises(outplay.InputError, match=r'line 2, is not a game: "counts" has'):
        balance("tictactoe", "random", 3, ladder=2, log=log)


def test_the_command_gives_the_contracts_json_whatever_the_jobs(tmp_path):
    page = tmp_path / "report.html"
    command = "balance", "examples/nim.py", "--vary", "heaps=(1,2),(2,3,4)", "--bot", "random"
    command += "--games", 20, "--seed", 1, "--ladder", 0, "--html", page
    found = run_json(*command, "--jobs", 2)
    here = balance("examples/nim.py", "random", 20, vary={"heaps": [(1, 2), (2, 3, 4)]})
    assert found == json.loads(json.dumps(here.as_json()))
    keys = {"options", "games", "draws", "seats", "length", "moves", "stats", "findings"}
    assert found["variants"][1].keys() >= keys
    assert "heaps=(2, 3, 4)" in page.read_text()
    page.write_text("my notes")
    assert run(*command).returncode == 2
    assert page.read_text() == "my notes"


def test_values_to_vary_are_read_as_people_type_them():
    for text in ("size=3..5", "size = 3 .. 4, 5", "size=3\N{HORIZONTAL ELLIPSIS}5", "size=3,4,5,"):
        assert parse_choices(text) == ("size", [3, 4, 5])
    assert parse_choices("name='3..5'") == ("name", ["3..5"])
    for slip in ("3-5", "3;4", "[3,4]", "range(3,5)"):
        with pytest.raises(outplay.InputError, match=r"is one value.*rows=3\.\.5"):
            balance("docs/chomp.py", "random", 2, vary=dict([parse_choices(f"rows={slip}")]))


def test_an_opening_of_a_few_games_is_not_called_the_best():
    assert "best opening" not in str(balance("tictactoe", "random", 9, ladder=0))
    assert "best opening" in str(balance("tictactoe", "random", 100, ladder=0))


def test_a_match_gives_the_score_by_seat():
    result = outplay.match(Purse(head_start=9), [Whim(), Whim()], 20, jobs=0)
    assert [each.score for each in result.standings] == [0.5, 0.5]
    assert [each.score for each in result.seats] == [1, 0]
    assert "By seat: player 1 100.0% +/- " in str(result)
