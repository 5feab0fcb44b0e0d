"""How far an iterator has got.

One over a sequence has a cursor, and can be taken up again. Any other is written out around the
loop that uses it, so the rules stop if they come back to one that they left half way.
"""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from outplay.compiler.codegen.accesses import Access, How
from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.words import integer
from outplay.compiler.operations import looping, sequences, special
from outplay.compiler.operations.looping import Body
from outplay.compiler.operations.ordering import order
from outplay.compiler.operations.sequences import Items
from outplay.compiler.types.catalog import SIGNED, Deferred, Int, Tuple, Union, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.traversal import holds_iterator, rebuilt
from outplay.compiler.unsupported import Unsupported

_LOST, _EXHAUSTED = I64(-1), I64(SIGNED[1])


class Progress:
    def __init__(self, code: Code, source: Deferred) -> None:
        self._code, self._source = code, source
        self._cursor = code.local(I64)
        self._birthplace = code.builder.block
        self._place = code.inference.new_cell()
        self._place.is_private = True
        self.reads: list[Access] = []
        """What was read to make it, and may be read again when it runs."""
        code.note(self._place)
        code.write(I64(0), self._cursor)

    def _begin(self) -> bool:
        """Whether this is sure to be its first use."""
        is_first, self._birthplace = self._code.builder.block is self._birthplace, None
        self._code.accesses += self.reads
        if not is_first:
            order.note_fixed_order(self._code, self._place)
        return is_first

    def _position(self) -> IR:
        code = self._code
        at = code.read(I64, self._cursor)
        is_known = code.builder.icmp_signed("!=", at, _LOST)
        code.check(is_known, "an iterator that is taken up again", advice="make it a list")
        return at

    def iterate(self, body: Body) -> None:
        code = self._code
        if self._source.items and code.is_ahead:
            looping.each(code, self.hand_over(), body)
        elif self._source.items:
            self._begin()
            self._step_through(body)
        elif self._begin():
            self._run(body)
        else:
            is_new = code.builder.icmp_signed("==", self._position(), I64(0))
            code.only_if(is_new, lambda: self._run(body))

    def _run(self, body: Body) -> None:
        code, last = self._code, _LOST if self._code.is_ahead else _EXHAUSTED
        code.write(_LOST, self._cursor)
        self._source.iterate(body)  # type: ignore[misc]
        code.write(last, self._cursor)

    def _step_through(self, body: Body) -> None:
        code = self._code
        ends: list[Any] = []
        code.builder.branch(top := code.new_block())
        code.resume(top)
        with suppress(DeadEnd):
            body(self._advance(ends.append))
            code.builder.branch(top)
        if not ends:
            raise DeadEnd
        code.resume(ends[0])

    def pull(self, at_end: Callable[[Any], object]) -> Value:
        """The next item of one with a cursor. `at_end` gets the block in which there is none."""
        self._begin()
        item = self._advance(at_end)
        if self._code.is_ahead:
            self._code.write(_LOST, self._cursor)
        return item

    def _advance(self, at_end: Callable[[Any], object]) -> Value:
        code, access = self._code, self._source.items
        at, length = code.read(I64, self._cursor), access.length()
        inside, after = code.split(code.builder.icmp_unsigned("<", at, length.ir))
        code.resume(after)
        self._position()
        code.write(_LOST if code.is_ahead else _EXHAUSTED, self._cursor)
        at_end(code.builder.block)
        code.resume(inside)
        if not length.type.high:
            code.builder.unreachable()
            raise DeadEnd
        if length.type.high > sequences.ANY_LENGTH.high:
            code.check_stop()
        code.write(code.builder.add(at, I64(1), flags=["nsw"]), self._cursor)
        return access.get(at)  # type: ignore[no-any-return]

    def hand_over(self) -> Items:
        """The items that are left, to one who keeps a count of its own."""
        code, access = self._code, self._source.items
        start = None if self._begin() else self._position()
        code.write(_LOST, self._cursor)
        if start is None:
            return access  # type: ignore[no-any-return]

        def length() -> Value:
            whole = access.length()
            left = code.call("llvm.smax.i64", I64, code.builder.sub(whole.ir, start), I64(0))
            return integer(code, left, Int(0, whole.type.high))

        return Items(length, lambda at: access.get(code.builder.add(start, at)))

    @property
    def is_new(self) -> bool:
        return self._birthplace is not None


@dataclass(frozen=True, eq=False)
class Tracked(Deferred):
    progress: Any = None


def tracked(code: Code, value: Value) -> Value:
    """An iterator that has just been made, as one that can be used in several places."""
    source = value.type
    if isinstance(source, Union | Tuple) and holds_iterator(source):
        return Value(rebuilt(source, lambda each: tracked(code, Value(each)).type), value.parts)
    if type(source) is not Deferred or not source.iterate:
        return value
    progress = Progress(code, source)
    return Value(Tracked(source.noun, None, progress.iterate, source.items, progress))


def made_since(code: Code, first_access: int, value: Value) -> Value:
    """The value of an expression, whose accesses began here."""
    value = tracked(code, value)
    if isinstance(value.type, Tracked):
        reads = [each for each in code.accesses[first_access:] if each.how is How.READ]
        value.type.progress.reads += reads
    return value


def is_iterator(value: Value) -> bool:
    return isinstance(value.type, Deferred) and value.type.iterate is not None


def has_items(code: Code, value: Value) -> bool:
    """Whether `sequences.items` can reach them."""
    if isinstance(value.type, Union):
        return not any(isinstance(each, Deferred) for each in value.type.variants)
    if isinstance(value.type, Deferred):
        return value.type.items is not None
    return not special.defines(code, value, "__iter__")


def over(code: Code, iterable: Value) -> Value:
    """`iter(iterable)`."""
    if own := special.call(code, "__iter__", iterable):
        if not is_iterator(own):
            raise Unsupported("an __iter__ that gives no generator", "use `yield` in it")
        iterable = own
    if not is_iterator(iterable):
        iterable = looping.deferred("an iterator", code, sequences.items(code, iterable))
    return tracked(code, iterable)
