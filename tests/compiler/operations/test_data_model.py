"""The language reference's data model, chapter 3, with CPython as the oracle."""

import textwrap

import pytest

from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import NativeFunction, outcomes
from tests.support.compiled.samples import answers, sample
from tests.support.shared import shared_file
from tests.support.sources import module_from

HEADER = """
import abc, collections.abc, functools, operator, typing
from dataclasses import dataclass, field
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple

class Base:
    def __init__(self, n): self.n = n
    def __add__(self, other): return 1
    def __radd__(self, other): return 2
    def __rsub__(self, other): return 5
    def __eq__(self, other): return self.n == other.n
    def __lt__(self, other): return 10
    def __gt__(self, other): return 20
class Heir(Base): pass
class Joker(Base):
    def __radd__(self, other): return 3 if self.n else NotImplemented
    def __eq__(self, other): return True
    def __iadd__(self, other): return 4 if self.n > 1 else NotImplemented

class Pair(NamedTuple):
    x: int
    y: int
    def __lt__(self, other): return self.y < other.y
    def __eq__(self, other): return self.x == other[0]
class Level(IntEnum):
    LOW = 0
    HIGH = 1
    def __lt__(self, other): return int(self) > int(other)
    def __radd__(self, other): return 77
@dataclass(order=True)
class Ranked:
    n: int
class Lower(Ranked):
    def __lt__(self, other): return self.n > other.n

class Odd:
    def __init__(self, n): self.n = n
    def __eq__(self, other): return False
class Shy:
    def __eq__(self, other): return NotImplemented
class Number:
    def __init__(self, n): self.n = n
    def __index__(self): return self.n
    def __float__(self): return self.n / 4
    def __round__(self, digits=5): return digits
    def __floor__(self): return 7
    def __floordiv__(self, other): return 1
    def __mod__(self, other): return 2
    def __reversed__(self): yield from (self.n, 9)
    def __radd__(self, other): return other * 2 + self.n
class Both(Number):
    def __divmod__(self, other): return 3, 4

@dataclass(frozen=True)
class Card:
    rank: int
    suit: int
    def __eq__(self, other): return self.rank == other.rank
    def __lt__(self, other): return self.suit == other.suit and self.rank < other.rank
class Square:
    def __init__(self, at, note): self.at, self.note = at, note
    def __eq__(self, other): return self.at == other.at
    def __hash__(self): return hash((self.at, "square"))
    def __lt__(self, other): return self.at // 2 < other.at // 2

class Clamped:
    def __init__(self, n): self.n, self.sets = n, 0
    def __setattr__(self, name, value): super().__setattr__(name, min(value, 3))
class Once:
    def __setattr__(self, name, value):
        if name not in self.__dict__: self.__dict__[name] = value
    def __getattr__(self, name): return len(name)
@dataclass
class Doubled:
    n: int
    def __setattr__(self, name, value): object.__setattr__(self, name, value * 2)
@dataclass(frozen=True)
class Derived:
    n: int
    twice: int = field(init=False)
    def __post_init__(self): object.__setattr__(self, "twice", 2 * self.n)
class Worth:
    def worth(self): return 1
PATCHED = Worth()
PATCHED.worth = lambda: 2
{}
def function(row, n):
"""
CALLS = [([5, 1, 3, 1], 2), ([2, 7, 1, 4], 0), ([3, 3, 1, 0], 1)]


def function_of(text):
    """What comes before `=>` is defined at the top level."""
    before, _, body = text.replace(" :: ", "\n").rpartition(" => ")
    return module_from(HEADER.replace("{}", before) + textwrap.indent(body, "    ")).function


def cases(text):
    return pytest.mark.parametrize("body", text.strip().splitlines())


@cases("""
return Base(n) + Joker(n), Base(n) + Heir(n), Joker(n) + Joker(n), n + Base(1), Heir(1) - Base(1)
return Base(n) == Joker(7), Base(n) != Joker(7), Base(1) < Heir(1), Heir(1) < Base(1)
x = Joker(n) if n < 9 else Base(n) :: x += Base(0) :: return x
a, b = Pair(n, 1), Pair(1, n) :: return a < b, a > b, a <= b, a == b, a != b, (1, 1) == a, max(a, b)
import heapq :: row = [Pair(n, 3), Pair(1, 2)] :: return heapq.nlargest(1, row), heapq.nsmallest(1, row)
import heapq :: return heapq.nlargest(2, [Pair(n, 3), Pair(101, 4), Pair(100, 2)]), heapq.nsmallest(2, [n, 2, 2, 1], key=abs)
a, b = Level(n % 2), Level.LOW :: return a < b, a > b, 1 < a, 1 > a, 1 + a, 1.5 + a, True + a, a + b
class A(Enum): ::     B = 2 ::     def __eq__(a, b): return True ::     def __iter__(a): yield 1 => return list(A.B)
return Lower(n) > Lower(1), Lower(n) < Lower(1), Ranked(n) == Lower(n)
x = Odd(n) :: x.n = 1 :: return x in [x], [x, Odd(1)].count(x), [x] == [x], (x,).index(x), x == x
x, y = Shy(), Shy() :: return x == x, x == y, x != y, x == n
x = Number(n) :: return row[x], float(x), int(x), round(x), round(x, 1), math.floor(x), math.sqrt(x)
return divmod(Both(n), 2), list(reversed(Number(n))), np.int64(n) + Number(1)
return row.sort(key=row.count), row
row.sort(key=lambda x: -x * len(row)) :: return row
return {Square(x % 2, x) for x in row}, Square(n, 0) in {Square(1, 1), Square(2, 2)}
return sorted(Square(x, 0) for x in row), sorted((Square(x, 0) for x in row), reverse=True)
x = Clamped(n * 2) :: x.sets += 9 :: return x.n, x.sets
x = Once() :: x.a = n :: x.a = 9 :: return x.a, x.other, x.__dict__["a"], hasattr(x, "b")
return Doubled(n).n, Derived(n), Worth().worth(), PATCHED.worth()
total = np.zeros(2, int) :: for x in set(row): total += x :: return total
""")
def test_it_gives_pythons_answer(body):
    assert outcomes(function_of(body), CALLS) == (len(CALLS), len(CALLS))


@cases("""
x = Odd(n) :: return x in [x]
return row in {1, 2}
class A(IntEnum): ::     B = 2 ::     def __hash__(self): return 5 => return A.B in {n}
x = math.nan if n else None :: return x in [x, 1]
return Base(n) - Base(n)
return divmod(Number(n), 2)
import heapq :: return heapq.nlargest(2, [Pair(5, 3), Pair(6, 3), Pair(7, 3), Pair(n, 0)])
return len({Card(1, x) for x in row})
return Card(1, 1) in {Card(1, 2), Card(2, 2)}
return sorted(Card(x, x % 2) for x in [9, 2, 7, 4, *row])
row.sort(key=lambda x: row.append(1) or x)
total = np.zeros(2) :: for x in set(row): total += x * 0.1 :: return total
total = 0 :: for x in set(row): total += Number(x) :: return total
row += Number(n) :: return row
class A: ::     def __bool__(self): return 1 => return not A()
class A: ::     def __len__(self): return -1 => return not A()
class A: ::     __bool__ = None => return not A()
class A: ::     __eq__ = functools.partialmethod(lambda a, b, c: c, c=5) => return A() == A()
class A(collections.abc.Set): ::     __len__ = __iter__ = __contains__ = lambda *_: 0 => return A() == A()
class A(NamedTuple): ::     x: int ::     def __len__(self): return 5 => return len(A(n))
class A(NamedTuple): ::     x: int ::     def __iter__(self): yield 5 => (x,) = A(n) :: return x
class M(type): ::     def __call__(cls): return 5 :: class A(metaclass=M): pass => return A() == 5
class M(type): ::     def __instancecheck__(cls, x): return True :: class A(metaclass=M): pass => return isinstance(n, A)
class A: ::     __slots__ = ("x",) => a = A() :: a.y = 1 :: return a.y
class D: ::     def __set__(self, a, x): a.y = x :: class A: ::     x, y = D(), 0 => a = A() :: a.x = 1 :: return a.y
@dataclass :: class A: ::     n: int ::     def __hash__(self): return id(self) => return len({A(1), A(1)})
""")
def test_what_it_does_not_follow_gives_no_answer(body):
    try:
        native = NativeFunction(function_of(body), CALLS)
    except Unsupported:
        return
    assert not native.answers(CALLS[0])[1]


INTERCEPTED = {
    "on the game": {
        "members": "def __setattr__(self, k, v): super().__setattr__(k, v % 5 if k == 'x' else v)"
    },
    "that counts changes": {
        "fields": "self.x, self.row = 0, []",
        "step": "self.x += move\nself.row += [move]",
        "score": "self.x + self.changes + len(self.row)",
        "members": (
            "changes = 0\ndef __setattr__(self, k, v):\n"
            "    self.__dict__[k] = v\n"
            "    if k in ('x', 'row'): object.__setattr__(self, 'changes', self.changes + 1)"
        ),
    },
    "on objects that it holds": {
        "before": (
            "class Pot:\n    def __init__(self): self.n = 0\n    def __setattr__(self, k, v):\n"
            "        object.__setattr__(self, k, v + self.n if hasattr(self, k) else v)"
        ),
        "fields": "self.pots, self.pot = [Pot(), Pot()], Pot()",
        "step": "self.pots[move % 2].n = move\nself.pot.n = 1\nif move == 2: self.pots[0] = Pot()",
        "score": "self.pots[0].n * 3 - self.pots[1].n + self.pot.n",
    },
}


@pytest.mark.parametrize("case", INTERCEPTED)
def test_a_game_with_its_own_setattr(case):
    game = sample(**INTERCEPTED[case]).Sample()
    assert answers(game, True) == answers(game, False)


def test_a_list_in_the_position_is_empty_while_it_sorts():
    step = "self.row[move] += 2\nself.row.sort(key=lambda x: x * (len(self.row) - 1))"
    game = sample(fields="self.row = [1, 2, 3]", step=step, score="self.row[0]").Sample()
    assert answers(game, True) == answers(game, False)


def test_the_joker_is_asked_first():
    module = module_from(shared_file("cases/wrong/joker.py").read_text())
    result = module.outplay.solve(module.Draw(), compile=True)
    assert (result.move, result.value) == (77, 1)


@cases("""
Take = typing.NewType("Take", int) => return Take(n), list(map(Take, row)), Take(row)
return typing.cast(typing.List[int], row), typing.cast("Any", val=n), typing.assert_type(n, int)
class Box(typing.Generic[typing.AnyStr]): x = 1 => return Box[str]().x, list[int](row), set[int]()
return n.__add__(2), n.__rsub__(9), n.__lt__(1), n.__neg__(), (n / 2).__mul__(n), int.__and__(n, 1)
return n.__add__(0.5) is NotImplemented, n.__eq__(None) is NotImplemented, n.real, n.__index__()
return list(filter(n.__lt__, row)), list(filter({1, 3}.__contains__, row)), "ab".__eq__("ab")
return max(range(4), key=row.__getitem__), row.__len__(), row.__setitem__(0, n), row
return operator.iadd(row, [n]), row, operator.imul(n, 3), operator.is_not(n, None), operator.inv(n)
operator.setitem(row, 0, n); operator.delitem(row, 1) :: return operator.countOf(row, 1), row
return operator.concat(row, row), operator.call(max, row, key=operator.neg)
""")
def test_a_call_that_is_only_an_operator_or_the_identity(body):
    assert outcomes(function_of(body), CALLS) == (len(CALLS), len(CALLS))
