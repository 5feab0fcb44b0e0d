"""The compiler's promise on NumPy's calls: native code gives NumPy's answer, or stops.

Set OUTPLAY_FUZZ to a number to try that many times more programs.
"""

import os
import random

import pytest

from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_calls import outcomes
from tests.support.generated import random_arrays
from tests.support.sources import module_from

FORMS_AT_ONCE = 12
PROGRAMS = 15


def compared(rng, *bodies):
    source = random_arrays.function(*bodies)
    calls = [random_arrays.arguments(rng) for _ in range(20)]
    try:
        return outcomes(module_from(source).function, calls)
    except AssertionError as error:
        raise AssertionError(f"{source}\n{error}") from None


@pytest.mark.parametrize("start", range(0, len(random_arrays.EVERY_FORM), FORMS_AT_ONCE))
def test_each_form_compiles_and_never_stops_where_numpy_answers(start):
    forms = random_arrays.EVERY_FORM[start : start + FORMS_AT_ONCE]
    by_python, by_native = compared(random.Random(start), *map(random_arrays.plain_body, forms))
    assert by_native == by_python >= 3


@pytest.mark.parametrize("batch", range(2 * int(os.environ.get("OUTPLAY_FUZZ", "1"))))
def test_random_programs(batch):
    answered = matched = 0
    for seed in range(batch * PROGRAMS, (batch + 1) * PROGRAMS):
        rng = random.Random(seed)
        try:
            by_python, by_native = compared(rng, random_arrays.random_body(rng))
        except Unsupported:
            by_python, by_native = 20, 0
        answered, matched = answered + by_python, matched + by_native
    assert matched / answered > 0.6


@pytest.mark.parametrize(
    "expression",
    [
        "np.argsort(board[0] * 0)",
        "np.sort(np.array([0.0, -0.0, i]))",
        "(FINE.T * (i + 1)).sum()",
        "FINE[i] @ FINE[0]",
        "np.searchsorted([3, i, 2], 2)",
        "np.array([k for k in range(i) if k > 5])",
        "board[board > 200] + 200",
    ],
)
def test_it_stops_where_the_answer_is_not_certain(expression):
    assert compared(random.Random(0), [f"x = {expression}"])[1] == 0


@pytest.mark.parametrize(
    "body, advice",
    [
        (["x = cells.T + 1", "x.ravel()[0] = 5"], "flatten"),
        (["x = sliding_window_view(cells[0], 2)", "x[0] = 5"], "read-only"),
        (["x = cells[i, j, ...]"], "leave it out"),
        (["x = np.array(cells.flat)"], "flatten"),
        (["x = np.array([k if k else 0.5 for k in row])", "x[0] = 0.5"], "give it a dtype"),
    ],
)
def test_it_declines_what_it_cannot_do_exactly(body, advice):
    with pytest.raises(Unsupported, match=advice):
        compared(random.Random(0), body)
