"""Values that a rule could tell apart have different keys, and a copy is the same to every rule."""

import collections
import ctypes
import enum
import functools
import itertools
import operator
import types
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.hooks.program import Program
from outplay.contract.values import contents
from tests.contract.test_game import Holder, Point, Slotted
from tests.support.sources import module_from

Level = enum.IntEnum("Level", "ONE")
Twin = collections.namedtuple("Point", "x y")


def adder(amount):
    return lambda n: n + amount


def two_views(step):
    board = np.zeros(4)
    return board, board[::step][:2]


DISTINCT = [
    *(None, ..., 0, 1, True, 1.0, 0.0, -0.0, -1, -2, 2**64, 1j, Level.ONE, Fraction(1), Decimal(1)),
    *(np.int8(1), np.uint8(1), np.int64(1), np.float64(1), np.True_),
    *("", "a", b"a", bytearray(b"a"), np.array([97], np.uint8), range(2), range(3)),
    *((), [], {}, set(), frozenset(), collections.deque(), collections.deque(maxlen=1)),
    *((0, 1), [0, 1], {0, 1}, {0: 1}, [(0, 1)], Point(0, 1), Twin(0, 1), ((0,), 1), (0, (1,))),
    *({0: 0, 1: 1}, {1: 1, 0: 0}, collections.Counter({0: 1}), collections.OrderedDict({0: 1})),
    *(collections.defaultdict(int), collections.defaultdict(list)),
    *([[0], [0]], [[0]] * 2, [Slotted(0), Slotted(0)], [Slotted(0)] * 2, types.SimpleNamespace(items=0)),
    *(np.zeros(shape, dtype) for shape in (4, (1, 4), (4, 1), (2, 2), 0, (0, 2)) for dtype in "iIfq"),
    *(np.zeros((2, 2), "i", order="F"), np.ma.array([0, 0], mask=[0, 1]), np.ma.array([0, 0], mask=[1, 0])),
    *(two_views(1), two_views(2), (np.zeros(4), np.zeros(2))),
    *(lambda n: n + 1, lambda n: n + 2, lambda n: abs(n), lambda n: int(n), adder([1]), adder([2]), adder(1)),
    *(abs, int, [0].append, [1].append, [0].pop, functools.partial(max, 1), functools.partial(min, 1)),
    *(operator.itemgetter(0), operator.itemgetter(1), object(), object(), iter([0, 1]), iter([1])),
]  # fmt: skip


def key_of(value):
    return contents.hash_of(Holder(value=value).position_key())


def test_every_sample_has_its_own_key_and_its_copy_has_the_same():
    first = {}
    for value in DISTINCT:
        assert first.setdefault(key_of(value), value) is value
        assert key_of(Holder(value=value).copy().value) == key_of(value), value


# A recipe builds a value, and says by itself whether two values differ: the oracle needs no key.
WRAPPERS = {
    "tuple": tuple,
    "list": list,
    "deque": collections.deque,
    "dict": lambda items: dict(enumerate(items)),
    "object": lambda items: Slotted(list(items)),
    "closure": lambda items: adder(list(items)),
    "one list twice": lambda items: Point(*[list(items)] * 2),
    "two lists": lambda items: Point(list(items), list(items)),
}
recipes = st.recursive(
    st.integers(0, len(DISTINCT) - 1),
    lambda inner: st.tuples(st.sampled_from(sorted(WRAPPERS)), st.lists(inner, min_size=1, max_size=3).map(tuple)),
    max_leaves=5,
)  # fmt: skip


def build(recipe):
    if isinstance(recipe, int):
        return Slotted((Holder(value=DISTINCT[recipe]).copy().value,))
    return WRAPPERS[recipe[0]](list(map(build, recipe[1])))


@settings(max_examples=100, derandomize=True)
@given(st.lists(recipes, unique=True, min_size=2, max_size=10))
def test_values_that_a_rule_could_tell_apart_have_different_keys(recipes):
    keys = [key_of(build(recipe)) for recipe in recipes]
    assert len(set(keys)) == len(keys)


# The start of a field, the values that `play` can put there, and how a rule tells them apart.
CHOICES = {
    "numbers": ("0", ["1", "True", "1.0", "None"], "(type(v) is int) + 2 * (type(v) is bool) + 4 * (v is None)"),
    "zeros": ("1.0", ["0.0", "-0.0"], "math.copysign(1, v)"),
    "lengths": ("[0]", ["[0, 0]", "[0]", "[]"], "len(v)"),
    "lists and tuples": ("(0, 0)", ["[0, 1]", "(0, 1)"], "isinstance(v, list)"),
    "ragged rows": ("[[0]]", ["[[0], [0, 0]]", "[[0, 0], [0]]", "[[0, 0, 0]]", "[[0, 0, 0], []]"], "len(v) + 2 * len(v[0])"),
    "the order of a dict": ("{0: 0}", ["{0: 0, 1: 1}", "{1: 1, 0: 0}"], "next(iter(v))"),
    "strings": ("('', '')", ["('ab', '')", "('a', 'b')", "('', 'ab')"], "len(v[0])"),
    "classes": ("A(0)", ["A(1)", "B(1)"], "isinstance(v, A)"),
    "shapes": ("np.zeros((2, 2))", ["np.zeros((2, 2))", "np.zeros((1, 4))", "np.zeros((4, 1))"], "len(v)"),
    "dtypes": ("np.zeros(2, np.int8)", ["np.zeros(2, np.int8)", "np.zeros(2, np.uint8)"], "(~v)[0]"),
    "aliases": ("[[0], [0]]", ["[[0], [0]]", "[[0]] * 2"], "v[0] is v[1]"),
}  # fmt: skip
CHOOSER = """
import typing
class A(typing.NamedTuple): x: int
class B(typing.NamedTuple): x: int
class Chooser(outplay.Game):
    def __init__(self): self.turn, self.value = 0, {start}
    def moves(self): return range(0 if self.turn else {count})
    def play(self, move):
        self.turn = 1
{branches}
    def payoff(self, player): v = self.value; return float({tell})
"""


def call(binding, hook, ply, argument=0):
    if not binding.compiled:
        return binding.play(ply, argument) if hook == "play" else binding.key(ply)
    function = ctypes.CFUNCTYPE(*[ctypes.c_int64] * 5)(binding.program.hooks[hook])
    return function(ctypes.addressof(binding.rules), ply, argument, 0)


def keys_after_each_move(game, program):
    binding, keys = choice.bind(game, program), set()
    binding.set_root(game)
    for move in game.moves():
        call(binding, "play", 0, binding.code_of(move))
        if binding.rules.fault:
            return None
        keys.add(call(binding, "key", 1))
    return keys


@pytest.mark.parametrize("mode", [False, True])
@pytest.mark.parametrize("sort", CHOICES)
def test_a_search_keys_each_choice_apart(sort, mode):
    start, values, tell = CHOICES[sort]
    branches = "\n".join(f"        if move == {at}: self.value = {each}" for at, each in enumerate(values))  # fmt: skip
    game = module_from(
        CHOOSER.format(start=start, count=len(values), branches=branches, tell=tell)
    ).Chooser()
    assert len({game.after(move).payoff(0) for move in game.moves()}) == len(values)
    program = choice.attempt(game) if mode else None
    # As in a search, rules that do not compile or that fault go on as Python.
    keys = isinstance(program, Program) and keys_after_each_move(game, program)
    keys = keys or keys_after_each_move(game, None)
    assert len(keys) == len(values)


class Chocolate(outplay.Game):
    def __init__(self, *shape):
        self.bar, self.turn = np.ones(shape, int), 0

    def moves(self):
        return [(axis, kept) for axis in (0, 1) for kept in range(1, self.bar.shape[axis])]

    def play(self, move):
        self.bar = self.bar.take(range(move[1]), move[0])
        self.turn = 1 - self.turn

    def payoff(self, player):
        return -1 if player == self.turn else 1


def test_only_a_square_bar_is_lost():
    for rows, columns in itertools.product(range(1, 7), range(2, 7)):
        value = outplay.solve(Chocolate(rows, columns), compile=False).value
        assert value == (-1 if rows == columns else 1)


VIEWS = {
    "a row of columns": lambda: (board := np.zeros((2, 3), order="F"), board[1]),
    "a column, reversed": lambda: (board := np.zeros((2, 3)), board[::-1, 1]),
    "a transposed base": lambda: (board := np.zeros((2, 3)).T, board[1]),
    "axes in no order": lambda: (board := np.zeros((2, 3, 4)).transpose(1, 0, 2).copy("K"), board[1, 0]),
    "objects": lambda: (board := np.zeros((2, 3), object), board[1]),
    "a bytearray": lambda: (np.frombuffer(memory := bytearray(4), np.uint8), np.frombuffer(memory, np.uint8)[2:]),
    "a subclass": lambda: (board := np.zeros((2, 3)), board.view(np.recarray)[1]),
}  # fmt: skip


@pytest.mark.parametrize("view", VIEWS)
def test_a_copy_of_a_view_shows_the_copy_of_its_base(view):
    board, part = VIEWS[view]()
    clone = Holder(part=part, board=board).copy()
    clone.part[0] = 1
    assert not board.any()
    part[0] = 1
    assert (clone.board == board).all() and board.any()


def test_methods_and_closures_follow_the_copy():
    game = Holder(stack=[])
    stack = game.stack
    game.calls = [stack.append, lambda n: stack.append(n), lambda n, to=stack: to.append(n)]
    game.calls += [functools.partial(list.append, stack), game.play]
    clone = game.copy()
    for call in clone.calls:
        call(7)
    assert (clone.stack, clone.played) == ([7] * 4, 7)
    assert (stack, hasattr(game, "played")) == ([], False)
