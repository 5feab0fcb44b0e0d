"""Whole programs: a function of a few numbers, or a game."""

import itertools
import textwrap

from tests.support.generated import atoms, control, hashed, objects, scalars, sequences, statements
from tests.support.generated.grammar import Writer

_PARTS = scalars, atoms, hashed, sequences, objects, control
COMPOUND = statements.COMPOUND + control.COMPOUND
SORTS = {name: sort for part in _PARTS for name, sort in part.SORTS.items()}
DEFINITIONS = """
import copy, logging, random
from collections import Counter, defaultdict, deque
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, IntEnum, StrEnum, auto
from typing import NamedTuple

def shuffled(items):
    items = list(items)
    random.shuffle(items)
    return items
""" + "".join(part.DEFINITIONS for part in _PARTS)
_LINKS = {
    ("Piece", "Army"): "{} = {}[0]",
    ("Piece", "Team"): "{} = {}.leader",
    ("Team", "Army"): "{}.leader = {}[1]",
    **{(sort, sort): "{} = {}" for sort in ("Piece", "Team", "Bag", "Shape")},
}
START = "# The program.\n"


def _indented(text, levels):
    return textwrap.indent(text, "    " * levels)


def arguments(rng):
    return tuple(rng.choice([0, 1, 2, 3, 4, 8, 9, 16]) for _ in "abc")


def function(rng):
    """It gives all its variables."""
    writer = Writer(rng, SORTS, COMPOUND, lambda name: name)
    names = [(name, "N") for name in "abc"]
    body, starts = writer.block(2, names, rng.randint(1, 3)), []
    for name, sort in writer.variables.items():
        first, second = (rng.choice(SORTS[sort].constants) for _ in range(2))
        varied = {"Set": "{a, b, c}", "Row": "[c, a, b]", "N": "b", "Cells": "{(a, 1), (b, c)}"}
        starts.append(f"{name} = {varied.get(sort, f'({first}) if a % 2 else ({second})')}")
    lines = "\n".join([*starts, body, f"return {', '.join(writer.variables) or None}"])
    return f"{DEFINITIONS}{START}def function(a, b, c):\n{_indented(lines, 1)}\n"


def _links(variables):
    """Statements that make two fields reach one object."""
    for (first, sort), (second, other) in itertools.permutations(variables.items(), 2):
        if link := _LINKS.get((sort, other)):
            yield link.format(first, second)


def game(rng):
    """Its variables are fields, of its own or of an object that it holds."""
    holders = rng.choice([["self"], ["self"], ["self", "self.table"]])
    writer = Writer(rng, SORTS, COMPOUND, lambda name: f"{rng.choice(holders)}.{name}")
    can_move = [name for name, sort in SORTS.items() if sort.is_move]
    move = rng.choice([name for name in writer.favourites if name in can_move] or can_move)
    offer = writer.fill(f"for ?N in range(3): yield ?N + 2 * self.turn, %{move}", 1)
    if rng.random() < 0.3:
        offer = offer.replace(
            "range(3)", rng.choice(["{0, 1, self.left % 3}", "shuffled(range(3))"]), 1
        )
    if rng.random() < 0.3:
        offer += "\nif self.left % 2: yield None"
    play = writer.block(2, [("number", "N"), ("number", "N"), ("choice", move)], rng.randint(2, 4))
    question = writer.expression("N", 1)
    starts = [
        f"{place} = {rng.choice(SORTS[sort].constants)}" for place, sort in writer.variables.items()
    ]
    starts += rng.sample(links := list(_links(writer.variables)), min(len(links), 1))
    digests = [writer.digest(place, sort) for place, sort in writer.variables.items()]
    return f"""{DEFINITIONS}{START}
class Table:
    pass

class Generated(outplay.Game):
    def __init__(self):
        self.turn, self.left, self.table = 0, 6, Table()
{_indented(chr(10).join(starts), 2)}
    def is_over(self):
        return not self.left
    def moves(self):
{_indented(offer, 2)}
    def play(self, move):
        self.turn, self.left = 1 - self.turn, self.left - 1
        if move is None:
            return
        number, choice = move
{_indented(play, 2)}
    def evaluate(self, player):
        return mix([player, {", ".join(digests)}])
    def payoff(self, player):
        return self.evaluate(player) + {question}
"""
