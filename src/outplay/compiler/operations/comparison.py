"""Truth, equality, order and membership, for numbers and for sequences of them."""

from collections.abc import Sequence
from types import NoneType

import numpy as np

from outplay.compiler.model.code import Code, DeadEnd
from outplay.compiler.model.conversion import bits_of, integer
from outplay.compiler.model.flow import Exits
from outplay.compiler.model.llvm import F64, I64
from outplay.compiler.model.types import Float, History, Int, Range, Value
from outplay.compiler.model.values import UNKNOWN, is_number, is_tuple, items_of, known, lift
from outplay.compiler.operations import arithmetic, floats, integers, sequences
from outplay.compiler.operations.arithmetic import boolean
from outplay.compiler.unsupported import USE_NUMBERS, Unsupported

TRUE, FALSE = lift(True), lift(False)
_MAX_UNROLLED = 8
_PLAIN_CONSTANTS = (NoneType, str)


def truth(code: Code, value: Value) -> Value:
    type_ = value.type
    if isinstance(type_, Int):
        if type_.is_boolean and type_.low != type_.high:
            return boolean(value.ir)
        return boolean(integers.compare(code, "!=", value, lift(0)))
    if type(constant := known(value)) in (*_PLAIN_CONSTANTS, float):
        return lift(bool(constant))
    if isinstance(type_, Float):
        return boolean(code.builder.fcmp_unordered("!=", value.ir, F64(0.0)))
    if sequences.kind_of(value) in (list, tuple, range, Sequence):
        return truth(code, sequences.length_of(code, value))
    if sequences.kind_of(value) is np.ndarray:
        raise Unsupported("the truth of a whole array", "use .any() or .all()")
    raise Unsupported(f"the truth of {type_.noun}", USE_NUMBERS)


def negation(code: Code, value: Value) -> Value:
    holds = truth(code, value)
    return (
        boolean(code.builder.not_(holds.ir)) if known(holds) is UNKNOWN else lift(not known(holds))
    )


def exit_if(code: Code, exits: Exits, condition: Value, result: Value) -> None:
    holds = truth(code, condition)
    if known(holds) is UNKNOWN:
        exits.add_if(holds.ir, result)
    elif known(holds):
        exits.add(result)
        raise DeadEnd


def compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    """`a == b`, `a < b` and so on, where neither is an array."""
    if is_number(a) and is_number(b):
        return arithmetic.compare(code, sign, a, b)
    kinds = sequences.kind_of(a), sequences.kind_of(b)
    if kinds in ((list, list), (tuple, tuple)):
        return _compare_sequences(code, sign, a, b)
    x, y = known(a), known(b)
    if type(x) is type(y) is str or (x is y is None and sign in ("==", "!=")):
        return lift(integers.RELATIONS[sign](x, y))
    if sign in ("==", "!=") and _is_plain(a, b) and _is_plain(b, a):
        return lift(sign == "!=")
    raise Unsupported(f"`{sign}` between {a.type.noun} and {b.type.noun}", USE_NUMBERS)


def _is_plain(value: Value, other: Value) -> bool:
    """Whether it is simply unequal to a value of another sort. A NumPy scalar would broadcast."""
    if is_number(value):
        return value.type.kinds <= {bool, int, float} or sequences.kind_of(other) is None
    return sequences.kind_of(value) in (list, tuple) or type(known(value)) in _PLAIN_CONSTANTS


def items_equal(code: Code, a: Value, b: Value) -> Value:
    """Equality as containers test it. They test identity first, which differs only for NaN."""
    if isinstance(a.type, Float) and isinstance(b.type, Float):
        floats.require_not_nan(code, a.ir, "a comparison of NaN in a sequence")
    return truth(code, compare(code, "==", a, b))


def _compare_sequences(code: Code, sign: str, a: Value, b: Value) -> Value:
    """The first items that differ decide. If none do, the lengths decide."""
    exits = Exits(code)
    lengths = sequences.length_of(code, a), sequences.length_of(code, b)

    def decide_by(x: Value, y: Value) -> None:
        differ = negation(code, items_equal(code, x, y))
        if known(differ) is not False:
            decided = lift(sign == "!=") if sign in ("==", "!=") else compare(code, sign, x, y)
            exit_if(code, exits, differ, decided)

    def body() -> Value:
        if sign in ("==", "!="):
            exit_if(code, exits, arithmetic.compare(code, "!=", *lengths), lift(sign == "!="))
        if is_tuple(a) and is_tuple(b) and known(lengths[0]) <= 8 * _MAX_UNROLLED:
            for x, y in zip(items_of(a), items_of(b), strict=False):
                decide_by(x, y)
        else:
            first, second = sequences.items(code, a), sequences.items(code, b)
            shorter = code.call("llvm.smin.i64", I64, lengths[0].ir, lengths[1].ir)
            code.repeat(shorter, lambda at: decide_by(first.get(at), second.get(at)))
        return arithmetic.compare(code, sign, *lengths)

    return exits.finish(body)


def is_same(a: Value, b: Value) -> Value:
    """`a is b`, where one of them is None."""
    if not any(known(value) is None for value in (a, b)):
        raise Unsupported("`is` on anything but None", "compare with == instead")
    return lift(known(a) is known(b))


def contains(code: Code, container: Value, sought: Value) -> Value:
    if isinstance(container.type, Range) and isinstance(sought.type, Int):
        return _in_range(code, container, sought)
    if isinstance(container.type, History):
        # A history seldom holds what is sought, and a loop with no exit can use vectors.
        return truth(code, count(code, container, sought))
    exits = Exits(code)

    def test(member: Value) -> None:
        exit_if(code, exits, items_equal(code, member, sought), TRUE)

    def body() -> Value:
        if is_tuple(container) and known(sequences.length_of(code, container)) <= _MAX_UNROLLED:
            for member in items_of(container):
                test(member)
        else:
            sequences.iterate(code, container, test)
        return FALSE

    return exits.finish(body)


def count(code: Code, sequence: Value, sought: Value) -> Value:
    total = code.local(I64)
    code.write(I64(0), total)

    def tally(member: Value) -> None:
        matches = bits_of(code, items_equal(code, member, sought))
        code.write(code.builder.add(code.read(I64, total), matches), total)

    sequences.iterate(code, sequence, tally)
    most = sequences.length_of(code, sequence).type.high
    return integer(code, code.read(I64, total), Int(0, most))


def _in_range(code: Code, container: Value, sought: Value) -> Value:
    start, _, step = items_of(container)
    offset = arithmetic.calculate(code, arithmetic.SUBTRACT, arithmetic.to_int(code, sought), start)
    place = arithmetic.calculate(code, arithmetic.FLOOR_DIVIDE, offset, step)
    rest = arithmetic.calculate(code, arithmetic.MODULO, offset, step)
    is_inside = arithmetic.calculate(
        code,
        arithmetic.AND,
        arithmetic.compare(code, ">=", place, lift(0)),
        arithmetic.compare(code, "<", place, sequences.length_of(code, container)),
    )
    return arithmetic.calculate(code, arithmetic.AND, is_inside, negation(code, rest))
