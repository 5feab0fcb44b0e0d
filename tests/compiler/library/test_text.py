"""Numbers, containers and objects as text, compiled and called beside CPython."""

import math
import random
import struct
import textwrap

import numpy as np
import pytest

from outplay.compiler.types.catalog import CLASSES_APART
from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import STOPPED, NativeFunction, outcomes
from tests.support.sources import module_from

HEADER = """
import math
import numpy as np
from collections import Counter, namedtuple
from dataclasses import dataclass, field
from enum import Enum, IntEnum
from typing import NamedTuple

class Suit(Enum):
    HEARTS = "♥"
    SPADES = "♠"

class Stone(Enum):
    BLACK = 0
    WHITE = 1
    def __str__(self): return "xo"[self.value]

class Die(Enum):
    ONE = 1
    def __repr__(self): return "die"

class Level(IntEnum):
    LOW = 0
    HIGH = 1
    def __str__(self): return "level"

class Rank(IntEnum):
    ACE = 1
    def __format__(self, spec): return "A"

Pair = namedtuple("Pair", "left right")

class Place(NamedTuple):
    row: int
    column: int

class Corner(Place): pass

@dataclass(frozen=True)
class Card:
    rank: int
    suit: Suit
    back: int = field(default=0, repr=False)

class Joker(Card): pass

@dataclass
class Link:
    rest: object

class Tile:
    def __init__(self, pips): self.pips = pips
    def __repr__(self): return f"T{self.pips}"

class Coin(Tile):
    def __str__(self): return f"C{self.pips}"

class Chip(Tile):
    def __format__(self, spec): return format(self.pips, spec) + "!"

def f(x, n):
"""


def function_of(body):
    return module_from(HEADER + textwrap.indent(body.replace(";;", "\n"), "    ")).f


def agree(body, calls, wide=frozenset()):
    by_python, by_native = outcomes(function_of(body), calls, wide)
    assert by_native == by_python > 0


def floats(rng, count):
    edges = [0.0, -0.0, 0.5, 1.5, 2.5, 0.125, 9.995, 999999.5, 1e-4, 1e-5, 1e15, 1e16, 1e22, 1e23]
    edges += [5e-324, 2.2250738585072014e-308, 1.7976931348623157e308, 2.0**53, 2.0**52 + 1]
    edges += [math.inf, -math.inf, math.nan, 0.1 + 0.2, 0.1 + 0.2 - 0.3, 2.675, -0.04]
    kinds = (
        lambda: struct.unpack("d", rng.randbytes(8))[0],
        lambda: 2.0 ** rng.randrange(-1074, 1024),
        lambda: rng.randrange(-(10**5), 10**5) / 10 ** rng.randrange(7),
        lambda: rng.randrange(-999, 999) / 2 ** rng.randrange(8),
        lambda: rng.random() * 10 ** rng.randrange(-7, 19),
    )
    return edges + [rng.choice(kinds)() for _ in range(count)]


def test_a_float_has_pythons_digits():
    rng = random.Random(0)
    calls = [(x, rng.randrange(20)) for x in floats(rng, 5000)]
    agree('return str(x), f"{x:.{n}f}", f"{x:.{n}e}", f"{x:.{n}g}", f"{x:.{n}}"', calls)


def test_numpys_doubles_have_the_same_digits():
    agree("return str(np.float64(x))", [(x, 0) for x in floats(random.Random(1), 1000)])


def test_round_gives_pythons_float_without_python():
    rng = random.Random(2)
    calls = [(x, rng.choice([rng.randrange(7), rng.randrange(23)])) for x in floats(rng, 20000)]
    calls += [((k + 0.5) / 10**n, n) for k in range(-300, 300) for n in range(5)]
    native = NativeFunction(function_of("return round(x, n % 23)"), calls)
    assert all(native.answers(call) == (True, True) for call in calls)
    assert not native.foreign
    agree("return str(round(x, 1))", [(-0.04, 0), (-0.05, 0), (0.04, 0)])


def random_spec(rng, letters, precisions):
    parts = (
        ["", "", "<", ">", "^", "=", "*^", "_<", "0>"],
        ["", "", "+", "-", " "],
        ["", "#"] if "x" in letters else [""],
        ["", "", "7", "12", "{n}", "09", "0{n}"],
        ["", "", ",", "_"],
        precisions,
        ["", *letters],
    )
    return "".join(map(rng.choice, parts))


def takes(value, spec):
    try:
        format(value, spec.replace("{n}", "1"))
    except ValueError:
        return False
    return not (("09" in spec or "0{" in spec) and ("," in spec or "_" in spec[2:]))


@pytest.mark.parametrize(
    ("values", "letters", "precisions"),
    [
        ([0, 7, -7, 255, -1000, 123456789, -(2**62)], "bodxX", [""]),
        ([0, -7, 123456789], "efg%", ["", ".1"]),
        (floats(random.Random(3), 20), "eEfFgG%", ["", ".0", ".2", ".{n}"]),
        (["", "a", "abcd", "abcdefghijklm"], "s", ["", ".2", ".{n}"]),
    ],
    ids=["integers", "integers as floats", "floats", "strings"],
)
def test_a_random_format_gives_pythons_text(values, letters, precisions):
    rng = random.Random(letters)
    specs = (random_spec(rng, letters, precisions) for _ in range(1000))
    specs = [spec for spec in specs if takes(values[0], spec)][:12]
    fields = ", ".join(f'f"{{x:{spec}}}"' for spec in specs)
    agree(f"return {fields}", [(x, n) for x in values for n in (0, 3, 10)])


CALLS = [(x, n) for x in (0, 1, -5, 42, 123456) for n in range(4)]
AGREE = """
return "%d|%-4i|%+05d|% d|%x|%3s|%-3r|%.2s|%c|%%|%c" % (x, x, x, x, x, x, "a", x, 97 + n, "♥a"[n % 2])
return "%5.1f%% %e %G %d %08.2f" % (x / 7, x, x / 9e9, x / 2, x), "%(a)d %(b)s" % {"a": x, "b": n}
return "{0:>{1}} {0!r:4} {p.row} {r[1]} {d[k]}{{}}".format(x, n, p=Place(n, 0), r=[n, x], d={"k": x})
return f"{x > 1} {x > 1:d} {x > 1!s:6} {x=} {np.int32(x):+} {np.float32(x) / 3:.9f} {x / 3:}"
return f"{x % 100 + 200:c} {x % 2000:07,}"
return str({x: [n], 7: []}), str({}), repr(Counter([x, n, n, 1])), str(Counter([x] * n))
return str([(x,), (), (x / 8, "a", None)]), str(tuple([x] * n)), str([[[x]] * n] * 2)
return str(({x: True}, {"a": n / 2}, {n: [x]}, Counter("ab"), Counter([x]))), "%s %s" % ({x: 1}, {0.5: x > 1})
return str(Pair(x, [n])), f"{Place(x, n)}", str([Corner(x, n)])
return str([Card(x, list(Suit)[n % 2], n)]), f"{Joker(x, Suit.HEARTS)!s:>50}"
return f"{Tile(x)} {Tile(x)!r} {Coin(x)} {Coin(x)!r} {[Coin(n), Tile(x)]} {Chip(x):+} {Chip(x)!s}"
s = Stone(n % 2); return f"{s} {s:>3} {s!r} {[s]} {Die.ONE} {Die.ONE!r} {Level(n % 2)} {Level(n % 2):3}"
t = f"{x}o'neil ǆa-mC"[n:]; return t.title(), (t + "\\n\\nb" + "\\n" * n).splitlines(), t[:0].splitlines()
return str(np.arange(n * 19 + 1) * x), str(np.full((n + 1, 2), x) > n)
return f"{np.arange(-3, 33).reshape(2, 18) * x}", str(np.array([[n * -1.0, 0.0, 12.0]] * 2))
"""
STOP = """
link = Link(None); link.rest = link; return str(link)
return str(np.array([x / 7]))
return str(np.arange(2000) + x)
return f"{x:>{-n}}"
return f"{(Suit.HEARTS, Suit.SPADES, None)[n % 3]:>{n}}"
"""
DECLINE = """
return str({x, n})
return f"{x:010,}"
return f"{Rank.ACE:>{n}}"
return f"{x / 2:#g}"
return format(x, ">" + str(n))
return str(np.float32(x))
return str(np.zeros((2, 2, 2)) + x)
"""


@pytest.mark.parametrize("body", AGREE.strip().splitlines())
def test_it_writes_what_python_does(body):
    agree(body, CALLS)


@pytest.mark.parametrize("body", STOP.strip().splitlines())
def test_it_stops_where_it_cannot_know_the_text(body):
    assert NativeFunction(function_of(body), CALLS)(1, 2) is STOPPED


@pytest.mark.parametrize("body", DECLINE.strip().splitlines())
def test_it_declines_the_rest(body):
    with pytest.raises(Unsupported):
        NativeFunction(function_of(body), CALLS)


def test_a_number_that_may_be_whole_or_a_float_is_told_apart():
    body = 'y = x if n % 2 else x / 2; return f"{y} {y:5} {y:.1f}", round(y, 1), str([x > 1, n])'
    body += ', f"{-y:.1f} {max(0, y):g} {sum([y / 3] * n):g} {y / 2 or 0:.0%} {abs(y) * 2:g}"'
    native = NativeFunction(function_of(body), CALLS)
    assert native(1, 1) is STOPPED
    assert native.stops[0].widens == {CLASSES_APART}
    agree(body, CALLS, frozenset({CLASSES_APART}))


@pytest.mark.parametrize(
    "call", ["math.copysign(1, -y)", "math.atan2(-y, -1)", "np.arctan2(-y, -1)"]
)
def test_a_whole_zero_is_never_negative(call):
    body = f"y = x if n % 2 else x / 2; return {call}"
    assert outcomes(function_of(body), CALLS) == (len(CALLS), len(CALLS) - 4)
    agree(body, CALLS, frozenset({CLASSES_APART}))


def test_it_declines_an_array_under_other_options_for_printing():
    with np.printoptions(linewidth=20), pytest.raises(Unsupported, match="set_printoptions"):
        NativeFunction(function_of("return str(np.arange(30) + x)"), CALLS)
