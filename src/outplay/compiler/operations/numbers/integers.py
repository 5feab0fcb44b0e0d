"""Integer operators, by range analysis.

Each works out the range of its exact result, and computes in a word that holds that range. So
`x & -x` and `1 << 63` mean what they do in Python, and most results need no check at all.
"""

import itertools
import operator
from collections.abc import Callable
from typing import Any, NamedTuple

from llvmlite import ir

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.unit import ARITHMETIC
from outplay.compiler.codegen.words import bits_of, confine, integer, narrow
from outplay.compiler.types.catalog import SIGNED, UNSIGNED, WIDE, Int, Value
from outplay.compiler.types.llvm import I1, I64, I128, IR, declare

TOO_LARGE = "an integer of more than 127 bits"
NEGATIVE_SHIFT = "a shift by a negative count"
ZERO_DIVISOR = "a division by zero"

_I256 = ir.IntType(256)


class Exact(NamedTuple):
    """A result before it is fitted to a type. Its word has up to 256 bits."""

    word: IR
    range: Int


def settle(code: Code, result: Exact, kinds: frozenset[type] = Int.kinds) -> Value:
    word, type_ = result.word, Int(result.range.low, result.range.high, kinds)
    if code.overflows is None or type_.within(WIDE):
        return confine(code, word, type_, WIDE, TOO_LARGE)
    low_bits = code.builder.trunc(word, I128)
    code.overflows.append(code.builder.icmp_signed("!=", code.builder.sext(low_bits, _I256), word))
    return Value(Int(*WIDE, kinds), (low_bits,))


def _width(*ranges: Int) -> int:
    """The narrowest word in which all these ranges can be read in one way."""
    if any(all(each.within(interval) for each in ranges) for interval in (SIGNED, UNSIGNED)):
        return 64
    return 128 if all(each.within(WIDE) for each in ranges) else 256


def _corners(function: Callable[[int, int], int], a: Int, b: Int) -> Int:
    results = list(itertools.starmap(function, itertools.product((a.low, a.high), (b.low, b.high))))
    return Int(min(results), max(results))


def _modular(code: Code, instruction: str, a: Value, b: Value, result: Int) -> Exact:
    """An operation whose low bits depend only on the operands' low bits."""
    bits = _width(result)
    word = getattr(code.builder, instruction)(bits_of(code, a, bits), bits_of(code, b, bits))
    return Exact(word, result)


def _ring(name: str) -> Callable[..., Exact]:
    def operate(code: Code, a: Value, b: Value, may_stop: bool = True) -> Exact:
        result = _corners(getattr(operator, name), a.type, b.type)
        is_counting = a.type.within(SIGNED) and b.type.within(SIGNED) and not result.within(SIGNED)
        if not is_counting or result.low == result.high or not may_stop or _is_wide(code):
            return _modular(code, name, a, b, result)
        # Counters and indexes stay in 64 bits. If one ever overflows, all is compiled again wider.
        shape = ir.LiteralStructType([I64, I1])
        pair = code.call(
            f"llvm.s{name}.with.overflow.i64", shape, bits_of(code, a), bits_of(code, b)
        )
        code.check(code.builder.not_(code.builder.extract_value(pair, 1)), TOO_LARGE, [ARITHMETIC])
        low, high = (min(max(bound, SIGNED[0]), SIGNED[1]) for bound in (result.low, result.high))
        return Exact(code.builder.extract_value(pair, 0), Int(low, high))

    return operate


def _is_wide(code: Code) -> bool:
    return code.overflows is not None or ARITHMETIC in code.unit.wide


add, subtract, multiply = _ring("add"), _ring("sub"), _ring("mul")


def _bitwise(instruction: str) -> Callable[..., Exact]:
    def operate(code: Code, a: Value, b: Value, may_stop: bool = True) -> Exact:
        x, y = a.type, b.type
        bounds = x.low, x.high, y.low, y.high
        span = 1 << max(max(bound, ~bound).bit_length() for bound in bounds)
        natural = [each.high for each in (x, y) if each.low >= 0]
        if x.low == x.high and y.low == y.high:
            result = _corners(getattr(operator, instruction), x, y)
        elif instruction == "and_" and natural:
            result = Int(0, min(natural))
        else:
            result = Int(0 if len(natural) == 2 else -span, span - 1)
        return _modular(code, instruction, a, b, result)

    return operate


bit_and, bit_or, bit_xor = _bitwise("and_"), _bitwise("or_"), _bitwise("xor")


def shift_left(code: Code, a: Value, b: Value, may_stop: bool = True) -> Exact:
    count = narrow(code, b, (0, WIDE[1]), NEGATIVE_SHIFT)
    if count.type.low < 64 and count.type.high > 127 and ARITHMETIC not in code.unit.wide:
        # Nothing bounds this count, but it is nearly always a square of a 64-bit board.
        count = narrow(code, count, (0, 63), TOO_LARGE, [ARITHMETIC])
    if code.overflows is not None and count.type.high > 127:
        # Under a mask, 128 places lose all the low bits, as any more would.
        word = code.call("llvm.umin.i128", I128, bits_of(code, count, 128), I128(128))
        count = integer(code, word, Int(min(count.type.low, 128), 128))
    else:
        count = narrow(code, count, (0, 127), TOO_LARGE)
    result = _corners(operator.lshift, a.type, count.type)
    bits = max(_width(result), 64 << (count.type.high > 63) + (count.type.high > 127))
    return Exact(code.builder.shl(bits_of(code, a, bits), bits_of(code, count, bits)), result)


def shift_right(code: Code, a: Value, b: Value, may_stop: bool = True) -> Exact:
    builder = code.builder
    count = narrow(code, b, (0, WIDE[1]), NEGATIVE_SHIFT)
    low, high = (min(bound, 128) for bound in (count.type.low, count.type.high))
    result = _corners(operator.rshift, a.type, Int(low, high))
    bits = _width(a.type)
    word, places = bits_of(code, a, bits), bits_of(code, count, bits)
    shift = builder.ashr if a.type.low < 0 else builder.lshr
    shifted = shift(word, places)
    if high >= bits:
        # The machine leaves a shift by a whole word undefined.
        in_word = builder.icmp_unsigned("<", count.ir, count.ir.type(bits))
        beyond = builder.ashr(word, word.type(bits - 1)) if a.type.low < 0 else word.type(0)
        shifted = builder.select(in_word, shifted, beyond)
    return Exact(shifted, result)


def floor_divide(code: Code, a: Value, b: Value, may_stop: bool = True) -> Exact:
    return _divide(code, a, b)[0]


def modulo(code: Code, a: Value, b: Value, may_stop: bool = True) -> Exact:
    return _divide(code, a, b)[1]


def _divide(code: Code, a: Value, b: Value) -> tuple[Exact, Exact]:
    builder, x, y = code.builder, a.type, b.type
    if y.low == y.high == 0:
        code.fail(ZERO_DIVISOR)
    if y.low <= 0 <= y.high:
        code.check(builder.icmp_unsigned("!=", b.ir, b.ir.type(0)), ZERO_DIVISOR)
    quotients, remainders = _division_ranges(x, y)
    bits = _width(x, y, quotients)
    top, bottom = bits_of(code, a, bits), bits_of(code, b, bits)
    if y.low == y.high > 0 and y.low & (y.low - 1) == 0:
        shift = builder.ashr if x.low < 0 else builder.lshr
        quotient = shift(top, top.type(y.low.bit_length() - 1))
        remainder = builder.and_(top, top.type(y.low - 1))
    elif bits == 64 and x.low >= 0 and y.low >= 0:
        quotient, remainder = builder.udiv(top, bottom), builder.urem(top, bottom)
    else:
        quotient = _truncated_quotient(code, a, b, bits)
        remainder = builder.sub(top, builder.mul(quotient, bottom))
        # The machine rounds toward zero, and Python down.
        signs_differ = builder.icmp_signed("<", builder.xor(remainder, bottom), top.type(0))
        is_off = builder.and_(builder.icmp_signed("!=", remainder, top.type(0)), signs_differ)
        quotient = builder.sub(quotient, builder.zext(is_off, top.type))
        remainder = builder.select(is_off, builder.add(remainder, bottom), remainder)
    return Exact(quotient, quotients), Exact(remainder, remainders)


def _division_ranges(x: Int, y: Int) -> tuple[Int, Int]:
    divisors = [each for each in (y.low, -1, 1, y.high) if each and y.low <= each <= y.high]
    quotients = [top // bottom for top in (x.low, x.high) for bottom in divisors]
    if x.low == x.high and y.low == y.high:
        remainders = Int(x.low % y.low, x.low % y.low)
    else:
        remainders = Int(min(y.low + 1, 0), max(y.high - 1, 0))
    return Int(min(quotients), max(quotients)), remainders


def _truncated_quotient(code: Code, a: Value, b: Value, bits: int) -> IR:
    builder = code.builder
    if bits == 64:
        return builder.sdiv(bits_of(code, a), bits_of(code, b))
    top, bottom = bits_of(code, a, 256), bits_of(code, b, 256)
    slot = code.local(_I256)
    # Nearly always the operands are small, whatever their ranges.
    biased = [builder.add(word, _I256(2**62)) for word in (top, bottom)]
    are_small = builder.icmp_unsigned("<", builder.or_(*biased), _I256(2**63))
    with builder.if_else(are_small, likely=True) as (small, large):
        with small:
            quotient = builder.sdiv(bits_of(code, a), bits_of(code, b))
            builder.store(builder.sext(quotient, _I256), slot)
        with large:
            builder.store(builder.call(_long_division(code), [top, bottom]), slot)
    return builder.trunc(builder.load(slot, typ=_I256), ir.IntType(bits))


def _long_division(code: Code) -> Any:
    """LLVM writes out a 256-bit division. For 128 bits it calls a library that may be absent."""
    function = declare(code.unit.module, "long_division", _I256, _I256, _I256)
    if not function.blocks:
        function.attributes.add("noinline")
        function.attributes.add("optnone")
        builder = ir.IRBuilder(function.append_basic_block())
        builder.ret(builder.sdiv(*function.args))
    return function


def compare(code: Code, sign: str, a: Value, b: Value) -> IR | bool:
    """The outcome, which is a plain bool if the ranges decide it."""
    x, y = a.type, b.type
    relation = RELATIONS[sign]
    differences = {x.low - y.high, x.high - y.low}
    if min(differences) <= 0 <= max(differences):
        differences.add(0)
    outcomes = {relation(difference, 0) for difference in differences}
    if len(outcomes) == 1:
        return outcomes.pop()
    bits = _width(x, y)
    is_signed = bits > 64 or (x.within(SIGNED) and y.within(SIGNED))
    instruction = code.builder.icmp_signed if is_signed else code.builder.icmp_unsigned
    return instruction(sign, bits_of(code, a, bits), bits_of(code, b, bits))


RELATIONS: dict[str, Callable[[Any, Any], Any]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
    "==": operator.eq,
    "!=": operator.ne,
}


def wrap(code: Code, result: Exact, type_: Int) -> Value:
    """Cut a result down to a NumPy integer, as NumPy does."""
    if result.range.within((type_.low, type_.high)):
        return settle(code, result, type_.kinds)
    bits = (type_.high - type_.low).bit_length()
    return integer(code, code.builder.trunc(result.word, ir.IntType(bits)), type_)
