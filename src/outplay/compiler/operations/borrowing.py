"""Fields whose lists a hook moves about, shares for a while, or takes out of one another.

Such a hook begins by copying the field to the scratch heap, where lists are references as they are
in Python. At its end it copies the field back, and stops if one list is then in two places.
"""

from typing import Any

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.memory import in_memory, load, store
from outplay.compiler.operations import lists, order, sequences, storing
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import InlineArray, Instance, List, Product, Span, Value
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.fields import is_column
from outplay.compiler.types.llvm import I64, IR, POINTER
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import assemble, items_of
from outplay.compiler.unsupported import Unsupported

_SLOTS = 16
"""In the words that describe the heap: the address of the borrowed values."""


def can_take(place: Any) -> bool:
    """Nothing would show that an array had ended up in two places."""
    return not any(isinstance(each, InlineArray) for each in within(place))


@by_cases(0)
def deep_copy(code: Code, value: Value, role: Any = None) -> Value:
    """With a new list for each that it reaches."""
    type_ = (value := in_memory(code, value)).type
    if isinstance(type_, Product):
        members = enumerate(items_of(value))
        return assemble(type_, [deep_copy(code, each, (role, at)) for at, each in members])
    if not isinstance(type_, Span | List) or (type_.kind is str and isinstance(type_, List)):
        return value
    result = lists.new(code, type_.kind, (role, type_.kind))
    append = lists.appender(code, result)
    copy_item = order.passing_to(append, lambda item: append(deep_copy(code, item, (role,))))
    sequences.iterate(code, value, copy_item)
    return result


def _cell(code: Code, name: str) -> Cell:
    return code.inference.cell(("borrowed", name))


def _size(code: Code, names: Any) -> int:
    return sum(layout.size_of(_cell(code, name).type) for name in names)


def _slot(code: Code, name: str) -> IR:
    earlier = [each for each in code.unit.borrowed if each < name]
    return code.at(code.read(POINTER, code.heap, _SLOTS), _size(code, earlier))


def read(code: Code, name: str) -> Value:
    # Callers do not hear of changes to these lists, so no loop over a set may come near them.
    order.note_fixed_order(code, storing.owner_of(name).name)
    code.note(_cell(code, name).type)
    return load(code, _cell(code, name).type, _slot(code, name))


def write(code: Code, name: str, value: Value) -> None:
    order.note_fixed_order(code, storing.owner_of(name).name)
    (cell := _cell(code, name)).admit(value.type)
    store(code, convert(code, value, cell.type), _slot(code, name))


def _place(code: Code, name: str) -> tuple[Cell, Any, IR]:
    positions = code.unit.layout
    owners = frozenset({storing.owner_of(name)})
    return positions.cells[name], owners, code.at(code.state, positions.offsets[name])


def take(code: Code) -> None:
    if code.unit.borrowed:
        code.write(code.allocate(I64(_size(code, code.unit.borrowed))), code.heap, _SLOTS)
    for name in sorted(code.unit.borrowed):
        cell, owners, address = _place(code, name)
        write(code, name, deep_copy(code, load(code, cell.type, address, owners), name))


def give_back(code: Code) -> None:
    """The columns of pools go last, since each new object in another field adds to them."""
    columns = sorted(filter(is_column, code.unit.borrowed))
    for name in sorted(code.unit.borrowed.difference(columns)):
        _put_back(code, name)
    if any(isinstance(x, Instance) for name in columns for x in within(_cell(code, name).type)):
        raise Unsupported(
            "a new object within one whose lists move about", "keep those lists in the game itself"
        )
    for name in columns:
        _put_back(code, name)


def _put_back(code: Code, name: str) -> None:
    cell, owners, address = _place(code, name)
    code.clear_bytes(address, I64(layout.size_of(cell.type)))
    storing.put(code, cell, owners, address, read(code, name), is_new=True)
