"""Recursion and `nonlocal` give CPython's answer, or stop."""

from functools import partial

import pytest

from outplay.compiler.unsupported import Unsupported
from tests.support.compiled import native_calls
from tests.support.compiled.function_cases import (
    CALLS,
    agrees_wherever_python_answers,
    function_from,
)
from tests.support.compiled.native_calls import STOPPED, NativeFunction

COMPILES = {
    "direct": """
        def f(a, b): return b if a < 2 else f(a - 1, b + 1) + f(a - 2, b)
    """,
    "mutual": """
        def even(n): return n == 0 or odd(n - 1)
        def odd(n): return n != 0 and even(n - 1)
        def f(a, b): return even(a), odd(a + b)
    """,
    "a result that becomes a float": """
        def f(a, b): return f(a - 1, b) / 2 + 1 if a else b
    """,
    "union-find": """
        def find(parent, x):
            if parent[x] != x:
                parent[x] = find(parent, parent[x])
            return parent[x]
        def f(a, b):
            parent = [max(x - b, 0) for x in range(8)]
            return find(parent, a), parent
    """,
    "Grundy values": """
        def f(a, b):
            seen = {f(a - take, b) for take in (1, 2 + b) if take <= a}
            value = 0
            while value in seen:
                value += 1
            return value
    """,
    "a tuple that grows": """
        def walk(path, top, found):
            if path[-1] >= top:
                found.append(path)
                return
            for step in (1, 2):
                walk(path + (path[-1] + step,), top, found)
        def f(a, b):
            found = []
            walk((b,), a, found)
            return found
    """,
    "a list or None": """
        def route(at, goal):
            if at >= goal:
                return [at] if at == goal else None
            for step in (3, 2):
                rest = route(at + step, goal)
                if rest is not None:
                    return [at] + rest
            return None
        def f(a, b): return route(b, a) or [-1]
    """,
    "a local flood fill": """
        def f(a, b):
            def near(x): return [y for y in (x - 1, x + 2) if 0 <= y < 9 and y != b]
            def fill(x):
                nonlocal count
                seen.add(x)
                count += x
                for y in near(x):
                    if y not in seen:
                        fill(y)
            seen, count = set(), 0
            fill(a)
            return count, len(seen)
    """,
    "local functions that call each other": """
        def f(a, b):
            def up(n, step=b): return down(n - 1) + step if n > 0 else a
            def down(n): return up(n - 1) * 2
            first = up(a)
            a += 1
            return first, down(a)
    """,
    "nonlocal in a branch, and before it is set": """
        def f(a, b):
            def note(x):
                nonlocal best
                if x > b:
                    best = x, a
                return x
            if b == 3:
                best = 0, 0
            total = sum(note(x) for x in range(a))
            return total, best
    """,
    "nonlocal through two functions": """
        def f(a, b):
            def outer():
                def inner():
                    nonlocal a
                    a += b
                    return a
                return a + inner() + a
            return [outer() for _ in range(3)], [a for a in range(2)], a
    """,
    "yield from": """
        def walks(path, top):
            if path[-1] >= top:
                yield path
            else:
                for step in (1, 3):
                    yield from walks(path + [path[-1] + step], top)
        def f(a, b): return list(walks([b], a)), any(len(w) == 3 for w in walks([0], a))
    """,
    "a loop over a generator that takes back its changes": """
        def chains(free, at):
            yield [at]
            for to in (at + 1, at + 2):
                if to < len(free) and free[to]:
                    free[to] = False
                    for rest in chains(free, to):
                        yield [at] + rest
                    free[to] = True
        def f(a, b): return [sum(c) for c in chains([x != b for x in range(a)], 0)]
    """,
    "a local generator": """
        def f(a, b):
            def down(n):
                if n:
                    yield n * b
                    yield from down(n - 1)
            return list(down(a))
    """,
}


@pytest.mark.parametrize("case", COMPILES)
def test_gives_pythons_answer(case):
    assert agrees_wherever_python_answers(COMPILES[case])


COUNTDOWN = """
        def down(cells, n):
            if n:
                cells[0] += {}
                yield {}
                yield from down(cells, n - 1)
        def f(a, b):
            cells, total = [b], 0
            for x in down(cells, a):
                {}
            return total, cells
"""
DECLINES = {
    "the loop reads what the generator changes": COUNTDOWN.format(1, "n", "total += cells[0]"),
    "the loop changes what the generator reads": COUNTDOWN.format(0, "cells[0]", "cells[0] = 9"),
    "the loop leaves early": COUNTDOWN.format(1, "n", "if x == 2: break"),
    "an item changes later": COUNTDOWN.format(1, "cells", "total += x[0]"),
    "the loop assigns a captured variable": """
        def f(a, b):
            def down(n):
                if n:
                    yield b
                    yield from down(n - 1)
            for x in down(a):
                b = x + 1
            return b
    """,
    "data that nests without end": """
        def f(a, b): return (f(a - 1, b), 0) if a else b
    """,
}


@pytest.mark.parametrize("case", DECLINES)
def test_declines_what_could_differ(case):
    with pytest.raises(Unsupported, match=r"generator|nest"):
        NativeFunction(function_from(DECLINES[case]), CALLS)


@pytest.mark.parametrize(
    ("step", "deep"),
    [("f(a - 1, b)", 600), ("g(a - 1)", 300), ("sum(f(a - 1, x) for x in (0,))", 200)],
)
def test_stops_before_python_runs_out_of_depth(step, deep):
    text = f"def g(a): return f(a, 0)\ndef f(a, b): return a and 1 + {step}"
    native = NativeFunction(function_from(text), [(0, 0), (10**6, 1)])
    assert native(deep, 0).value == native.in_python(deep, 0) == deep
    assert native(deep * 5 // 4, 0) is STOPPED
    assert native(10**6, 0) is STOPPED


def test_a_recursion_notices_a_stop(monkeypatch):
    native = NativeFunction(function_from(COMPILES["direct"]), CALLS)
    assert native(7, 0) is not STOPPED
    monkeypatch.setattr(native_calls, "Rules", partial(native_calls.Rules, stop=1))
    assert native(7, 0) is STOPPED
