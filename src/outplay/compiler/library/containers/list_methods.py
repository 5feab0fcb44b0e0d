"""The methods of lists, deques and tuples."""

from collections import deque

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.words import integer
from outplay.compiler.library import stand_ins
from outplay.compiler.operations import comparison, sequences, views
from outplay.compiler.operations.containers import lists
from outplay.compiler.reading.buffer_kinds import ARRAYS
from outplay.compiler.reading.data import LISTS
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.registry import method, takes_unions
from outplay.compiler.types.catalog import NONE, Int, Value
from outplay.compiler.types.llvm import IR
from outplay.compiler.types.values import lift, make_tuple


@method("append", list, bytearray, *ARRAYS.values())
@takes_unions
def _append(code: Code, target: Value, item: Value, /) -> Value:
    lists.appender(code, target)(item)
    return NONE


@method("extend", list)
def _extend(code: Code, target: Value, iterable: Value, /) -> Value:
    lists.extend(code, target, iterable)
    return NONE


@method("insert", list, bytearray, *ARRAYS.values())
def insert(code: Code, target: Value, index: Value, item: Value, /) -> Value:
    place = sequences.as_index(code, index)
    lists.splice(code, target, views.Slice(place, place, 1), make_tuple([item]))
    return NONE


@method("pop", list, bytearray, *ARRAYS.values())
def _pop(code: Code, target: Value, index: Value | None = None, /) -> Value:
    return lists.take_out(code, target, index or lift(-1))


@method("remove", list, deque, *ARRAYS.values())
def remove(code: Code, target: Value, item: Value, /) -> Value:
    target = lists.resizable(code, target)
    lists.take_out(code, target, _index(code, target, item))
    return NONE


@method("clear", list, deque, bytearray)
def _clear(code: Code, target: Value, /) -> Value:
    lists.splice(code, target, views.WHOLE, make_tuple(()))
    return NONE


@method("reverse", *LISTS)
def _reverse(code: Code, target: Value, /) -> Value:
    lists.set_slice(code, target, views.Slice(None, None, -1), target)
    return NONE


@method("copy", list, bytearray)
def _copy(code: Code, source: Value, /) -> Value:
    return lists.collect(code, source, sequences.kind_of(source) or list)


@method("count", list, deque, tuple, *ARRAYS.values())
@takes_unions
def _count(code: Code, sequence: Value, sought: Value, /) -> Value:
    return comparison.count(code, sequence, sought)


@method("index", list, deque, tuple, *ARRAYS.values())
@takes_unions
def _index(code: Code, sequence: Value, sought: Value, /, *bounds: Value) -> Value:
    if bounds:
        return functions.standing_in(stand_ins.index_between)(code, sequence, sought, *bounds)
    exits, access = Exits(code), sequences.items(code, sequence)
    length = access.length()

    def visit(at: IR) -> None:
        place = integer(code, at, Int(0, max(length.type.high - 1, 0)))
        comparison.exit_if(code, exits, comparison.items_equal(code, access.get(at), sought), place)

    def body() -> Value:
        code.repeat(length.ir, visit)
        code.throw(ValueError, "a search for an item that is not in the list")

    return exits.finish(body)
