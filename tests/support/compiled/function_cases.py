"""Runs the text of a function `f(a, b)`, compiled and not."""

import itertools
import textwrap

from tests.support.compiled.native_calls import outcomes
from tests.support.sources import module_from

CALLS = list(itertools.product((0, 1, 2, 5, 7), (0, 1, 3, 4)))
IMPORTS = "import functools, operator\n"


def function_from(text):
    return module_from(IMPORTS + textwrap.dedent(text)).f


def agrees_wherever_python_answers(text):
    by_python, by_native = outcomes(function_from(text), CALLS)
    return by_native == by_python > 0
