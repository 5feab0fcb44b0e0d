"""Searches that are left, limited, or broken, through a real server."""

import contextlib
import http.client
import json
import logging
import sys
import time

import pytest

import outplay
from outplay.bots.built_in.random_bot import Random
from outplay.compiler.driver import building
from outplay.web import positions
from outplay.web.app import create_app
from outplay.web.registry import Registry
from outplay.web.serving import jobs, work
from tests.support.serving import running
from tests.web.api import WAITER, Api, Pile, Shuttle, Waiter, connected, error_in, wait_until


@contextlib.contextmanager
def asking(api, route, **body):
    """A client that leaves at the end of the block."""
    connection = http.client.HTTPConnection(api.base_url.host, api.base_url.port, timeout=200)
    with contextlib.closing(connection):
        headers = {"Content-Type": "application/json"}
        connection.request("POST", f"/api/{route}", json.dumps(body), headers)
        yield connection


@pytest.mark.parametrize("route", ["move", "analyse"])
def test_a_search_keeps_its_slot_until_its_client_leaves(route):
    with connected(bots=[WAITER], searches=1) as api:
        with asking(api, route, game="tictactoe", bot="waiter"):
            assert Waiter.started.acquire(timeout=100)
            busy = api.ask(route, "tictactoe", bot="random")
            assert "busy with 1 search" in error_in(busy, 503)
            assert busy.headers["retry-after"] == "1"
            api.ok("play", "tictactoe", move="b2")
            api.ok("move", "pinpoint")  # a deal is no search
            assert not Waiter.stopped.acquire(blocking=False)
        assert Waiter.stopped.acquire(timeout=100)
        wait_until(lambda: api.ask("move", "tictactoe", bot="random").status_code == 200)


@pytest.mark.parametrize("game", ["connect4", "shuttle"])
def test_a_real_search_streams_and_ends_with_its_client(game):
    with connected(Shuttle(), searches=1, seconds=10_000) as api:
        with asking(api, "analyse", game=game, bot="uct", seconds=10_000) as connection:
            with connection.getresponse() as answer:
                assert answer.headers["content-type"] == "application/x-ndjson"
                first, second = (json.loads(answer.readline()) for _ in range(2))
            assert not second["done"]
            assert second["result"]["seconds"] > first["result"]["seconds"]
        wait_until(lambda: api.ask("move", game, bot="random").status_code == 200)


class Reporter(Random):
    def search(self, game, **_):
        return outplay.Result(move=1, value=self.seconds, nodes=int(self.memory_mb))


def test_no_bot_gets_more_time_or_memory_than_the_limits():
    greedy = f"greedy={__file__}:Reporter:seconds=1000,memory_mb=1000"
    bots = [greedy, "endless=uct:simulations=1e15"]
    with connected(Pile(), bots=bots, seconds=0.1, memory_mb=16) as api:
        result = api.ok("move", "pile", bot="greedy")["result"]
        assert (result["value"], result["nodes"]) == (0.1, 16)
        assert api.ok("move", "pile", bot="greedy", seconds=0.05)["result"]["value"] == 0.05
        api.ok("move", "connect4", bot="endless")


class Target(outplay.Game):
    def __init__(self, goal=5):
        self.goal, self.total, self.turn = goal, 0, 0

    @classmethod
    def from_text(cls, text):
        return cls(int(text))

    def moves(self):
        return range(1, 3 if self.total < self.goal else 1)

    def play(self, move):
        self.total += move
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1


def test_positions_cannot_make_the_server_compile_without_end(monkeypatch):
    built, build = [], building.build
    monkeypatch.setattr(
        building, "build", lambda game, *rest: built.append(game.goal) or build(game, *rest)
    )
    with connected(Target()) as api:
        found = [api.ok("move", "target", position=goal)["result"] for goal in "678659"]
    assert all(result["compiled"] and result["proven"] for result in found)
    assert [result["value"] for result in found] == [-1, 1, 1, -1, 1, -1]
    assert len(built) <= 2


class Faulty(Pile):
    def play(self, move):
        super().play(move)
        if len(self.stones) == 3:
            raise OSError(f"a secret in {__file__}")


class Quitting(Pile):
    def play(self, move):
        sys.exit(1)


class Speechless(Pile):
    def __str__(self):
        return None


class Lost(Pile):
    turn = property(lambda self: 7, lambda self, value: None)


class Endless(Pile):
    def play(self, move):
        while True:
            with contextlib.suppress(Exception):
                pass


@pytest.fixture
def log(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("outplay"), "propagate", True)
    return caplog


def test_an_exception_in_the_rules_is_logged_and_only_named_to_the_client(log):
    with connected(Faulty(), Quitting(), Speechless(), Lost()) as api:
        expected = "Faulty.play() raised OSError. The server's terminal says more."
        assert api.refused("play", "faulty", 424, moves=["2"], move="2") == expected
        assert "Traceback" in log.text
        assert f"OSError: a secret in {__file__}" in log.text
        assert api.refused("move", "faulty", 424) == expected
        answer = api.ask("analyse", "faulty")
        assert json.loads(answer.text.splitlines()[-1]) == {"error": expected}
        assert "SystemExit" in api.refused("play", "quitting", 424, move="1")
        assert "rules of Speechless" in api.refused("position", "speechless", 424)
        assert "Lost.turn must be" in api.refused("position", "lost", 424)
        api.ok("play", "faulty", moves=["2"], move="1")


def test_a_bot_that_cannot_play_does_not_show_a_path(log, tmp_path):
    (engine := tmp_path / "fish").touch(0o755)
    with connected(Pile(), bots=["strict=auto:compile=true", f"uci:cmd={engine}"]) as api:
        assert "api.py" not in api.refused("move", "pile", 424, bot="strict")
        assert "fish" not in api.refused("move", "chess", 424, bot="uci")
        engine.unlink()
        assert "fish" not in api.refused("move", "chess", 424, bot="uci")
    assert "api.py" in log.text
    assert str(engine) in log.text


def test_a_fault_of_our_own_is_a_500_with_no_traceback(log, monkeypatch):
    monkeypatch.setattr(positions, "picture_of", None)
    with connected() as api:
        assert api.refused("position", "chess", 500).startswith("outplay has failed with TypeError")
    assert "Traceback" in log.text


def test_an_endless_loop_in_the_rules_is_ended_and_located(log, monkeypatch):
    monkeypatch.setattr(work, "ANSWER_SECONDS", 0.05)
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0.1)
    with connected(Endless()) as api:
        assert "Endless.play() did not return" in api.refused("play", "endless", 424, move="1")
    assert "in play" in log.text


class Ponderer:
    def search(self, game):
        Waiter.started.release()
        while True:
            time.sleep(0.01)


def test_a_users_bot_that_knows_no_stop_loses_its_slot_with_its_client(monkeypatch):
    monkeypatch.setattr(jobs, "GRACE_SECONDS", 0.1)
    with connected(bots=[f"{__file__}:Ponderer"], searches=1) as api:
        with asking(api, "move", game="tictactoe", bot="ponderer"):
            assert Waiter.started.acquire(timeout=100)
        wait_until(lambda: api.ask("move", "tictactoe", bot="random").status_code == 200)


def test_warming_up_searches_a_users_game_first_and_survives_its_faults(log):
    registry = Registry([Faulty(), Shuttle()])
    registry.games = {name: registry.games[name] for name in ("faulty", "shuttle")}
    before = Shuttle.plays
    with running(create_app(registry, warms_up=True)) as url, Api(url) as api:
        api.ok("position", "faulty")
        wait_until(lambda: Shuttle.plays > before)
    assert "Faulty.play() raised OSError" in log.text
