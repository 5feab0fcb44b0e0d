import copy
import math
import random
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from outplay import InputError, explain
from outplay.explain.lessons.editing import edit
from tests.explain.support import quick, ragged

HORIZON = (Path(__file__).parents[3] / "docs/explain/trees/horizon.txt").read_text()


def as_lists(node):
    return [as_lists(child) for child in node.children] if node.children else node.value


def places(tree, path=()):
    """Depth first, as the ids are."""
    yield path
    for index, child in enumerate(tree if isinstance(tree, list) else ()):
        yield from places(child, (*path, index))


def last_leaf(tree):
    return last_leaf(tree[-1]) if isinstance(tree, list) else tree


@quick
@given(ragged(), st.sampled_from(["value", "add", "remove"]), st.integers(0, 10**6))
def test_an_edit_is_the_same_change_to_nested_lists(tree, action, seed):
    paths = list(places(tree))
    node = random.Random(seed).randrange(1, len(paths))
    expected = copy.deepcopy(tree)
    holders = [expected]
    for index in paths[node]:
        holders.append(holders[-1][index])
    parent, old, index = holders[-2], holders[-1], paths[node][-1]
    if action == "value" and not isinstance(old, list):
        parent[index] = -math.inf
    elif action == "add":
        parent[index] = [*old, last_leaf(old)] if isinstance(old, list) else [old]
    elif action == "remove" and len(parent) > 1:
        del parent[index]
    elif action == "remove" and parent is expected:
        with pytest.raises(InputError, match="must stay"):
            edit(str(tree), node, action)
        return
    elif action == "remove":
        holders[-3][paths[node][-2]] = last_leaf(old)
    text = edit(str(tree), node, action, "-inf")
    assert as_lists(explain.search(text).nodes[0]) == expected


@pytest.mark.parametrize(
    ("before", "node", "action", "text", "after"),
    [
        ("((3 5) (6 9))", 2, "value", "1/3", "[[1/3, 5], [6, 9]]"),
        ("[1, 0.12345678912]", 1, "value", "\N{MINUS SIGN}2", "[-2, 0.12345678912]"),
        ("max(max(3,5), 6)", 1, "name", "my move", 'max["my move": max[3, 5], 6]'),
        ("[a: 3, 5]", 1, "name", "", "[3, 5]"),
        ("[[X: [1,2], 5], [[3,4], 7]]", 7, "name", "X", "[[X: [1, 2], 5], [X, 7]]"),
        ("[[3, 4], X: [1, 2]]", 1, "name", "X", "[X, X: [1, 2]]"),
        ("[X: [1], Y: [2], Y]", 3, "name", "X", "[X: [1], X, X]"),
        ("[[a: 1], [a: 2], 3]", 5, "name", "a", "[[a: 1], [a: 2], a: 3]"),
        ("[3, 5]", 1, "name", 'say "7"', "['say \"7\"': 3, 5]"),
        ("[(1,2), (3,4)]", 2, "value", "(5, 6)", "[(1, 2), (5, 6)]"),
        ("[[X: [1,2], 5], [X, 7]]", 8, "value", "4", "[[X: [4, 2], 5], [X, 7]]"),
        ("[[X: [1,2], 5], [X, 7]]", 7, "name", "Y", "[[Y: [1, 2], 5], [Y, 7]]"),
        ("[[X: [1,2], 5], [X, 7]]", 1, "remove", "", "[[X: [1, 2], 7]]"),
        ("[X: [Y: [1], 2], Y, X, Y]", 1, "remove", "", "[Y: [1], X: [Y, 2], Y]"),
        ("chance[0.2: 1, 0.2: 2, 0.6: 3]", 1, "remove", "", "chance[0.25: 2, 0.75: 3]"),
        ("chance[1: 1, 3: 2]", 0, "add", "", "chance[1: 1, 3: 2, 1: 2]"),
        ("chance[1/4: 1, 3/4: 2]", 0, "add", "", "chance[0.2: 1, 0.6: 2, 0.2: 2]"),
        ("[1, chance[7]]", 3, "remove", "", "[1, 7]"),
        ("A\n  B (max): 1 2\n  c 3", 4, "add", "", "A\n  B (max)\n    1\n    2\n  c\n    3"),
        ("A\n  1\n  2", 2, "add", "", "A\n  1\n  N1\n    2"),
    ],
)
def test_names_players_odds_and_sharing_survive(before, node, action, text, after):
    assert edit(before, node, action, text) == after


def test_a_flat_list_becomes_nested():
    assert edit("3 5\n2 8", 6, "value", "0", branching=2) == "[[3, 5], [2, 0]]"


def test_past_the_horizon_a_node_is_found_among_the_noisy_moves():
    options = {"depth": 1, "quiescence": True}
    names = [node.label for node in explain.search(HORIZON, **options).nodes]
    stand_pat, capture = names.index("stand-pat"), names.index("exd5")
    text = edit(edit(HORIZON, capture, "value", "5", **options), stand_pat, "value", "2", **options)
    assert explain.search(text, **options).leaves_read == [2, 5, 0]
    assert "Kh8 = 0.5" in text
    with pytest.raises(InputError, match="Remove Qxd5 instead"):
        edit(HORIZON, stand_pat, "remove", **options)


@pytest.mark.parametrize(
    ("node", "action", "text", "message"),
    [
        (0, "remove", "", "The root, and one child of it, must stay"),
        (9, "add", "", "no node 9"),
        (2, "value", "1, 2", "Cannot read '1, 2' as one value"),
        (2, "value", "many", "Cannot read 'many'"),
        (2, "value", "1/0", "divides by zero"),
        (1, "name", "", "is shared, so it needs a name"),
        (2, "name", "X", "one of them lies below the other"),
        (1, "name", "x" * 101, "longer than 100"),
    ],
)
def test_a_change_that_cannot_be_made_is_refused(node, action, text, message):
    with pytest.raises(InputError, match=message):
        edit("[X: [1, 2], X]", node, action, text)


@quick
@given(st.text("ab1 .:=#/'\"[](),-<>", min_size=1, max_size=6), st.integers(0, 3), st.booleans())
def test_a_name_is_kept_exactly_or_refused(name, node, is_outline):
    tree = "A\n  B\n    1\n  2" if is_outline else "[[1], 2]"
    try:
        nodes = explain.search(edit(tree, node, "name", name)).nodes
    except InputError as error:
        assert "cannot be written out" in str(error) or "is a probability" in str(error)
        return
    assert as_lists(nodes[0]) == [[1], 2]
    assert nodes[node].label == " ".join(name.split()) or not name.strip()
