"""Habits of published games compile, and give Python's answers."""

import itertools

import pytest

from tests.support.compiled.samples import answers, sample
from tests.support.generated import idioms, trials
from tests.support.sources import module_from

AT_ONCE = 6


@pytest.mark.parametrize("start", range(0, len(idioms.FORMS), AT_ONCE))
def test_each_form_compiles_and_never_stops(start):
    forms = idioms.FORMS[start : start + AT_ONCE]
    source = idioms.source([idioms.filled(form, lambda choices: choices[0]) for form in forms])
    function = module_from(source).function
    calls = list(itertools.product(range(len(forms)), range(3), range(3)))
    for call in calls:
        function(*call)
    assert trials.call_all(function, calls)[1] == []


@pytest.mark.parametrize("risky", idioms.HOLES["risky"].split(" ;; "))
def test_an_error_of_the_library_is_caught(risky):
    source = idioms.source([f"try: return {risky}\nexcept Exception: return -1"])
    calls = list(itertools.product([0], range(3), range(3)))
    assert trials.call_all(module_from(source).function, calls)[1] == []


HELPER = """
import copy
class Rules:
    def __init__(self):
        self.n, self.rows = 1, range(3)
        self.by_name = {"add": self.add, "double": self.double}
    def add(self, move): self.n += move
    def double(self, move): self.n = self.n * 2 % 11
    def __deepcopy__(self, memo):
        other = Rules()
        other.n = self.n
        return other
class Key:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return self.n == other.n
    def __hash__(self): return hash(self.n)
class Piece:
    def __init__(self, n): self.n = n
"""
HELD = {
    "strings": ("self.b = np.full((2, 2), '-')", "self.b[move % 2, self.turn] = 'xo'[self.turn]", "(self.b == 'x').sum()"),
    "an array of strings that is replaced": ("self.b = np.array(['aa', 'b', 'c'])", "self.b = self.b[::-1].copy()\nself.b[move] = 'long'", "len(self.b[0])"),
    "objects in an array": ("self.b = np.array([Piece(1), None, Piece(2)])", "p = self.b[move] or Piece(move)\np.n += 1\nself.b[move - 1] = p", "sum(p.n for p in self.b if p)"),
    "a dtype that varies": ("self.b = np.array([1, 2])", "self.b = np.array([self.b[1], move or 0.5])", "self.b.sum()"),
    "an array that may be empty": ("self.b = np.array([1])", "self.b = np.array([n for n in range(move)])", "self.b.sum() + len(self.b)"),
    "an object's methods": ("self.r = Rules()", "self.r.by_name[('add', 'double')[move % 2]](move)", "self.r.n + self.r.rows[-1]"),
    "the game's methods": ("self.x, self.next = 0, self.turn_over", "self.x += self.next()\nself.next = self.turn_over if move else self.stay", "self.x"),
    "a frozenset whose order shows": ("self.x, self.s = 0, frozenset([9, 1, 17])", "self.s = (self.s | {8 * move + self.left}) - {9}\nfor n in self.s: self.x = (self.x * 3 + n) % 101", "self.x"),
    "keys with an identity": ("self.a, self.b = Key(1), Key(2); self.now, self.won = self.a, {self.a: 0, Key(2): 1}", "self.won[self.now] += move\nself.now = self.a if self.now is self.b else self.b", "self.won[Key(1)] - self.won[self.b]"),
    "a range": ("self.x, self.r = 0, range(2)", "self.x += sum(self.r)\nself.r = range(move, 4)", "self.x"),
}  # fmt: skip


@pytest.mark.parametrize("case", HELD)
def test_a_position_may_hold(case):
    members = "def turn_over(self): return self.left\ndef stay(self): return -1"
    game = sample(*HELD[case], before=HELPER, members=members).Sample()
    assert answers(game, True) == answers(game, False)


def test_a_path_of_squares_is_a_move():
    moves = (
        "def moves(self): return [tuple(map(tuple, [[n, 1]] * (n + 2))) for n in range(self.left)]"
    )
    game = sample(step="self.x += move[-1][0] * len(move)", members=moves).Sample()
    assert answers(game, True) == answers(game, False)


def test_a_key_that_changes_stops_the_rules():
    source = HELPER + "def f(a):\n    s = {(k := Key(1))}\n    k.n += a\n    return k in s"
    (stop,) = trials.call_all(module_from(source).f, [(1,)])[1]
    assert stop.what == "a change to `.n` of a key"


def test_is_stops_at_an_equal_string_that_is_another_object():
    source = idioms.source(["return (WHITE, COPY)[a] is WHITE"])
    assert trials.call_all(module_from(source).function, [(0, 1, 0)])[1]
