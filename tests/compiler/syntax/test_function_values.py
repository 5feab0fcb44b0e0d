"""Functions that are chosen, kept, wrapped or partly applied give CPython's answer."""

import pytest

from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.function_cases import (
    CALLS,
    agrees_wherever_python_answers,
    function_from,
)
from tests.support.compiled.native_calls import STOPPED, NativeFunction

COMPILES = {
    "lambdas by a condition": """
        def f(a, b):
            g = (lambda x: x + a) if b else (lambda x, k=a * 2: x - k)
            return g(b), g is None, bool(g), callable(g), callable(a)
    """,
    "methods in a dict": """
        class Tally:
            def __init__(self): self.n = 1
            def add(self, k): self.n += k
            def scale(self, k): self.n *= k
        def f(a, b):
            t, u = Tally(), Tally()
            for word in "+*-"[: b]:
                {"+": t.add, "*": t.scale, "-": u.add}[word](a)
            return t.n, u.n
    """,
    "closures that outlive their maker": """
        def counter(n):
            def step():
                nonlocal n
                n += 1
                return n
            return step
        def f(a, b):
            steps = [counter(x) for x in (a, b)] + [lambda k=k: k for k in range(b)]
            return [step() + steps[0]() for step in steps]
    """,
    "a captured variable that changes later": """
        def f(a, b):
            g = lambda: a
            a += b
            return g()
    """,
    "generators and lists from several classes": """
        class Up:
            def near(self, x): yield from (x + 1, x + 2)
        class Down:
            def near(self, x): yield x - 1
        class Still:
            def near(self, x): return [x]
        def f(a, b): return [y for p in [Up(), Down(), Still()][b:] for y in p.near(a)]
    """,
    "a table of lambdas on one line": """
        TABLE = [lambda x: x + 1, lambda x: -x if x else 9, lambda x: (lambda y: y * x)(3), lambda x: 4]
        def f(a, b): return TABLE[b % 4](a), TABLE[a % 4](b)
    """,
    "a decorator, and keywords": """
        OPTIONS = {"scale": 3}
        def doubled(function):
            @functools.wraps(function)
            def wrapper(*args, **kwargs): return 2 * function(*args, **kwargs)
            return wrapper
        @doubled
        @doubled
        def g(x, scale=1, **rest): return x * scale + rest.get("more", 0) + len(rest)
        def f(a, b): return g(a), g(a, more=b), g(b, **OPTIONS)
    """,
    "partial and the getters": """
        def g(x, y, z=0): return x * 100 + y * 10 + z
        H, SECOND = functools.partial(g, 1, z=2), operator.itemgetter(1)
        def f(a, b):
            pairs = sorted([(a, b), (b, 2), (3, a)], key=SECOND)
            return H(a), functools.partial(g, a, z=1)(b, z=b), pairs, operator.itemgetter(1, 0)((a, b))
    """,
    "reduce and operators": """
        def f(a, b):
            op = (operator.add, operator.xor, operator.lt, operator.mul, operator.sub)[b]
            return functools.reduce(operator.or_, (1 << x for x in range(a)), 0), op(a, 3), functools.reduce(lambda x, y: x * 2 - y, range(a))
    """,
    "a cache": """
        @functools.lru_cache(maxsize=None)
        def near(x): return tuple(y for y in (x - 1, x + 1) if y > 0)
        def f(a, b): return near(a), near(b)
    """,
    "a recursion that needs its cache": """
        @functools.cache
        def grundy(n, most=2):
            seen = {grundy(i, most) ^ grundy(n - k - i, most) for k in range(1, most + 1) for i in range(n - k + 1)}
            return min(set(range(len(seen) + 1)) - seen)
        @functools.cache
        def wins(at): return any(not wins(to) for to in ((at[0] - 1, at[1]), (at[0], at[1] - 2)) if min(to) > -4)
        @functools.cache
        def debt(n): return debt(n - 1) - debt(n - 2) % 7 if n > 0 else -n - 9
        def f(a, b): return grundy(a * 9), grundy(most=b, n=a * 9), wins((a * 9, b * 9)), debt(a * 20)
    """,
    "total_ordering": """
        @functools.total_ordering
        class Card:
            def __init__(self, rank): self.rank = rank
            def __eq__(self, other): return self.rank == other.rank
            def __lt__(self, other): return self.rank % 3 < other.rank % 3
        def f(a, b):
            x, y = Card(a), Card(b)
            return x > y, x <= y, x >= y, hasattr(x, "rank"), hasattr(x, "suit"), operator.attrgetter("rank")(y)
    """,
    "imports": """
        def f(a, b):
            import math as m
            from operator import neg
            return m.gcd(a, neg(b))
    """,
    "a factory that captures": """
        from collections import defaultdict
        def f(a, b): return defaultdict(lambda: a + 1)[b], defaultdict(lambda: 2)[b]
    """,
}


@pytest.mark.parametrize("case", COMPILES)
def test_gives_pythons_answer(case):
    assert agrees_wherever_python_answers(COMPILES[case])


DECLINES = {
    "is recursive": "@functools.cache\ndef g(n): return n and g(n - 1) + g(n // 2) / 2\ndef f(a, b): return g(a)",
    "can be changed": "@functools.cache\ndef g(n): return [n]\ndef f(a, b): return g(a).pop()",
    "takes more than": "@functools.cache\ndef g(n): return n\ndef f(a, b): return g(a / 1)",
    "for later": "def f(a, b): return [g() for g in [lambda: k for k in range(a)]]",
    "keeping a function": "def f(a, b):\n gs = []\n for k in range(a):\n  x = k\n  gs.append(lambda: x)\n return gs[0]()",
    "`==` between": "def f(a, b): return (lambda: a) == (lambda: a)",
}


@pytest.mark.parametrize("construct", DECLINES)
def test_declines_what_could_differ(construct):
    with pytest.raises(Unsupported, match=construct):
        NativeFunction(function_from(DECLINES[construct]), CALLS)


def test_a_cached_recursion_stops_at_a_number_too_large_to_keep():
    text = "@functools.cache\ndef g(n): return n if n < 2 else g(n - 1) + g(n - 2)\ndef f(a, b): return g(a)"
    native = NativeFunction(function_from(text), [(-(2**50), 0), (2**50, 0)])
    assert native(30, 0).value == 832040
    assert native(60, 0) is native(-(2**45), 0) is STOPPED
