"""The API tells each seat only what it may know."""

import base64
import json

import pytest

from outplay.web.sealing import KEY_VARIABLE, Sealer
from tests.support.hidden_games import EXAMPLES
from tests.web.api import connected

TRICKS = "tests.support.hidden_games:SetTricks"


@pytest.fixture(scope="module")
def api():
    with connected(TRICKS, f"{EXAMPLES}/goofspiel.py:cards=3", f"{EXAMPLES}/kuhn_poker.py") as api:
        yield api


def carried(position):
    return {key: position[key] for key in ("deal", "moves", "chosen")}


def test_a_seat_is_sent_no_card_that_it_cannot_see(api):
    tickets = api.ok("deal", "settricks")
    hands = api.ok("position", "settricks", deal=tickets["host"], face_up=True)["fields"]["hands"]
    unseen, answers = {*hands[0], *hands[2]}, []
    position = api.ok("position", "settricks", deal=tickets["seats"][1])
    assert (position["legal"], position["fields"]["hands"][1]) == ([], hands[1])
    for _ in range(3):
        answers.append(api.ok("move", "settricks", bot="random", **carried(position)))
        position = answers[-1]["position"]
    assert [text == "?" for text in position["shown"]] == [True, False, True]
    assert [each["result"]["move"] for each in answers] == position["shown"]
    for answer in answers:
        sealed = [answer["position"].pop(key) for key in ("deal", "moves")]
        assert not [card for card in unseen if card in json.dumps(answer)]
    assert len(set(map(len, sealed[1]))) == 1


def test_a_seats_ticket_opens_no_other_view(api):
    position = api.ok("position", "kuhnpoker", viewer=1)
    mine = carried(position)
    for route, more in [
        ("position", {"viewer": 0}),
        ("position", {"face_up": True}),
        ("play", {"move": "bet"}),
        ("analyse", {}),
        ("save", {}),
    ]:
        api.refused(route, "kuhnpoker", 403, **mine, **more)
    assert "not one of this server's" in api.refused("position", "settricks", **mine)
    assert "need their `deal`" in api.refused("position", "kuhnpoker", moves=["bet"])
    moves = api.ok("move", "kuhnpoker", bot="random", **mine)["position"]["moves"]
    other = api.ok("position", "kuhnpoker", viewer=1)["deal"]
    assert "another game" in api.refused("position", "kuhnpoker", deal=other, moves=moves)


def test_a_finished_game_is_face_up_and_can_be_saved_and_loaded(api):
    position = api.ok("position", "kuhnpoker", viewer=0)
    assert position["text"].count("?") == 1
    while not position["is_over"]:
        position = api.ok("move", "kuhnpoker", bot="random", **carried(position))["position"]
    assert "?" not in position["text"]
    text = api.ok("save", "kuhnpoker", **carried(position))["text"]
    loaded = api.ok("load", "kuhnpoker", data=base64.b64encode(text.encode()).decode())["request"]
    again = api.ok("position", loaded.pop("game"), **loaded)
    assert (again["text"], again["shown"]) == (position["text"], position["shown"])


def test_choices_made_at_once_stay_sealed_until_all_are_in(api):
    start = api.ok("position", "goofspiel", viewer=0)
    assert (start["turn"], start["legal"], start["chosen"]) == (-2, ["1", "2", "3"], [None, None])
    moved = api.ok("move", "goofspiel", bot="random", player=1, **carried(start))
    assert (moved["result"]["move"], moved["result"]["candidates"]) == ("?", [])
    assert moved["position"]["moves"] == []
    after = api.ok("play", "goofspiel", move="2", **carried(moved["position"]))
    assert after["shown"] in (["2/1"], ["2/2"], ["2/3"])
    assert after["legal"] == ["1", "3"]
    api.refused("play", "goofspiel", 403, move="2", **carried(start) | {"chosen": [None, "1"]})


def test_the_key_is_kept_for_the_next_server_and_for_nobody_else(monkeypatch, tmp_path):
    monkeypatch.delenv(KEY_VARIABLE)
    monkeypatch.setattr("platformdirs.user_data_dir", lambda _: tmp_path)
    assert Sealer().opened(Sealer().sealed("AS", b"here"), b"here") == "AS"
    assert Sealer().opened(Sealer().sealed("AS", b"here"), b"there") is None
    assert (tmp_path / "server-key").stat().st_mode & 0o077 == 0
