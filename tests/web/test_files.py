import base64
import io
import json

import chess.pgn
import pytest
from sgfmill import sgf

from outplay.formats import pdn, pgn
from outplay.formats import sgf as sgf_format
from outplay.web.serving import limits
from tests.support.files import random_game
from tests.support.shared import shared_file
from tests.web.api import Pile, connected

MARKUP = '<img src=x onerror="alert(1)"> Renée'


@pytest.fixture(scope="module")
def api():
    with connected(Pile(), "go:size=5") as api:
        yield api


def packed(content, encoding="utf-8"):
    data = content if isinstance(content, bytes) else content.encode(encoding)
    return base64.b64encode(data).decode()


def own_file(game, moves=(), **more):
    games = [{"game": game, "moves": list(moves), **more}]
    return packed(json.dumps({"format": "outplay.games", "version": 1, "games": games}))


@pytest.mark.parametrize(
    ("game", "spec", "options", "filename"),
    [
        ("chess", "chess", {}, "chess.pgn"),
        ("checkers", "checkers", {}, "checkers.pdn"),
        ("go", "go:size=9,komi=0.5,handicap=3", {"size": 9, "komi": 0.5, "handicap": 3}, "go.sgf"),
        ("go-2", "go:size=5", {}, "go-2.sgf"),
        ("pinpoint", "pinpoint:players=3", {"players": 3}, "pinpoint.json"),
        ("connect4", "connect4", {}, "connect4.json"),
        ("pile", "tests.web.api:Pile", {}, "pile.json"),
    ],
)
def test_a_saved_game_loads_as_it_was(api, game, spec, options, filename):
    request = {"options": options, "moves": list(random_game(spec, 1, plies=12).texts)}
    saved = api.ok("save", game, players=[MARKUP, "hard"], **request)
    assert saved["filename"] == filename
    for encoding in ("utf-8", "utf-8-sig", "utf-16"):
        loaded = api.ok("load", game, data=packed(saved["text"].replace("\n", "\r\n"), encoding))
        assert (loaded["players"][:2], loaded["count"]) == ([MARKUP, "hard"], 1)
        assert api.ok("position", **loaded["request"]) == api.ok("position", game, **request)


def test_other_programs_read_what_is_saved(api):
    moves = ["f3", "e5", "g4", "Qh4#"]
    text = api.ok("save", "chess", moves=moves, players=['a"]\n[Result "1-0', "b"])["text"]
    game = chess.pgn.read_game(io.StringIO(text))
    assert game.end().board().is_checkmate()
    assert (game.headers["Result"], game.headers["Black"]) == ("0-1", "b")
    text = api.ok("save", "go", options={"size": 9}, moves=["E5"], resigned=1)["text"]
    record = sgf.Sgf_game.from_string(text)
    assert (record.get_size(), record.get_root().get("RE")) == (9, "B+R")
    assert "2 seats" in api.refused("save", "chess", resigned=2)


def test_a_game_is_chosen_by_its_number(api):
    data = packed('[Event "One"]\n\n1. e4 *\n\n[Event "<b>Two</b>"]\n[Site "?"]\n\n1. d4 0-1\n')
    loaded = api.ok("load", "chess", data=data, number=2)
    assert (loaded["request"]["moves"], loaded["count"]) == (["d4"], 2)
    assert loaded["comments"] == ["Result: 0-1", "Event: <b>Two</b>"]
    assert "no game 3, only 2" in api.refused("load", "chess", data=data, number=3)


@pytest.mark.parametrize(
    ("game", "text", "plies"),
    [
        ("go", "(;SZ[9];B[cc];B[gg];W[ee];AE[cc]C[x];B[cc])", 4),
        ("go", "(;SZ[9];B[bi];W[ah];B[ch];W[bh];B[di];W[ee];B[ai];W[ci];B[bi])", 9),
        ("go", "(;SZ[9]RU[NZ]HA[2];B[cc];B[gg];W[];B[];W[aa])", 5),
        ("chess", "1. e4 -- 2. d4 d5 *", 4),
        ("chess", "1. Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 Ng1 Ng8 Nf3 Nf6 e4 *", 11),
        ("chess", '[FEN "7k/8/8/8/8/8/r7/1N5K b - - 0 1"]\n\n1... Ra3 Nxa3 Kg8 Kg1 *', 4),
        ("chess", '[FEN "7k/8/8/8/8/8/8/1N5K w - - 0 1"]\n\n1. Nc3 Kg8 *', 2),
        ("checkers", '1. 11-15 /FEN "B:W18,30:B14"/ 2. 14x23 *', 2),
    ],
)
def test_a_record_that_leaves_the_rules_loads_whole(api, game, text, plies):
    request = api.ok("load", game, data=packed(text))["request"]
    assert len(api.ok("position", **request)["moves"]) == plies
    assert api.ok("save", **request)["text"] == request["record"]
    api.refused("position", **request | {"edits": []})


def test_every_public_file_is_saved_as_the_library_saves_it(api):
    for game, module in (("chess", pgn), ("checkers", pdn), ("go", sgf_format)):
        suffix = module.__name__[-3:]
        for path in sorted(shared_file(f"data/{game}").rglob(f"*.{suffix}")):
            for number, saved in enumerate(module.read(path)[:6], 1):
                loaded = api.ok("load", game, data=packed(path.read_bytes()), number=number)
                assert tuple(loaded["request"]["moves"]) == saved.texts
                text = api.ok("save", players=loaded["players"], **loaded["request"])["text"]
                assert text == module.write([saved]), (path, number)


def test_a_game_that_goes_another_way_keeps_what_is_still_true(api):
    text = '[ECO "C20"] [PlyCount "3"] 1. e4 {best} e5 {solid} (1... c5) 2. Qh5 1-0'
    request = api.ok("load", "chess", data=packed(text))["request"]
    game = chess.pgn.read_game(
        io.StringIO(api.ok("save", **request | {"moves": ["e4", "e6"]})["text"])
    )
    assert (game.headers["ECO"], game.headers["Result"]) == ("C20", "*")
    assert "PlyCount" not in game.headers
    assert str(game.mainline()) == "1. e4 { best } 1... e6"


@pytest.mark.parametrize(
    ("game", "method", "arguments"),
    [
        ("chess", "set_up", ["x"]),
        ("go", "set_up", ["x"]),
        ("go", "give_turn", []),
        ("checkers", "set_up", [1]),
        ("pile", "play_on", []),
        ("go-2", "set_up", [[[9, 9]]]),
    ],
)
def test_an_edit_that_does_not_suit_the_game_is_refused(api, game, method, arguments):
    api.refused("position", game, edits=[{"ply": 0, "method": method, "arguments": arguments}])


def test_an_unusual_komi_is_kept(api):
    loaded = api.ok("load", "go", data=packed("(;SZ[9]KM[2.75];B[cc])"))
    assert "Komi 2.75" in api.ok("position", **loaded["request"])["text"]


def test_a_file_cannot_name_code_or_choose_other_options(api, tmp_path):
    trap = tmp_path / "trap.py"
    trap.write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    assert "not of connect4" in api.refused("load", "connect4", data=own_file(str(trap)))
    assert "other options" in api.refused("load", "connect4", data=own_file(f"connect4:a={trap}"))
    assert "other options" in api.refused("load", "pile", data=own_file("Pile:stones=1000000000"))
    assert "no option 'line2'" in api.refused("load", "pinpoint", data=own_file("pinpoint:line2=3"))
    api.refused("load", "connect4", data=own_file("connect4", position=str(trap)))
    api.refused("load", "chess", data=packed(f'[FEN "{trap}"]\n\n*'))
    players = [str(trap), "\ud800"]
    loaded = api.ok("load", "connect4", data=own_file("connect4", players=players))
    assert loaded["players"] == [str(trap), ""]
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("game", "data", "words"),
    [
        ("chess", "not base64!", "base64"),
        ("chess", "é", "base64"),
        ("chess", "", "holds no game"),
        ("chess", packed(b"\x89PNG\0\0\1"), "not text"),
        ("chess", packed("1. e4 e5\n2. Ke3 *"), "line 2, ply 3"),
        ("go", packed("(;SZ[9];B[cc]"), "closing )"),
        ("go", packed("(;SZ[9]KM[1e9])"), "komi"),
        ("go-2", packed("(;SZ[9])"), "size"),
        ("go", packed("(;" + ";B[]" * (limits.MAX_MOVES + 1) + ")"), "2,000 moves"),
        ("go", packed("(;" + ";AB[aa];AE[aa]" * 51 + ")"), "100 times"),
        ("pile", packed("1. e4 *"), "not JSON"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_gets_its_cause(api, game, data, words):
    assert words in api.refused("load", game, data=data)


def test_a_file_may_be_larger_than_other_bodies_up_to_its_own_limit(api):
    text = "1. e4 {" + "x" * (limits.MAX_FILE_BYTES - 10) + "} *"
    assert api.ok("load", "chess", data=packed(text))["request"]["moves"] == ["e4"]
    assert "2,097,152 bytes" in api.refused("load", "chess", 413, data=packed(text + " "))
