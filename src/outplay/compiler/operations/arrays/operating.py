"""Arithmetic and comparisons in which an operand is an array."""

import operator
from functools import partial

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import atoms, comparison, views
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays import casting, reshaping, sums
from outplay.compiler.operations.arrays.building import any_operand, as_array, is_array
from outplay.compiler.operations.arrays.traversal import element_kinds, elementwise, require_fit
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.types import dtypes
from outplay.compiler.types.catalog import INTEGER_KINDS, Value
from outplay.compiler.types.dtypes import Stored
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported

MATRIX_MULTIPLY = arithmetic.Operator("@", operator.matmul, None, None)


def calculate(code: Code, op: arithmetic.Operator, a: Value, b: Value) -> Value:
    if op is MATRIX_MULTIPLY:
        return sums.matrix_product(code, as_array(code, a), as_array(code, b))
    a, b = any_operand(code, a), any_operand(code, b)
    kinds = arithmetic.result_kinds(op.python, element_kinds(code, a), element_kinds(code, b))
    if op is arithmetic.POWER:
        is_bool = np.bool_ in element_kinds(code, a)
        if not is_bool and type(known(b)) is int and known(b) == 2:
            return calculate(code, arithmetic.MULTIPLY, a, a)
        if is_bool or not kinds <= INTEGER_KINDS:
            raise Unsupported("`**` on an array of floats or bools", "multiply instead")
    require_fit(code, (a, b), kinds)
    return elementwise(code, (a, b), kinds, lambda x, y: arithmetic.calculate(code, op, x, y))


def compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    a, b = any_operand(code, a), any_operand(code, b)
    is_with_none = sign in ("==", "!=") and any(known(each) is None for each in (a, b))
    if is_with_none and not any(map(partial(_is_stored, code), (a, b))):
        return elementwise(code, (a, b), frozenset({np.bool_}), lambda *_: lift(sign == "!="))
    if any(map(partial(_is_stored, code), (a, b))):
        return _compare_items(code, sign, a, b)
    a, b = atoms.as_number(code, a), atoms.as_number(code, b)
    if np.bool_ in element_kinds(code, a) | element_kinds(code, b):
        require_fit(code, (a, b), frozenset({np.int64}))
    kinds = frozenset({np.bool_})
    return elementwise(code, (a, b), kinds, lambda x, y: arithmetic.compare(code, sign, x, y))


def _is_stored(code: Code, operand: Value) -> bool:
    return is_array(operand) and isinstance(in_memory(code, operand).type.kind, Stored)


def _is_text(operand: Value) -> bool:
    """NumPy drops a NUL from the end of a string."""
    texts = atoms_of(operand.type)
    return bool(texts) and all(type(each) in (str, np.str_) and "\0" not in each for each in texts)


def _compare_items(code: Code, sign: str, a: Value, b: Value) -> Value:
    """Strings with strings, or objects with anything."""
    kinds = [x.type.kind for x in (a, b) if is_array(x)]
    for operand in (a, b):
        if any(map(dtypes.holds_objects, kinds)):
            if not is_array(operand):
                casting.require_unchanged(code, operand, next(filter(dtypes.holds_objects, kinds)))
            elif not _is_stored(code, operand):
                raise Unsupported("a comparison of objects with an array of numbers", "use a loop")
        elif not (_is_stored(code, operand) or _is_text(operand)):
            raise Unsupported(f"`{sign}` between {a.type.noun} and {b.type.noun}", "use a loop")

    def test(x: Value, y: Value) -> Value:
        return comparison.truth(code, comparison.compare(code, sign, x, y))

    return elementwise(code, (a, b), frozenset({np.bool_}), test)


def update(code: Code, op: arithmetic.Operator, target: Value, operand: Value) -> None:
    """`target += operand`, in place."""
    target = in_memory(code, target)
    result = as_array(code, calculate(code, op, as_array(code, target), operand))
    if op is MATRIX_MULTIPLY or not np.can_cast(result.type.kind, target.type.kind, "same_kind"):
        raise Unsupported(f"`{op.symbol}=` on these arrays", "give them one dtype, or use `=`")
    reshaping.note_change(code, target)
    memory.fill(code, target, memory.broadcast(code, result, views.shape_of(target)))
