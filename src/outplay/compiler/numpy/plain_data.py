"""Arrays and NumPy's scalars as Python's own numbers and lists."""

from dataclasses import replace
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.numpy import arguments
from outplay.compiler.operations import arrays, atoms, looping
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.building import (
    any_array,
    as_array,
)
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.syntax.registry import method
from outplay.compiler.types.catalog import Float, Value
from outplay.compiler.types.dtypes import holds_objects
from outplay.compiler.types.values import is_number, is_tuple, items_of, lift
from outplay.compiler.unsupported import Unsupported


def _plain(code: Code, number: Value) -> Value:
    if not is_number(number):
        return atoms.tabulate(code, str, number)
    kinds = arithmetic.result_kinds(_item_of, number.type.kinds)
    if isinstance(number.type, Float):
        return Value(Float(kinds), number.parts)
    return convert(code, number, replace(number.type, kinds=kinds))


def _item_of(number: Any) -> Any:
    return number.item()


# A NumPy integer has no receiver of its own.
@method("item", None, Float)
def _scalar_item(code: Code, number: Value, /) -> Value:
    if not number.type.kinds.isdisjoint((int, bool, float)):
        raise Unsupported("`.item()` on what may be a Python number", "use int() or float()")
    return _plain(code, number)


@method("astype", None, Float)
def _scalar_astype(code: Code, number: Value, /, dtype: Value) -> Value:
    _scalar_item(code, number)
    return memory.cast(code, number, arguments.dtype(dtype) or np.float64, wraps=True)


def _scalar_truth(code: Code, number: Value, /) -> Value:
    return memory.cast(code, _scalar_item(code, number), np.bool_)


for _name in ("any", "all"):
    method(_name, None, Float)(_scalar_truth)
method("tolist", None, Float)(_scalar_item)


@method("item", np.ndarray)
def _item(code: Code, array: Value, /, *index: Value) -> Value:
    array = as_array(code, array)
    if not index:
        memory.require(code, memory.size_of(code, array), "==", lift(1), "`.item()` on many items")
    if len(index) == 1 and is_tuple(index[0]):
        index = tuple(items_of(index[0])) or index
    offsets = [arguments.whole(code, each) for each in index or [lift(0)]]
    if len(offsets) not in (1, len(array.type.axes)):
        code.fail("too few or too many indexes for `.item()`")
    container = arrays.elements(code, array) if len(offsets) == 1 else array
    return _plain(code, arrays.get_item(code, container, offsets))


@method("tolist", np.ndarray)
def _tolist(code: Code, array: Value, /) -> Value:
    array = any_array(code, array)
    result = lists.new(code, role=len(array.type.axes))

    def visit(item: Value) -> None:
        if len(array.type.axes) > 1:
            item = _tolist(code, item)
        elif not holds_objects(array.type.kind):
            item = _plain(code, item)
        lists.push(code, result, item)

    looping.iterate(code, array, visit)
    if array.type.axes[0].is_fixed:
        result.type.cell.first_length = array.type.axes[0].length
    return result
