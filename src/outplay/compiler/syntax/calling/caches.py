"""Functions under `functools.cache` and its kin, where the cache can make no difference.

The function must change nothing, read nothing that changes, and give nothing that can be changed.
Compiled rules then call it each time, unless its recursion branches: see `memo.py`.
"""

import functools
from collections.abc import Callable
from types import FunctionType
from typing import Any

from outplay.compiler.codegen.accesses import NEW_ARRAYS, RUNNING_TOTALS, How
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import sequences
from outplay.compiler.operations.containers import lookup
from outplay.compiler.operations.fields import copies
from outplay.compiler.reading import data, probes
from outplay.compiler.syntax.calling import call_counts, functions, memo, recursion
from outplay.compiler.syntax.calling.callees import Arguments, Keywords, bind, callee_of
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import Float, Int, Range, Record, Static, Tuple, Union, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import within
from outplay.compiler.unsupported import Unsupported

CACHED = type(functools.cache(len))


def call(code: Code, cached: Any, arguments: Arguments, keywords: Keywords) -> Value:
    function = code.unit.assumptions.read(probes.wrapped, cached)

    def require(holds: bool, flaw: str) -> None:
        if not holds:
            raise Unsupported(
                f"the cache on {getattr(function, '__name__', 'a function')}(), which {flaw}",
                "remove it, or make a table at module level",
            )

    require(isinstance(function, FunctionType), "is not written in Python")
    require(
        all(_is_fixed(each.type, _is_key) for each in (*arguments, *keywords.values())),
        "takes more than integers, strings and tuples of them",
    )
    callee, first = callee_of(code, function), len(code.accesses)
    compute = functools.partial(functions.call, code, callee, arguments, keywords, Use.VALUE)

    def compute_integer() -> Value:
        result = compute()
        is_plain = isinstance(result.type, Int) and set(result.type.kinds) in ({int}, {bool})
        require(is_plain, "is recursive, and gives more than an integer or a bool")
        return result

    is_recursive = callee.identity in code.inference.recursions
    if is_recursive and call_counts.is_linear(callee):
        result = compute()
    elif is_recursive:
        given = list(bind(code, callee, arguments, keywords).values())
        numbers = memo.numbers_in(given)
        require(numbers is not None, "is recursive, and takes more than a few integers")
        shape = tuple(len(each.type.items) if type(each.type) is Tuple else None for each in given)
        result = memo.remembered(code, (callee.identity, shape), numbers or [], compute_integer)
    else:
        outer, code.recurses = code.recurses, False
        try:
            result = compute()
            if code.recurses:  # the cache may be all that keeps that quick
                recursion.discover(code, callee)
        finally:
            code.recurses |= outer
    changing = {f"self.{name}" for name in code.unit.use.written}
    for access in code.accesses[first:]:
        if type(access.thing) is str and access.thing not in (NEW_ARRAYS, RUNNING_TOTALS):
            is_pure = access.how is How.READ and access.thing not in changing
            require(is_pure, f"uses `{access.thing}`, a field that changes")
    require(_is_fixed(result.type, _is_result), "gives something that can be changed")
    return result


def _is_key(type_: Any) -> bool:
    """To a cache 1, 1.0 and `np.int8(1)` are one key, though their results may differ."""
    return copies.is_game(Value(type_)) or (isinstance(type_, Int) and type_.kinds <= {int, bool})


def _is_result(type_: Any) -> bool:
    return isinstance(type_, Int | Float | Range)


def _is_fixed(type_: Any, is_fit: Callable[[Any], bool]) -> bool:
    # A set keeps its keys in lists, which are no way to change it.
    sets = [each for each in within(type_) if getattr(each, "kind", None) is frozenset]
    columns = [column for each in sets for column in each.items]

    def is_fixed(each: Any) -> bool:
        if isinstance(each, Static):
            return all(map(_is_immutable, data.reachable([each.value])))
        if is_fit(each) or atoms_of(each) or isinstance(each, Union) or each in columns:
            return True
        if isinstance(each, Record):
            return data.is_frozen(each.kind)
        value = Value(each)
        return (sequences.kind_of(value) or lookup.kind_of(value)) in data.IMMUTABLE

    return all(map(is_fixed, within(type_)))


def _is_immutable(value: Any) -> bool:
    return isinstance(value, data.IMMUTABLE) or data.is_atom(value) or data.is_frozen(type(value))
