"""Sets have another order in compiled rules, and equal keys may differ. Neither may ever show."""

from functools import partial

import pytest

from outplay.compiler.operations.ordering import meddling, order
from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import NativeFunction, outcomes
from tests.support.compiled.row_cases import CALLS, cases, function_after

HEADER = """
import copy, random
from collections import Counter, defaultdict, deque, namedtuple
from dataclasses import dataclass, field
from enum import IntEnum

@dataclass(frozen=True)
class Card:
    rank: int
    suit: int
    def __lt__(self, other): return self.rank < other.rank

@dataclass(frozen=True, order=True)
class Entry:
    cost: int
    name: int = field(compare=False)

@dataclass
class Node:
    size: int

class Square:
    def __init__(self, at): self.at = at
    def __eq__(self, other): return self.at == (other.at if isinstance(other, Square) else other)
    def __hash__(self): return hash(self.at)

Level = IntEnum("Level", "LOW MIDDLE HIGH")
Point = namedtuple("Point", "x y")
TWINS = [[0] * 2] * 2
NUMBERS = {np.int64(10), np.int64(2), np.int64(3)}

def fill(items, out):
    for item in items: out.append(item)

def function(row, n):
    s = set(row)
"""
function_of = partial(function_after, HEADER)


@cases("""
return sorted({Card(x, 1) for x in s}), max(Card(x, 0) for x in s)
return sum(max([1, 2], key=bool) + sorted([2, 1], key=bool)[0] for x in s)
return {Entry(x, 1) for x in s}, {Entry(1, 1) for x in s}, {Square(x % 2) for x in s}
return list(NUMBERS)
return [isinstance(x, Card | Point | None) for x in (Card(n, 1), n, None, Point(1, n))]
return {1, 2, 3} & {Level(n + 1)}, {Level(n + 1)} & {1, 2, 3}, {1} & {Level(n + 1)}
return {(0, 1), (1, 1)} & {Point(n, 1)}, {(0, 1)}.intersection([Point(n, 1), Point(7, 7)])
return {1: 0}.keys() & {Level(n + 1)}, frozenset({Level(n + 1)}) & {1: 0, 2: 0}.keys()
other = s; s -= {n: 1}.keys(); return s, other
s.difference_update(x for x in row if len(s) > 2); return s
d = dict.fromkeys(row, 1); return d.popitem(), d
d = dict.fromkeys(row, 1) :: for k in d: ::   if k == 1: d[77] = d.pop(k); break :: return d
near = defaultdict(set) :: for x in s: near[x % 2].add(x) :: return {x for k in s for x in near[k]}
t = 0 :: for x in s: t += x :: return t, [x for x in row], sorted(row, key=lambda x: -x)
for x in list(s): ::   if x % 2: return x % 2, n :: return None
for x in s: ::   if x == row[0]: return [x] ::   if x > 99: return [] :: return None
found = -1 :: for x in s: ::   if x == row[1]: found = x; break :: return found
for a, b in ((a, b) for a in s for b in s): ::   if a > b: return a > b, n
return next(x % 2 for x in s if x % 2), next((x for x in s if x == n), None)
return [x for x in s if x == row[0]][0]
b = list(range(20)) :: for x in s: b[x] = b[x] * x + n :: return b
b = np.ones((20, 3), int) :: for r, c in {(x, x % 3) for x in s}: b[r, c] = r - b[r, c] :: return b
seen, out = {1}, [] :: for x in s: ::   if x not in seen: seen.add(x); out.append(x) :: return sorted(out)
d = {1: 5} :: for x in s: d[x] = d.get(x, 0) + x :: return sorted(d.items())
b = list(row); random.shuffle(b); np.random.shuffle(b); b.sort() :: return b, sum(random.sample(b, 4))
b = list(s); b.sort(key=lambda x: x % 2) :: return max(b), len(b)
q, other = deque(row), deque() :: for x in q: other.appendleft(x) :: return other
""")
def test_it_gives_pythons_answer(body):
    assert outcomes(function_of(body), CALLS) == (len(CALLS), len(CALLS))


@cases("""
for x in s: ::   if x > 0: found = x; break :: else: found = -1 :: return found
for x in s: ::   if x: return x
for a, b in ((a, b) for a in s for b in s): ::   if a == b: return a
for x in (y for z in [s, {7}] for y in z): ::   if x: return x
t = 0 :: for x in s: ::   t += x ::   if x == 3: break :: return t
return next(x for x in s if x)
b = list(range(20)) :: for x in s: b[x] = b[x + 1] :: return b
b = [1] * 6 :: for x in {5, -1, n}: b[x] = b[x] * 2 + x :: return b
b = [[1] * 9] * 9 :: for r, c in {(x, 0) for x in s}: b[r][c] = b[r][c] * 2 + r :: return b
b = list(range(20)) :: for x in s: ::   if x in b: b[x] = 3 :: return b
b = list(s); b.sort(key=lambda x: x % 2) :: return b[0]
out = []; fill(s, out); return out[0]
groups = defaultdict(list) :: for x in s: groups[0].append(x) :: return groups[0][0]
return {0: x for x in s}
d = defaultdict(int) :: return sum(d[x] + x * len(d) for x in s)
d = defaultdict(int) :: t = sum(d[x] for x in s) :: return list(d)[0]
d, t = defaultdict(int), 0 :: for x in s: t += d[0] * x; d[0] += 1 :: return t
for x in s: pass :: return [y for y in [x]]
return max(Card(1, x) for x in s)
return sorted({Card(1, x) for x in s})[0]
return min(Entry(1, x) for x in s)
return max(s, key=lambda x: Card(1, x))
best = Card(0, 0) :: for x in s: best = max(best, Card(1, x)) :: return best
piles = [[0] for _ in range(20)]; min((piles[x] for x in s), key=len).append(1); return piles
nodes = [Node(0) for _ in range(20)]; min((nodes[x] for x in s), key=lambda k: k.size).size = 1
return {Entry(1, x) for x in s}
return dict.fromkeys(Entry(1, x) for x in s)
c = Counter() :: for x in s: c.update({0: x * 0.7}) :: return c
""")
def test_it_stops_where_the_order_of_a_set_could_show(body):
    native = NativeFunction(function_of(body), CALLS)
    assert native.answers(CALLS[0]) == (True, False)
    assert native.stops[0].what == order.DEPENDS


@cases("""
d = dict.fromkeys(row, 1) :: for k in d: d[k + 100] = d.pop(k)
d = dict.fromkeys(row, 1) :: for k in d: d[k] = d.pop(k)
q = deque(row) :: for x in q: q.rotate(1)
q = deque(row) :: for i, x in enumerate(q): q.rotate(1)
d = dict.fromkeys(row, 1) :: for i, k in zip(range(9), d): d[k + 100] = d.pop(k)
d = dict.fromkeys(row, 1) :: g = (k for k in d) :: d[99] = 1 :: return list(g)
q = deque(row) :: for x in q: ::   if x == 1: q.pop()
""")
def test_it_stops_where_python_sees_a_loop_change_its_own_container(body):
    native = NativeFunction(function_of(body), CALLS)
    assert native.answers(CALLS[0]) == (False, False)
    assert native.stops[0].what == meddling.MEDDLED


def test_it_declines_a_copy_that_would_share_a_row():
    with pytest.raises(Unsupported, match="one list in two places"):
        NativeFunction(function_of("c = copy.deepcopy(TWINS); c[0][0] = n; return c"), CALLS)


def test_it_declines_a_key_that_may_equal_one_of_another_class():
    with pytest.raises(Unsupported, match="their own __eq__"):
        NativeFunction(function_of("return Square(n) in s"), CALLS)


def test_a_deep_copy_keeps_one_list_in_two_places():
    body = "import copy :: pair = copy.deepcopy((row, row)) :: pair[0][0] = 77 :: return pair"
    by_python, by_native = outcomes(function_of(body), CALLS)
    assert by_native == by_python > 0
