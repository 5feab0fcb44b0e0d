"""The built-in functions that reduce many items to one, or put them in order."""

import sys
from collections.abc import Callable
from functools import partial

from outplay.compiler.codegen.accesses import RUNNING_TOTALS
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Register, choose
from outplay.compiler.codegen.words import as_float, integer
from outplay.compiler.library.iterators import iterator_stand_ins
from outplay.compiler.operations import comparison, likeness, looping, operators, sequences
from outplay.compiler.operations.numbers import arithmetic, floats
from outplay.compiler.operations.numbers.arithmetic import ADD
from outplay.compiler.operations.ordering import order
from outplay.compiler.operations.unordered.ties import Ties
from outplay.compiler.syntax import calls
from outplay.compiler.syntax.calling import spreads
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import UNBOUND, Float, Int, Maybe, Value
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.llvm import F64
from outplay.compiler.types.values import is_number, items_of, known, lift, make_tuple


def find(code: Code, iterable: Value, sought: bool) -> Value:
    """`sought` if some item has that truth, else its opposite."""
    if sought:
        return comparison.any_of(code, iterable, lambda item: item)
    fails = comparison.any_of(code, iterable, partial(comparison.negation, code))
    return comparison.negation(code, fails)


implements(any)(lambda code, iterable, /: find(code, iterable, True))
implements(all)(lambda code, iterable, /: find(code, iterable, False))


def fold(code: Code, iterable: Value, first: Value, step: Callable[[Value, Value], Value]) -> Value:
    total = Register(code, "total", first)
    terms = order.Terms(still_hold=lambda: isinstance(total.type, Int))
    add = order.Indifferent(lambda item: total.set(step(_read(total), item)), lambda: terms)
    looping.iterate(code, iterable, add)
    return _read(total)


def _read(register: Register) -> Value:
    value = register.get()
    require(value.type)
    return value


@implements(sum)
def _sum(code: Code, iterable: Value, /, start: Value | None = None) -> Value:
    if start and sequences.kind_of(start) in (str, bytes, bytearray):
        code.fail("a sum of strings or of bytes")
    if sys.version_info >= (3, 12) and (start is None or is_number(start)):
        return _compensated_sum(code, iterable, start or lift(0))
    return fold(code, iterable, start or lift(0), lambda a, b: operators.binary(code, ADD, a, b))


def _compensated_sum(code: Code, iterable: Value, start: Value) -> Value:
    """From 3.12, Python keeps the rounding error of a sum of floats (Neumaier, 1974)."""
    builder, error = code.builder, code.local(F64)
    code.write(F64(0.0), error)

    def add(total: Value, item: Value) -> Value:
        result = operators.binary(code, ADD, total, item)
        if isinstance(result.type, Float) and float in result.type.kinds:
            a, b = (as_float(code, each, exactly=True) for each in (total, item))
            sizes = [floats.intrinsic(code, "fabs", each) for each in (a, b)]
            is_first = builder.fcmp_ordered(">=", *sizes)
            large, small = builder.select(is_first, a, b), builder.select(is_first, b, a)
            lost = builder.fadd(builder.fsub(large, result.ir), small)
            if (
                item.type.kinds == {float}
                and known(start) == 0
                and type(known(start)) in (int, float)
            ):
                code.write(builder.fadd(code.read(F64, error), lost), error)
            else:
                # Whether Python makes up for this depends on its version and the item's class.
                code.check(builder.fcmp_unordered("==", lost, F64(0.0)), "an inexact mixed sum")
        return result

    total = fold(code, iterable, start, add)
    if not isinstance(total.type, Float):
        return total
    lost = code.read(F64, error)
    counts = builder.and_(builder.fcmp_ordered("!=", lost, F64(0.0)), floats.is_finite(code, lost))
    if not total.type.kinds <= {int, float}:
        code.check(builder.not_(counts), "an inexact mixed sum")
    return Value(
        Float(total.type.kinds), (builder.select(counts, builder.fadd(total.ir, lost), total.ir),)
    )


def keyed(code: Code, key: Value | None, item: Value) -> Value:
    return item if key is None or known(key) is None else calls.call(code, key, [item], {})


def extreme(
    code: Code, sign: str, iterable: Value, key: Value | None = None, default: Value | None = None
) -> Value:
    """The first item whose key no other item's is `sign` of."""
    best, ties = Register(code, "best", Value(UNBOUND)), Ties(code, has_key=key is not None)

    def consider(item: Value) -> None:
        pair, held = make_tuple([keyed(code, key, item), item]), _read(best)
        if not isinstance(held.type, Maybe):
            best.set(pair)
            return

        def beats() -> Value:
            rival = items_of(Value(held.type.inner, held.parts[1:]))[0]
            ties.note(Value(held.type.inner, held.parts[1:]), pair)
            return comparison.truth(code, operators.compare(code, sign, items_of(pair)[0], rival))

        def take() -> None:
            best.set(pair)
            ties.forget()

        code.only_if(choose(code, held.ir, beats, lambda: lift(True)).ir, take)

    def fall_back() -> Value:
        return default or code.throw(ValueError, "the least or greatest of no items")

    looping.iterate(code, iterable, order.Indifferent(consider))
    if (disorder := ties.disorder()) is not None:
        order.require_order(code, disorder)
    held = _read(best)
    if not isinstance(held.type, Maybe):
        return fall_back()
    return choose(
        code, held.ir, lambda: items_of(Value(held.type.inner, held.parts[1:]))[1], fall_back
    )


def _min_or_max(sign: str) -> Callable[..., Value]:
    def implementation(
        code: Code,
        first: Value,
        /,
        *others: Value,
        key: Value | None = None,
        default: Value | None = None,
    ) -> Value:
        arguments = spreads.gathered(code, [first, *others])
        if (others or arguments) and default:
            code.fail("a default beside several values")
        if arguments:
            return extreme(
                code, sign, standing_in(iterator_stand_ins.several)(code, arguments), key
            )
        if not others or key:
            return extreme(
                code, sign, make_tuple([first, *others]) if others else first, key, default
            )
        if not all(likeness.order_tells_all(code, each.type) for each in (first, *others)):
            order.note_fixed_order(code, RUNNING_TOTALS)  # of two that are level, the first stays
        for other in others:
            beats = comparison.truth(code, operators.compare(code, sign, other, first))
            first = _tightened(
                code, sign, arithmetic.select(code, beats, other, first), other, first
            )
        return first

    return implementation


def _tightened(code: Code, sign: str, result: Value, *operands: Value) -> Value:
    """`max(0, row - 1)` is never negative, which spares later checks."""
    if not all(isinstance(each.type, Int) for each in operands):
        return result
    pick = min if sign == "<" else max
    low, high = pick(each.type.low for each in operands), pick(each.type.high for each in operands)
    return integer(code, result.ir, Int(low, high, result.type.kinds))


implements(min)(_min_or_max("<"))
implements(max)(_min_or_max(">"))
spreads.TAKERS |= {id(min), id(max)}
