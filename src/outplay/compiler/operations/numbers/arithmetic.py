"""Arithmetic on numbers of any kind: Python's ints, bools and floats, and NumPy's scalars."""

import functools
import itertools
import math
import operator
import warnings
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.flow import Register, choose
from outplay.compiler.codegen.words import as_float, bits_of, confine, narrow
from outplay.compiler.operations.numbers import floats, integers
from outplay.compiler.types.catalog import (
    BOOL,
    EXACT_IN_FLOAT,
    FLOAT_KINDS,
    INTEGER_KINDS,
    SIGNED,
    WIDE,
    Float,
    Int,
    Kinds,
    Value,
    limits_of,
)
from outplay.compiler.types.llvm import F64, I64, IR
from outplay.compiler.types.values import UNKNOWN, known, lift
from outplay.compiler.unsupported import Unsupported

OUT_OF_DTYPE = "a number outside the range of its NumPy type"
_SMALL_EXPONENT = 4


@dataclass(frozen=True)
class Operator:
    symbol: str
    python: Callable[[Any, Any], Any]
    on_integers: Callable[..., integers.Exact] | None
    on_floats: Callable[[Code, IR, IR], IR] | None


def _instruction(name: str) -> Callable[[Code, IR, IR], IR]:
    return lambda code, a, b: getattr(code.builder, name)(a, b)


def _integer_power(code: Code, base: Value, exponent: Value, may_stop: bool) -> integers.Exact:
    exponent = narrow(code, exponent, (0, WIDE[1]), "an integer to a negative power")
    one = lift(1)

    def times_base(value: Value) -> Value:
        return integers.settle(code, integers.multiply(code, value, base, may_stop))

    if known(base) == 2:
        return integers.shift_left(code, one, exponent)
    if known(base) == -1:
        odd = integers.settle(code, integers.bit_and(code, exponent, one))
        return integers.subtract(code, one, integers.settle(code, integers.add(code, odd, odd)))
    if exponent.type.low == exponent.type.high <= _SMALL_EXPONENT:
        result = one
        for _ in range(exponent.type.low):
            result = times_base(result)
    else:
        product = Register(code, "power", one)
        times = bits_of(code, narrow(code, exponent, (0, 127), integers.TOO_LARGE))
        code.repeat(times, lambda _: product.set(times_base(product.get())))
        result = product.get()
    return integers.Exact(result.ir, result.type)


ADD = Operator("+", operator.add, integers.add, _instruction("fadd"))
SUBTRACT = Operator("-", operator.sub, integers.subtract, _instruction("fsub"))
MULTIPLY = Operator("*", operator.mul, integers.multiply, _instruction("fmul"))
DIVIDE = Operator("/", operator.truediv, None, floats.divide)
FLOOR_DIVIDE = Operator("//", operator.floordiv, integers.floor_divide, floats.floor_divide)
MODULO = Operator("%", operator.mod, integers.modulo, floats.modulo)
POWER = Operator("**", operator.pow, _integer_power, floats.power)
SHIFT_LEFT = Operator("<<", operator.lshift, integers.shift_left, None)
SHIFT_RIGHT = Operator(">>", operator.rshift, integers.shift_right, None)
AND = Operator("&", operator.and_, integers.bit_and, None)
OR = Operator("|", operator.or_, integers.bit_or, None)
XOR = Operator("^", operator.xor, integers.bit_xor, None)


@functools.cache
def result_kinds(function: Callable[..., Any], *operands: Kinds) -> Kinds:
    """The classes that a result can have. Python and NumPy are asked, so their rules hold."""
    kinds = set()
    for combination in itertools.product(*operands):
        try:
            with warnings.catch_warnings(action="ignore"):
                kinds.add(type(function(*(kind(1) for kind in combination))))
        except TypeError:
            kinds.add(TypeError)
        if not kinds <= INTEGER_KINDS | FLOAT_KINDS:
            names = " and ".join(kind.__name__ for kind in combination)
            raise Unsupported(
                f"`{function.__name__}` on {names}", "convert with int() or float() first"
            )
    return frozenset(kinds)


def calculate(code: Code, op: Operator, a: Value, b: Value) -> Value:
    kinds = result_kinds(op.python, a.type.kinds, b.type.kinds)
    if op is POWER and kinds == {int} and b.type.high < 0:
        kinds = Float.kinds
    if kinds <= INTEGER_KINDS:
        return _on_integers(code, op, a, b, kinds)
    if op.on_floats is None or (
        np.float32 in kinds and (len(kinds) > 1 or op.symbol not in "+-*/")
    ):
        raise Unsupported(f"`{op.symbol}` on these kinds of number", "convert with float() first")
    return _on_floats(code, op, a, b, kinds)


def _on_integers(code: Code, op: Operator, a: Value, b: Value, kinds: Kinds) -> Value:
    assert op.on_integers
    numpy_kinds = kinds - {int, bool}
    if not numpy_kinds:
        return integers.settle(code, op.on_integers(code, a, b, True), kinds)
    if kinds == {np.bool_} and op is ADD:
        return integers.settle(code, integers.bit_or(code, a, b), kinds)
    limits = _common_limits(numpy_kinds)
    # NumPy refuses a Python int that the result's type cannot hold.
    a, b = (narrow(code, x, limits, OUT_OF_DTYPE) if int in x.type.kinds else x for x in (a, b))
    return _fit_to_numpy(code, op.on_integers(code, a, b, False), kinds)


def _common_limits(kinds: Kinds) -> tuple[int, int]:
    lows, highs = zip(*map(limits_of, kinds), strict=True)
    return max(lows), min(highs)


def _fit_to_numpy(code: Code, result: integers.Exact, kinds: Kinds) -> Value:
    """Wrap around. If the type depends on the path taken, a result must need no wrapping."""
    limits = _common_limits(kinds - {bool})
    if len(kinds) == 1:
        return integers.wrap(code, result, Int(*limits, kinds))
    return confine(code, result.word, replace(result.range, kinds=kinds), limits, OUT_OF_DTYPE)


def _on_floats(code: Code, op: Operator, a: Value, b: Value, kinds: Kinds) -> Value:
    assert op.on_floats
    x, y = known(a), known(b)
    if x is not UNKNOWN and y is not UNKNOWN and op.symbol in "+-*" and kinds == {float}:
        return lift(op.python(x, y))
    may_be_whole = all(operand.type.kinds & INTEGER_KINDS for operand in (a, b))
    operands = [as_float(code, operand, exactly=may_be_whole) for operand in (a, b)]
    if np.float32 in kinds:
        singles = [floats.to_single(code, operand) for operand in operands]
        return Value(Float(kinds), (floats.to_single(code, op.on_floats(code, *singles)),))
    result = op.on_floats(code, *operands)
    require_exact(code, kinds, result, *operands)
    return Value(Float(kinds), (result,))


def require_exact(code: Code, kinds: Kinds, *numbers: IR) -> None:
    """A float that stands for an integer must stay where the two behave alike."""
    if whole := kinds & INTEGER_KINDS:
        builder = code.builder
        low, high = _common_limits(whole - {bool} | {int})
        low, high = max(low, EXACT_IN_FLOAT[0] + 1), min(high, EXACT_IN_FLOAT[1] - 1)
        for number in numbers if whole - {int, bool} else numbers[:1]:
            above = builder.fcmp_ordered(">=", number, F64(low))
            inside = builder.and_(above, builder.fcmp_ordered("<=", number, F64(high)))
            is_endless = builder.not_(floats.is_finite(code, number))
            code.check(builder.or_(inside, is_endless), "an integer too large to mix with floats")


def require_signed_zero(code: Code, *numbers: Value) -> None:
    """An integer has no negative zero, so a float that may stand for one has no sure sign there."""
    for number in numbers:
        if isinstance(number.type, Float) and number.type.kinds & INTEGER_KINDS:
            is_zero = code.builder.fcmp_ordered("==", number.ir, F64(0.0))
            what = "the sign of a zero that may be an integer"
            code.only_if(is_zero, functools.partial(code.need_one_class, what))


def negate(code: Code, value: Value) -> Value:
    kinds = result_kinds(operator.neg, value.type.kinds)
    if isinstance(value.type, Int):
        return _fit(code, integers.subtract(code, lift(0), value, kinds == {int}), kinds)
    if (constant := known(value)) is not UNKNOWN:
        return lift(-constant)
    return _float_result(code, code.builder.fneg(value.ir), kinds)


def _float_result(code: Code, number: IR, kinds: Kinds) -> Value:
    require_exact(code, kinds - {int, bool}, number)
    return Value(Float(kinds), (number,))


def _fit(code: Code, result: integers.Exact, kinds: Kinds) -> Value:
    return (
        integers.settle(code, result, kinds)
        if kinds == {int}
        else _fit_to_numpy(code, result, kinds)
    )


def unchanged(code: Code, value: Value) -> Value:
    """Unary plus, which only turns a bool into an int."""
    kinds = result_kinds(operator.pos, value.type.kinds)
    return convert(code, value, replace(value.type, kinds=kinds))


def invert(code: Code, value: Value) -> Value:
    kinds = result_kinds(operator.invert, value.type.kinds)
    if kinds == {np.bool_}:
        return integers.settle(code, integers.bit_xor(code, value, lift(1)), kinds)
    return _fit(code, integers.subtract(code, lift(-1), value, False), kinds)


def absolute(code: Code, value: Value) -> Value:
    type_ = value.type
    kinds = result_kinds(abs, type_.kinds)
    if isinstance(type_, Float):
        return _float_result(code, floats.intrinsic(code, "fabs", value.ir), kinds)
    if type_.low >= 0:
        return convert(code, value, replace(type_, kinds=kinds))
    negated = integers.subtract(code, lift(0), value, kinds == {int})
    bits = max(negated.word.type.width, value.ir.type.width)
    flipped = bits_of(code, Value(negated.range, (negated.word,)), bits)
    is_negative = code.builder.icmp_signed("<", value.ir, value.ir.type(0))
    word = code.builder.select(is_negative, flipped, bits_of(code, value, bits))
    sizes = Int(max(-type_.high, 0), max(negated.range.high, type_.high))
    return _fit(code, integers.Exact(word, sizes), kinds)


def compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    kinds = result_kinds(operator.lt, a.type.kinds, b.type.kinds)
    if isinstance(a.type, Int) and isinstance(b.type, Int):
        if np.bool_ in a.type.kinds | b.type.kinds:
            a, b = (
                narrow(code, x, SIGNED, OUT_OF_DTYPE) if int in x.type.kinds else x for x in (a, b)
            )
        return boolean(integers.compare(code, sign, a, b), kinds)
    x, y = known(a), known(b)
    if x is not UNKNOWN and y is not UNKNOWN:
        return lift(integers.RELATIONS[sign](x, y))
    is_endless = any(isinstance(each, float) and math.isinf(each) for each in (x, y))
    operands = [as_float(code, operand, exactly=not is_endless) for operand in (a, b)]
    promoted = result_kinds(operator.add, a.type.kinds, b.type.kinds)
    if promoted == {np.float32}:
        operands = [floats.to_single(code, operand) for operand in operands]
    elif np.float32 in promoted:
        _require_singles(code, operands)
    instruction = code.builder.fcmp_unordered if sign == "!=" else code.builder.fcmp_ordered
    return boolean(instruction(sign, *operands), kinds)


def _require_singles(code: Code, operands: list[IR]) -> None:
    for operand in operands:
        is_single = code.builder.fcmp_ordered("==", floats.to_single(code, operand), operand)
        code.check(is_single, "a comparison of float32 with a finer float")


def boolean(outcome: IR | bool, kinds: Kinds = BOOL.kinds) -> Value:
    if isinstance(outcome, bool):
        return Value(Int(int(outcome), int(outcome), kinds), lift(outcome).parts)
    return Value(Int(0, 1, kinds), (outcome,))


def to_int(code: Code, value: Value, rounding: str = "trunc") -> Value:
    """A number as a Python int, rounded by this LLVM intrinsic."""
    if isinstance(value.type, Int):
        return convert(code, value, replace(value.type, kinds=Int.kinds))
    whole = floats.intrinsic(code, rounding, value.ir)
    fits = code.builder.fcmp_ordered("<", floats.intrinsic(code, "fabs", whole), F64(2.0**63))
    code.check(fits, "a float too large to become an integer")
    return Value(Int(1 - 2**63, 2**63 - 1), (code.builder.fptosi(whole, I64),))


def select(code: Code, condition: Value, yes: Value, no: Value) -> Value:
    """One of two values that are both at hand."""
    if condition.type.low == condition.type.high:
        return yes if condition.type.low else no
    return choose(code, condition.ir, lambda: yes, lambda: no)
