"""`outplay serve`, in a process of its own."""

import json
import re
import signal
import socket
import sys

import pytest
import typer

from outplay.cli.serve import serve
from outplay.errors import InputError
from outplay.web import warming
from outplay.web.registry import Registry
from outplay.web.serving import server
from tests.support import commands
from tests.support.serving import running
from tests.support.shared import EXAMPLES
from tests.web.api import Api


def test_it_serves_a_file_and_ctrl_c_stops_it_in_mid_search():
    flags = "--port", 0, "--seconds", 9999, "--bot", "tree=uct", "--allow-origin", "app://own"
    process = commands.start("serve", EXAMPLES / "domineering.py", *flags)
    try:
        url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        with Api(url) as api:
            api.headers["Origin"] = "app://own"
            assert api.get("/api/games").json()["games"][0]["name"] == "domineering"
            assert "<html" in api.get("/").text
            body = {"game": "domineering", "bot": "tree", "seconds": 9999}
            with api.stream("POST", "/api/analyse", json=body) as answer:
                lines = answer.iter_lines()
                assert not json.loads(next(lines))["done"]
                process.send_signal(signal.SIGINT)
                assert json.loads([*lines][-1]) == {"error": "The server is stopping."}
    except BaseException:
        process.kill()
        raise
    finally:
        done = commands.finish(process)
    assert (done.returncode, done.stdout) == (130, "")
    assert "Traceback" not in done.stderr
    assert "anyone" not in done.stderr


def test_an_open_server_says_so_and_takes_any_address(monkeypatch, capsys):
    served = []
    monkeypatch.setattr(server, "is_loopback", lambda _: False)
    monkeypatch.setattr(server.Server, "run", lambda self, _: served.append(self.config.app))
    monkeypatch.setattr(sys, "setswitchinterval", lambda _: None)
    with pytest.raises(typer.Exit):
        serve(port=0)
    assert "no password" in capsys.readouterr().err
    monkeypatch.undo()
    monkeypatch.setattr(warming, "BOTS", ())
    with running(served[0]) as url, Api(url) as api:
        assert api.get("/api/games", headers={"Host": "192.0.2.7:8000"}).status_code == 200
        assert api.get("/api/games", headers={"Host": "other.example"}).status_code == 403


def test_a_taken_port_gets_one_message():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(InputError) as refusal:
            serve(port=port)
    assert str(refusal.value) == f"Port {port} is in use. Choose another with --port."


@pytest.mark.parametrize(
    ("games", "bots", "words"),
    [
        (["missing.py"], [], "There is no file missing.py"),
        (["go:size=99"], [], "size must be"),
        ([], ["deep=alphabeta:dept=3"], "Did you mean 'depth'"),
        ([], ["uct:seconds=1", "uct:seconds=2"], "Two bots are called uct"),
    ],
)
def test_a_bad_game_or_bot_is_refused_at_the_start(games, bots, words):
    with pytest.raises(InputError, match=words):
        Registry(games, bots)


def test_names_are_distinct_and_hold_no_path(tmp_path):
    file = tmp_path / "mine.py"
    file.write_text(
        "from outplay.games.tictactoe import TicTacToe\n"
        "class Chess(TicTacToe):\n"
        "    def __init__(self, board='', rounds=1):\n"
        "        super().__init__()\n"
        "class Greedy:\n"
        "    def search(self, game): ...\n"
    )
    registry = Registry(["Go", f"{file}:board={file},rounds=2"], [str(file), "hard:seed=1"])
    assert list(registry.games)[:3] == ["go", "chess-2", "chess"]
    assert registry.games["chess-2"].title == "Chess (rounds=2)"
    assert registry.bots["hard"]().seed == 1
    assert "greedy" in registry.bots


def test_help_does_not_load_the_server():
    done = commands.run("serve", "--help", python=("-X", "importtime", "-m", "outplay"))
    assert "--allow-origin" in done.stdout
    assert not re.search(r"\b(fastapi|uvicorn|numpy)\b", done.stderr)
