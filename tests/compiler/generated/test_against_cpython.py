"""The compiler's promise, on random programs: native code gives CPython's answer, or stops.

Set OUTPLAY_FUZZ to a number to try that many times more programs.
"""

import os
import random
import warnings

import pytest

import outplay
from outplay.compiler.codegen.unit import ARITHMETIC
from outplay.compiler.operations.numbers import integers
from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import outcomes
from tests.support.generated import random_programs
from tests.support.sources import module_from

BATCHES = range(2 * int(os.environ.get("OUTPLAY_FUZZ", "1")))


def fuzz(generate, batch, programs):
    """The share of Python's answers that native code gave too."""
    answered = matched = 0
    for seed in range(batch * programs, (batch + 1) * programs):
        rng = random.Random(seed)
        source = generate(rng)
        calls = [random_programs.arguments(rng) for _ in range(30)]
        wide = frozenset({ARITHMETIC} if seed % 4 == 0 else ())
        try:
            by_python, by_native = outcomes(module_from(source).function, calls, wide)
        except Unsupported:
            by_python, by_native = len(calls), 0
        except AssertionError as error:
            raise AssertionError(f"{source}\n{error}") from None
        answered, matched = answered + by_python, matched + by_native
    return matched / answered


@pytest.mark.parametrize("batch", BATCHES)
def test_expressions(batch):
    assert fuzz(random_programs.expression_function, batch, 120) > 0.85


@pytest.mark.parametrize("batch", BATCHES)
def test_statements(batch):
    assert fuzz(random_programs.statement_function, batch, 8) > 0.5


def searched(game, compile):
    try:
        with warnings.catch_warnings(action="ignore"):
            result = outplay.Minimax(depth=4, compile=compile).search(game)
            pruned = outplay.AlphaBeta(depth=4, compile=compile).search(game)
    except (ArithmeticError, LookupError, ValueError) as error:
        return type(error), False
    return (result.candidates, result.line, pruned.value), result.compiled


@pytest.mark.parametrize("batch", BATCHES)
def test_game_classes(batch, caplog):
    compiled = 0
    for seed in range(batch * 6, (batch + 1) * 6):
        source = random_programs.game_class(random.Random(seed))
        game = module_from(source).Generated()
        answers, is_native = searched(game, "auto")
        assert answers == searched(game, False)[0], source
        assert "please report this" not in caplog.text, source
        compiled += is_native
    assert compiled


def test_a_numpy_mask_does_not_excuse_an_integer_that_numpy_refuses():
    function = module_from(
        "def function(a): return ((1 << 63) * a * a + 3) & np.uint64(5)"
    ).function
    assert outcomes(function, [(2**53,), (1,), (0,)]) == (2, 2)


def test_a_diagonal_stops_at_an_offset_that_numpy_refuses():
    function = module_from("def function(k): return np.eye(3).diagonal(k).size").function
    assert outcomes(function, [(2**31,), (-(2**40),), (5,), (-1,)]) == (2, 2)


def test_the_fuzzer_notices_a_wrong_operator(monkeypatch):
    monkeypatch.setattr(integers, "_truncated_quotient", lambda code, a, b, bits: a.ir.type(0))
    function = module_from("def function(a, b): return a // b").function
    with pytest.raises(AssertionError, match="native code gave"):
        outcomes(function, [(7, -2), (-7, 3), (9, 2)])


UNSIGNED = [(0, 0), (1, 63), (2**63, 64), (2**64 - 1, 5), (0x9E3779B97F4A7C15, 17)]
SIGNED = [(5, 0), (-7, 2), (7, -2), (-(2**63), 3), (2**62, -1), (0, 64)]


@pytest.mark.parametrize(
    "expression, calls",
    [
        ("a & -a", UNSIGNED),
        ("a & (a - 1)", UNSIGNED),
        ("~a & bits.FULL", UNSIGNED),
        ("(a << b) & bits.FULL", UNSIGNED),
        ("a >> b, 1 << b", UNSIGNED),
        ("a * a * 0xBF58476D1CE4E5B9 & bits.FULL", UNSIGNED),
        ("(a * a + 1) % 2**64", UNSIGNED),
        ("a % 1000003, a // 7, a > -b", UNSIGNED),
        ("a // b, a % b, divmod(a, b)", SIGNED),
        ("a >> b", SIGNED),
        ("~(a > b), -(a > b), (a > b) + (a > b)", SIGNED),
        ("[1, 2, 3][b], (4, 5, 6)[b]", SIGNED),
        ("np.int8(100) + np.int8(b), np.uint64(1) << np.uint64(b % 64)", SIGNED),
        ("np.tanh(b / 7), np.exp(b / 3), math.hypot(b, 2)", SIGNED),
        ("max(b, -math.inf), min(0.5, b)", SIGNED),
    ],
)
def test_these_never_stop_where_python_answers(expression, calls):
    function = module_from(f"def function(a, b): return {expression}").function
    by_python, by_native = outcomes(function, calls)
    assert by_native == by_python >= 3


@pytest.mark.parametrize(
    "body",
    [
        "if a: found = 1\n    return found",
        "row = [1, 2, 3]; part = row[:2]; part[0] = 9; return row[a]",
        "row = np.zeros(3); part = row[:2]; part[0] = 9; return row[a]",
        "rows = [[0] * 2] * 2; rows[0][0] = 5; return rows[1][a]",
        "row = [1, 2]\n    for x in row:\n        if x < 4: row.append(x + 2)\n    return row",
        "row = [1]; alias = row; alias += [a]; return row",
        "x = 1; get = lambda: x; x = a; return get()",
        "x = 7; squares = [x * x for x in range(3)]; return x, squares",
        "row = [0, 0]; i = 0; i, row[i] = 1, 5; return row",
    ],
)
def test_names_and_aliases_behave_as_in_python(body):
    function = module_from(f"def function(a):\n    {body}").function
    by_python, by_native = outcomes(function, [(0,), (1,), (-1,)])
    assert by_native == by_python >= 2
