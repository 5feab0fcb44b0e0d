"""Arithmetic and comparisons in which an operand is an array."""

import operator

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import arithmetic, views
from outplay.compiler.operations import array_memory as memory
from outplay.compiler.operations.arrays import reshaping, sums
from outplay.compiler.operations.arrays.building import as_array, as_operand
from outplay.compiler.operations.arrays.traversal import element_kinds, elementwise, require_fit
from outplay.compiler.types.catalog import INTEGER_KINDS, Value
from outplay.compiler.types.values import known
from outplay.compiler.unsupported import Unsupported

MATRIX_MULTIPLY = arithmetic.Operator("@", operator.matmul, None, None)


def calculate(code: Code, op: arithmetic.Operator, a: Value, b: Value) -> Value:
    if op is MATRIX_MULTIPLY:
        return sums.matrix_product(code, as_array(code, a), as_array(code, b))
    a, b = as_operand(code, a), as_operand(code, b)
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
    a, b = as_operand(code, a), as_operand(code, b)
    if np.bool_ in element_kinds(code, a) | element_kinds(code, b):
        require_fit(code, (a, b), frozenset({np.int64}))
    kinds = frozenset({np.bool_})
    return elementwise(code, (a, b), kinds, lambda x, y: arithmetic.compare(code, sign, x, y))


def update(code: Code, op: arithmetic.Operator, target: Value, operand: Value) -> None:
    """`target += operand`, in place."""
    target = in_memory(code, target)
    result = calculate(code, op, target, operand)
    if op is MATRIX_MULTIPLY or not np.can_cast(result.type.kind, target.type.kind, "same_kind"):
        raise Unsupported(f"`{op.symbol}=` on these arrays", "give them one dtype, or use `=`")
    reshaping.note_change(code, target)
    memory.fill(code, target, memory.broadcast(code, result, views.shape_of(target)))
