"""The built-in functions on numbers, and the `math` module."""

import functools
import math
from collections.abc import Callable
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import as_float, integer, narrow
from outplay.compiler.library import stand_ins
from outplay.compiler.library.iterators.folds import fold
from outplay.compiler.library.numeric import foreign
from outplay.compiler.library.text import decimals, text_stand_ins
from outplay.compiler.operations import (
    arrays,
    atoms,
    comparison,
    operators,
    overloading,
    sequences,
    special,
)
from outplay.compiler.operations.containers import strings
from outplay.compiler.operations.numbers import arithmetic, floats
from outplay.compiler.operations.numbers.arithmetic import boolean
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.registry import implements, method, stop_unless
from outplay.compiler.types.catalog import FLOAT, SIGNED, Float, Int, Value
from outplay.compiler.types.llvm import F64, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import is_number, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

_OUT_OF_DOMAIN = "a function of `math` with no finite value here"
# CPython passes these straight to the C library.
_IN_C_LIBRARY = (
    *("exp", "expm1", "log2", "log10", "log1p", "sin", "cos", "tan", "asin", "acos", "atan"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "erf", "erfc", "exp2", "cbrt"),
)


def number(value: Value) -> Value:
    if not is_number(value):
        raise Unsupported(f"{value.type.noun} in place of a number", "pass a number")
    return value


def _double(code: Code, value: Value) -> IR:
    if own := special.call(code, "__float__", value):
        return special.require_kind(code, own, float, "__float__").ir
    if special.defines(code, value, "__index__"):
        value = sequences.as_index(code, value)
    return as_float(code, number(atoms.as_number(code, value)))


implements(abs)(lambda code, value, /: operators.unary(code, abs, value))
implements(bool)(lambda code, value=comparison.FALSE, /: comparison.truth(code, value))


@implements(pow)
def _power(code: Code, a: Value, b: Value, modulus: Value | None = None, /) -> Value:
    if modulus:
        return functions.standing_in(_modular_power)(code, a, b, modulus)
    return operators.binary(code, arithmetic.POWER, a, b)


def _modular_power(base: int, exponent: int, modulus: int) -> int:
    stop_unless(type(base) is int and type(exponent) is int and type(modulus) is int)
    stop_unless(exponent >= 0 and modulus != 0)
    result = 1 % modulus
    while exponent:
        base %= modulus
        if exponent & 1:
            result = result * base % modulus
        base, exponent = base * base, exponent >> 1
    return result


@method("is_integer", Float)
def _is_integer(code: Code, value: Value, /) -> Value:
    if value.type.kinds - {float, np.float64}:
        raise Unsupported("is_integer() on this number", "compare it with its int()")
    is_whole = code.builder.fcmp_ordered("==", floats.intrinsic(code, "floor", value.ir), value.ir)
    return boolean(code.builder.and_(is_whole, floats.is_finite(code, value.ir)))


@implements(int)
def _int(code: Code, value: Value | None = None, /, base: Value | None = None) -> Value:
    if value is None:
        return code.fail("int() of a base alone") if base else lift(0)
    if base:
        read = functions.standing_in(text_stand_ins.from_base)
        return read(code, strings.require_text(value), sequences.as_index(code, base))
    if own := special.call(code, "__int__", value):
        return special.require_kind(code, own, int, "__int__")
    if not atoms_of(value.type) and special.defines(code, value, "__index__"):
        return sequences.as_index(code, value)
    if atoms_of(value.type):
        return atoms.tabulate(code, int, value)
    if sequences.kind_of(value) is str:
        return functions.standing_in(stand_ins.whole_number)(code, value)
    return arithmetic.to_int(code, number(value))


@implements(float)
def _float(code: Code, value: Value | None = None, /) -> Value:
    if value is None:
        return lift(0.0)
    if atoms_of(value.type) and not special.defines(code, value, "__float__"):
        return atoms.tabulate(code, float, value)
    return Value(FLOAT, (_double(code, value),))


@implements(divmod)
def _divmod(code: Code, a: Value, b: Value, /) -> Value:
    def of_numbers(a: Value, b: Value) -> Value:
        a, b = (x if arrays.is_array(x) else number(atoms.as_number(code, x)) for x in (a, b))
        pair = arithmetic.FLOOR_DIVIDE, arithmetic.MODULO
        return make_tuple([operators.binary(code, op, a, b) for op in pair])

    return overloading.binary(code, "divmod", a, b, of_numbers)


@implements(round)
def _round(code: Code, value: Value, /, ndigits: Value | None = None) -> Value:
    if ndigits is None:
        return _round_half_even(code, value)
    if known(ndigits) is not None and (own := special.call(code, "__round__", value, ndigits)):
        return own
    if number(value).type.kinds == {int} and sequences.as_index(code, ndigits).type.low >= 0:
        return value
    if value.type.kinds == {int, float}:
        code.need_one_class("round() to digits on a number that may be an integer or a float")
    if value.type.kinds != {float}:
        raise Unsupported("round() to digits on anything but a float", "convert with float() first")
    digits = narrow(code, sequences.as_index(code, ndigits), (-400, 400), "too many digits")
    if digits.type.within((0, decimals.MOST_PLACES)):
        return functions.standing_in(decimals.to_places)(code, value, digits)
    return _through_python(_round_to_digits, code, value, digits)


def _round_to_digits(value: float, digits: float) -> float:
    return round(value, int(digits))


def _rounding(function: Callable[[Any], Any], intrinsic: str) -> Callable[[Code, Value], Value]:
    def round_off(code: Code, value: Value, /) -> Value:
        if own := special.call(code, f"__{function.__name__}__", value):
            return own
        value = atoms.as_number(code, value)
        if arithmetic.result_kinds(function, number(value).type.kinds) - {bool} - {int}:
            raise Unsupported(f"{function.__name__}() on this number", "convert with float() first")
        if not value.type.kinds <= {int, bool, float}:
            as_float(code, value, exactly=True)  # NumPy's integers go by way of a float
        return arithmetic.to_int(code, value, intrinsic)

    return round_off


_round_half_even = _rounding(round, "roundeven")
implements(math.floor)(_rounding(math.floor, "floor"))
implements(math.ceil)(_rounding(math.ceil, "ceil"))
implements(math.trunc)(_rounding(math.trunc, "trunc"))


def _finite(code: Code, result: IR) -> Value:
    code.check(floats.is_finite(code, result), _OUT_OF_DOMAIN)
    return Value(FLOAT, (result,))


def _from_c_library(name: str, code: Code, value: Value, /) -> Value:
    return _finite(code, floats.library_call(code, name, _double(code, value)))


for _name in _IN_C_LIBRARY:
    implements(getattr(math, _name))(functools.partial(_from_c_library, _name))


@implements(math.sqrt)
def _sqrt(code: Code, value: Value, /) -> Value:
    return _finite(code, floats.intrinsic(code, "sqrt", _double(code, value)))


@implements(math.fabs)
def _fabs(code: Code, value: Value, /) -> Value:
    return Value(FLOAT, (floats.intrinsic(code, "fabs", _double(code, value)),))


@implements(math.log)
def _log(code: Code, value: Value, base: Value | None = None, /) -> Value:
    logs = [_from_c_library("log", code, each) for each in (value, base) if each]
    return Value(FLOAT, (floats.divide(code, logs[0].ir, logs[1].ir),)) if base else logs[0]


@implements(math.pow)
def _pow(code: Code, a: Value, b: Value, /) -> Value:
    return Value(FLOAT, (floats.power(code, _double(code, a), _double(code, b)),))


@implements(math.fmod)
def _fmod(code: Code, a: Value, b: Value, /) -> Value:
    return _finite(code, floats.library_call(code, "fmod", _double(code, a), _double(code, b)))


@implements(math.atan2)
def _atan2(code: Code, y: Value, x: Value, /) -> Value:
    arithmetic.require_signed_zero(code, y, x)
    return _finite(code, floats.library_call(code, "atan2", _double(code, y), _double(code, x)))


@implements(math.copysign)
def _copysign(code: Code, size: Value, sign: Value, /) -> Value:
    floats.require_not_nan(code, _double(code, sign), "the sign of NaN")
    arithmetic.require_signed_zero(code, sign)
    return Value(
        FLOAT, (floats.intrinsic(code, "copysign", _double(code, size), _double(code, sign)),)
    )


@implements(math.degrees)
def _degrees(code: Code, angle: Value, /) -> Value:
    return Value(FLOAT, (code.builder.fmul(_double(code, angle), F64(180.0 / math.pi)),))


@implements(math.radians)
def _radians(code: Code, angle: Value, /) -> Value:
    return Value(FLOAT, (code.builder.fmul(_double(code, angle), F64(math.pi / 180.0)),))


implements(math.isnan)(lambda code, x, /: boolean(floats.is_nan(code, _double(code, x))))
implements(math.isfinite)(lambda code, x, /: boolean(floats.is_finite(code, _double(code, x))))


@implements(math.isinf)
def _isinf(code: Code, value: Value, /) -> Value:
    size = floats.intrinsic(code, "fabs", _double(code, value))
    return boolean(code.builder.fcmp_ordered("==", size, F64(math.inf)))


def _through_python(function: Callable[..., float], code: Code, /, *values: Value) -> Value:
    return _finite(code, foreign.call_python(code, function, [_double(code, v) for v in values]))


# CPython has algorithms of its own for these.
for _function in (math.hypot, math.gamma, math.lgamma, math.remainder):
    implements(_function)(functools.partial(_through_python, _function))


@implements(math.dist)
def _dist(code: Code, a: Value, b: Value, /) -> Value:
    count = known(sequences.length_of(code, a))
    if not isinstance(count, int):
        raise Unsupported("math.dist() on lists of unknown length", "pass tuples")
    pairs = zip(sequences.unpack(code, a, count), sequences.unpack(code, b, count), strict=True)
    gaps = [
        Value(FLOAT, (code.builder.fsub(_double(code, x), _double(code, y)),)) for x, y in pairs
    ]
    return _through_python(math.hypot, code, *gaps)


@implements(math.prod)
def _prod(code: Code, iterable: Value, /, *, start: Value | None = None) -> Value:
    def times(a: Value, b: Value) -> Value:
        return arithmetic.calculate(code, arithmetic.MULTIPLY, number(a), number(b))

    return fold(code, iterable, start or lift(1), times)


def _natural(code: Code, value: Value, most: int, what: str) -> Value:
    return narrow(code, sequences.as_index(code, value), (0, most), what)


@implements(math.isqrt)
def _isqrt(code: Code, value: Value, /) -> Value:
    # Up to here, the root of a float rounds down to the right integer.
    value = _natural(code, value, 2**52, "math.isqrt() of a negative or huge number")
    root = code.builder.fptosi(floats.intrinsic(code, "sqrt", as_float(code, value)), I64)
    return integer(code, root, Int(math.isqrt(value.type.low), math.isqrt(value.type.high)))


_FACTORIALS = tuple(map(math.factorial, range(34)))
_BINOMIALS = tuple(tuple(math.comb(n, k) for k in range(67)) for n in range(67))


@implements(math.factorial)
def _factorial(code: Code, n: Value, /) -> Value:
    index = _natural(code, n, len(_FACTORIALS) - 1, "a negative or huge factorial")
    return sequences.item(code, lift(_FACTORIALS), index)


@implements(math.comb)
def _comb(code: Code, n: Value, k: Value, /) -> Value:
    row, column = (_natural(code, x, len(_BINOMIALS) - 1, "a huge binomial") for x in (n, k))
    return sequences.item(code, sequences.item(code, lift(_BINOMIALS), row), column)


@implements(math.gcd)
def _gcd_of_all(code: Code, /, *numbers: Value) -> Value:
    first, *others = (lift(0), lift(0), *numbers)[-max(len(numbers), 2) :]
    return functools.reduce(functools.partial(_gcd, code), others, first)


def _gcd(code: Code, a: Value, b: Value, /) -> Value:
    builder = code.builder
    sizes = [
        _natural(
            code, arithmetic.absolute(code, sequences.as_index(code, x)), SIGNED[1], "a huge gcd"
        )
        for x in (a, b)
    ]
    larger, smaller = code.local(I64), code.local(I64)
    code.write(sizes[0].ir, larger)
    code.write(sizes[1].ir, smaller)

    def euclid(_: IR) -> None:
        x, y = code.read(I64, larger), code.read(I64, smaller)
        code.write(y, larger)
        code.write(builder.urem(x, y), smaller)

    code.count(lambda _: builder.icmp_signed("!=", code.read(I64, smaller), I64(0)), euclid)
    return integer(code, code.read(I64, larger), Int(0, max(size.type.high for size in sizes)))
