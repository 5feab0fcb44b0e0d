"""Expressions, apart from calls and attributes."""

import ast
import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import without_none
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import comparison, likeness, operators, sequences, special, views
from outplay.compiler.operations.arrays import MATRIX_MULTIPLY, Index
from outplay.compiler.operations.containers import dicts, lists, sets, slices
from outplay.compiler.operations.numbers import arithmetic, integers
from outplay.compiler.reading import data
from outplay.compiler.syntax import instance_dicts, slice_stand_ins
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.displays import evaluate_to_read, table_or_value
from outplay.compiler.syntax.frames import refusals
from outplay.compiler.syntax.frames.frame import Frame, Use, handles
from outplay.compiler.types.catalog import NONE, Int, Value
from outplay.compiler.types.values import is_number, is_tuple, known, lift, make_tuple

_BINARY = {
    ast.Add: arithmetic.ADD,
    ast.Sub: arithmetic.SUBTRACT,
    ast.Mult: arithmetic.MULTIPLY,
    ast.Div: arithmetic.DIVIDE,
    ast.FloorDiv: arithmetic.FLOOR_DIVIDE,
    ast.Mod: arithmetic.MODULO,
    ast.Pow: arithmetic.POWER,
    ast.LShift: arithmetic.SHIFT_LEFT,
    ast.RShift: arithmetic.SHIFT_RIGHT,
    ast.BitAnd: arithmetic.AND,
    ast.BitOr: arithmetic.OR,
    ast.BitXor: arithmetic.XOR,
    ast.MatMult: MATRIX_MULTIPLY,
}
_UNARY: dict[type, Callable[[Any], Any]] = {
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
    ast.Invert: operator.invert,
}
_DIVISIONS = (arithmetic.DIVIDE, arithmetic.FLOOR_DIVIDE, arithmetic.MODULO)
_SIGNS = {ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!="}


@handles(ast.Constant)
def _constant(frame: Frame, node: ast.Constant) -> Value:
    return lift(node.value)


@handles(ast.Name)
def _name(frame: Frame, node: ast.Name) -> Value:
    return frame.read(node.id)


@handles(ast.NamedExpr)
def _walrus(frame: Frame, node: ast.NamedExpr) -> Value:
    value = frame.evaluate(node.value)
    frame.code.list_type(node.target, value.type)
    frame.bind(node.target.id, value)
    return value


def operator_of(node: ast.BinOp | ast.AugAssign) -> arithmetic.Operator:
    if type(node.op) not in _BINARY:
        raise refusals.of_syntax(node.op)
    return _BINARY[type(node.op)]


@handles(ast.BinOp)
def _binary(frame: Frame, node: ast.BinOp) -> Value:
    op = operator_of(node)
    if op is arithmetic.AND or (op is arithmetic.MODULO and _is_word_size(frame, node.right)):
        return _masked(frame, op, node)
    code, left = frame.code, frame.evaluate(node.left)
    overflows = code.overflows
    if op is arithmetic.SHIFT_LEFT:
        code.overflows = None  # every bit of a count matters
    right = frame.evaluate(node.right)
    code.overflows = overflows
    if code.catchers and op in _DIVISIONS and _is_plain_number(left) and _is_plain_number(right):
        is_safe = comparison.truth(code, right)
        code.throw_unless(is_safe.ir, ZeroDivisionError, integers.ZERO_DIVISOR)
    return operators.binary(code, op, left, right)


def _is_plain_number(value: Value) -> bool:
    """NumPy's numbers only warn of a division by zero."""
    return is_number(value) and value.type.kinds <= {int, bool, float}


def _is_word_size(frame: Frame, node: ast.expr) -> bool:
    """Whether this is a constant such as `2**64`. Only what has no effect is evaluated."""
    parts = [each for each in ast.walk(node) if isinstance(each, ast.expr)]
    if not all(isinstance(each, ast.Constant | ast.BinOp | ast.Name) for each in parts):
        return False
    is_global = all(frame.is_global(each.id) for each in parts if isinstance(each, ast.Name))
    size = known(frame.evaluate(node)) if is_global else None
    return type(size) is int and size >= 2**32 and size.bit_count() == 1


def _masked(frame: Frame, op: arithmetic.Operator, node: ast.BinOp) -> Value:
    """A hash or a bitboard may pass any width on its way to a mask.

    That costs nothing, since LLVM computes only the bits that the mask keeps.
    """
    code, operands = frame.code, []
    for side in (node.left, node.right):
        flags: list[Any] = []
        code.overflows = flags
        operands.append((frame.evaluate(side), flags))
    code.overflows = None
    masks = operands if op is arithmetic.AND else operands[1:]
    # NumPy refuses a Python int that its own type cannot hold, masked or not.
    are_plain = all(isinstance(v.type, Int) and v.type.kinds <= {int, bool} for v, _ in operands)
    flags = [flag for _, lost in operands for flag in lost]
    whole = [mask for mask, lost in masks if are_plain and not lost]
    if flags and not any(mask.type.low >= 0 for mask in whole):
        is_sound = code.builder.not_(reduce(code.builder.or_, flags))
        for mask in whole:
            is_sound = code.builder.or_(is_sound, arithmetic.compare(code, ">=", mask, lift(0)).ir)
        code.check(is_sound, integers.TOO_LARGE)
    return operators.binary(code, op, operands[0][0], operands[1][0])


@handles(ast.UnaryOp)
def _unary(frame: Frame, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return comparison.negation(frame.code, frame.test(node.operand))
    return operators.unary(frame.code, _UNARY[type(node.op)], frame.evaluate(node.operand))


def _short_circuit(frame: Frame, first: Value, stops_if: bool, rest: Callable[[], Value]) -> Value:
    arms = (
        (lambda: without_none(frame.code, first, "a value"), rest)
        if stops_if
        else (rest, lambda: first)
    )
    return frame.branch(comparison.truth(frame.code, first), *arms)


@handles(ast.BoolOp)
def _and_or(frame: Frame, node: ast.BoolOp, use: Use) -> Value:
    is_or = isinstance(node.op, ast.Or)
    if use is not Use.VALUE and frame.narrows(node):
        return frame.branch_on(node, lambda: lift(True), lambda: lift(False))

    def rest(operands: list[ast.expr]) -> Value:
        narrows = len(operands) > 1 and frame.narrows(operands[0])
        if narrows and (decider := _value_after_test(frame, operands[0], is_or)):
            arms = decider, lambda: rest(operands[1:])
            return frame.branch_on(operands[0], *(arms if is_or else arms[::-1]))
        first = frame.evaluate(operands[0], Use.VALUE if use is Use.VALUE else Use.TRUTH)
        if len(operands) == 1:
            return first
        return _short_circuit(frame, first, is_or, lambda: rest(operands[1:]))

    return rest(node.values)


def _value_after_test(frame: Frame, node: ast.expr, outcome: bool) -> Callable[[], Value] | None:
    """What gives the value of an operand, where that follows from its truth."""
    match node:
        case ast.Name(name) | ast.NamedExpr(ast.Name(name)):
            if outcome:
                return lambda: without_none(frame.code, frame.read(name), "a value")
            return lambda: frame.read(name)
        case ast.UnaryOp(ast.Not()) | ast.Compare(_, [ast.Is() | ast.IsNot()]):
            return lambda: lift(outcome)
        case ast.Call(ast.Name("isinstance") as test) if known(frame.evaluate(test)) is isinstance:
            return lambda: lift(outcome)
    return None


@handles(ast.IfExp)
def _conditional(frame: Frame, node: ast.IfExp, use: Use) -> Value:
    return frame.branch_on(
        node.test,
        lambda: frame.evaluate(node.body, use),
        lambda: frame.evaluate(node.orelse, use),
    )


@handles(ast.Compare)
def _chain(frame: Frame, node: ast.Compare) -> Value:
    def rest(left: Value, at: int) -> Value:
        op, is_last = node.ops[at], at + 1 == len(node.ops)
        is_searched = is_last and isinstance(op, ast.In | ast.NotIn)
        operand = node.comparators[at]
        if is_searched and isinstance(operand, ast.Attribute) and operand.attr == "__dict__":
            holds = instance_dicts.has(frame.code, frame.evaluate(operand.value), left)
            return holds if isinstance(op, ast.In) else comparison.negation(frame.code, holds)
        right = _searched(frame, operand, left) if is_searched else frame.evaluate(operand)
        outcome = _compare(frame, op, left, right)
        return (
            outcome
            if is_last
            else _short_circuit(frame, outcome, False, lambda: rest(right, at + 1))
        )

    match node:
        case ast.Compare(
            ast.Attribute(a, "__dict__"),
            [ast.Eq() | ast.NotEq() as op],
            [ast.Attribute(b, "__dict__")],
        ):
            are_equal = instance_dicts.are_equal(frame.code, frame.evaluate(a), frame.evaluate(b))
            return (
                are_equal if isinstance(op, ast.Eq) else comparison.negation(frame.code, are_equal)
            )
    return rest(frame.evaluate(node.left), 0)


def _searched(frame: Frame, node: ast.expr, sought: Value) -> Value:
    """A set that is written out need not be built, unless a hash may decide."""
    code, items = frame.code, evaluate_to_read(frame, node, True)
    if isinstance(node, ast.Set) and is_tuple(items):
        both = make_tuple([items, sought]).type
        kinds = likeness.classes_within(code, both)
        own = sorted((kind for kind in kinds if not data.is_from_library(kind)), key=repr)
        is_hashable = kinds.isdisjoint((*data.LISTS, *data.DICTS, set)) and all(
            special.member(code, kind, "__hash__") is not None for kind in own
        )
        if not is_hashable or likeness.hash_may_decide(code, both):
            return sets.collect(code, items, role=node)
    return items


def _compare(frame: Frame, op: ast.cmpop, left: Value, right: Value) -> Value:
    code = frame.code
    if type(op) in _SIGNS:
        return operators.compare(code, _SIGNS[type(op)], left, right)
    if isinstance(op, ast.In | ast.NotIn):
        holds = operators.contains(code, right, left)
    else:
        holds = comparison.is_same(code, left, right)
    return comparison.negation(code, holds) if isinstance(op, ast.NotIn | ast.IsNot) else holds


@handles(ast.Subscript)
def _subscript(frame: Frame, node: ast.Subscript) -> Value:
    if isinstance(node.value, ast.Attribute) and node.value.attr == "__dict__":
        return instance_dicts.get(frame.code, *map(frame.evaluate, (node.value.value, node.slice)))
    first, container = len(frame.code.accesses), table_or_value(frame, node.value)
    if isinstance(node.value, ast.Name) and dicts.fills_itself(container):
        del frame.code.accesses[first:]
        return dicts.get_or_make(frame.code, container, frame.evaluate(node.slice))
    if known(container) is np.s_:
        return frame.evaluate(node.slice)
    kind = sequences.kind_of(container)
    if isinstance(node.slice, ast.Slice) and kind in (*lists.SLICEABLE, range):
        return _sliced(frame.code, container, *_bounds(frame, node.slice))
    return operators.get_item(frame.code, container, indexes_of(frame, node, container))


def indexes_of(frame: Frame, node: ast.Subscript, container: Value) -> list[Index]:
    parts = node.slice.elts if isinstance(node.slice, ast.Tuple) else [node.slice]
    if ast.Slice not in map(type, parts) or any(
        special.defines(frame.code, container, f"__{verb}item__") for verb in ("get", "set", "del")
    ):
        return [frame.evaluate(node.slice)]
    return [_slice(frame, p) if isinstance(p, ast.Slice) else frame.evaluate(p) for p in parts]


def _bounds(frame: Frame, node: ast.Slice) -> tuple[Value | None, Value | None, Value]:
    def bound(part: ast.expr | None) -> Value | None:
        value = frame.evaluate(part) if part else lift(None)
        return None if known(value) is None else sequences.as_index(frame.code, value)

    return bound(node.lower), bound(node.upper), bound(node.step) or lift(1)


def _slice(frame: Frame, node: ast.Slice) -> views.Slice:
    return slices.as_index(*_bounds(frame, node))


@handles(ast.Slice)
def _slice_object(frame: Frame, node: ast.Slice) -> Value:
    parts = node.lower, node.upper, node.step
    return slices.make(*(frame.evaluate(part) if part else NONE for part in parts))


def _sliced(
    code: Code, whole: Value, start: Value | None, stop: Value | None, step: Value
) -> Value:
    kind, given = sequences.kind_of(whole), (whole, start or NONE, stop or NONE, step)
    if kind is range:
        return standing_in(slice_stand_ins.range_slice)(code, *given)
    if slices.is_stride(step):
        return operators.get_item(code, whole, [views.Slice(start, stop, known(step))])
    return lists.collect(code, standing_in(slice_stand_ins.stepped)(code, *given), kind or list)


@handles(ast.Yield)
def _yield(frame: Frame, node: ast.Yield) -> Value:
    assert frame.sink
    frame.sink(frame.evaluate(node.value) if node.value else lift(None))
    return lift(None)
