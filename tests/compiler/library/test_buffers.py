"""`bytes`, `bytearray` and `array.array`: native code gives Python's answer, or stops."""

import random
from array import array

import pytest

from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import outcomes
from tests.support.compiled.samples import answers, sample
from tests.support.sources import module_from

HEAD = """
import copy
import numpy as np
from array import array
TEXT, TABLE, SHORTS = b"\\0\\1\\2\\1", bytearray([3, 1, 2]), array("h", [-300, 1, 2])
SEEN = {b"": 5, b"\\1": 6, b"\\1\\2": 7}
def function(fixed, given, signed, i, j):
    b, a = bytearray(given), array("b", signed)
"""
VALUES = [
    "fixed[i], b[-1], a[j], TEXT[i], TABLE[j], SHORTS[i], len(fixed), bool(b[i:j]), sum(a)",
    "fixed[i:], b[::-1], a[:j], TEXT[i:j], fixed[:: i + 1], a[:: i + 1], sorted(b), [*reversed(a)]",
    "fixed + b, b + TEXT, a + signed, fixed * j, i * a, bytes(i), bytearray(i), bytes()",
    "bytes(b), bytes(a), SHORTS.tobytes(), bytearray([True, i]), array('q', a), array('B', b)",
    "np.array([i, j], np.int16).tobytes(), bytes(np.array([[i, 1], [j, 2]], np.int8).T)",
    "fixed == b, b != TEXT, fixed < b, a == SHORTS, a >= array('q', [i]), b == list(b), b == 'a'",
    "i in fixed, j in a, 0.5 in a, b'\\1\\2' in b, b[:i] in fixed, b.count(i), a.count(j)",
    "fixed.count(b'\\1\\1'), b.count(b''), b.find(i, j), fixed.find(b[:i]), TEXT.index(i)",
    "SEEN.get(fixed[:i]), {fixed: 1, bytes(b): 2}[fixed], len({fixed[:i], TEXT[1:j], (1,), 'a'})",
    "isinstance(a, array), type(a) is array, type(b) is bytes, a.typecode, SHORTS.itemsize",
    "a.tolist(), copy.copy(a), copy.copy(b), copy.deepcopy([fixed]), b.copy(), a.index(a[i])",
]
CHANGES = [
    "b[i] = True; a[j] -= 1; b.append(i); a.append(j); b.insert(j, 7); a.insert(i, -7)",
    "b += fixed; a += a; b.extend(x ^ 1 for x in b); a.extend([i, j]); b.extend(SHORTS)",
    "b[i:] = [j + 2]; a[:i] = signed; b[:1] = a; b.reverse(); a.reverse(); del a[:i], b[0]",
    "a.append(b.pop()); b.append(abs(a.pop(0))); b.remove(b[i]); a.remove(a[j]); b[i:].clear()",
]
RAISE = [
    "b[0] = 256 + i",
    "b.append(-1 - i)",
    "a[0] = 128 + i",
    "a.extend([i - 131])",
    "array('Q', [-1 - i])",
    "bytes([i, 256])",
    "bytes(-1 - i)",
    "256 + i in b",
    "fixed.count(-1 - i)",
    "{b: 1}",
    "{a}",
    "b += b",
    "sum([fixed], b'')",
]
DECLINE = [
    "b += [1]",
    "a += SHORTS",
    "a.extend(SHORTS)",
    "a[:1] = [1]",
    "b[:1] = 2",
    "b[:1] = np.arange(2)",
    "b[0] = 1.0",
    "fixed[0] = 1",
    "TABLE[0] = 1",
    "b == a",
    "array('h', fixed)",
    "array('d')",
    "bytes('')",
    "np.array(fixed)",
    "f'{fixed}'",
]


def compared(body, result="b, a"):
    rng = random.Random(body + result)

    def row(*choices):
        return rng.choices(choices, k=rng.randrange(3, 6))

    calls = [
        (
            bytes(row(1, 1, 2, 255)),
            bytearray(row(0, 1, 2, 127)),
            array("b", row(-127, -1, 1, 2)),
            rng.randrange(3),
            rng.randrange(-2, 3),
        )
        for _ in range(30)
    ]
    return outcomes(module_from(f"{HEAD}    {body}\n    return {result}\n").function, calls)


@pytest.mark.parametrize("expression", VALUES)
def test_reading(expression):
    assert compared("pass", expression) == (30, 30)


@pytest.mark.parametrize("statements", CHANGES)
def test_changing(statements):
    assert compared(statements) == (30, 30)


def test_random_changes_in_a_row():
    steps, rng = "; ".join(CHANGES).split("; "), random.Random(0)
    counts = [compared("; ".join(rng.sample(steps, 5))) for _ in range(2)]
    by_python, by_native = map(sum, zip(*counts, strict=True))
    assert by_native == by_python > 20


@pytest.mark.parametrize("statement", RAISE)
def test_it_stops_where_python_raises(statement):
    assert compared(statement, "0") == (0, 0)


@pytest.mark.parametrize("statement", DECLINE)
def test_it_declines_what_python_refuses_or_reads_as_raw_memory(statement):
    with pytest.raises(Unsupported):
        compared(statement)


GAMES = {
    "fields": {
        "fields": "self.b, self.a, self.t = [bytearray(3), bytearray(9)], array('h', [1]), b'ab'",
        "step": "self.b[1][move * 4] += 60; self.a.append(-300 * move); self.t = self.t[1:] + self.b[1][:2]",
        "score": "sum(self.a) % 7 + sum(self.t) + self.b[1][8]",
        "members": "def position_key(self): return bytes(self.b[1]), self.a.tobytes(), self.t",
    },
    "keys and a history": {
        "fields": "self.b = np.zeros(3, np.int8); self.n, self.seen = {bytes(3): 1}, []",
        "step": "self.b[move] ^= 1; k = self.b.tobytes(); self.n[k] = self.n.get(k, 0) + 1; self.seen.append(k)",
        "score": "self.n[self.b.tobytes()] * 5 + self.seen.count(b'\\1\\0\\0')",
        "members": "outplay_history, ignore_fields = 'seen', ()",
    },
}


@pytest.mark.parametrize("name", GAMES)
def test_in_a_position(name):
    game = sample(before="from array import array", **GAMES[name]).Sample()
    assert answers(game, True) == answers(game, False)


def test_a_changed_constant_or_type_code_is_noticed():
    module = sample(
        before="from array import array\nTABLE = bytearray([1, 2, 3])",
        fields="self.a = array('h', [0])",
        step="self.a[0] += TABLE[move]",
        score="self.a[0] % 5 + self.a.itemsize",
    )
    game = module.Sample()
    before = answers(game, True)
    module.TABLE[1] = 9
    assert before != answers(game, "auto") == answers(game, False)
    game.a = array("i", [0])
    assert answers(game, "auto") == answers(game, False)
