"""One use of each dependency. `make test-lowest` runs these at the oldest versions allowed."""

import json
import re
import urllib.request

import pytest

import outplay
from outplay.web.sealing import Sealer
from tests.support.commands import finish, run, run_json, start


@pytest.mark.parametrize("arguments", [["best"], ["best", "--nope"], ["perft", "go", "--depth=x"]])
def test_a_wrong_command_line_gets_a_message(arguments):
    done = run(*arguments)
    assert (done.returncode, "Traceback" in done.stderr) == (2, False)


def test_there_is_help():
    assert "--overwrite" in run("match", "--help", NO_COLOR=1).stdout


def test_a_deal_is_sealed():
    sealer = Sealer()
    assert sealer.opened(sealer.sealed("7", b"a game"), b"a game") == "7"


def test_rules_compile():
    counted = run_json("perft", "tictactoe", "--depth=3", "--compile")
    assert (counted["nodes"], counted["compiled"]) == (504, True)


def test_a_match_reads_and_writes_its_files(tmp_path):
    (tmp_path / "a.sgf").write_bytes("(;SZ[3]PB[井山裕太];B[bb])".encode("cp932"))
    files = "--position=a.sgf", "--save=b.sgf", "--plot=c.svg"
    assert (
        run_json("match", "go", "random", "random", "--games=2", "--jobs=1", *files, cwd=tmp_path)[
            "games"
        ]
        == 2
    )
    assert "B[bb]" in (tmp_path / "b.sgf").read_text("utf-8")
    assert "Elo" in (tmp_path / "c.svg").read_text("utf-8")


def test_a_network_is_saved_and_exported(tmp_path):
    outplay.train("tictactoe", games=20, seed=1, match_games=0).save(tmp_path / "a.net")
    flags = "--to=web", "--output=out", "--network=a.net"
    assert "game.wasm" in run_json("export", "tictactoe", *flags, cwd=tmp_path)["files"]


def test_an_export_is_linked(tmp_path):
    files = run_json("export", "tictactoe", "--to=c", f"--output={tmp_path}")["files"]
    assert len(files) == 4


def test_a_board_of_python_chess_is_a_game():
    assert outplay.perft(outplay.load_game("python-chess:atomic"), 1, compile=False) == 20


def test_a_match_runs_on_a_cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=1, processes=False, protocol="tcp://", host="127.0.0.1", dashboard_address=None
    ) as cluster:
        game = outplay.load_game("tictactoe")
        assert (
            outplay.match(game, ["random", "random"], 2, scheduler=cluster.scheduler_address).games
            == 2
        )


def test_the_server_answers():
    server = start("serve", "--port=0")
    try:
        address = next(
            found[0] for line in server.stdout if (found := re.search(r"http://[\w.:]+", line))
        )
        body, headers = b'{"game": "chess", "moves": ["e4"]}', {"Content-Type": "application/json"}
        with urllib.request.urlopen(
            urllib.request.Request(f"{address}/api/save", body, headers)
        ) as answer:
            assert "1. e4" in json.load(answer)["text"]
    finally:
        server.terminate()
        finish(server)
