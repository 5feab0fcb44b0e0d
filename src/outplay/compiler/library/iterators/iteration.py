"""The built-in functions that make sequences and iterators."""

from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import RESULT, Exits, Register, Variables
from outplay.compiler.codegen.words import integer, narrow
from outplay.compiler.library.iterators import iterator_stand_ins, zipping
from outplay.compiler.operations import arrays, comparison, iterators, looping, sequences, special
from outplay.compiler.operations.containers import lists, lookup
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import order
from outplay.compiler.operations.sequences import Items
from outplay.compiler.operations.unordered.agreement import Agreement
from outplay.compiler.reading import data
from outplay.compiler.syntax import calls
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import attribute, implements, takes_unions
from outplay.compiler.types.catalog import SIGNED, Int, Range, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.traversal import holds_iterator
from outplay.compiler.types.values import items_of, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

implements(len)(lambda code, sequence, /: sequences.length_of(code, sequence))


@implements(range)
def _range(
    code: Code, first: Value, stop: Value | None = None, step: Value | None = None, /
) -> Value:
    given = (first, stop, step or lift(1)) if stop else (lift(0), first, lift(1))
    bounds = [
        narrow(code, sequences.as_index(code, each), SIGNED, "a huge range") for each in given
    ]
    narrow(code, comparison.truth(code, bounds[2]), (1, 1), "a range with a step of zero")
    held = make_tuple(bounds)
    return Value(Range(held.type), held.parts)


@implements(enumerate)
@takes_unions
def _enumerate(code: Code, iterable: Value, start: Value | None = None) -> Value:
    first = sequences.as_index(code, start or lift(0))

    def numbered(count: Value, item: Value) -> Value:
        return make_tuple([arithmetic.calculate(code, arithmetic.ADD, count, first), item])

    if iterators.has_items(code, iterable):
        access = sequences.items(code, iterable)
        places = Int(0, max(access.length().type.high - 1, 0))
        pairs = Items(access.length, lambda at: numbered(integer(code, at, places), access.get(at)))
        return looping.deferred("enumerate()", code, pairs)
    counter = Register(code, "count", lift(0))

    def run(body: looping.Body) -> None:
        def visit(item: Value) -> None:
            count = counter.get()
            counter.set(arithmetic.calculate(code, arithmetic.ADD, count, lift(1)))
            body(numbered(count, item))

        looping.iterate(code, iterable, visit)

    return looping.generator("enumerate()", run)


implements(iter)(lambda code, iterable, /: iterators.over(code, iterable))
implements(filter)(standing_in(iterator_stand_ins.filter))
for _at, _name in enumerate(("start", "stop", "step")):
    attribute(_name, range)(lambda code, whole, at=_at: items_of(whole)[at])


@implements(next)
def _next(code: Code, iterator: Value, default: Value | None = None, /) -> Value:
    if not iterators.is_iterator(iterator):
        raise Unsupported(f"next() on {iterator.type.noun}", "give it a generator, or iter(...)")
    exits = Exits(code)

    def leave(answer: Variables) -> None:
        exits.add(answer[RESULT])
        raise DeadEnd

    agreement = Agreement(code, leave)

    def take(item: Value) -> None:
        (agreement.offer if agreement.depth else leave)({RESULT: item})

    def terms() -> order.Terms:
        return order.Terms(leave=agreement.begin([RESULT]), leaves_in_order=True)

    def run_out() -> Value:
        looping.iterate(code, iterator, order.Indifferent(take, terms))
        return default or code.throw(StopIteration, "next() with no item left")

    return exits.finish(run_out)


@implements(reversed)
@takes_unions
def _reversed(code: Code, sequence: Value, /) -> Value:
    if own := special.call(code, "__reversed__", sequence):
        return own
    if holds_iterator(sequence.type) or lookup.kind_of(sequence) in data.SETS:
        raise Unsupported(f"reversed() on {sequence.type.noun}", "put it in list(...) first")
    access = sequences.items(code, sequence)
    length = access.length()

    def get(at: IR) -> Value:
        offset = code.builder.sub(code.builder.sub(length.ir, I64(1)), at)
        is_there = code.builder.icmp_signed("<", offset, access.length().ir)
        code.check(is_there, "a list that shrank under reversed()")
        return access.get(offset)

    return looping.deferred("reversed()", code, Items(lambda: length, get))


@implements(map)
@takes_unions
def _map(code: Code, function: Value, iterable: Value, /, *others: Value) -> Value:
    path = code.path
    if others:
        iterable = zipping.zipped(code, iterable, *others)

    def run(body: looping.Body) -> None:
        def visit(item: Value) -> None:
            outer, code.path = code.path, path
            try:
                result = calls.call(code, function, items_of(item) if others else [item], {})
            finally:
                code.path = outer
            body(result)

        looping.iterate(code, iterable, order.passing_to(body, visit))

    return looping.generator("map()", run)


@implements(list)
def _list(code: Code, iterable: Value | None = None, /) -> Value:
    return lists.collect(code, iterable) if iterable else lists.new(code)


@implements(tuple)
def _tuple(code: Code, iterable: Value | None = None, /) -> Value:
    if iterable is None:
        return make_tuple(())
    return arrays.as_short_tuple(code, iterable) or lists.as_tuple(code, iterable)
