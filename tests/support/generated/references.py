"""Games whose lists, arrays and objects move about under several names, each with a random deal."""

import re

HEAD = """
import copy, enum, random
from dataclasses import dataclass
import numpy as np
import outplay

class Colour(enum.Enum):
    RED, GREEN, BLUE = 1, 2, 3

@dataclass(frozen=True)
class Card:
    name: str
    colour: Colour
    points: int

CARDS = [Card("c" * (n % 3) + str(n), Colour(1 + n % 3), n * 7 - 20) for n in range(12)]
FIXED = [4, 5, 6]

class Node:
    def __init__(self, n, row, after=None):
        self.n, self.row, self.after = n, row, after
        self.log = []

def total(node, steps=3):
    result = 0
    while node is not None and steps:
        result, node, steps = result * 3 + node.n + sum(node.row), node.after, steps - 1
    return result

class Generated(outplay.Game):
    def __init__(self, seed=0):
        rng = random.Random(seed)
        self.turn, self.left, self.x = 0, 6, 0
        self.a, self.b = [1, 2, 3], [4, 5]
        self.g = [[1], [2, 3], [4]]
        self.d = {0: [7], 1: [8, 9]}
        self.p = Node(1, [2])
        self.nodes = [Node(3, [4]), Node(5, [6], self.p)]
        self.m, self.n = np.arange(4).reshape(2, 2), np.ones((2, 2), int)
        self.cards, self.k, self.word, self.some = CARDS[:3], 2, "ab", {1, 2}
"""
SET_UPS = """
self.a = [rng.randrange(200) for _ in range(rng.randint(1, 4))]
self.b = self.a
self.g = [self.b, self.g[1], self.g[1]]
self.g = [[rng.randrange(-5, 5) for _ in range(rng.randint(1, 3))] for _ in range(3)]
self.d[rng.randrange(2)] = self.a
self.p.after = self.nodes[rng.randrange(2)]
self.p.row = self.g[seed % 3]
self.nodes[0].n = rng.randrange(1000)
self.n = self.m
self.m = np.array([[rng.randrange(9) for _ in range(2)] for _ in range(2)])
self.cards = rng.sample(CARDS, rng.randint(1, 4))
self.k = [2, 3, -1, 0.5, 40][seed % 5]
self.word = rng.choice("abc") + str(rng.randrange(300))
self.some = {rng.randrange(4) for _ in range(3)}
""".strip().splitlines()
ROWS = ["self.a", "self.b", "self.g[{i}]", "self.d[{j}]", "{node}.row", "row"]
NEW_ROWS = [
    "{row}",
    "{row}",
    "[{n}]",
    "{row}[:]",
    "({row} + [{n}])[-4:]",
    "{row}[::-1]",
    "list(FIXED)",
]
NODES = ["self.p", "self.nodes[{j}]", "node"]
NEW_NODES = [
    "{node}",
    "Node({n}, {new_row})",
    "Node({n}, [0], {node})",
    "copy.deepcopy({node})",
    "copy.copy({node})",
]
ARRAYS = ["self.m", "self.n", "array"]
NEW_ARRAYS = ["{array}", "{array}.copy()", "({array} + {n}) % 9", "{array}.T", "np.rot90({array})"]
NUMBERS = [
    *("move", "move", "self.left", "{row}[-1]", "len({row})", "{node}.n", "int({array}[{j}, 1])"),
    *("({row} is {row})", "({node} is {node})", "total({node}) % 50", "int(self.k * 2)"),
    *("self.cards[-1].points", "len(self.cards[0].name)", "self.cards[0].colour.value"),
    *("len(self.word)", "(self.word[0] == 'a')", "(move in self.some)", "other.a[0]"),
]
STATEMENTS = [
    *["{row} = {new_row}", "{row}[0] = {n}", "self.x += {n}"] * 3,
    *("{row}.append({n})", "{row}.reverse()", "if len({row}) > 1: row = row[:]; row.append({n})"),
    *("{row}, {row} = {new_row}, {new_row}", "self.g = [{new_row}, {new_row}, {new_row}]"),
    *(
        "self.g.append({new_row}); self.g.pop({i})",
        "self.g = copy.deepcopy(self.g)",
        "self.d = dict(self.d)",
    ),
    *(
        "{node} = {new_node}",
        "{node}.n = {n}",
        "{node}.after = {new_node}",
        "{node}.log.append({row})",
    ),
    *("self.nodes.reverse()", "self.nodes = copy.deepcopy(self.nodes)"),
    *("{array} = {new_array}", "{array}[{j}, 0] = {n}", "{array} += 1"),
    *("self.cards.append(self.cards.pop(0))", "self.some ^= {{move}}"),
    "other.a[0] += 1",
]
SCORES = [
    *("sum(self.a)", "self.b[0] * 3", "sum(i * sum(r) for i, r in enumerate(self.g))"),
    *("sum(self.d[0]) - self.d[1][0]", "total(self.p)", "total(self.nodes[1])"),
    *("int(self.m[0, 1]) * 2", "int(self.n.sum())"),
]


class _Parts(dict):
    def __init__(self, rng):
        self.rng = rng
        self.choices = {
            "row": ROWS,
            "new_row": NEW_ROWS,
            "node": NODES,
            "new_node": NEW_NODES,
            "array": ARRAYS,
            "new_array": NEW_ARRAYS,
            "n": NUMBERS,
            "i": ["0", "2", "move"],
            "j": ["0", "1", "move % 2"],
        }

    def __missing__(self, name):
        return self.rng.choice(self.choices[name]).format_map(self)


def _body(rng, count):
    lines = [rng.choice(STATEMENTS).format_map(_Parts(rng)) for _ in range(count)]
    lines = [
        f"if move != {rng.randrange(3)}: {x}" if rng.random() < 0.3 and "if " not in x else x
        for x in lines
    ]
    starts = {"row": "self.a", "node": "self.p", "array": "self.m", "other": "self.copy()"}
    used = [
        f"{name} = {start}"
        for name, start in starts.items()
        if re.search(rf"(?<!\.)\b{name}\b", " ".join(lines))
    ]
    return "\n        ".join(used + lines)


def game(rng):
    set_up = "".join(f"        {line}\n" for line in rng.sample(SET_UPS, rng.randint(0, 4)))
    return f"""{HEAD}{set_up}
    def moves(self):
        return range(3 if self.left else 0)
    def play(self, move):
        {_body(rng, rng.randint(2, 7))}
        self.left, self.turn = self.left - 1, 1 - self.turn
    def evaluate(self, player):
        return (self.x + {" + ".join(rng.sample(SCORES, 4))}) % 101 * (1 - 2 * player)
    def payoff(self, player):
        return self.evaluate(player)
"""
