"""A client for the API's tests, and games that put a server in a known state."""

import contextlib
import json
import re
import threading
import time

import httpx

import outplay
from outplay.bots.built_in.random_bot import Random
from tests.support.serving import serving


class Api(httpx.Client):
    def __init__(self, url):
        super().__init__(base_url=url, timeout=200, trust_env=False)

    def ask(self, route, game, **body):
        return self.post(f"/api/{route}", json={"game": game, **body})

    def ok(self, route, game, **body):
        answer = self.ask(route, game, **body)
        assert answer.status_code == 200, answer.text
        if route == "analyse":
            return [json.loads(line) for line in answer.text.splitlines()]
        return answer.json()

    def refused(self, route, game, status=422, **body):
        return error_in(self.ask(route, game, **body), status)


def error_in(answer, status):
    assert answer.status_code == status, answer.text
    assert list(answer.json()) == ["error"]
    return answer.json()["error"]


@contextlib.contextmanager
def connected(*games, **settings):
    with serving(*games, **settings) as url, Api(url) as api:
        yield api


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Waiter(Random):
    """Thinks until it is stopped, and says what it was given."""

    started, stopped = threading.Semaphore(0), threading.Semaphore(0)

    def search(self, game, *, stop, on_progress, **_):
        result = super().search(game)
        on_progress(result)
        self.started.release()
        if stop.wait(200):
            self.stopped.release()
        return result


WAITER = "waiter=tests.web.api:Waiter"


class Pile(outplay.Game):
    """Take one or two; whoever takes the last wins. Its use of `re` makes it run as Python."""

    def __init__(self, stones=7):
        self.stones = "o" * stones
        self.turn = 0

    def moves(self):
        return [take for take in (1, 2) if take <= len(self.stones)]

    def play(self, move):
        self.stones = re.sub("o", "", self.stones, count=move)
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1


class Shuttle(outplay.Game):
    """It never ends."""

    plays = 0

    def __init__(self):
        self.turn = 0

    def moves(self):
        return ["a", "b"]

    def play(self, move):
        Shuttle.plays += 1
        self.turn = 1 - self.turn

    def payoff(self, player):
        return 0


class Repeating(Shuttle):
    def repetition_key(self):
        return self.turn
