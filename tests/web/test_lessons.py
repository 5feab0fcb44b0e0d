"""The routes under /api/explain/ give `outplay.explain`'s own answers, within their limits."""

import json
import threading

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema_rs import validator_for

import outplay
from outplay import explain
from outplay.games.tictactoe import TicTacToe
from outplay.web.lessons import limits
from tests.explain.support import CONVENTIONS, leaves_by_the_book, minimax
from tests.support.lessons import position
from tests.web.api import connected

TREE = [[3, 12, 8], [2, 4, 6], [14, 5, 2]]
SHARED = "[[[5, X: [4, 1]], [X, 2]], 3]"


@pytest.fixture(scope="module")
def client():
    with connected() as client:
        yield client


@pytest.fixture(scope="module")
def ask(client):
    """A route's answer, which must be as /openapi.json says, with no key left undescribed."""
    document = client.get("/openapi.json").json()
    for model in document["components"]["schemas"].values():
        model["additionalProperties"] = False

    def ask(route, status=200, **body):
        path = f"/api/explain/{route}"
        response = client.post(path, json=body)
        assert response.status_code == status, response.text
        described = document["paths"][path]["post"]["responses"][str(status)]
        schema = described["content"]["application/json"]["schema"]
        validator_for({**schema, "components": document["components"]}).validate(response.json())
        return response.json()

    return ask


@pytest.mark.parametrize("conventions", CONVENTIONS)
def test_a_search_is_explains_under_each_convention(ask, conventions):
    tree = [[3, 5], [3, 9], [[1, 4], 2]]
    data = ask("search", tree=str(tree), root="min", **conventions)
    assert data == json.loads(explain.search(tree, root="min", **conventions).to_json())
    assert data["value"] == minimax(tree, is_max=False)


@pytest.mark.parametrize(
    ("tree", "options", "algorithm", "value"),
    [
        ("3 5 2 8 1 9", {"branching": [3, 2]}, "alphabeta", 3),
        ("[[3, inf], [-inf, 9]]", {"algorithm": "minimax"}, "minimax", 3),
        ("[3, chance[1/4: 20, 3/4: 0]]", {}, "expectiminimax", 5),
        ("[(4,0,0), [(9,0,0),(0,5,0)]]", {}, "maxn", [4, 0, 0]),
        ("A\n  B = 1\n    x (noisy) = -8\n  C = 0", {"depth": 1}, "alphabeta", 1),
        (
            "A\n  B = 1\n    x (noisy) = -8\n  C = 0",
            {"depth": 1, "quiescence": True},
            "alphabeta",
            0,
        ),
        (SHARED, {"table": "correct"}, "alphabeta", 3),
        (SHARED, {"table": "faulty"}, "alphabeta", 4),
    ],
)
def test_every_notation_and_algorithm_is_served(ask, tree, options, algorithm, value):
    data = ask("search", tree=tree, **options)
    assert (data["algorithm"], data["value"]) == (algorithm, value)


def test_a_game_is_searched_from_the_position_in_the_request(ask):
    moves = ["b2", "a1", "c3", "a3"]
    game = position("tictactoe", " ".join(moves))
    start = {"game": "tictactoe", "moves": moves}
    expected = explain.search(game, depth=3, table=True)
    assert ask("search", **start, depth=3, table="correct") == json.loads(expected.to_json())
    expected = explain.uct(game, simulations=30, seed=2)
    assert ask("uct", **start, simulations=30, seed=2) == json.loads(expected.to_json())


def test_the_bandit_and_practice_trees_are_explains(ask):
    expected = explain.bandit([0.2, 0.7], pulls=300, seed=4, epsilon=0.2)
    data = ask("bandit", arms=[0.2, 0.7], pulls=300, seed=4, epsilon=0.2)
    assert data == json.loads(expected.to_json())
    made = ask("practice", branching=3, depth=2, root="min")
    tree = json.loads(made["tree"])
    assert tree == explain.practice(3, 2, seed=made["seed"], root="min")
    assert len(leaves_by_the_book(tree, is_max=False)) < 9


def test_an_answer_is_marked_by_the_ids_of_its_nodes(ask):
    values = [{"node": 0, "value": "3"}, {"node": 5, "value": "<= 2"}]
    assert ask("mark", tree=str(TREE), pruned=[7, 8], values=values)["correct"]
    wrong = ask("mark", tree=str(TREE), pruned=[7, 8, 11])
    assert (wrong["correct"], wrong["node"], wrong["step"]) == (False, "L8", 20)
    hinted = ask("mark", tree="[[3, 5], [3, 9]]", pruned=[])
    assert hinted["sentence"].endswith("Your answer would be right with strict cuts.")


def test_an_edit_gives_text_that_can_be_searched(ask):
    edited = ask("edit", tree="3 5 1 9", branching=[2], node=5, action="value", text="4")
    assert edited == {"tree": "[[3, 5], [4, 9]]"}


def doubling(levels):
    text = "N0: [1, 2]"
    for level in range(1, levels):
        text = f"N{level}: [{text}, N{level - 1}]"
    return f"[{text}]"


CHAIN = f"{'n' * 100}: [" * 37 + "1, " * 1000 + "]" * 37
LONG_NAMES = f"[X: [{CHAIN.replace('1,', 'a: 1,')}], X]"


@pytest.mark.parametrize(
    ("route", "body", "message"),
    [
        ("search", {"tree": "[[3,5],[6,9]"}, "The tree, line 1, column 13: expected ']'"),
        ("search", {"tree": "1 2 3 4"}, "needs its branching, such as 2."),
        ("search", {"tree": "[X: [1, X]]"}, "'X' lies below itself"),
        ("search", {"tree": "docs/explain/trees/exam.txt"}, "is not a number"),
        ("search", {"tree": "tictactoe"}, "is not a number"),
        ("search", {"tree": [[1, 2]]}, "`tree`: Input should be a valid string"),
        ("search", {"game": "outplay.games.chess:Chess"}, "Unknown game"),
        ("search", {}, "Give either a `tree` or a `game`."),
        ("search", {"tree": "[1]", "game": "chess"}, "Give either"),
        ("search", {"tree": "[1]", "moves": ["e4"]}, "are for a game"),
        ("search", {"game": "connect4", "moves": ["8"]}, "Move 1"),
        ("search", {"game": "connect4", "moves": [*"1212121"]}, "The game is over"),
        ("search", {"game": "connect4", "root": "min"}, "the root cannot be MIN"),
        ("search", {"tree": "chance[1, 2]", "table": "correct"}, "cannot search a tree with"),
        ("search", {"tree": "1 " * 20_000}, "at most 30000 characters"),
        ("search", {"tree": str([1] * 5000)}, "more than 5,000 nodes"),
        ("search", {"tree": "[" * 41 + "1" + "]" * 41}, "more than 40 levels"),
        ("search", {"tree": doubling(17)}, "more than 5,000 nodes"),
        ("search", {"tree": LONG_NAMES}, "more than 8 MiB"),
        ("search", {"game": "connect4", "depth": 5}, "5,000 nodes, the limit for a lesson. Ask"),
        ("uct", {"tree": doubling(17)}, "more than 5,000 nodes"),
        ("uct", {"tree": str([1] * 3900), "simulations": 500}, "more than 80,000 children"),
        (
            "uct",
            {"tree": str([[0] * 150] + [0] * 99), "simulations": 500, "exploration": 0},
            "80,000",
        ),
        ("search", {"game": "pinpoint", "depth": 1}, "Try another position."),
        ("uct", {"tree": "[1, inf]"}, "none of them can be infinite"),
        ("uct", {"tree": "[1]", "simulations": 501}, "less than or equal to 500"),
        ("mark", {"tree": doubling(17), "pruned": []}, "more than 5,000 nodes"),
        ("mark", {"tree": "[1]"}, "Give an answer to mark"),
        ("mark", {"tree": "[1]", "pruned": [2]}, "no node 2"),
        ("mark", {"tree": "[1]", "values": [{"node": 0, "value": "?"}]}, "'?' as one"),
        ("mark", {"tree": "[1]", "values": [{"node": 0, "value": "1"}] * 2}, "two values"),
        ("edit", {"tree": doubling(17), "node": 1, "action": "add"}, "more than 5,000 nodes"),
        ("edit", {"tree": "[1]", "node": 2, "action": "add"}, "no node 2"),
        ("practice", {"depth": 6}, "less than or equal to 5"),
        ("bandit", {"arms": [0.5, 2]}, "`arms[1]`"),
        ("bandit", {"arms": [0.5] * 11}, "at most 10 items"),
        ("bandit", {"arms": [0, 1], "pulls": 20_001}, "less than or equal to 20000"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_gets_one_clear_sentence(ask, route, body, message):
    assert message in ask(route, 422, **body)["error"]


def test_the_largest_tree_is_served(ask):
    assert len(ask("search", tree=str([1] * 4999))["nodes"]) == limits.MAX_NODES


@pytest.mark.parametrize(
    ("name", "moves", "depth", "quiescence"),
    [
        ("tictactoe", "b2 a1 c3 a3", 5, False),
        ("chess", "e4 d5", 1, True),
        ("tests.support.chance_games:Race", "", 3, False),
    ],
    ids=["endings", "quiescence", "chance"],
)
def test_a_games_tree_is_measured_exactly(monkeypatch, name, moves, depth, quiescence):
    game = position(name, moves)
    size = len(explain.search(game, depth=depth, quiescence=quiescence).nodes)
    budget = limits.Budget(threading.Event())
    monkeypatch.setattr(limits, "MAX_NODES", size)
    limits.check_game(game, depth, quiescence, budget)
    monkeypatch.setattr(limits, "MAX_NODES", size - 1)
    with pytest.raises(outplay.LimitError):
        limits.check_game(game, depth, quiescence, budget)


@pytest.mark.parametrize(
    ("route", "body"),
    [("search", {"game": "connect4"}), ("uct", {"tree": "[1, 2]"}), ("bandit", {"arms": [0, 1]})],
)
def test_work_ends_when_its_time_is_up(ask, monkeypatch, route, body):
    monkeypatch.setattr(limits, "MAX_SECONDS", -1)
    assert "takes longer than a lesson may" in ask(route, 422, **body)["error"]


def test_a_lesson_takes_a_slot():
    has_started, may_go_on = threading.Event(), threading.Event()

    class Slow(TicTacToe):
        def play(self, move):
            has_started.set()
            may_go_on.wait()
            super().play(move)

    with connected(Slow(), searches=1) as client:
        first = threading.Thread(
            target=client.post, args=["/api/explain/uct"], kwargs={"json": {"game": "slow"}}
        )
        first.start()
        assert has_started.wait(60)
        busy = client.post("/api/explain/search", json={"tree": "[1]"})
        may_go_on.set()
        first.join()
        assert busy.status_code == 503
        assert client.post("/api/explain/search", json={"tree": "[1]"}).status_code == 200


VALUES = ["0", "3", "-2.5", "1/3", "1e300", "-1e300", "5e-324", "9" * 99, "inf", "-inf", "X"]
HEADS = ["", "", "", "X: ", "max", "min", "chance", "P2", '"[]": ', '"": ']


def texts(leaves):
    def node(below):
        odds = st.sampled_from(["", "", "", "", "", "0: ", "1: ", "0.5: ", "1e300: "])
        return st.builds(
            lambda head, odd, children: f"{head}[{', '.join(odd + child for child in children)}]",
            *(st.sampled_from(HEADS), odds, st.lists(below, min_size=1, max_size=3)),
        )

    return node(st.recursive(leaves, node, max_leaves=5))


numbers = st.sampled_from(VALUES)
odd_trees = texts(numbers) | texts(st.builds("({}, {})".format, numbers, numbers))


@settings(derandomize=True, deadline=None, max_examples=60, database=None)
@given(odd_trees, st.integers(0, 4), numbers, st.sampled_from(["value", "name", "add", "remove"]))
def test_no_tree_gives_a_500(client, tree, node, text, action):
    for route, body in {
        "search": {},
        "uct": {"simulations": 8, "exploration": 1000, "seed": 1},
        "mark": {"pruned": [node], "values": [{"node": node, "value": text}]},
        "edit": {"node": node, "action": action, "text": text},
    }.items():
        response = client.post(f"/api/explain/{route}", json={"tree": tree, **body})
        assert response.status_code in (200, 422), (route, response.text)
        assert '"nan"' not in response.text
