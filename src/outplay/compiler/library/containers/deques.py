"""What a deque has that a list has not. One with a `maxlen` loses an item at its other end."""

from collections import deque

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.library import stand_ins
from outplay.compiler.library.containers import list_methods
from outplay.compiler.operations import looping, sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.reading import bounded
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import attribute, implements, method, takes_unions
from outplay.compiler.types.catalog import NONE, Value
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported


@implements(deque)
def _deque(code: Code, iterable: Value | None = None, maxlen: Value = NONE) -> Value:
    if (limit := known(maxlen)) is None:
        return lists.collect(code, iterable, deque) if iterable else lists.new(code, deque)
    if type(limit) is not int or limit < 0:
        raise Unsupported("a maxlen that is not a constant", "call popleft() when it is too long")
    result = lists.new(code, bounded.kind_for(limit))
    if iterable:
        _extend(code, result, iterable)
    return result


@attribute("maxlen", deque)
def _maxlen(code: Code, queue: Value) -> Value:
    return lift(bounded.limit_of(in_memory(code, queue).type))


def _is_over(code: Code, queue: Value) -> Value:
    return arithmetic.compare(code, ">", sequences.length_of(code, queue), _maxlen(code, queue))


def _trim(code: Code, queue: Value, end: int) -> Value:
    if bounded.limit_of(queue.type) is not None:
        code.only_if(_is_over(code, queue).ir, lambda: lists.take_out(code, queue, lift(end)))
    return NONE


@method("append", deque)
@takes_unions
def _append(code: Code, queue: Value, item: Value, /) -> Value:
    lists.appender(code, queue)(item)
    return _trim(code, queue, 0)


@method("appendleft", deque)
def _appendleft(code: Code, queue: Value, item: Value, /) -> Value:
    list_methods.insert(code, queue, lift(0), item)
    return _trim(code, queue, -1)


@method("extend", deque)
def _extend(code: Code, queue: Value, iterable: Value, /) -> Value:
    if bounded.limit_of(queue.type) is None:
        lists.extend(code, queue, iterable)
    else:
        is_row = sequences.kind_of(iterable)  # it may be this very deque
        items = lists.collect(code, iterable, role="extension") if is_row else iterable
        looping.iterate(code, items, lambda item: _append(code, queue, item))  # type: ignore[arg-type]
    return NONE


@method("insert", deque)
def _insert(code: Code, queue: Value, index: Value, item: Value, /) -> Value:
    list_methods.insert(code, queue, index, item)
    if bounded.limit_of(queue.type) is not None:
        code.check(code.builder.not_(_is_over(code, queue).ir), "an insertion in a full deque")
    return NONE


@method("copy", deque)
def _copy(code: Code, queue: Value, /) -> Value:
    return lists.collect(code, queue, in_memory(code, queue).type.kind)


method("pop", deque)(lambda code, queue, /: lists.take_out(code, queue, lift(-1)))
method("popleft", deque)(lambda code, queue, /: lists.take_out(code, queue, lift(0)))
for _stand_in in (stand_ins.rotate, stand_ins.extendleft):
    method(_stand_in.__name__, deque)(standing_in(_stand_in))
