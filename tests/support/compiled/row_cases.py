"""Tables of one-line bodies for `function(row, n)`, in which ` :: ` begins a new line."""

import textwrap

import pytest

from tests.support.sources import module_from

CALLS = [([5, 1, 3, 0], 2), ([2, 7, 1, 4], 0), ([3, 2, 1, 0], 1), ([9, 1, 17, 2], 1)]


def function_after(header, body):
    """The header ends with the start of the function."""
    return module_from(header + textwrap.indent(body.replace(" :: ", "\n"), "    ")).function


def cases(text):
    return pytest.mark.parametrize("body", text.strip().splitlines())
