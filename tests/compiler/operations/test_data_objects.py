"""Objects in the position keep their identity, and later positions keep their compiled rules."""

import copy
import textwrap

import pytest

from outplay.compiler.driver import portable
from outplay.compiler.driver.translation import Translation
from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_games import SideBySide
from tests.support.sources import module_from

TEMPLATE = """
import copy
from collections import deque
from dataclasses import dataclass
from types import SimpleNamespace

NAMES = set("abcdefgh")

class Box:
    def __init__(self, value, link=None): self.value, self.link = value, link

@dataclass(unsafe_hash=True)
class Die:
    face: int

class Sample(outplay.Game):
    def __init__(self):
        self.turn, self.left = 0, 5
{start}
    def moves(self): return range(3 if self.left else 0)
    def play(self, move):
        self.turn, self.left = 1 - self.turn, self.left - 1
{play}
    def evaluate(self, player): return {value}
    def payoff(self, player): return self.evaluate(player)
"""


def module_of(start, play, value):
    start, play = (textwrap.indent(textwrap.dedent(text), " " * 8) for text in (start, play))
    return module_from(TEMPLATE.format(start=start, play=play, value=value))


GAMES = {
    "players that know their game": (
        "self.players = [Box(0, self), Box(1, self)]",
        "pass",
        "self.players[player].link.left + self.players[player].value",
    ),
    "one board under two names": (
        "self.board = Box(0); self.white = Box(1, self.board)",
        "self.white.link.value += move",
        "self.board.value",
    ),
    "the current player, whose hand is a list": (
        "self.players = [Box([1]), Box([])]; self.current = self.players[0]",
        "self.current.value.append(move); self.current = self.players[move % 2]",
        "sum(self.players[player].value)",
    ),
    "a player who becomes the current one": (
        "self.players = [Box([1]), Box([])]; self.current = None",
        "self.current = self.players[move % 2]; self.current.value.append(move)",
        "sum(self.players[player].value) + len(self.current.value if self.current else ())",
    ),
    "a player who is in a tuple too": (
        "self.white = Box([1]); self.players = self.white, Box([])",
        "self.white.value.append(move)",
        "len(self.players[0].value)",
    ),
    "the last two moves": (
        "self.last = deque([7], maxlen=2)",
        "self.last.append(move)",
        "sum(self.last) * len(self.last)",
    ),
    "copies of objects, which change apart from them": (
        "self.box = Box([1], [2]); self.dice = [Die(1), Die(2)]; self.count = 0",
        """
        deep, shallow, dice = copy.deepcopy(self.box), copy.copy(self.box), copy.deepcopy(self.dice)
        deep.value[0] += 5
        shallow.link[0] += move
        dice[0].face += move
        self.count += deep.value[0] + self.dice[0].face
        self.dice[1] = dice[0]
        """,
        "self.count + self.box.value[0] + self.box.link[0] + self.dice[1].face",
    ),
    "namespaces": (
        "self.sides = [SimpleNamespace(score=0), SimpleNamespace(score=1)]",
        "self.sides[0].score += move; self.sides[1] = SimpleNamespace(score=move)",
        "self.sides[player].score",
    ),
    "a chain that grows": (
        "self.top = None",
        "self.top = Box(move, self.top)",
        "self.top.link.value if self.top and self.top.link else -1",
    ),
    "a new object that is used after it is placed": (
        "self.boxes = [Box(0), Box(0)]; self.count = 0",
        """
        box = Box(move)
        if move:
            self.boxes[0] = self.boxes[1] = box
        self.boxes[0].value += 1
        box.value *= 2
        self.count += box.value + (box is self.boxes[1])
        """,
        "self.count + self.boxes[player].value",
    ),
    "a new object among lists that move about": (
        "self.rows = [[Box([1])], []]; self.count = 0",
        """
        self.rows.append(self.rows.pop(0))
        self.rows[0].append(Box([move, 3]))
        box = self.rows[0][0]
        old, box.value = box.value, [move]
        self.count += len(old)
        """,
        "self.count + sum(sum(box.value) for row in self.rows for box in row)",
    ),
}


@pytest.mark.parametrize("name", GAMES)
def test_every_hook_gives_pythons_answer_in_every_position(name):
    games = SideBySide(module_of(*GAMES[name]).Sample()).play_games(6)
    assert games.calls > 150
    assert (games.stops, games.unsuited) == ([], 0)


def test_it_declines_a_key_made_of_objects_that_change():
    start, play = "self.dice = [Die(0), Die(0)]", "self.dice[move % 2].face += 1"
    module = module_of(start, play, "self.dice[0].face")
    module.Sample.position_key = module_from("def key(self): return tuple(self.dice)").key
    with pytest.raises(Unsupported, match="Die as a key"):
        SideBySide(module.Sample())


def test_saved_assumptions_outlast_a_move_and_the_order_of_a_set_but_not_a_change():
    start, play, value = GAMES["players that know their game"]
    module = module_of(start, play, f"{value} + ('xa'[player] in NAMES)")
    game = module.Sample()
    steps = portable.record(game, Translation(game, frozenset()).run().assumptions)
    later, first_order = copy.deepcopy(game), list(module.NAMES)
    later.play(0)
    spare = range(1000)
    while list(module.NAMES) == first_order:
        module.NAMES |= set(spare := range(2 * len(spare)))
        for number in spare:
            module.NAMES.remove(number)
    assert portable.verify(later, steps)
    later.players[1].value = 7
    assert not portable.verify(later, steps)
    module.NAMES.add("x")
    assert not portable.verify(game, steps)


def test_assumptions_can_be_saved_where_a_built_in_has_a_stand_in():
    game = module_of("self.count = 0", "self.count += move", "len(bin(self.count))").Sample()
    steps = portable.record(game, Translation(game, frozenset()).run().assumptions)
    assert portable.verify(game, steps)
