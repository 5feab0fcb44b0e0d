"""Habits of published games: ways to make and copy objects, queues, patterns and odd arrays.

Each form is the body of a function of `a` and `b`, which are 0, 1 or 2. Its holes take any of their
choices, and with the first of each it compiles and never stops.
"""

import re

from tests.support.generated.grammar import forms, one_of

BRANCHES = 3
HEADER = """
import collections.abc, copy, functools, queue, re
from collections import deque, namedtuple
from enum import Enum
from functools import cached_property
from scipy import ndimage, signal

class Row(collections.abc.Sequence):
    def __init__(self, items): self.items = items
    def __getitem__(self, at): return self.items[at]
    def __len__(self): return len(self.items)

class Base:
    def __init__(self, n): self.n = n
    def size(self): return self.n
    @classmethod
    def scale(cls): return 2

class Child(Base):
    def __init__(self, n): super(Child, self).__init__(n + 1)
    def size(self): return super(Child, self).size() * self.scale()
    @classmethod
    def scale(cls): return super().scale() + 1

class Old(Base):
    def __init__(self, n):
        Base.__init__(self, n)
        self.row = [n]
    def clone(self):
        other = Old.__new__(Old)
        other.__dict__.update(self.__dict__)
        return other
    def __deepcopy__(self, memo): return Old(self.n + 10)

class Made:
    def __new__(cls, n, by=1):
        made = super().__new__(cls)
        made.n = n * by
        return made
    def __init__(self, n, by=1): self.n += 1

class Pair(namedtuple("Pair", "x y")):
    def __new__(cls, x=7, y=8): return super().__new__(cls, y, x)

class Lazy:
    def __init__(self, n): self.n = n
    @cached_property
    def twice(self): return [self.n, self.n]

class Key(Base):
    def __eq__(self, other): return self.n == other.n
    def __hash__(self): return hash(self.n)

class Side(Enum):
    WHITE, BLACK = 1, 2

class Illegal(Exception): pass
class Occupied(Illegal):
    def __init__(self, why):
        super().__init__(f"no: {why}")
        self.why = why

def place(row, at, error):
    for _ in range(at):
        row[0] += 1
    if at > 1 and error: raise Occupied(f"{at} is taken")
    if at > 1: raise Illegal("at %d" % at)
    assert row[0] < 2, "too many"
    return row[at + 1]

WHITE, BLACK, PATTERN = "white", "@", re.compile("[xo]+")
ZERO, COPY = 0, "".join(["whi", "te"])
MARKS = np.array([list("xo."), list(".xx")])
# The program.
"""
HOLES = {
    "name": '(WHITE, BLACK)[a % 2] ;; "white" ;; (WHITE, COPY, None)[b] ;; "WHITE".lower()'
    ' ;; "whi" + ("te", "m")[b % 2] ;; "@x"[b % 2] ;; WHITE[: a + 4]',
    "int": "a ;; b ;; a + 255 ;; b - 6 ;; a + b",
    "shown": '[a, b] ;; [[a * 1000], []] ;; (None, "x") ;; (b,) ;; [a / 1, True] ;; tuple(range(a))',
    "real": "a * 1.0 - b ;; a / 2 ;; b / 3 ;; -0.0 * a ;; np.float64(a) ;; a or 0.5",
    "risky": "np.eye(2)[a, b] ;; [None, Base(1), 0][a].n ;; [None, Base(1)][a % 2].size() ;; (None, [1])[b % 2][0]"
    ' ;; int("1x-"[a]) ;; functools.reduce(max, range(a)) ;; ("x" * a).index("xx")',
    "several": "[False, 0, 1][a] ;; a and b > 0 ;; (a or 0.0) if b else True ;; [np.int8(0), 0, False][a]",
    "attribute": '"note" ;; "n"',
    "queue": "Queue ;; LifoQueue ;; PriorityQueue",
    "error": "Illegal ;; Occupied ;; (Illegal, IndexError) ;; AssertionError ;; Exception",
    "text": '"xo.x"[a:] + "ox"[b:] ;; "x" * a + "o\\n"[:b] ;; ("", "Xx o", "oxxo")[a] ;; "xé"[:b]',
    "pattern": r'"(x+)o?" ;; "x|xo|(o)" ;; "^.?(o|x)$" ;; "([^x]*?)x{1,2}" ;; r"(\w)\s?\Z" ;; "(?i)(X)"'
    r' ;; "(?:x|(o))+" ;; ("o", "x(.)")[b % 2] ;; "(x*)" ;; "(o|ox)(x?)o"',
    "find": "search ;; match ;; fullmatch",
    "marks": 'MARKS.copy() ;; np.full((2, 3), "-") ;; np.array([list("abc"), ["x", "o", "xo"[a % 2]]])'
    ' ;; np.zeros((2, 3), "U2") ;; np.empty((2, 3), str) ;; np.full_like(MARKS, "xo"[b % 2])',
    "mark": '"x" ;; "xo."[a] ;; "long" ;; MARKS[0, b] ;; a',
    "things": "np.full((2, 3), None) ;; np.zeros((2, 3), object) ;; np.empty((2, 3), object)"
    " ;; np.array([[None, Side.WHITE, a], [b, None, 0]])",
    "thing": 'Side.BLACK ;; None ;; a ;; "x" ;; True ;; (None, 1, Side.WHITE)[b]',
    "view": "grid ;; grid.T ;; np.fliplr(grid) ;; np.rot90(grid) ;; grid[:, a:] ;; grid.reshape(3, 2)",
    "mixed": "np.array([a if n > b else 0.5 for n in range(3)]) ;; np.array([a, b > 0 or 2, True])"
    " ;; np.arange(3, dtype=np.int8) * (a if b else np.int64(100))"
    " ;; np.array([np.ones(3), np.arange(3)][a % 2 :])[0] ;; np.full(3, a or 0.5)",
    "fold": "sum ;; max ;; min ;; any ;; argmax",
    "sparse": "[n for n in range(a)] ;; [(n, b) for n in range(a)] ;; [True] * b",
    "cells": "(np.arange(12).reshape(3, 4) * (a + 2) % 5 > b) * 1 ;; np.eye(3, 4, a - 1) * b"
    " ;; np.eye(4, 3, b, np.int8) ;; np.eye(3, 4, a) > 0 ;; np.eye(3, 4) / (a + 1)",
    "kernel": "np.arange(9).reshape(3, 3) - 4 ;; np.ones((1, 2), np.uint8) ;; np.eye(3)"
    " ;; np.arange(6).reshape(2, 3) ;; np.ones((4, 1), int) ;; [[0, 1, 1]]",
    "cut": "slice(a) ;; slice(a, None) ;; slice(b, a + 1, 2) ;; (slice(1), slice(None, None, -1))[b % 2]"
    " ;; np.s_[a - 2 :] ;; slice(a or None, b or None)",
    "mode": '"same" ;; "valid" ;; "full"',
}
FORMS = forms("""
return Child(a).size(), Old(b).size() ;; return Made(a).n, Made(a, by=b).n ;; return Pair(a), Pair(y=b)
x = Old(a) :: y = x.clone() :: y.n += 1 :: y.row.append(b) :: return x.n, y.n, x.row
x = copy.deepcopy(Old(a)) :: return x.n
x = Lazy(a) :: x.twice.append(b) :: x.n = 9 :: return x.twice
return <name> is WHITE, <name> is not BLACK ;; return <int> is <int>
q = queue.<queue>() :: for n in (a, 1, b): q.put(n) :: return q.get(), q.qsize(), q.empty(), q.get()
row = [0, 5] :: try: found = place(row, a * (a > 1), b) :: except <error>: found = -1 :: return found, row
row = [b, 5] :: try: found = place(row, a, b) :: except Exception: found = -1 :: return found, row
row = [1, 2, 3, 4] :: return row[<cut>], "wxyz"[<cut>], (<cut>).start, (<cut>).indices(3)
grid = np.arange(12).reshape(3, 4) :: grid[<cut>, <cut>] += 20 :: return grid, grid[np.s_[<cut>, b]]
row = [1, 2, 3, 4] :: row[<cut>] = [7] :: return row ;; return str(["x" * a, <text>])
row = Row([a, 1, b]) :: return list(row), 2 in row, row[<cut>], row.count(1), row.index(b)
try: found = [(1, 2)[n] for n in Row([a, b])] :: except IndexError: found = [] :: return found
x = Old(a) :: setattr(x, ("n" * (a + 1))[a:], b) :: return getattr(x, ("xn" * (b + 1))[-1:])
s = {1} :: change = s.add if a else s.discard :: change(b) :: return s
return (1 << 100) - 1 & 1 << 70 * a + b ;; return (a << 100) - b // 3 & 1 << 70 * a + b
return str(<shown>), repr([<shown>]), f'''{(a, <shown>)}'''
return "%2d|%-3s|%03d|%.1f|%s" % (<int>, <name>, a - b, <real>, a), str(<real>)
m = re.search("(?P<It>x)(?P<Its>.)?", <text>) :: return m and (m["It"], m.group("Its"), m.span(("It", "Its")[a % 2]))
return hash(<int> - 1), hash((a, (-b, True), <int> << 62)), hash(tuple(range(a)))
return (<text>).find("x", a, b + 1), (<text>).count("x", b, -1), (<text>).rfind("x", b, -a)
try: return <risky> :: except (IndexError, AttributeError, TypeError, ValueError): return -1
x = (Base, Child)[a % 2](b) :: return type(x).__name__, issubclass(type(x), Child), Pair._make([a, b])
return Child(a).__dict__ == Base(b).__dict__, Base(a).__dict__ != Base(b).__dict__
x = np.arange(3)[a : a + 1] :: return bool(x), np.all(x[0] > b), x[0].astype(float), np.int8(x), x == None
x = np.array([(n, 1) if n < a + 1 else (None, b) for n in range(3)]) :: return x, x[2][0]
x = <several> :: return x is False, x is ZERO, isinstance(x, int), type(x) is float, x + 1
x = np.arange(6).reshape(2, 3) :: return [x.sum(axis=n) for n in range(2)], np.flip(x, a - 1)
x = np.int8(a) :: return np.iinfo(x.dtype).max, np.issubdtype(x.dtype, np.integer), x.dtype == int, x.dtype.type(b)
return [4, 5, 6][[Base(0.5), Base(a)][1].n], next((n for n in range(b + 1)).__iter__())
return "WHITE"[: a + 3] in Side.__members__, {1: "x", 2: None}.get(a, 0), {0: (1, 2)}[b // 3]
k = Key(a) :: k.note = b :: d = {k: 1, Key(b): 2} :: setattr(k, <attribute>, 1) :: return d.get(k), Key(1) in d
return np.sum([n for n in range(a)]), np.max(b)
m = re.<find>(<pattern>, <text>) :: return m and (m.span(), m.group(), m.groups(), m.start(1))
return [m.span() for m in re.finditer(<pattern>, <text>)], re.findall(<pattern>, <text>)
return re.sub(<pattern>, "-", <text>), bool(PATTERN.<find>(<text>))
grid = <marks> :: grid[a % 2, b] = <mark> :: return <view>.tolist(), grid[0, a], "x" in grid
grid = <marks> :: grid[grid == "x"] = <mark> :: grid[:, b] = <mark> :: return <view> != <view>[0, 0], grid
grid = <marks> :: return "".join(grid[a % 2]), np.array_equal(grid, MARKS), np.diag(<view>)
grid = <things> :: grid[a % 2, b] = <thing> :: return <view>.tolist(), grid == <thing>, grid[0, a] is None
grid = <things> :: grid[:, b] = <thing> :: other = grid.copy() :: other.fill(<thing>) :: return grid, other
grid = np.full(3, None) :: grid[a] = grid[b] = Old(a).row :: copy.deepcopy(grid)[a].append(1) :: grid[b].append(2) :: return grid.tolist()
x = <mixed> :: return x.<fold>(), x[b], x * 2 > 1, x.astype(float), np.flatnonzero(x)
x = <mixed> :: x[a] = b :: return x.tolist(), np.where(x > 0, x, 1), -x[::-1]
x = np.array(<sparse>) :: return len(x), x.size, x.tolist(), x.sum()
return np.array(deque([np.ones(2), np.arange(2) * a])) == b
x = np.packbits(<cells> > 0) :: return x, np.unpackbits(x)
return signal.convolve2d(<cells>, <kernel>, mode=<mode>), signal.correlate2d(<cells>, <kernel>, <mode>)
return ndimage.convolve(<cells>, <kernel>, mode="constant", cval=b)
return ndimage.label(<cells>), ndimage.label(<cells>, np.ones((3, 3))), ndimage.label((<cells>)[a])
return ndimage.binary_dilation(<cells>), ndimage.binary_dilation(<cells>, <kernel>)
""")


def filled(form, pick):
    def choice(hole):
        text = pick(HOLES[hole[1]].split(" ;; "))
        return text if text.isidentifier() else f"({text})"

    return re.sub(r"<([a-z]+)>", choice, form)


def source(bodies):
    return HEADER + one_of(bodies)


def function(rng):
    return source([filled(rng.choice(FORMS), rng.choice) for _ in range(BRANCHES)])
