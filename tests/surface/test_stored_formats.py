"""The files in `stored/` were written by the first outplay to have their version.

Users keep files like them, so they are never edited or written again. A new version adds a file.
"""

import json
import shlex
from pathlib import Path

import pytest

import outplay
from outplay.cli.exporting.export_folder import ExportFolder
from outplay.formats.saved import Heading
from tests.support.files import load
from tests.support.networks import Draft
from tests.support.shared import EXAMPLES
from tests.surface.commands import json_of

STORED = Path(__file__).parent / "stored"
NIM = f"{EXAMPLES / 'nim.py'}:heaps=(1,2)"
WORDING = {"sentence", "summary", "title"}
"""These keys stay, but their words may change."""


def stored(name):
    return (STORED / name).read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("game", "name", "last_positions"),
    [
        (NIM, "games-v1.json", [[1, 0], [0, 0]]),
        ("tictactoe", "games-from-a-position-v1.json", ["X../.OX/...", "XXX/OO./..."]),
    ],
)
def test_saved_games_open_whole(game, name, last_positions, caplog):
    entries = json.loads(stored(name))["games"]
    for number, (entry, last) in enumerate(zip(entries, last_positions, strict=True), 1):
        saved = load(game, f"{STORED / name}:game={number}")
        assert (saved.game, list(saved.texts)) == (entry["game"], entry["moves"])
        assert saved.heading == Heading(
            players=tuple(entry["players"]),
            points=tuple(entry["points"]),
            ending=entry["ending"],
            reason=entry.get("reason", ""),
            tags=entry["tags"],
        )
        end = saved.position()
        assert (end.heaps if game == NIM else end.to_text()) == last
    assert not caplog.records, "the fingerprint of an unchanged game must still fit"


def test_moves_that_were_written_without_their_class_open_whole(caplog):
    game = STORED / "trades.py"
    log = STORED / "match-bare-moves-v1.jsonl"
    _, *games = map(json.loads, stored(log.name).splitlines())
    replayed = json_of("replay", game, log)["games"]
    assert [len(each["moves"]) for each in replayed] == [len(each["moves"]) for each in games]
    saved = load(str(game), f"{STORED / 'games-bare-moves-v1.json'}:game=1")
    assert list(saved.texts) == ["Trade(2,1)", "Trade(2,None)", "Trade(2,None)"]
    assert not caplog.records


def test_a_match_log_opens_whole():
    _, *games = map(json.loads, stored("match-v1.jsonl").splitlines())
    replayed = json_of("replay", "tictactoe", STORED / "match-v1.jsonl")["games"]
    assert_holds(replayed, games)
    assert [game["bots"] for game in replayed] == [
        ["random", "Quitter.py"],
        ["Quitter.py", "random"],
    ]


def test_files_of_version_2_bring_back_their_deal(caplog):
    game = STORED / "draws.py"
    _, *games = map(json.loads, stored("match-v2.jsonl").splitlines())
    assert_holds(json_of("replay", game, STORED / "match-v2.jsonl")["games"], games)
    saved = load(str(game), f"{STORED / 'games-v2.json'}:game=1")
    assert list(map(sorted, saved.start.hands)) == [[17, 18], [11, 26]]
    assert not caplog.records


def test_a_calibration_opens_whole():
    game = outplay.load_game("tictactoe")
    strengths = {
        level: outplay.load_bot(f"{level}:calibration={STORED / 'levels-v1.json'}")
        .bot_for(game)
        .strength
        for level in ("easy", "medium", "hard", "expert")
    }
    assert strengths == {"easy": 0.1, "medium": 0.318, "hard": 0.336, "expert": 1}


@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("explain-v1.json", "explain [[3,X:[6,9]],[4,X]] --table"),
        ("explain-uct-v1.json", "explain [[3,5],1] --algorithm uct --simulations 2 --seed 1"),
        ("order-v1.json", "explain [[3,5],[1,9]] --order"),
        ("bandit-v1.json", "bandit --arms 0.9,0.5 --pulls 3 --seed 1"),
    ],
)
def test_a_program_that_reads_explains_json_finds_all_that_it_did(name, line):
    """outplay only writes these, so it is today's output that must hold the old one."""
    assert_holds(json_of(*shlex.split(line)), json.loads(stored(name)))


def resume(log):
    outplay.match("tictactoe", ["random", "random"], 2, log=log, jobs=0)


@pytest.mark.parametrize(
    ("name", "kind", "read"),
    [
        ("games-v1.json", "a saved game", lambda path: load(NIM, path)),
        ("match-v1.jsonl", "a match log", lambda path: json_of("replay", "tictactoe", path)),
        ("match-v1.jsonl", "a match log", resume),
        ("levels-v1.json", "a calibration", lambda p: outplay.load_bot(f"hard:calibration={p}")),
    ],
)
def test_a_later_version_is_refused_and_left_as_it_is(name, kind, read, tmp_path):
    later = stored(name).replace('"version": 1', '"version": 99')
    (path := tmp_path / name).write_text(later, encoding="utf-8")
    with pytest.raises(outplay.InputError, match=rf"{name} is {kind} of version 99.*Upgrade"):
        read(path)
    assert path.read_text(encoding="utf-8") == later


def assert_holds(new, old, place="the top"):
    """Keys may have been added."""
    if isinstance(old, dict):
        assert not old.keys() - new.keys(), place
        for key in old.keys() - WORDING:
            assert_holds(new[key], old[key], f"{place}, {key}")
    elif isinstance(old, list):
        assert len(new) == len(old), place
        for index, pair in enumerate(zip(new, old, strict=True)):
            assert_holds(*pair, f"{place}, {index}")
    else:
        assert new == (pytest.approx(old) if isinstance(old, float) else old), place


def test_a_network_opens_and_gives_the_values_that_it_gave():
    network = outplay.Network.load(STORED / "network-v1.net")
    assert (network.history.games, network.history.symmetries, network.width) == (3000, 8, 64)
    result = outplay.Minimax(depth=1, network=network, force_network=True).search(
        outplay.load_game("tictactoe")
    )
    assert [round(each.value, 4) for each in result.candidates[:2]] == [0.455, 0.2562]


def test_a_network_of_version_2_keeps_its_activation():
    bot = outplay.Minimax(depth=1, network=STORED / "network-squared-v2.net")
    result = bot.search(outplay.load_game("tictactoe"))
    assert [round(each.value, 4) for each in result.candidates[:2]] == [0.4516, 0.2579]


def test_a_network_of_version_2_still_corrects_evaluate():
    result = outplay.Minimax(depth=1, network=STORED / "network-v2.net").search(Draft())
    assert [round(each.value, 4) for each in result.candidates[-2:]] == [10.5031, 44.4769]


def test_a_network_of_version_3_counts_seats_from_the_mover():
    game = outplay.load_game(f"{EXAMPLES / 'kuhn_poker.py'}:seed=1").after("check")
    result = outplay.Minimax(depth=1, network=STORED / "network-v3.net", peek=True).search(game)
    assert [round(each.value, 4) for each in result.candidates] == [1.0, 0.9896]


def test_an_earlier_exports_list_still_protects_an_edit(tmp_path):
    (tmp_path / "outplay-export.json").write_text(stored("export-v1.json"))
    ExportFolder(str(tmp_path), False)
    (tmp_path / "index.html").write_text("mine")
    with pytest.raises(outplay.InputError, match="has been edited"):
        ExportFolder(str(tmp_path), False)
