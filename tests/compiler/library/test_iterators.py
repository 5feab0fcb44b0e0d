"""Iterators, `itertools`, `match` and `try`, compiled and called beside CPython."""

import contextlib
import random
import textwrap

import pytest

import outplay
from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import STOPPED, NativeFunction, outcomes
from tests.support.sources import module_from

HEADER = """
import bisect, heapq
from contextlib import suppress
from dataclasses import dataclass
from itertools import *
from typing import NamedTuple

GRID = [[1, 2, 3], [4, 5, 6]]
MOVES = ["pass", None, (1, 2), ("take", 3, 4), 7]

@dataclass(frozen=True)
class Drop:
    column: int

class Step(NamedTuple):
    start: int
    end: int

def evens(items):
    for item in items:
        if item % 2 == 0:
            yield item

def at(items, place):
    if place < 0:
        raise ValueError("off the board")
    return items[place]

def either(items, n):
    if n > 1:
        k = n * 2
        return (x + k for x in items)
    k = n - 5
    return (x * k for x in items)

def f(row, n):
    xs = list(row)
"""
ROWS = [], [3], [2, 2], [4, 1, 3], [1, 1, 0, 2, 2], [5, -3, 8, 0, 2, 7, -3]
CALLS = [(row, n) for row in ROWS for n in range(-1, 5)]

AGREE = """
return next((x for x in xs if x > n), -9), next(evens(xs)), next(iter(xs))
it = iter(xs); a = next(it, 0); return a, list(zip(it, it)), list(it)
it = takewhile(bool, xs if n else (1, 2)); return list(it), list(it)
pair = evens(xs), 1; return list(pair[0]), list(pair[0])
it = evens(xs); return sum(it), sum(it), list(filter(None, xs))
it = reversed(xs); next(it, 0); return list(enumerate(it)), list(map(max, xs, evens(xs)))
it = (x + n for x in xs)|if n > 1: n = 9|return list(it)
it = reversed(xs) if n > 1 else evens(xs) if n else range(n, 3); return list(it), list(it)
return list(either(xs, n)), list(zip(count(n), evens(xs), xs)), list(zip(evens(xs), cycle((1, 2))))
return list(zip(*GRID)), list(zip(*[xs, xs[1:], xs])), list(chain(*[xs, [n]])), max(n, 0, *xs)
a, b = zip(*[(x, x + n) for x in xs]); return a, b
return sorted(xs, key=lambda x: x % 3, reverse=n > 1), sorted(set(xs)), sum([xs, [n]], [])
return (min(xs, default=None) or 0), list(reversed({x: n for x in xs})), list(reversed(range(n)))
return xs[::n], xs[n:-1:n - 2], list(range(1, 20, 3)[n:]), list(range(9)[::-n])
return list(product(xs, range(n))), list(product((0, 1), repeat=2)), list(product((0, n), repeat=n))
return list(combinations(xs, 2)), list(permutations(xs, 2)), list(combinations_with_replacement(xs, 2))
return list(combinations(xs, n)), list(permutations(xs[:4], n)), list(combinations_with_replacement(xs[:3], n))
return list(chain(xs, (n,), evens(xs))), list(chain.from_iterable(GRID)), list(repeat(7, n))
it = iter(xs); return list(islice(it, n, 3)), list(it), list(islice(count(), 1, 9, n + 1))
return list(takewhile(lambda x: x < n, count())), list(dropwhile(lambda x: x > n, xs))
return list(accumulate(xs)), list(accumulate(xs, max, initial=n)), list(pairwise(xs))
return [(k, len(list(group))) for k, group in groupby(xs)], [k for k, _ in groupby(xs, lambda x: x > n)]
return list(compress(xs, xs[1:])), list(starmap(max, enumerate(xs))), list(filterfalse(None, xs))
return list(zip_longest(xs, range(n), fillvalue=-1))
heapq.heapify(xs); heapq.heappush(xs, n); return heapq.heappop(xs), heapq.heappushpop(xs, 2), xs
xs.sort(); bisect.insort(xs, n); return bisect.bisect_left(xs, 2), bisect.bisect(xs, 2), xs
a, *b, c = xs; d, *e = n, 1, 2; del xs; return a, b, c, d, e, [r for _, *r in GRID]
return [y for x in xs if (y := x * n) > 2], [n := n + x for x in xs], n
return (hit if any((hit := x) > n for x in xs) else -1)
m = (n, 1) if n > 1 else None; return (m and m[0]) or 0, m is not None and m[1] > 0
t = 0|while (m := (xs.pop(), 1) if xs else None) is not None: t += m[0]|return t
match MOVES[n]:|  case "pass" OR None: return 0|  case (a, b) if a > len(xs): return b|  case ("take", *r): return sum(r)|  case int(k): return k|return -1
match xs:|  case []: k = 0|  case [k] OR [2, k]: pass|  case [a, *_, b] if a > b: k = a - b|  case [_, 1 as k, *r]: k += len(r)|  case _: k = 9|return k
match Drop(n) if n > 1 else Step(n, len(xs)):|  case Drop(2): return 0|  case Drop(column=c): return c|  case Step(0, e): return e|  case (a, b): return a - b
k = 0|try:|  k = 1; k = xs[n]; k += xs.index(n); k += {1: 2}[n]|except IndexError: k -= 10|except (KeyError, ValueError) as e: k -= 20|else: k += 5|finally: n += 1|return k, n
t = 0|for x in xs:|  try:|    if x == n: break|    t += 12 // x|  except ZeroDivisionError: continue|  finally: t += 1|return t
try: return at(xs, n)|except IndexError: return -1|except ValueError: return -2
it = iter(xs); t = 0|while True:|  try: t += next(it)|  except StopIteration: break|return t
return sorted([(x * 37 + i * n) % 101 for x in xs for i in range(30)], key=lambda v: v % 7, reverse=n > 2)
return [sum(line) for line in (reversed(xs), evens(xs), xs)], list(product(*[range(x % 3) for x in xs[:2]]))
with suppress(StopIteration, ValueError): n = min(xs); n = next(evens(xs))|return n
"""
STOP = """
it = evens(xs); next(it); return list(it)
try: return next(next(iter(())) for _ in xs)|except StopIteration: return 0
return next(iter(set(xs)))
return sorted(set(xs), key=lambda x: x % 2)[0]
try: return list(islice(xs, -n))|except IndexError: return []
it = iter(xs); list(zip(evens(xs[:1]), evens(it))); return list(it)
"""
DECLINE = """
it = iter(xs)|for _ in xs: it = evens(it)|return list(it)
return [xs.pop() for _ in zip(evens(xs), evens(xs))]
it = (y := x for x in xs); y = 0; return sum(it), y
for k, group in groupby(xs): xs.append(k)
it = reversed(xs)|for k, group in groupby(enumerate(it)): xs[0] = 1
def grow():|  p = []|  for x in xs: p.append(x); yield p|return [len(p) for _, p in zip(evens(xs), grow())]
"""


def source_of(body):
    """In a body, `|` begins a line and OR stands for the operator."""
    lines = body.replace("|", "\n").replace(" OR ", " | ")
    return HEADER + textwrap.indent(lines, "    ") + "\n"


def function_of(body):
    return module_from(source_of(body)).f


@pytest.mark.parametrize("body", AGREE.strip().splitlines())
def test_it_answers_whenever_python_does(body):
    by_python, by_native = outcomes(function_of(body), CALLS)
    assert by_native == by_python > 0


@pytest.mark.parametrize("body", STOP.strip().splitlines())
def test_it_stops_where_it_cannot_know_the_answer(body):
    assert NativeFunction(function_of(body), CALLS)(ROWS[-1], 1) is STOPPED


@pytest.mark.parametrize("body", DECLINE.strip().splitlines())
def test_it_declines_what_it_cannot_keep_in_order(body):
    with pytest.raises(Unsupported):
        NativeFunction(function_of(body), CALLS)


WRAPPERS = """
evens(@)
iter(@)
(x - n for x in @)
filter(None, @)
map(max, @, @)
chain(@, @)
islice(@, 1, 4)
accumulate(@)
takewhile(lambda x: x != n, @)
(a * b for a, b in zip(@, @))
(a - b for a, b in pairwise(@))
(i + x for i, x in enumerate(@))
(sum(g) for _, g in groupby(@))
(a + b for a, b in combinations(@, 2))
iter(sorted(@, reverse=n > 2))
(iter(@) if n > 1 else evens(@))
"""
USES = "next(it, -1)", "list(it)", "n in it", "list(islice(it, 2))", "max(it, default=0)"


def random_iterator(rng, depth, leaves):
    if not depth:
        return rng.choice(leaves)
    first, *others = rng.choice(WRAPPERS.strip().splitlines()).split("@")
    return first + "".join(random_iterator(rng, rng.randrange(depth), leaves) + x for x in others)


def random_chain(rng):
    shared = random_iterator(rng, 1, ["xs", "range(n)"])
    chain = random_iterator(rng, 2, ["xs", "shared", "reversed(xs)"])
    uses = ", ".join([*rng.sample(USES, rng.randint(1, 2)), rng.choice(["0", "list(shared)"])])
    return f"shared = {shared}|it = {chain}|return {uses}"


def test_random_chains_of_iterators_give_pythons_answer_or_stop():
    rng, count, answered = random.Random(8), 12, 0
    for _ in range(count):
        function = function_of(random_chain(rng))
        with contextlib.suppress(Unsupported):
            by_python, by_native = outcomes(function, CALLS)
            answered += by_native == by_python
    assert answered >= count // 3


SIMPLE = """
t += xs[n]
t += xs.index(t % 4)
t += 12 // (n - 1)
t += next(it)
t += at(xs, n - 1)
t += {0: 5, 2: 7}[n]
t += min(y for x in xs if (y := x - n) > 0)
n, *xs = [*xs, t % 3]
xs.pop()
n += 1
if t > 4: return t, n, xs
"""
COMPOUND = """
try:|@|except IndexError:|@
try:|@|@|except (ValueError, StopIteration):|@|else:|@
try:|@|except LookupError:|@|finally:|@
with suppress(Exception):|@|@
for x in row[:3]:|@|  if x == n: continue|@|  if t % 2: break
match xs:|  case [a] OR [_, a] if a > n:|  @|  case [_, *b, 2]:|    t += len(b)|  @
match MOVES[n % 5]:|  case (a, b):|    t += b|  @|  case str() OR None:|  @
"""


def random_statement(rng, depth):
    if not depth:
        return [rng.choice(SIMPLE.strip().splitlines())]
    lines = []
    for line in rng.choice(COMPOUND.strip().splitlines()).split("|"):
        inner = random_statement(rng, rng.randrange(depth)) if "@" in line else []
        lines += [line.replace("@", "  ") + each for each in inner] or [line]
    return lines


def random_statements(rng):
    body = ["  " + line for _ in range(2) for line in random_statement(rng, 2)]
    start, end = "t, it = 0, iter(row)|try:", "except Exception: t = -t|return t, n, xs"
    return "|".join([start, *body, end])


def test_random_statements_catch_what_python_does():
    rng, count = random.Random(8), 5
    counts = [outcomes(function_of(random_statements(rng)), CALLS) for _ in range(count)]
    assert sum(by_native for _, by_native in counts) >= 0.8 * count * len(CALLS)


GAME = """
import heapq
from contextlib import suppress
from itertools import chain, groupby, product

class Flips(outplay.Game):
    def __init__(self):
        self.board, self.heap, self.turn = [[None] * 3 for _ in range(3)], [(0, 1)], 0
    def cell(self, r, c):
        return self.board[r][c]
    def lines(self):
        return chain(self.board, zip(*self.board))
    def moves(self):
        if any(k and len(list(g)) == 2 for line in self.lines() for k, g in groupby(line)):
            return []
        free = ((r, c) for r, c in product(range(3), repeat=2) if self.board[r][c] is None)
        try:
            return [cell for cell in free if self.heap[1] != cell] + ["pass"]
        except IndexError:
            return [(1, 1), (2, 0)] if self.board[1][1] is None else []
    def play(self, move):
        match move:
            case "pass":
                heapq.heappop(self.heap)
            case (r, c):
                self.board[r][c] = "XO"[self.turn]
                with suppress(IndexError):
                    if self.cell(r + 1, c) == "X":
                        self.board[r + 1][c] = "O"
                heapq.heappush(self.heap, (c, r))
        self.turn = 1 - self.turn
    def payoff(self, player):
        return 0
"""


def test_a_game_written_with_them_has_pythons_tree():
    game = module_from(GAME).Flips()
    assert outplay.perft(game, 5, compile=True) == outplay.perft(game, 5, compile=False) > 100
