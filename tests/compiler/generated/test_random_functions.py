"""Random mixes of recursion, closures, `nonlocal` and recursive generators, against CPython."""

import os
import random

from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.function_cases import CALLS, function_from
from tests.support.compiled.native_calls import outcomes

PROGRAMS = 14 * int(os.environ.get("OUTPLAY_FUZZ", "1"))

NUMBERS = ("n", "a", "b", "total", "cells[0]", "cells[n % 3]", "len(path)", "path[-1]", "pick(n)")
EFFECTS = ("pass", "pass", "total = (total + {}) % 97", "cells[n % 3] = {} % 50", "b = {} % 5")
PICKS = (
    "lambda x: x + a",
    "lambda x: x - b",
    "functools.partial(operator.xor, a)",
    "operator.neg",
    "lambda x, k=b: x * k + cells[1]",
)
GROWTHS = (
    ("(a,)", "path + ({},)"),
    ("[a]", "path + [{}]"),
    ("[a]", "[*path, {}]"),
    ("(a,)", "({},)"),
)
FRAME = """
def f(a, b):
    cells, total, n, path = [1, 2, 3], 0, a, {start}
    pick = ({picks[0]}) if a > 2 else ({picks[1]})
    def go(n, path):
        nonlocal total, b
        {effects[0]}
        if n <= 0:
            {base}
        else:
            {step}
            {effects[1]}
            {end}
    found = []
    for x in {calls}:
        found.append(x + {last})
        {effects[2]}
        {leave}
    return found, total, cells, b
"""


def program(rng):
    def number():
        first, second = rng.choices(NUMBERS, k=2)
        return rng.choice([first, f"({first} {rng.choice('+-^')} {second})"])

    start, growth = rng.choice(GROWTHS)
    call = f"go(n - {rng.choice((1, 2))}, {growth.format(number())})"
    if rng.random() < 0.5:
        step = rng.choice([f"yield from {call}", f"for y in {call}: yield y + {number()}"])
        parts = f"yield {number()}", step, f"yield {number()}", "go(a, path)"
    else:
        step = rng.choice([f"y = {number()} + {call}", f"y = max({call} for _ in range(2))"])
        parts = f"return {number()}", step, f"return y - {number()}", "(go(a, path), go(2, path))"
    return FRAME.format(
        **dict(zip(("base", "step", "end", "calls"), parts, strict=True)),
        start=start,
        picks=rng.sample(PICKS, 2),
        effects=[rng.choice(EFFECTS).format(number()) for _ in range(3)],
        last=number(),
        leave=rng.choice(["", "", "if len(found) > 1: break"]),
    )


def test_random_programs_give_pythons_answer_or_stop():
    compiled = 0
    for seed in range(PROGRAMS):
        text = program(random.Random(seed))
        try:
            by_python, by_native = outcomes(function_from(text), CALLS)
        except Unsupported as refusal:
            assert "recursive generator" in refusal.construct, text
        except AssertionError as error:
            raise AssertionError(text) from error
        else:
            compiled += by_native == by_python > 0
    assert compiled >= PROGRAMS * 0.4
