"""Counters, copies, text, averages, caches and `*` in calls, compiled and called beside CPython."""

import random
import textwrap

import pytest

from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import STOPPED, NativeFunction, outcomes
from tests.support.sources import module_from

HEADER = """
import copy, math, statistics
from collections import Counter, OrderedDict, deque
from dataclasses import dataclass
from functools import cache, lru_cache

SWAP = str.maketrans("ab", "ba", "-")

@dataclass
class Pile:
    top: int
    rest: list

def between(low, high, step=1):
    return (high - low) * step

@cache
def sums(coins):
    if not coins:
        return frozenset({0})
    return frozenset(total + more for total in sums(coins[1:]) for more in (0, coins[0]))

@cache
def splits(coins):
    return sum(splits(coins[:cut]) for cut in range(len(coins))) + 1

def f(row, n):
    xs = list(row)
"""
ROWS = [], [3], [2, 2], [4, 1, 3], [1, 1, 0, 2, 2], [5, -3, 8, 0, 2, 7, -3]
CALLS = [(row, n) for row in ROWS for n in range(-1, 5)]
TEXT = "t = ''.join('aB-b1 Aǅ'[x % 8] for x in xs); "
COUNTS = "a = Counter(xs); a[1] -= n; b = Counter(xs[n:]); b[n] -= 1; "

AGREE = f"""
g = copy.deepcopy([xs, xs]); g[0].append(1); return g
p = Pile(n, []); g = copy.deepcopy([p, p]); g[0].top += 1; return g[1].top
return between(*xs)
return between(n, *(x + 1 for x in xs)), list(range(*xs))
{COUNTS}return a == b, a != b, a < b, a <= b, a > b, a >= b
{COUNTS}return list((+a).items()), list((-b).items()), Counter(x=n)["x"]
d = {{1: 2}}; d |= {{x: n for x in xs}}; ys = xs; xs *= n; return list(d.items()), ys
d = {{"n": 0, "all": xs}}; d["n"] += n; d["all"] += [n]; return d["n"], xs
return xs.index(2, n), xs.index(2, -3, n + 3)
return math.lcm(n, 4, len(xs)), math.gcd(4, 6, n), math.perm(4, n), round(n, 1)
return statistics.mean(xs), statistics.fmean(xs), statistics.median(xs)
return statistics.mean([x / 2 for x in xs])
k = sum(xs) * 37 - n; return bin(k), hex(k), f"{{k:09b}} {{k:*<5}}", int(bin(k), 2), bin(k).count("1")
{TEXT}return t.zfill(n + 2), t.ljust(n), t.rjust(n, "."), t.center(n + 3), f"{{t:4}}"
{TEXT}return t.rfind("B"), t.rfind(""), t.isupper(), t.islower(), t.swapcase(), t.rindex("-")
{TEXT}return t.removeprefix("B"), t.removesuffix("--"), t.translate(SWAP)
p = Pile(n, xs); q = copy.copy(p); q.top += 1; q.rest.append(1); return p.top, q.top, xs, p is q
p = [Pile(x, [n]) for x in xs]; q = copy.deepcopy(p); q[0].top += 1; q[0].rest[0] = 9; return p[0].rest, q[0].top
g = [xs, [n]]; h = copy.deepcopy(g); h[0].append(1); return g, h
q = deque(xs, maxlen=3); q.appendleft(n); r = q.copy(); r.extend(r); r.rotate(n); r.append(9); return list(q), list(r), r.maxlen
q = deque(maxlen=2) if n > 1 else deque(); q.extendleft(xs); q.append(n); return list(q), q == deque([n])
{TEXT}return t.rsplit("B", n), t.rpartition("B"), t.capitalize(), t.startswith("B", n)
return "{{1}}{{0:03d}}{{k}}".format(sum(xs) * 99, n, k="x"), pow(n, len(xs), 7), (n / 2).is_integer()
d = OrderedDict((x, n) for x in xs); d.move_to_end(2); return d.popitem(last=n > 1), list(d)
return statistics.mode(xs), math.fsum(xs), math.isclose(n / 3, xs[0] / 3, abs_tol=0.4)
return getattr(Pile(n, xs), "top", 7), getattr(Pile(n, xs), "bottom", 7)
return sorted(sums(tuple(xs)))
@lru_cache(maxsize=None);;def best(at):;;    return 0 if at >= len(xs) else max(best(at + 1), xs[at] + best(at + 2));;return best(0)
@cache;;def size(k):;;    xs.append(k);;    return len(xs);;return size(1), size(n), size(1)
"""
STOP = """
return between(*xs)
return statistics.mean([x / 10 for x in xs])
return int("1_0"[: n + 2], 2)
"""
DECLINE = """
return splits(tuple(xs))
@lru_cache(maxsize=1);;def size(k):;;    return k;;return size(n)
"""


def function_of(body):
    return module_from(HEADER + textwrap.indent(body.replace(";;", "\n"), "    ")).f


@pytest.mark.parametrize("body", AGREE.strip().splitlines())
def test_it_answers_whenever_python_does(body):
    by_python, by_native = outcomes(function_of(body), CALLS)
    assert by_native == by_python > 0


@pytest.mark.parametrize("body", STOP.strip().splitlines())
def test_it_stops_where_it_cannot_know_the_answer(body):
    assert NativeFunction(function_of(body), CALLS)(ROWS[-1], 1) is STOPPED


@pytest.mark.parametrize("body", DECLINE.strip().splitlines())
def test_it_declines_a_cache_that_matters(body):
    with pytest.raises(Unsupported):
        NativeFunction(function_of(body), CALLS)


@pytest.mark.parametrize("sign", "+-&|")
def test_counters_combine_in_pythons_order(sign):
    rng = random.Random(sign)
    calls = [(rng.choices(range(4), k=rng.randrange(7)), rng.randrange(-1, 4)) for _ in range(60)]
    body = f"{COUNTS}c = a {sign} b; b {sign}= a; return list(c.items()), list(b.items())"
    assert outcomes(function_of(body), calls) == (60, 60)


@pytest.mark.parametrize(
    "keys", ['"a", "b", None, "c"', '"ad", "dc", "ae", "dd"', "0, 1, 2, 3", '1, True, "1", None']
)
def test_a_few_possible_keys_are_told_apart_whether_or_not_their_tags_collide(keys):
    body = (
        f"ks = ({keys}); c = Counter(ks[x % 4] for x in xs); c.pop(ks[n % 4], 0);;"
        "return [(c[k], c.get(k, 0), k in c) for k in ks]"
    )
    assert outcomes(function_of(body), CALLS) == (len(CALLS), len(CALLS))


@pytest.mark.parametrize("default", ["0", "-n", "2**70", "n > 1", "None", "0.5"])
@pytest.mark.parametrize("value", ["x * n", "x > 1"])
def test_a_missing_key_gives_the_default_whatever_its_class(value, default):
    body = f"d = {{x % 4: {value} for x in xs[:n]}}; return [d.get(k, {default}) for k in range(5)]"
    assert outcomes(function_of(body), CALLS) == (len(CALLS), len(CALLS))
