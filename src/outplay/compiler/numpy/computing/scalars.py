"""NumPy's scalar types and its functions of one element, which also map over arrays."""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.words import as_float
from outplay.compiler.library.numeric import foreign
from outplay.compiler.operations import arrays, operators
from outplay.compiler.operations.arrays import array_memory as memory
from outplay.compiler.operations.arrays.array_memory import cast
from outplay.compiler.operations.arrays.building import (
    as_array,
    as_operand,
    dtype_of,
    is_array_like,
)
from outplay.compiler.operations.arrays.traversal import require_fit
from outplay.compiler.operations.numbers import arithmetic, floats
from outplay.compiler.operations.numbers.arithmetic import boolean
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types.catalog import (
    FLOAT_KINDS,
    INTEGER_KINDS,
    NONE,
    Float,
    Int,
    Kinds,
    Value,
)
from outplay.compiler.types.values import is_number, known, lift
from outplay.compiler.unsupported import Unsupported

OnNumbers = Callable[..., Value]

_EXACT = {np.sqrt: "sqrt", np.floor: "floor", np.ceil: "ceil", np.trunc: "trunc", np.fabs: "fabs"}
_EXACT_DIGITS = 15
_FROM_NUMPY = (
    *(np.exp, np.exp2, np.expm1, np.log, np.log2, np.log10, np.log1p, np.cbrt, np.hypot),
    *(np.sin, np.cos, np.tan, np.arcsin, np.arccos, np.arctan, np.arctan2, np.power),
    *(np.sinh, np.cosh, np.tanh, np.arcsinh, np.arccosh, np.arctanh),
)


def _converted(kind: type, code: Code, value: Value, /) -> Value:
    if is_array_like(value) and not arrays.is_array(value):
        return memory.copy(code, as_array(code, value, kind))
    if not arrays.is_array(value):
        return cast(code, value, kind)
    is_same = (array := as_array(code, value)).type.kind is kind
    return array if is_same else memory.copy(code, array, kind, keeps_order=True)


for _kind in (INTEGER_KINDS | FLOAT_KINDS) - {int, bool, float}:
    implements(_kind)(functools.partial(_converted, _kind))


def _ufunc(function: Any, compute: OnNumbers, operands: int | None = None) -> Callable[..., Value]:
    """`compute(code, *numbers)` is given numbers that already have the result's type."""

    @implements(function)
    def implementation(code: Code, /, *values: Value) -> Value:
        if len(values) != (operands or function.nin):
            raise Unsupported(
                f"np.{function.__name__}() with these arguments", "pass only the numbers"
            )
        values = tuple(as_operand(code, value) for value in values)
        given = [arrays.element_kinds(code, value) for value in values]
        kinds = arithmetic.result_kinds(function, *given)
        kind = _widest(function, kinds)

        def on_numbers(*numbers: Value) -> Value:
            if function is np.arctan2:
                arithmetic.require_signed_zero(code, *numbers)
            result = compute(code, *(_promoted(code, number, kind, kinds) for number in numbers))
            return _with_kinds(code, result, kinds)

        if any(map(arrays.is_array, values)):
            require_fit(code, values, kinds)
            return arrays.elementwise(code, values, kinds, on_numbers)
        return on_numbers(*values)

    return implementation


def _widest(function: Any, kinds: Kinds) -> type:
    if np.float32 in kinds or np.bool_ in kinds:
        raise Unsupported(
            f"np.{function.__name__}() in float32 or bool", "convert with float() first"
        )
    return np.result_type(*kinds).type


def _promoted(code: Code, number: Value, kind: type, kinds: Kinds) -> Value:
    if len(kinds) > 1:
        # The type depends on the path taken. They all agree on a value that each can hold.
        for each in kinds & INTEGER_KINDS:
            if isinstance(number.type, Int):
                cast(code, number, each)
        as_float(code, number, exactly=True)
    return cast(code, number, kind)


def _with_kinds(code: Code, result: Value, kinds: Kinds) -> Value:
    if isinstance(result.type, Float):
        if len(kinds) > 1:
            arithmetic.require_exact(code, kinds, result.ir)
        return Value(Float(kinds), result.parts)
    for kind in kinds:
        result = cast(code, result, kind)
    return convert(code, result, Int(result.type.low, result.type.high, kinds))


def _as_float64(word: Any) -> Value:
    return Value(Float(frozenset({np.float64})), (word,))


def _exactly(name: str, code: Code, x: Value) -> Value:
    return x if isinstance(x.type, Int) else _as_float64(floats.intrinsic(code, name, x.ir))


def _by_numpy(function: Any, code: Code, *numbers: Value) -> Value:
    if isinstance(numbers[0].type, Int):
        return arithmetic.calculate(code, arithmetic.POWER, *numbers)  # only np.power keeps ints
    return _as_float64(foreign.call_numpy(code, function, [number.ir for number in numbers]))


def ordered(code: Code, x: Value) -> Value:
    if isinstance(x.type, Float):
        floats.require_not_nan(code, x.ir, "NaN in a NumPy comparison")
    return x


def _pick(sign: str, code: Code, a: Value, b: Value) -> Value:
    wins = arithmetic.compare(code, sign, ordered(code, a), ordered(code, b))
    return arithmetic.select(code, wins, a, b)


def _clip(code: Code, x: Value, low: Value, high: Value) -> Value:
    return _pick("<", code, _pick(">", code, x, low), high)


def _sign(code: Code, x: Value) -> Value:
    sides = [arithmetic.compare(code, sign, ordered(code, x), lift(0)) for sign in "><"]
    difference = arithmetic.calculate(
        code, arithmetic.SUBTRACT, *(arithmetic.to_int(code, s) for s in sides)
    )
    return difference if isinstance(x.type, Int) else _as_float64(as_float(code, difference))


for _function, _name in _EXACT.items():
    _ufunc(_function, functools.partial(_exactly, _name))
for _other in _FROM_NUMPY:
    _ufunc(_other, functools.partial(_by_numpy, _other))
_ufunc(np.rint, functools.partial(_exactly, "roundeven"))
_round_whole = _ufunc(np.round, functools.partial(_exactly, "roundeven"), operands=1)
_ufunc(np.absolute, arithmetic.absolute)
_ufunc(np.square, lambda code, x: arithmetic.calculate(code, arithmetic.MULTIPLY, x, x))
_ufunc(np.sign, _sign)
_maximum = _ufunc(np.maximum, functools.partial(_pick, ">"))
_minimum = _ufunc(np.minimum, functools.partial(_pick, "<"))
_clip_both = _ufunc(np.clip, _clip, operands=3)


@method("clip", np.ndarray)
def _clip_method(code: Code, x: Value, /, min: Value = NONE, max: Value = NONE) -> Value:
    if known(max) is None:
        return _maximum(code, x, min)
    return _minimum(code, x, max) if known(min) is None else _clip_both(code, x, min, max)


@implements(np.clip)
def _clip_function(code: Code, x: Value, /, a_min: Value, a_max: Value) -> Value:
    # A Python number becomes an array here, and so has a say in the result's dtype.
    if is_number(x) and (known(a_min) is None or known(a_max) is None):
        x = cast(code, x, dtype_of(x))
    return _clip_method(code, x, a_min, a_max)


@implements(np.round, np.around)
@method("round", np.ndarray)
def _round(code: Code, x: Value, /, decimals: Value | None = None) -> Value:
    digits = known(decimals or lift(0))
    if type(digits) is int and digits == 0:
        return _round_whole(code, x)
    x = as_operand(code, x)
    is_double = arrays.element_kinds(code, x) <= {float, np.float64}
    if type(digits) is not int or not 0 < digits <= _EXACT_DIGITS or not is_double:
        raise Unsupported("np.round() to these digits", "round float64 to a few fixed places")
    scale = lift(np.float64(10**digits))
    scaled = _round_whole(code, operators.binary(code, arithmetic.MULTIPLY, x, scale))
    return operators.binary(code, arithmetic.DIVIDE, scaled, scale)


def _predicate(function: Any, holds: Callable[[Code, Any], Any]) -> None:
    @implements(function)
    def implementation(code: Code, value: Value, /) -> Value:
        kinds = frozenset({np.bool_})

        def test(number: Value) -> Value:
            return boolean(holds(code, as_float(code, number)), kinds)

        arrays.element_kinds(code, value)
        return (
            arrays.elementwise(code, [value], kinds, test)
            if arrays.is_array(value)
            else test(value)
        )


_predicate(np.isnan, floats.is_nan)
_predicate(np.isfinite, floats.is_finite)
_predicate(
    np.isinf,
    lambda code, x: code.builder.not_(
        code.builder.or_(floats.is_nan(code, x), floats.is_finite(code, x))
    ),
)
