"""`zip`, and what is built on it."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from outplay.compiler.codegen.accesses import Access, How
from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import Edge, Register, merge
from outplay.compiler.codegen.words import integer, narrow
from outplay.compiler.library.iterators import iterator_stand_ins
from outplay.compiler.operations import iterators, looping, sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.iterators import Tracked
from outplay.compiler.operations.looping import Body
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.sequences import Items
from outplay.compiler.reading import data
from outplay.compiler.syntax.calling import functions, spreads
from outplay.compiler.syntax.registry import implements, takes_unions
from outplay.compiler.types.catalog import Int, Value
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import items_of, known, make_tuple
from outplay.compiler.unsupported import Unsupported


@implements(zip)
@takes_unions
def zipped(code: Code, /, *iterables: Value, strict: Value | None = None) -> Value:
    is_strict = strict is not None and known(strict) is not False
    if rows := spreads.gathered(code, iterables):
        return functions.standing_in(iterator_stand_ins.transposed)(
            code, rows, *[strict] * is_strict
        )
    if not iterables:
        return iterators.over(code, make_tuple(()))
    shared = [each.type for each in iterables if isinstance(each.type, Tracked)]
    are_new = len(set(shared)) == len(shared) and all(each.progress.is_new for each in shared)
    if (are_new or is_strict) and all(iterators.has_items(code, each) for each in iterables):
        return _side_by_side(code, [sequences.items(code, each) for each in iterables], is_strict)
    if is_strict:
        raise Unsupported("a strict zip() of a generator", "put the generator in list(...)")
    sources = [_with_cursor(code, each) or each for each in iterables]
    path = code.path
    return looping.generator("zip()", lambda body: _in_step(code, path, sources, body))


spreads.TAKERS.add(id(zip))


def _side_by_side(code: Code, sources: list[Items], is_strict: bool) -> Value:
    for source in sources[1:] if is_strict else ():
        same = arithmetic.compare(code, "==", source.length(), sources[0].length())
        narrow(code, same, (1, 1), "a strict zip() of different lengths")

    def shortest() -> Value:
        lengths = [source.length() for source in sources]
        word = lengths[0].ir
        for length in lengths[1:]:
            word = code.call("llvm.smin.i64", I64, word, length.ir)
        low, high = min(n.type.low for n in lengths), min(n.type.high for n in lengths)
        return integer(code, word, Int(low, high))

    rows = Items(shortest, lambda at: make_tuple(source.get(at) for source in sources))
    return looping.deferred("zip()", code, rows)


def _with_cursor(code: Code, iterable: Value) -> Value | None:
    return iterators.over(code, iterable) if iterators.has_items(code, iterable) else None


def _in_step(code: Code, path: tuple[Any, ...], sources: list[Value], body: Body) -> None:
    """One source leads the loop. Any other generator is run ahead, into a list."""
    lazy = [at for at, each in enumerate(sources) if not iterators.has_items(code, each)]
    endless = [at for at in lazy if sources[at].type.noun == "cycle()"]
    lead, first = [*endless, *lazy, 0][0], len(code.accesses)
    ends: list[Any] = []
    sources = [
        _run_ahead(code, each, path, at) if at in lazy and at != lead else each
        for at, each in enumerate(sources)
    ]
    last = len(code.accesses)

    def pull(some: list[Value]) -> Value:
        return make_tuple([each.type.progress.pull(ends.append) for each in some])

    def visit(item: Value) -> None:
        require(earlier.type)
        body(make_tuple([*items_of(earlier.get()), item, *items_of(pull(sources[lead + 1 :]))]))
        earlier.set(pull(sources[:lead]))

    with suppress(DeadEnd):
        earlier = Register(code, (path, "earlier"), pull(sources[:lead]))
        looping.iterate(code, sources[lead], visit)
        ends.append(code.builder.block)
    if len(lazy) > 1:
        require_independent(code, first, last, "zip() of several generators")
    merge(code, [Edge(block, {}) for block in ends])


@contextmanager
def ahead(code: Code, path: tuple[Any, ...]) -> Iterator[None]:
    """For code that runs sooner than in Python, and that Python may never get to."""
    outer = code.is_ahead, code.path
    # Each time that it is written out, its lists are new ones to `require_independent`.
    code.times_ahead[path] += 1
    code.is_ahead, code.path = True, (*path[:-1], code.times_ahead[path], path[-1])
    try:
        with code.uncaught():
            yield
    finally:
        code.is_ahead, code.path = outer


def _run_ahead(code: Code, generator: Value, path: tuple[Any, ...], place: int) -> Value:
    return iterators.over(code, collect_ahead(code, generator, path, place))


def collect_ahead(code: Code, iterable: Value, path: tuple[Any, ...], role: Hashable) -> Value:
    first = len(code.accesses)
    code.note(iterable.type)
    with ahead(code, path):
        items = lists.collect(code, iterable, role=role)
    inside = within(items.type.cell.type)
    mutable = (each for each in inside if getattr(each, "kind", None) not in data.IMMUTABLE)
    held = _places([Access(each, How.WRITE, None) for each in mutable])
    if held & _places(code.accesses[first:], True):  # it may be one list, changed between its turns
        raise Unsupported("a generator here that builds lists", "put the generator in list(...)")
    return items


def require_independent(code: Code, first: int, last: int, what: str) -> None:
    """What ran ahead, with these accesses, changed nothing, and read nothing that changes."""
    before, early, loop = code.accesses[:first], code.accesses[first:last], code.accesses[last:]
    old = _places(before)
    has_effects = any(not isinstance(p, Cell) or p in old for p in _places(early, True))
    if has_effects or _places(loop, True) & _places(early):
        raise Unsupported(f"{what}, where the loop or a generator changes the data", "make a list")


def _is_change(access: Access) -> bool:
    """Tuples and strings are written to only while they are built."""
    return access.how is not How.READ and getattr(access.thing, "kind", None) not in (tuple, str)


def _places(accesses: list[Access], only_changes: bool = False) -> set[Any]:
    chosen = filter(_is_change, accesses) if only_changes else accesses
    # The place of an iterator is a bare cell. It stops the rules itself if it is used again.
    return {p for each in chosen if not isinstance(each.thing, Cell) for p in each.places()}
