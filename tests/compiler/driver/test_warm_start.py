"""A later process uses compiled rules without translating them, and never stale ones."""

import cmath
import copy
import ctypes
import functools
import importlib
import linecache
import math
import sys
from pathlib import Path

import numpy as np
import pytest

import outplay
from outplay.compiler.driver import building, choice, portable, warm_start
from outplay.compiler.hooks.program import NativeRules
from tests.support.commands import run
from tests.support.compiled.native_games import compiled
from tests.support.compiled.samples import answers

FILES = {
    "warm_helpers": """
import functools, types
import numpy as np
from outplay.bits import popcount, lowest_bit

K = 2
TABLE = [[1], [1, 2, 3]]
ARRAY = np.arange(3)
DTYPE = np.int8
SETTINGS = (types.SimpleNamespace(k=3), types.SimpleNamespace(k=4))

class Options:
    def __init__(self, depth): self.depth = depth
FIRST = Options(1)
SECOND = FIRST

def scaled(n, by=3, *, plus=1): return n * by + plus
def adder(amount):
    def add(n): return n + amount
    return add
shifted = adder(5)
count = popcount
""",
    "warm_rules": """
import numpy as np
import outplay
import warm_helpers as h
from warm_helpers import scaled, shifted, count

class Base(outplay.Game):
    def bonus(self): return 2

class Middle(Base):
    pass

class Other(Base):
    def bonus(self): return 70

class Sample(Middle):
    BONUS = 1
    ignore_fields = ()
    def __init__(self):
        self.turn, self.left, self.x = 0, 4, 0
        self.mode, self.weights, self.row, self.spare = "odd", [1, 2], [0, 0], [5, 6]
    def moves(self): return range(3 if self.left else 0)
    def play(self, move):
        self.x += h.K * h.TABLE[1][move] + int(h.ARRAY[move]) + scaled(move) + shifted(move)
        self.x += self.bonus() * self.weights[1] + abs(move) + count(move + 4) + self.fixed(move)
        self.x += h.SETTINGS[0].k + h.FIRST.depth + 3 * h.SECOND.depth + self.doubled
        self.x += int(np.ones(3, h.DTYPE)[move] * 100 * 2) + (self.mode == "odd")
        self.row[move % 2] += self.spare[0]
        self.left -= 1
        self.turn = 1 - self.turn
    def bonus(self): return self.BONUS + super().bonus()
    @staticmethod
    def fixed(n): return n + 10
    @property
    def doubled(self): return 2 * self.left
    def payoff(self, player): return (self.x + self.row[0]) % 1009 * (1 - 2 * player)
    def position_key(self): return self.x, self.left, self.row[0], self.row[1]
""",
}

pytestmark = pytest.mark.filterwarnings("ignore:overflow encountered")


class Project:
    """Importing its files afresh gives all new objects, as another process would have."""

    def __init__(self, folder):
        self.folder = folder
        self.translations = 0

    def load(self, old="", new=""):
        assert not old or sum(text.count(old) for text in FILES.values()) == 1
        for name, text in FILES.items():
            (self.folder / f"{name}.py").write_text(text.replace(old, new))
            sys.modules.pop(name, None)
        importlib.invalidate_caches()
        linecache.checkcache()
        self.translations = 0
        return importlib.import_module("warm_rules").Sample()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("rules")


@pytest.fixture
def project(folder, monkeypatch):
    project, translate = Project(folder), building._translate

    def counted(*arguments):
        project.translations += 1
        return translate(*arguments)

    monkeypatch.syspath_prepend(folder)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(building, "_translate", counted)
    monkeypatch.setattr(warm_start, "MAX_VARIANTS", 1000)
    project.answers = answers(project.load(), True)
    return project


def test_unchanged_rules_are_not_translated_again(project):
    game = project.load()
    assert answers(game, True) == project.answers
    assert answers(game.after(1, 2), True) == answers(game.after(1, 2), False)
    assert project.translations == 0


def test_another_process_needs_no_translation(project):
    program = (
        "import warm_rules; from outplay.compiler.driver import building; del building._translate; "
        "print(type(building.build(warm_rules.Sample())).__name__)"
    )
    # A .pyc would hide an edit of the same length that is made within the second.
    done = run(python=("-c", program), cwd=project.folder, PYTHONDONTWRITEBYTECODE=1)
    assert done.stdout == "Program\n"


def test_another_position_needs_no_translation(project):
    game = project.load().after(2)
    assert answers(game, True) == answers(game, False)
    assert project.translations == 0


EDITS = {
    "a helper's body": ("n * by + plus", "n * by - plus"),
    "a constant": ("K = 2", "K = 3"),
    "a constant's type": ("K = 2", "K = 2.5"),
    "an item of a table": ("[1, 2, 3]]", "[1, 2, 9]]"),
    "an array": ("np.arange(3)", "np.arange(1, 4)"),
    "a dtype": ("DTYPE = np.int8", "DTYPE = np.int16"),
    "a default argument": ("by=3", "by=4"),
    "a keyword's default": ("plus=1", "plus=2"),
    "a closure": ("adder(5)", "adder(6)"),
    "an object in a table": ("(k=3)", "(k=8)"),
    "one object for two names": ("SECOND = FIRST", "SECOND = Options(2)"),
    "a library function": ("count = popcount", "count = lowest_bit"),
    "a library function's double": ("count = popcount", "@functools.wraps(popcount)\ndef count(n): return n"),
    "a built-in name": ("class Base(", "abs = scaled\nclass Base("),
    "a class attribute": ("BONUS = 1", "BONUS = 4"),
    "a base's method": ("return 2\n", "return 3\n"),
    "a new method in a base": ("    pass", "    def bonus(self): return 9"),
    "another base": ("Sample(Middle)", "Sample(Other)"),
    "a static method": ("n + 10", "n + 11"),
    "a property": ("2 * self.left", "3 * self.left"),
    "a setting": ('= "odd", [1, 2]', '= "even", [1, 2]'),
    "a list among the settings": ("[1, 2], [0, 0]", "[1, 7], [0, 0]"),
    "an attribute that hides the class's": ("0, 4, 0", "0, 4, 0; self.BONUS = 6"),
    "a start that does not fit": ("0, 4, 0", "0, 4, 2**70"),
    "a list under two names": ("[5, 6]", "[5, 6]; self.row = self.spare"),
    "a new hook": ("self.row[1]\n", "self.row[1]\n    def is_over(self): return self.left < 2\n"),
}  # fmt: skip


@pytest.mark.parametrize("edit", EDITS)
def test_saved_rules_are_never_stale(project, edit):
    game = project.load(*EDITS[edit])
    assert project.answers != answers(game, "auto") == answers(game, False)


def test_callables_that_share_a_name_are_told_apart():
    def digest(function):
        return portable._Census(object()).digest(function)

    twin = functools.wraps(copy.copy)(lambda x: x)
    functions = math.sqrt, cmath.sqrt, np.sqrt, np.sum, np.max, copy.copy, twin, [].pop, {}.pop
    assert len(set(map(digest, functions))) == len(functions)


def test_a_change_after_a_warm_start_is_noticed(project):
    game = project.load()
    assert answers(game, True) == project.answers
    sys.modules["warm_helpers"].TABLE[1][0] = 40
    assert project.answers != answers(game, True) == answers(game, False)


def test_a_check_names_its_line_after_the_code_has_moved(project):
    def lines(game):
        places = {check.place for check in choice.attempt(game).checks.values() if check.place}
        assert {Path(place.file).name for place in places} == {"warm_rules.py"}
        return {place.line for place in places}

    before = lines(project.load())
    assert min(lines(project.load("class Base(", "\n\nclass Base("))) == min(before) + 2


def test_another_release_of_the_compiler_translates_again(project, monkeypatch):
    monkeypatch.setattr(warm_start, "_OWN_SOURCE", str(project.folder))
    choice.attempt(project.load())
    assert project.translations == 1


def test_rules_that_proved_too_narrow_are_not_recalled(project):
    growth = "self.left -= 1", "self.left -= 1; self.x *= 2**20 if self.x % 5000 > 4990 else 1"
    program = choice.attempt(game := project.load(*growth))
    check = next(check for check in program.checks.values() if check.widens - program.wide)
    building.widen(game, program, check)
    assert choice.attempt(project.load(*growth)).wide >= check.widens


def test_the_default_key_does_not_depend_on_which_position_was_compiled(project):
    game = project.load("def position_key(", "def unused(")
    later, keys = game.after(1), []
    for first in (game, later):
        rules = NativeRules(later, compiled(first)[0])
        rules.set_root(later)
        call = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, *[ctypes.c_int64] * 3)
        keys.append(call(rules.program.hooks["key"])(ctypes.addressof(rules.rules), 0, 0, 0))
    assert keys[0] == keys[1] != 0


def test_rules_that_call_into_this_process_are_translated_each_time(project):
    for _ in range(2):
        game = project.load("abs(move)", "int(9 * np.tanh(move / 3))")
        assert answers(game, True) == answers(game, False)
        assert project.translations == 1


@pytest.mark.parametrize(
    "name, positions",
    [
        ("checkers", ["B:W21-32:B1-12", "W:WK1,K32:BK29,K4:H79", "B:W5:B28"]),
        ("chess", ["8/8/8/8/8/2k5/8/R3K3 w Q - 99 900", "4k3/8/8/3Pp3/8/8/8/4K3 w - e6"]),
    ],
)
def test_one_program_serves_every_position_of_a_built_in_game(name, positions):
    start = outplay.load_game(name)
    program = choice.attempt(start)
    assert all(choice.attempt(start.from_text(text)) is program for text in positions)


def test_a_flag_that_play_only_clears_may_be_set(project):
    flagged = "self.left -= 1", "self.left -= 1; self.x += self.flag; self.flag = False"
    game = project.load(*flagged)
    game.flag = False
    program = choice.attempt(game)
    game.flag = True
    assert choice.attempt(game) is program
