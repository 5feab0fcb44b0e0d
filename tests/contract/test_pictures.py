"""The picture hook: what it accepts, what it refuses, and the built-in games' pictures."""

import json
import random
import re

import chess
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.contract import hooks
from outplay.contract.pictures import picture_of
from outplay.games import BUILT_IN
from tests.support.shared import EXAMPLES, ROOT


class Drawn(outplay.Game):
    turn = 0

    def __init__(self, picture, legal=((0, 0), (0, 1))):
        self.picture, self.legal = picture, legal

    def moves(self):
        return self.legal

    def play(self, move):
        self.legal = ()

    def payoff(self, player):
        return 0

    def outplay_picture(self):
        return self.picture


def named(picture, key):
    """Each cell that has this key, by its name."""
    return {name_of(picture, cell): cell[key] for cell in picture["cells"] if key in cell}


def name_of(picture, cell):
    if "name" in cell:
        return cell["name"]
    return picture["columns"][int(cell["column"])] + picture["rows"][int(cell["row"])]


def route(picture, move):
    steps = [step["cells"][0] for step in picture["clicks"][move] if "cells" in step]
    return [name_of(picture, picture["cells"][index]) for index in steps]


def random_positions(spec, seed, plies=200):
    game, rng = outplay.load_game(spec), random.Random(seed)
    for _ in range(plies):
        yield game
        if not (moves := hooks.legal_moves(game)):
            return
        game.play(rng.choice(moves))


def test_a_game_may_have_no_picture():
    assert picture_of(outplay.load_game(str(EXAMPLES / "nim.py"))) is None
    assert picture_of(Drawn(None)) is None
    assert picture_of(Drawn({"cells": [[], []]})) is None


@pytest.mark.parametrize(
    "cells",
    [
        [".7"],
        [[None, 7]],
        ((" ", {"text": 7.0}),),
        np.array([["", "7"]]),
        [iter([{}, np.int8(7)])],
        {(0, 0): {"mark": False, "colour": None}, (0, np.int64(1)): "7"},
    ],
)
def test_cells_may_be_written_in_any_plain_way(cells):
    picture = picture_of(Drawn({"cells": cells}))
    assert picture["cells"] == [
        {"row": 0, "column": 0},
        {"row": 0, "column": 1, "piece": {"text": "7"}},
    ]
    assert picture["clicks"] == {"0,0": [{"cells": [0]}], "0,1": [{"cells": [1]}]}


def test_only_a_move_that_is_made_of_places_needs_no_clicks():
    legal = [((0, 1), (0, 0)), (5, 5), ((0, 0), "up"), 1, None, ()]
    clicks = picture_of(Drawn({"cells": [".."]}, legal))["clicks"]
    assert clicks == {"0,1,0,0": [{"cells": [1]}, {"cells": [0]}]}


def test_clicks_never_make_a_move_legal():
    clicks = {1: [{"colour": "red"}, [(0, 1), (0, 0)]], 2: (0, 0), 3: None}
    assert picture_of(Drawn({"cells": [".."], "clicks": clicks}, [1, 3, 4]))["clicks"] == {
        "1": [{"piece": {"shape": "disc", "colour": "red"}}, {"cells": [1, 0]}]
    }


def test_a_move_that_equals_only_itself_is_found_by_its_contents():
    class Step:
        def __init__(self, size):
            self.size = size

    picture = {"cells": [".."], "clicks": {Step(2): (0, 1)}}
    assert picture_of(Drawn(picture, [Step(1), Step(2)]))["clicks"] == {"Step(2)": [{"cells": [1]}]}


def test_places_that_differ_by_rounding_are_the_same():
    picture = {"cells": {(0, 0.1 + 0.2): "a"}, "clicks": {1: (0, 0.3)}}
    assert picture_of(Drawn(picture, [1]))["clicks"] == {"1": [{"cells": [0]}]}


@pytest.mark.parametrize(
    "picture, message",
    [
        (["XO"], " must be a dict, but is ['XO']"),
        ({}, " needs the key 'cells'"),
        ({"grid": []}, " has the key 'grid'; it may have 'cells', "),
        ({"cells": "XO"}, "['cells'] must be a list of rows"),
        ({"cells": [0, 1]}, "['cells'][0] must be a row"),
        ({"cells": [".", [[]]]}, "['cells'][1][0] must be text, a number, None or a dict"),
        ({"cells": [[{"color": "red"}]]}, "['cells'][0][0] has the key 'color'"),
        ({"cells": [[{"colour": "url(x)"}]]}, "['cells'][0][0]['colour'] must be 'black', "),
        ({"cells": [[{"shape": []}]]}, "['cells'][0][0]['shape'] must be 'disc', "),
        ({"cells": [[{"mark": True}]]}, "['cells'][0][0]['mark'] must be text or a number"),
        ({"cells": [[{"dot": "yes"}]]}, "['cells'][0][0]['dot'] must be True or False"),
        ({"cells": {"a1": "X"}}, "['cells']['a1'] has a key that is no place"),
        ({"cells": {(0, float("nan")): 1}}, "['cells'][(0, nan)] has a key that is no place"),
        ({"cells": ["." * 60] * 60}, "['cells'] has more than 2,500 cells"),
        ({"cells": iter(int, 1)}, "['cells'] has more than 2,500 items"),
        ({"cells": ["."], "clicks": [(0, 0)]}, "['clicks'] must be a dict"),
        ({"cells": ["."], "clicks": {(0, 0): 4}}, "['clicks'][(0, 0)] must be a place"),
        ({"cells": ["."], "clicks": {(0, 1): (0, 1)}}, "['clicks'][(0, 1)] must be the (row, "),
        ({"cells": ["."], "clicks": {(0, 0): [(0, 0), []]}}, "['clicks'][(0, 0)][1] must be a"),
        ({"cells": ["."], "board": "round"}, "['board'] must be 'squares', "),
        ({"cells": ["."], "rows": 8}, "['rows'] must be a list"),
        ({"cells": ["."], "lines": [[(0, 0)]]}, "['lines'][0] must be (place, place)"),
        ({"cells": ["."], "players": [{}]}, "['players'] must have one entry for each of 2"),
        ({"cells": ["."], "players": [{}, {"hand": [None]}]}, "['players'][1]['hand'][0] must be"),
        ({"cells": ["."], "note": "x" * 501}, "['note'] is longer than 500 characters"),
    ],
)
def test_a_malformed_picture_is_refused_with_its_place(picture, message):
    with pytest.raises(outplay.RulesError) as refusal:
        picture_of(Drawn(picture))
    assert str(refusal.value).startswith(f"Drawn.outplay_picture(){message}")


@pytest.mark.parametrize("hook", [{"cells": ["."]}, lambda self, player: None])
def test_the_hook_must_be_a_method_without_arguments(hook):
    with pytest.raises(outplay.RulesError, match="must be a method with no arguments"):
        picture_of(type("Odd", (Drawn,), {"outplay_picture": hook})(None))


WORDS = st.sampled_from(["shape", "colour", "text", "dot", "mark", "hand", "piece", "red", "king"])
PLACES = st.tuples(st.integers(0, 1), st.integers(0, 1))
DATA = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.text(max_size=2) | WORDS | PLACES,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS | PLACES, inner, max_size=3),
    max_leaves=6,
)


@settings(max_examples=200)
@given(st.sampled_from(["cells", "clicks", "board", "rows", "lines", "players", "note"]), DATA)
def test_any_data_is_either_json_or_refused(key, value):
    try:
        picture = picture_of(Drawn({"cells": [".."], key: value}))
    except outplay.RulesError as refusal:
        assert f"['{key}']" in str(refusal) or value is None
    else:
        assert json.loads(json.dumps(picture, allow_nan=False)) == picture


@pytest.mark.parametrize("spec", [*BUILT_IN, "pinpoint:players=4", str(EXAMPLES / "hex.py")])
def test_every_move_but_a_pass_has_clicks_of_its_own(spec):
    for game in random_positions(spec, seed=1, plies=60):
        key, clicks = game.position_key(), picture_of(game)["clicks"]
        is_chosen = not game.is_over() and game.turn != outplay.CHANCE
        legal = set(map(game.format_move, game.moves())) - {"pass"} if is_chosen else set()
        assert clicks.keys() == legal
        assert len(set(map(json.dumps, clicks.values()))) == len(legal)
        assert game.position_key() == key


def test_the_manuals_pictures_give_each_move_a_click():
    blocks = re.findall("```python\n(.*?)```", (ROOT / "docs/web.md").read_text("utf-8"), re.DOTALL)
    for example, block in zip(("domineering.py", "nim.py"), blocks, strict=True):
        hook = {}
        exec(block, hook)
        cls = type(outplay.load_game(str(EXAMPLES / example)))
        game = type("Pictured", (cls,), {"outplay_picture": hook["outplay_picture"]})()
        assert picture_of(game)["clicks"].keys() == set(map(game.format_move, game.moves()))


def test_chess_is_drawn_as_python_chess_has_it():
    for game in random_positions("chess", seed=3):
        picture, board = picture_of(game), chess.Board(game.to_text())
        assert named(picture, "piece") == {
            chess.square_name(square): {
                "shape": chess.piece_name(piece.piece_type),
                "colour": chess.COLOR_NAMES[piece.color],
            }
            for square, piece in board.piece_map().items()
        }
        checked = [chess.square_name(board.king(board.turn))] if board.is_check() else []
        assert list(named(picture, "mark")) == checked
        for move in picture["clicks"]:
            assert "".join(route(picture, move)) == board.parse_san(move).uci()[:4]


def test_checkers_has_the_standard_numbers_on_its_dark_squares():
    picture = picture_of(outplay.load_game("checkers"))
    places = {c["name"]: (c["row"], c["column"]) for c in picture["cells"] if "name" in c}
    assert all((row + column) % 2 for row, column in places.values())
    assert (places["1"], places["4"], places["5"], places["32"]) == ((7, 6), (7, 0), (6, 7), (0, 1))


def test_a_pinpoint_plus_is_marked_whole_from_any_of_its_pins():
    plus = ["c4", "b3", "c3", "d3", "c2"]
    for last in plus:
        *first, _ = (f"R@{name}" for name in sorted(plus, key=last.__eq__))
        game = outplay.load_game("pinpoint").after("RRRR", "RRRR", *first, f"R@{last}")
        assert named(picture_of(game), "mark").keys() == set(plus)
        assert "plus (5)" in picture_of(game)["note"]


@pytest.mark.parametrize("last", ["R@f1", "JR@f1"])
def test_a_pinpoint_reversal_is_told_even_when_a_joker_made_it(last):
    game = outplay.load_game("pinpoint").after("RRRR", "RRRJ", *(f"R@{c}1" for c in "abcde"), last)
    note = "Player 2 scored 10 on f1: line of 6 or more (10). Red reversed to green."
    assert picture_of(game)["note"] == note


def test_a_pinpoint_reversal_names_the_patterns_that_stood_before_it():
    rng, named_in_full = random.Random(0), []
    start = type(outplay.load_game("pinpoint")).from_text
    while len(named_in_full) < 200:
        rows = "/".join("".join(rng.choices("RGr.", (6, 3, 1, 1), k=10)) for _ in range(10))
        game = start(f"{rows} RJ,RR 0,0 1")
        for move in game.moves():
            scores, *others = game.outplay_reasons(move)
            if any(reason.startswith("Reverses") for reason in others):
                note = game.after(game.format_move(move)).outplay_picture()["note"]
                names = re.sub(r" \w+ reversed to .*", "", note).partition(":")[2]
                assert names in (scores.partition(":")[2], "")
                named_in_full.append(bool(names))
    assert sum(named_in_full) > 0.95 * len(named_in_full)


class Smudged(Drawn):
    def outplay_picture(self):
        return self.picture if self.legal else {"cells": [[{"colour": "pink"}]]}


class Scribbling(Drawn):
    def outplay_picture(self):
        self.drawn = True


@pytest.mark.parametrize(
    ("game", "message", "moves"),
    [
        (Drawn({"cells": ["."], "rows": 8}), "Drawn.outplay_picture()['rows'] must be a list", 0),
        (Smudged({"cells": [".."]}), "['cells'][0][0]['colour'] must be 'black'", 1),
        (Scribbling(None), "outplay_picture() changes the position: `self.drawn`", 0),
    ],
)
def test_check_reports_a_bad_picture_even_in_a_finished_game(game, message, moves):
    [problem] = outplay.check(game, games=1).problems
    assert (problem.severity, len(problem.moves)) == ("error", moves)
    assert message in problem.message
