"""`outplay.bits`, Python's own ways to count bits, and the `rng` of a playout."""

from outplay import bits
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations import sequences
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import order
from outplay.compiler.syntax.registry import implements, method
from outplay.compiler.types.catalog import (
    FLOAT,
    GENERATOR,
    NUMPY_GENERATOR,
    RNG,
    UNSIGNED,
    Int,
    Value,
)
from outplay.compiler.types.llvm import F64, I1, I64, IR
from outplay.native.random import INCREMENT, MAX_RANGE, MULTIPLIER


def _board(code: Code, value: Value, least: int) -> Value:
    what = "a bitboard that is empty or does not fit in 64 bits"
    return narrow(code, sequences.as_index(code, value), (least, UNSIGNED[1]), what)


def _count(code: Code, name: str, size: Value, *flags: IR) -> IR:
    return code.call(f"llvm.{name}.i{size.ir.type.width}", size.ir.type, size.ir, *flags)


@method("bit_count", int)
def _bit_count(code: Code, value: Value, /) -> Value:
    size = arithmetic.absolute(code, value)
    return integer(code, _count(code, "ctpop", size), Int(0, size.type.high.bit_length()))


@method("bit_length", int)
def _bit_length(code: Code, value: Value, /) -> Value:
    size = arithmetic.absolute(code, value)
    length = code.builder.sub(size.ir.type(size.ir.type.width), _count(code, "ctlz", size, I1(0)))
    return integer(code, length, Int(size.type.low.bit_length(), size.type.high.bit_length()))


@implements(bits.popcount)
def _popcount(code: Code, board: Value) -> Value:
    return _bit_count(code, _board(code, board, 0))


@implements(bits.lowest_bit)
def _lowest_bit(code: Code, board: Value) -> Value:
    return integer(code, _count(code, "cttz", _board(code, board, 1), I1(1)), Int(0, 63))


@implements(bits.highest_bit)
def _highest_bit(code: Code, board: Value) -> Value:
    zeros = _count(code, "ctlz", _board(code, board, 1), I1(1))
    return integer(code, code.builder.sub(I64(63), zeros), Int(0, 63))


@implements(bits.wrapping_multiply)
def _wrapping_multiply(code: Code, a: Value, b: Value) -> Value:
    words = [bits_of(code, sequences.as_index(code, factor)) for factor in (a, b)]
    return integer(code, code.builder.mul(*words), Int(*UNSIGNED))


def _next_state(code: Code, stream: str) -> IR:
    place = code.rules_field(stream)
    state = code.builder.add(
        code.builder.mul(code.read(I64, place), I64(MULTIPLIER)), I64(INCREMENT)
    )
    code.write(state, place)
    order.note_fixed_order(code, RNG.noun)
    return state


def random_below(code: Code, count: IR, stream: str = "random_state") -> IR:
    builder = code.builder
    return builder.lshr(
        builder.mul(builder.lshr(_next_state(code, stream), I64(32)), count), I64(32)
    )


def _stream_of(rng: Value) -> str:
    return "random_state" if rng.type is RNG else "luck_state"


@method("randrange", RNG)
@method("_below", GENERATOR, NUMPY_GENERATOR)
def _randrange(code: Code, rng: Value, /, stop: Value) -> Value:
    stop = narrow(
        code, sequences.as_index(code, stop), (1, MAX_RANGE), "an empty or huge randrange()"
    )
    return integer(code, random_below(code, stop.ir, _stream_of(rng)), Int(0, stop.type.high - 1))


@method("random", RNG, GENERATOR)
@method("_fraction", GENERATOR, NUMPY_GENERATOR)
def _random(code: Code, rng: Value, /) -> Value:
    return Value(FLOAT, (random_fraction(code, _stream_of(rng)),))


def random_fraction(code: Code, stream: str = "random_state") -> IR:
    mantissa = code.builder.sitofp(code.builder.lshr(_next_state(code, stream), I64(11)), F64)
    return code.builder.fmul(mantissa, F64(2.0**-53))
