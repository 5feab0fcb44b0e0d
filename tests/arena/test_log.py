import dataclasses
import re

import pytest

import outplay
from outplay.arena.logs import replaying
from outplay.contract.hidden.deals import Dealing
from tests.arena.support import SAMPLES, Always, Dice, Duel, logged_games
from tests.support.shared import EXAMPLES


def play(log, game=None, bots=None, **settings):
    settings = {"games": 4, "seed": 1, "jobs": 0, **settings}
    return outplay.match(game or Duel(), bots or [Dice(), Always(5)], log=log, **settings)


@pytest.fixture
def log(tmp_path):
    return tmp_path / "games.jsonl"


def test_a_log_cut_at_any_byte_resumes_to_the_same_log(log):
    expected, whole = play(log), log.read_bytes()
    ends = [at + step for at, byte in enumerate(whole) if byte == 10 for step in (-1, 0, 1, 2)]
    for length in {*range(0, len(whole), 23), 1, *ends}:
        log.write_bytes(whole[:length])
        assert play(log) == expected
        assert log.read_bytes().rstrip() == whole.rstrip()


def test_only_the_missing_games_are_played_and_a_repeated_line_counts_once(log):
    expected = play(log, games=6)
    header, *games = log.read_text().splitlines(keepends=True)
    log.write_text(header + games[4] + games[0] + games[0] + games[2])
    assert play(log, games=6, seed=None) == expected
    assert log.read_text().endswith(games[2] + games[1] + games[3] + games[5])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_log_that_an_editor_has_saved_again_resumes(encoding, log):
    expected, lines = play(log), log.read_text().splitlines()
    log.write_bytes(" \r\n\r\n".join([*lines[:3], lines[3][:30]]).encode(encoding))
    assert play(log) == expected
    assert log.read_bytes().decode(encoding).split("\n")[-3:-1] == lines[3:]


def changed_rules():
    def payoff(self, player):
        return 0

    return type("Duel", (Duel,), {"payoff": payoff})()


def renamed(bot, name):
    bot.name = name
    return bot


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 2}, "seed = 1, not 2"),
        ({"games": 6}, "games = 4, not 6"),
        ({"bots": [Always(5), Dice()]}, "other bots"),
        ({"bots": [Dice(), renamed(Always(6), "always 5")]}, "other bots"),
        ({"game": Duel().after(3)}, "another starting position"),
        ({"game": changed_rules()}, "other rules"),
        ({"openings": ["1", "2"]}, "openings"),
        ({"clock": "5+1"}, "clock"),
        ({"sprt": True}, "sprt"),
    ],
)
def test_a_log_from_other_settings_is_refused_and_left_alone(change, message, log):
    play(log)
    log.write_bytes(before := log.read_bytes()[:-9])
    with pytest.raises(outplay.InputError, match=message):
        play(log, **change)
    assert log.read_bytes() == before


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: "my notes", "not a match log"),
        (lambda text: "\0\xff\n", "not a match log"),
        (lambda text: '{"a": 1}\n', "not a match log"),
        (lambda text: "[" * 100_000 + "\n", "not a match log"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "version 3"),
        (lambda text: text.replace('"bots"', '"robots"'), "first line"),
        (lambda text: text.replace('"game": 2,', '"game": 2'), "line 3"),
        (lambda text: text.replace('"game": 2,', '"game": 9,'), "line 3"),
        (lambda text: text.replace('"seats": [1, 0]', '"seats": [1, 2]'), "line 3"),
        (lambda text: text.replace('"rules",', '"ruels",'), "line 2.* Did you mean 'rules'"),
        (lambda text: text.replace('"round": 1,', '"round": "1",'), "\"round\" has '1'"),
        (lambda text: re.sub(r'"payoffs": \[[^,]*, ', '"payoffs": [', text), "for each seat"),
        (lambda text: text.replace('"points": [', '"points": [1, '), "line 2"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_and_left_alone(edit, message, log):
    play(log)
    log.write_bytes(before := edit(log.read_text()).encode("latin-1"))
    with pytest.raises(outplay.InputError, match=message):
        play(log)
    assert log.read_bytes() == before


def test_a_match_that_never_starts_leaves_no_file(log):
    with pytest.raises(outplay.InputError):
        play(log, openings=["11"])
    assert not log.exists()


def test_two_matches_cannot_share_a_log(log):
    def intrude(result):
        with pytest.raises(outplay.InputError, match="Another match"):
            play(log)

    play(log, on_progress=intrude)
    assert len(logged_games(log)) == 4


def test_a_log_of_version_1_still_replays():
    start = outplay.load_game("tictactoe")
    reader = replaying.open_log(SAMPLES / "match-v1.jsonl", start)
    assert [len(replaying.positions_of(each, Dealing(start))) for each in reader.records()] == [
        6,
        7,
        6,
    ]
    assert reader.names == ["alphabeta:depth=9", "random"]
    assert [each.points for each in reader.records()] == [(1, 0), (0, 1), (1, 0)]


def test_a_replay_refuses_a_game_with_too_few_seats(log):
    play(log)
    record = next(replaying.open_log(log, Duel()).records())
    with pytest.raises(outplay.InputError, match="has 1 seats, not 2"):
        replaying.positions_of(dataclasses.replace(record, seats=(0,)), Dealing(Duel()))


def test_a_changed_constant_in_a_games_file_is_other_rules_but_a_comment_is_not(log, tmp_path):
    path, source = tmp_path / "nim.py", (EXAMPLES / "nim.py").read_text() + "WEIGHT = 1\n"
    path.write_text(source)
    expected = play(log, path, ["random", "random"])
    path.write_text(source + "# a remark\n")
    assert play(log, path, ["random", "random"]) == expected
    path.write_text(source.replace("WEIGHT = 1", "WEIGHT = 2"))
    with pytest.raises(outplay.InputError, match="other rules"):
        play(log, path, ["random", "random"])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"moves": ["', '"moves": ["1', "move 1"),
        ('"payoffs": [', '"payoffs": [4, ', "does not end"),
    ],
)
def test_a_replay_finds_a_game_that_the_rules_do_not_bear_out(old, new, message, log):
    play(log)
    log.write_text(log.read_text().replace(old, new))
    with pytest.raises(outplay.InputError, match=f"Game 1 .*{message}"):
        replaying.positions_of(next(replaying.open_log(log, Duel()).records()), Dealing(Duel()))
