"""A local function under `functools.cache`. Its results lie in a dict, as they do in Python.

The function carries that dict among its default arguments.
"""

import ast
import functools
from collections.abc import Callable

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations.containers import dicts
from outplay.compiler.syntax.calling.callees import Arguments, Keywords
from outplay.compiler.syntax.frames.frame import Frame
from outplay.compiler.types.catalog import Float, Int, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import variants_of
from outplay.compiler.types.values import known, make_tuple
from outplay.compiler.unsupported import Unsupported

RESULTS = "its results"


def keeps_everything(frame: Frame, decorator: ast.expr) -> bool:
    match decorator:
        case ast.Call(maker, [size], []) | ast.Call(maker, [], [ast.keyword("maxsize", size)]):
            is_cache = known(frame.evaluate(maker)) is functools.lru_cache
            return is_cache and known(frame.evaluate(size)) is None
    return known(frame.evaluate(decorator)) is functools.cache


def recalled(
    code: Code, results: Value, given: Arguments, keywords: Keywords, compute: Callable[[], Value]
) -> Value:
    if keywords or (len(given) == 1 and _has_an_equal(given[0])):
        raise Unsupported("a cache with these arguments", "pass integers or tuples, by position")
    key = make_tuple(given)

    def remember() -> Value:
        dicts.set_item(code, results, key, result := compute())
        return result

    return dicts.get(code, results, key, remember)


def _has_an_equal(value: Value) -> bool:
    """A cache tells a lone 1 from True or 1.0, which a dict does not."""
    return any(
        each.kinds != {int}
        if isinstance(each, Int | Float)
        else any(isinstance(x, int | float | str) and type(x) is not str for x in atoms_of(each))
        for each in variants_of(value.type)
    )
