"""What a served game of one's own offers: the options that were allowed, and its fields."""

import base64
import dataclasses
import enum
import logging
import random

import numpy as np
import pytest

import outplay
from outplay.contract.json_fields import fields_as_json
from outplay.web.registry import Registry
from tests.support.shared import EXAMPLES
from tests.web.api import connected

DICE = f"{EXAMPLES / 'twenty_one.py'}"
SOURCE = """
import outplay

class Race(outplay.Game):
    def __init__(self, players=2, track="short", is_wet=False, laps=1):
        if is_wet and players == 4:
            raise ValueError("four would skid")
        self.num_players, self.turn, self.left = players, 0, laps * len(track)
    def moves(self): return [1] if self.left else []
    def play(self, move): self.left -= 1
    def payoff(self, player): return 0
"""


def test_a_request_and_a_file_choose_only_what_is_allowed(tmp_path):
    (race := tmp_path / "race.py").write_text(SOURCE)
    allowed = ["players=3..4", "track=short,longer", "is-wet=false,true"]
    with connected(f"{race}:laps=2", DICE, options=allowed) as api:
        race, dice, *_ = api.get("/api/games").json()["games"]
        assert [(each["name"], each["default"], each["choices"]) for each in race["options"]] == [
            ("players", 3, [3, 4]),
            ("track", "short", ["short", "longer"]),
            ("is_wet", False, [False, True]),
        ]
        assert [each["name"] for each in dice["options"]] == ["players"]
        assert api.ok("position", "race")["fields"] == {"num_players": 3, "turn": 0, "left": 10}
        assert api.ok("position", "chess")["fields"] is None
        moved = api.ok("move", "twentyone", options={"players": 4}, bot="random")
        assert moved["position"]["fields"]["totals"] == [0] * 4

        chosen = {"options": {"players": 4.0, "track": "longer"}, "moves": ["1"]}
        data = base64.b64encode(api.ok("save", "race", **chosen)["text"].encode()).decode()
        fields = api.ok("position", **api.ok("load", "race", data=data)["request"])["fields"]
        assert fields == {"num_players": 4, "turn": 0, "left": 11}
        for options, words in [
            ({"players": 2}, "players must be one of 3, 4"),
            ({"is_wet": 1}, "one of False, True"),
            ({"track": ["short"]}, "track must be"),
            ({"laps": 2}, "no option 'laps'"),
            ({"players": 4, "is_wet": True}, "four would skid"),
        ]:
            assert words in api.refused("position", "race", options=options)


@pytest.mark.parametrize(
    "option, words",
    [
        ("player=2..4", "Did you mean 'players'"),
        ("players=4..2", "from low to high"),
        ("players=1.5..3", "from low to high"),
        ("players=1..1000000000000", "256 variants"),
        ("players", "one option and its values"),
    ],
)
def test_an_option_that_cannot_be_allowed_is_refused_at_the_start(option, words):
    with pytest.raises(outplay.InputError, match=words):
        Registry([DICE], options=[option])


@dataclasses.dataclass
class Card:
    suit: object
    game: object


def test_fields_are_json_that_javascript_reads_exactly():
    suit = enum.Enum("Suit", "HEARTS")
    game = outplay.load_game(DICE)
    vars(game).update(
        hand=[Card(suit.HEARTS, game)],
        grid=np.eye(2, dtype=np.int8),
        taken={10, 9},
        by_place={(0, 1): None, 2: float("inf")},
        bits=2**60 + 1,
        rng=random.Random(1),
        log=logging.getLogger("race"),
        _cache={},
    )
    assert fields_as_json(game) == {
        "num_players": 2,
        "totals": [0, 0],
        "roller": 0,
        "turn": 0,
        "hand": [{"type": "Card", "suit": "HEARTS", "game": None}],
        "grid": [[1, 0], [0, 1]],
        "taken": [9, 10],
        "by_place": {"[0,1]": None, "2": "inf"},
        "bits": "1152921504606846977",
        "rng": {"type": "Random"},
        "log": {"type": "Logger"},
    }
    game.table = range(10**9)
    assert fields_as_json(game) is None


def test_fields_give_no_secret_away():
    with connected(f"{EXAMPLES / 'kuhn_poker.py'}:seed=1") as api:
        fields = api.ok("position", "kuhnpoker")["fields"]
    assert (fields["cards"], fields["spare"], fields["stakes"]) == ([None, None], None, [1, 1])
