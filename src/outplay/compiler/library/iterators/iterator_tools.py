"""`itertools`."""

import itertools
from collections.abc import Callable
from functools import partial
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.words import integer, narrow
from outplay.compiler.library.iterators import iterator_stand_ins as stand_ins
from outplay.compiler.library.iterators import zipping
from outplay.compiler.operations import iterators, looping, sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.looping import Body
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import order
from outplay.compiler.operations.sequences import Items
from outplay.compiler.syntax.calling import spreads
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements, method, takes_unions
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import NONE, SIGNED, WIDE, Int, Value
from outplay.compiler.types.llvm import I1, I64, IR
from outplay.compiler.types.values import UNKNOWN, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

_ENDLESS = SIGNED[1] - 1

for _name in (
    *("filterfalse", "starmap", "compress", "takewhile", "dropwhile"),
    *("islice", "cycle", "accumulate", "pairwise"),
):
    implements(getattr(itertools, _name))(standing_in(getattr(stand_ins, _name)))
method("from_iterable", type[itertools.chain])(standing_in(stand_ins.from_iterable))
spreads.TAKERS |= {id(itertools.chain), id(itertools.product)}


@implements(itertools.chain)
@takes_unions
def _chain(code: Code, /, *iterables: Value) -> Value:
    if rows := spreads.gathered(code, iterables):
        return standing_in(stand_ins.from_iterable)(code, rows)

    def run(body: Body) -> None:
        for iterable in iterables:
            looping.iterate(code, iterable, body)

    return looping.generator("chain()", run)


@implements(itertools.count)
def _count(code: Code, start: Value | None = None, step: Value | None = None) -> Value:
    first, stride = start or lift(0), step or lift(1)
    if not all(isinstance(each.type, Int) and each.type.kinds == {int} for each in (first, stride)):
        return standing_in(stand_ins.count)(code, first, stride)

    def get(at: IR) -> Value:
        steps = integer(code, at, Int(0, _ENDLESS))
        offset = arithmetic.calculate(code, arithmetic.MULTIPLY, steps, stride)
        return arithmetic.calculate(code, arithmetic.ADD, first, offset)

    return looping.deferred("count()", code, Items(lambda: lift(_ENDLESS), get))


@implements(itertools.repeat)
@takes_unions
def _repeat(code: Code, object: Value, times: Value | None = None) -> Value:
    length = lift(_ENDLESS)
    if times:
        wanted = narrow(
            code, sequences.as_index(code, times), (SIGNED[0], _ENDLESS), "a huge count"
        )
        word = code.call("llvm.smax.i64", I64, wanted.ir, I64(0))
        length = integer(code, word, Int(0, max(wanted.type.high, 0)))
    return looping.deferred("repeat()", code, Items(lambda: length, lambda at: object))


@implements(itertools.zip_longest)
@takes_unions
def _zip_longest(code: Code, /, *iterables: Value, fillvalue: Value = NONE) -> Value:
    if not all(iterators.has_items(code, each) for each in iterables):
        raise Unsupported("zip_longest() of a generator", "put the generator in list(...)")
    sources = [iterators.over(code, each).type.progress for each in iterables]

    def run(body: Body) -> None:
        has_any, row = code.local(I1), []

        def take(source: Any, exits: Exits) -> Value:
            item = source.pull(partial(exits.add_from, value=fillvalue))
            code.write(I1(1), has_any)
            return item  # type: ignore[no-any-return]

        def goes_on(_: IR) -> IR:
            code.write(I1(0), has_any)
            for source in sources:
                exits = Exits(code)
                row.append(exits.finish(partial(take, source, exits)))
            return code.read(I1, has_any)

        code.count(goes_on, lambda _: body(make_tuple(row)))

    return looping.generator("zip_longest()", run)


@implements(itertools.groupby)
def _groupby(code: Code, iterable: Value, key: Value = NONE) -> Value:
    """Its items and keys are worked out ahead, so nothing may come of when that is done."""
    path = code.path

    def run(body: Body) -> None:
        first = len(code.accesses)
        items = zipping.collect_ahead(code, iterable, path, "items")
        with zipping.ahead(code, path):
            runs = standing_in(stand_ins.runs)(code, items, key)
            groups = lists.collect(code, runs, role="groups")
        last = len(code.accesses)

        def visit(group: Value) -> None:
            name, members = items_of(group)
            turn = code.read(I64, current)
            access = sequences.items(code, members)

            def length() -> Value:
                is_current = code.builder.icmp_signed("==", code.read(I64, current), turn)
                code.check(is_current, "a group that is kept after its turn")
                return access.length()

            members = looping.deferred("a group", code, Items(length, access.get))
            body(make_tuple([name, iterators.tracked(code, members)]))
            code.write(code.builder.add(turn, I64(1)), current)

        code.write(I64(0), current := code.local(I64))
        try:
            looping.iterate(code, groups, visit)
        finally:
            zipping.require_independent(code, first, last, "groupby()")

    return looping.generator("groupby()", run)


def _pool(code: Code, iterable: Value, place: int = 0) -> Value:
    if sequences.kind_of(iterable) in (tuple, str, range):
        return iterable
    return lists.collect(code, iterable, role=("pool", place))


def _size(code: Code, size: Value) -> tuple[Value, bool]:
    """And whether tuples of that size stay in registers."""
    size = narrow(code, sequences.as_index(code, size), (0, WIDE[1]), "a negative size")
    return size, known(size) is not UNKNOWN and known(size) <= layout.MAX_SHORT_TUPLE


@implements(itertools.product)
def _product(code: Code, /, *iterables: Value, repeat: Value | None = None) -> Value:
    times, is_short = _size(code, repeat or lift(1))
    if known(times) == 0:
        return iterators.over(code, make_tuple([make_tuple(())]))
    if (rows := spreads.gathered(code, iterables)) or not is_short:
        return standing_in(stand_ins.product_of)(code, rows or make_tuple(iterables), times)
    pools = [_pool(code, each, at) for at, each in enumerate(iterables)] * known(times)

    def extend(chosen: list[Value], body: Body) -> None:
        if len(chosen) == len(pools):
            body(make_tuple(chosen))
            return
        if len(chosen) > 1:
            code.check_stop()
        visit = order.passing_to(body, lambda item: extend([*chosen, item], body))
        looping.iterate(code, pools[len(chosen)], visit)

    return looping.generator("product()", partial(extend, []))


def _selections(name: str, gap: int | None) -> Callable[..., Value]:
    """Each item lies at least `gap` places after the last. With None, anywhere else."""

    def implementation(code: Code, iterable: Value, r: Value = NONE) -> Value:
        pool, builder = _pool(code, iterable), code.builder
        access = sequences.items(code, pool)
        size, is_short = _size(code, access.length() if gap is None and known(r) is None else r)
        if not is_short:
            return standing_in(stand_ins.selections)(code, pool, size, lift(gap))

        def extend(places: list[IR], body: Body) -> None:
            if len(places) == known(size):
                body(make_tuple(map(access.get, places)))
                return

            def visit(at: IR) -> None:
                is_free = I1(1)
                for place in places if gap is None else ():
                    is_free = builder.and_(is_free, builder.icmp_signed("!=", at, place))
                code.only_if(is_free, lambda: extend([*places, at], body))

            if len(places) > 1:
                code.check_stop()
            start = builder.add(places[-1], I64(gap)) if places and gap is not None else I64(0)
            code.count(lambda at: builder.icmp_signed("<", at, access.length().ir), visit, start)

        return looping.generator(f"{name}()", partial(extend, []))

    return implementation


for _name, _gap in {
    "combinations": 1,
    "combinations_with_replacement": 0,
    "permutations": None,
}.items():
    implements(getattr(itertools, _name))(_selections(_name, _gap))
