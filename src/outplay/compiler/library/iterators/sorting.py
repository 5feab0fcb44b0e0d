"""`sorted` and `list.sort`: a merge sort from the bottom up, which is stable."""

from collections.abc import Callable
from typing import Any

from outplay.compiler.codegen.accesses import Access
from outplay.compiler.codegen.cases import tentatively
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.library.iterators.folds import keyed
from outplay.compiler.operations import comparison, likeness, looping, operators, sequences
from outplay.compiler.operations.containers import lists, resizing
from outplay.compiler.operations.ordering import order
from outplay.compiler.operations.unordered.ties import Ties, require_ordered
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements, method, stop_unless
from outplay.compiler.types.catalog import BOOL, NEVER, NONE, Type, Value
from outplay.compiler.types.llvm import I32, I64, IR
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import UNKNOWN, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported


@implements(sorted)
def _sorted(
    code: Code, iterable: Value, /, *, key: Value | None = None, reverse: Value | None = None
) -> Value:
    return _in_order(code, lists.collect(code, iterable, role="unsorted"), key, reverse)


def _in_order(code: Code, unsorted: Value, key: Value | None, reverse: Value | None) -> Value:
    is_reversed = comparison.truth(code, reverse or lift(False))
    pairs, ties = lists.new(code, role="keyed"), Ties(code, has_key=key is not None)
    access, disorders, outer = sequences.stored_items(code, pairs), [], code.disorder

    def add(item: Value) -> None:
        first, rank = len(code.accesses), keyed(code, key, item)
        require_ordered(code, rank)
        lists.push(code, pairs, make_tuple([rank, item]))
        code.accesses[first:] = [each for each in code.accesses[first:] if each.thing != pairs.type]
        if code.disorder is not outer:
            disorders.append(code.disorder)
            code.write(code.disorder, is_scrambled)

    def overtakes(later: Value, earlier: Value) -> Value:
        ties.note(earlier, later)
        return beats(later, earlier)

    def beats(later: Value, earlier: Value) -> Value:
        ranks = items_of(later)[0], items_of(earlier)[0]

        def is_less(a: Value, b: Value) -> Value:
            return comparison.truth(code, operators.compare(code, "<", a, b))

        if known(is_reversed) is not UNKNOWN:
            return is_less(*ranks[:: -1 if known(is_reversed) else 1])
        return choose(code, is_reversed.ir, lambda: is_less(*ranks[::-1]), lambda: is_less(*ranks))

    code.write(order.IN_ORDER, is_scrambled := code.local(I32))
    looping.iterate(code, unsorted, order.Indifferent(add))
    length = access.length().ir
    if disorders:
        code.disorder = code.read(I32, is_scrambled)
    try:
        start = _merge_sort(code, pairs, overtakes)
    finally:
        code.disorder = outer
    if likeness.may_lack_an_order(code, _rank_type(pairs)):
        _require_weak_order(code, lambda at: access.get(code.builder.add(start, at)), length, beats)
    result = lists.new(code)

    def copy(at: IR) -> None:
        lists.push(code, result, items_of(access.get(code.builder.add(start, at)))[1])

    code.repeat(length, copy)
    if (disorder := ties.disorder()) is not None:
        order.scramble(code, result, disorder)
    return result


def _rank_type(pairs: Value) -> Any:
    return getattr(pairs.type.cell.type, "items", [NEVER])[0]


def _require_weak_order(
    code: Code, item: Callable[[IR], Value], length: IR, beats: Callable[[Value, Value], Value]
) -> None:
    """Only then do all stable sorts agree: each item beats just those past its run of ties."""
    builder, run = code.builder, code.local(I64)
    code.write(I64(0), run)

    def examine(at: IR) -> None:
        def with_earlier(before: IR) -> None:
            is_ahead = builder.icmp_signed("<", before, code.read(I64, run))
            agrees = builder.icmp_signed("==", beats(item(before), item(at)).ir, is_ahead)
            is_sound = builder.and_(agrees, builder.not_(beats(item(at), item(before)).ir))
            code.check(is_sound, "a sort by a __lt__ that is no order", advice="sort by a key")

        opens_run = beats(item(builder.sub(at, I64(1))), item(at)).ir
        code.write(builder.select(opens_run, at, code.read(I64, run)), run)
        code.repeat(at, with_earlier)

    code.count(lambda at: builder.icmp_signed("<", at, length), examine, I64(1))


def _merge_sort(code: Code, items: Value, overtakes: Callable[[Value, Value], Value]) -> IR:
    """The list is doubled, and its halves take turns. Gives the start of the sorted one."""
    builder, access = code.builder, sequences.stored_items(code, items)
    length = access.length().ir
    resizing.reserve(code, items, builder.add(length, length))
    source, left, right = (code.local(I64) for _ in range(3))
    code.write(I64(0), source)

    def merge_runs(level: IR) -> None:
        width, base = builder.shl(I64(1), level), code.read(I64, source)
        other = builder.sub(length, base)

        def merge(pair: IR) -> None:
            low = builder.mul(pair, builder.add(width, width))
            middle = code.call("llvm.smin.i64", I64, builder.add(low, width), length)
            high = code.call("llvm.smin.i64", I64, builder.add(middle, width), length)
            code.write(low, left)
            code.write(middle, right)

            def place(at: IR) -> None:
                a, b = code.read(I64, left), code.read(I64, right)
                has_left, has_right = (
                    builder.icmp_signed("<", *p) for p in ((a, middle), (b, high))
                )
                takes_right = choose(
                    code,
                    builder.and_(has_left, has_right),
                    lambda: overtakes(*(access.get(builder.add(base, i)) for i in (b, a))),
                    lambda: Value(BOOL, (has_right,)),
                ).ir
                taken = builder.select(takes_right, b, a)
                code.write(builder.add(taken, I64(1)), builder.select(takes_right, right, left))
                lists.put(code, items, builder.add(other, at), access.get(builder.add(base, taken)))

            code.count(lambda at: builder.icmp_signed("<", at, high), place, low)

        span = builder.add(width, width)
        code.count(lambda pair: builder.icmp_signed("<", builder.mul(pair, span), length), merge)
        code.write(other, source)

    code.count(lambda at: builder.icmp_signed("<", builder.shl(I64(1), at), length), merge_runs)
    return code.read(I64, source)


@method("sort", list)
def _sort(
    code: Code, target: Value, /, *, key: Value | None = None, reverse: Value | None = None
) -> Value:
    """A list is empty while it sorts, which costs a copy only if the sort looks at it."""

    def unseen() -> None:
        items = lists.collect(code, target, role="unsorted")
        first = len(code.accesses)
        code.note((key or NONE).type)
        ordered = _in_order(code, items, key, reverse)
        if _reaches(code.accesses[first:], target):
            raise _LooksAtList("a sort that looks at its own list", "use sorted()")
        lists.refill(code, target, ordered)

    refusal = tentatively(code, unseen)
    if isinstance(refusal, _LooksAtList):
        standing_in(_sort_emptied)(code, target, key or NONE, reverse or lift(False))
    elif refusal:
        raise refusal
    return NONE


def _sort_emptied(items: list[Any], key: Any, reverse: bool) -> None:
    taken = list(items)
    items.clear()
    taken = sorted(taken, key=key, reverse=reverse)
    stop_unless(not items)
    items.extend(taken)


class _LooksAtList(Unsupported):
    pass


def _reaches(accesses: list[Access], target: Value) -> bool:
    """By a field's name, or through a value that holds such a list."""
    cell = getattr(target.type, "cell", None)
    names = {owner.name for owner in getattr(target.type, "owners", ())}
    for thing in (each.thing for each in accesses):
        held = [getattr(x, "cell", None) for x in within(thing)] if isinstance(thing, Type) else []
        if (type(thing) is str and thing in names) or any(
            x and cell and x.root is cell.root for x in held
        ):
            return True
    return False
