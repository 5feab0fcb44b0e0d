"""A number as a machine word of some width, with a check where it may not fit."""

from collections.abc import Iterable

from llvmlite import ir

from outplay.compiler.codegen.code import Code
from outplay.compiler.types.catalog import (
    EXACT_IN_FLOAT,
    SIGNED,
    UNSIGNED,
    Float,
    Int,
    Interval,
    Value,
)
from outplay.compiler.types.llvm import F64, IR


def resize(code: Code, word: IR, bits: int, signed: bool) -> IR:
    if word.type.width == bits:
        return word
    target = ir.IntType(bits)
    if isinstance(word, ir.Constant) and isinstance(word.constant, int) and word.type.width < bits:
        return target(word.constant)
    if word.type.width > bits:
        return code.builder.trunc(word, target)
    return (code.builder.sext if signed else code.builder.zext)(word, target)


def bits_of(code: Code, value: Value, bits: int = 64) -> IR:
    """An integer modulo `2**bits`."""
    return resize(code, value.ir, bits, value.type.low < 0)


def integer(code: Code, word: IR, type_: Int) -> Value:
    """The integer of this type that an LLVM integer of any width holds."""
    if type_.low == type_.high:
        return Value(type_, (type_.parts[0](type_.low),))
    return Value(type_, (resize(code, word, type_.parts[0].width, type_.low < 0),))


def narrow(
    code: Code, value: Value, interval: Interval, what: str, widens: Iterable[str] = ()
) -> Value:
    """An integer, checked to lie in the interval."""
    type_ = value.type
    return confine(code, value.ir, type_, interval, what, widens)


def confine(
    code: Code, word: IR, type_: Int, interval: Interval, what: str, widens: Iterable[str] = ()
) -> Value:
    """As `narrow`, for a result that may be wider than any value can be."""
    low, high = max(type_.low, interval[0]), min(type_.high, interval[1])
    if low > high:
        code.fail(what, widens)
    builder = code.builder
    compare = builder.icmp_signed if type_.low < 0 else builder.icmp_unsigned
    if low > type_.low:
        code.check(compare(">=", word, word.type(low)), what, widens)
    if high < type_.high:
        code.check(compare("<=", word, word.type(high)), what, widens)
    return integer(code, word, Int(low, high, type_.kinds))


def as_float(code: Code, value: Value, exactly: bool = False) -> IR:
    """A number as a double: rounded as Python rounds it, or checked to need no rounding."""
    if isinstance(value.type, Float):
        return value.ir
    if exactly:
        value = narrow(code, value, EXACT_IN_FLOAT, "an integer too large to mix with floats")
    elif not value.type.within(UNSIGNED):
        value = narrow(code, value, SIGNED, "an integer too large to become a float")
    if value.type.low == value.type.high:
        return F64(float(value.type.low))
    convert = code.builder.sitofp if value.type.within(SIGNED) else code.builder.uitofp
    return convert(bits_of(code, value), F64)
