"""Make and unmake, in a loop over a set: a turn may change anything, if it then puts it back.

Every turn then starts from the same data, in any order. That is checked as the rules run: a turn
starts by copying the bytes of all that it can change, and ends by comparing them.
"""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Any

from outplay.compiler.codegen.accesses import NEW_ARRAYS
from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import load
from outplay.compiler.operations import looping, sequences
from outplay.compiler.operations.arrays import array_memory
from outplay.compiler.operations.containers import lists, resizing
from outplay.compiler.operations.fields import objects
from outplay.compiler.operations.ordering import order
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    NEVER,
    NONE,
    Array,
    Copy,
    Deferred,
    Instance,
    Int,
    List,
    Maybe,
    Owner,
    Product,
    Span,
    Union,
    Value,
)
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.dtypes import holds_objects
from outplay.compiler.types.llvm import I1, I8, I64, IR
from outplay.compiler.types.traversal import cells_of, within
from outplay.compiler.types.values import items_of

Visit = Callable[[IR, IR], None]
"""Takes the address and the size of some bytes."""


def turn(
    code: Code, terms: order.Terms, variables: Sequence[Value] | None, write: Callable[[], None]
) -> None:
    """`variables` lead to all that the turn can reach beside the position. None if not known."""
    first, fill, disorder = len(code.accesses), code.gap(), code.disorder
    try:
        write()
    except BaseException:
        fill(lambda: None)
        raise
    places = order.clashes(code.accesses, first, terms)
    data = _Data(code, places, variables)
    if not places or not data.is_in_sight():
        fill(lambda: None)
        return
    last, copies = len(code.accesses), []
    is_needed = partial(order.holds, code, disorder)

    def save() -> None:
        copies.append(_Copy(code))
        code.only_if(is_needed(), lambda: data.walk(copies[0].save))

    fill(save)
    code.only_if(is_needed(), lambda: data.walk(partial(copies[0].compare, disorder)))
    del code.accesses[last:]
    order.note_unmade(code, first, places)


class _Copy:
    """Bytes in the order of a walk. Each length comes before its items."""

    def __init__(self, code: Code) -> None:
        cell = code.inference.cell("the bytes that a turn must put back")
        cell.admit(Int(0, 255))
        assert layout.size_of(cell.type) == 1
        self._code, self._bytes = code, lists.empty(code, List(list, cell))
        self._compared = code.local(I64)
        code.write(I64(0), self._compared)

    def save(self, address: IR, size: IR) -> None:
        code, length = self._code, sequences.length_of(self._code, self._bytes).ir
        resizing.reserve(code, self._bytes, longer := code.builder.add(length, size))
        resizing.set_length(code, self._bytes, longer)
        code.copy_bytes(sequences.item_address(code, self._bytes, length), address, size)

    def compare(self, disorder: IR, address: IR, size: IR) -> None:
        code, builder = self._code, self._code.builder
        start, is_same = code.read(I64, self._compared), code.local(I1)
        code.write(builder.add(start, size), self._compared)
        code.write(I1(1), is_same)
        saved = sequences.item_address(code, self._bytes, start)

        def compare_byte(at: IR) -> None:
            is_equal = builder.icmp_unsigned(
                "==", *(code.read(I8, x, at) for x in (saved, address))
            )
            code.write(builder.and_(code.read(I1, is_same), is_equal), is_same)

        code.repeat(size, compare_byte)
        order.require_order(code, disorder, unless=code.read(I1, is_same))


class _Data:
    """All that lies in some places, as far as the position and the variables lead to it."""

    def __init__(
        self, code: Code, places: set[Hashable], variables: Sequence[Value] | None
    ) -> None:
        self._code, self._places, self._variables = code, places, variables
        self._layout = positions = code.unit.layout
        names = positions.offsets.keys() - {positions.history}
        self._fields = sorted(name for name in names if Owner.of_field(name).name in places)

    def is_in_sight(self) -> bool:
        on_heap = [each for each in self._places if isinstance(each, Cell) or each == NEW_ARRAYS]
        if len(on_heap) + len(self._fields) < len(self._places):
            return False
        copies_game = self._code.inference.copies_game
        if not on_heap and not copies_game:
            return True
        if self._variables is None:
            return False
        types = [each.type for each in self._variables]
        types += [self._layout.cells[name].type for name in self._layout.boxed]
        for form in within(*types):
            is_in_field = isinstance(form, Span | Array) and any(x.is_field for x in form.owners)
            if isinstance(form, Deferred | Copy) or (copies_game and is_in_field):
                return False
        return all(self._can_walk(each, ()) for each in types)

    def _leads_there(self, type_: Any) -> bool:
        return any(
            (isinstance(form, Array) and NEW_ARRAYS in self._places)
            or any(cell.root in self._places for cell in cells_of(form))
            for form in within(type_)
        )

    def _can_walk(self, type_: Any, around: tuple[Cell, ...]) -> bool:
        """Not data that may lead back to itself, nor through an array of objects."""
        if not self._leads_there(type_):
            return True
        match type_:
            case Product(inner) | Union(inner):
                return all(self._can_walk(each, around) for each in inner)
            case Maybe(value):
                return self._can_walk(value, around)
            case List() | Instance():
                cells = [cell.root for cell in cells_of(type_)]
                return all(x not in around and self._can_walk(x.type, (*around, x)) for x in cells)
        return isinstance(type_, Array) and not holds_objects(type_.kind)

    def walk(self, visit: Visit) -> None:
        code, cells = self._code, self._layout.cells
        address = {name: code.at(code.state, at) for name, at in self._layout.offsets.items()}
        for name in self._fields:
            visit(address[name], I64(layout.size_of(cells[name].type)))
        if len(self._fields) == len(self._places):
            return
        for name in self._layout.boxed:
            owners = frozenset({Owner.of_field(name)})
            self._walk(visit, load(code, cells[name].type, address[name], owners))
        for value in self._variables or ():
            self._walk(visit, value)

    def _walk(self, visit: Visit, value: Value) -> Value:
        code, type_, walk = self._code, value.type, partial(self._walk, visit)
        match type_:
            case _ if not self._leads_there(type_):
                pass
            case Union():
                cases(code, value, walk)
            case Maybe(inner):
                code.only_if(value.ir, lambda: walk(Value(inner, value.parts[1:])))
            case Product():
                for item in items_of(value):
                    walk(item)
            case List():
                self._walk_list(visit, value)
            case Instance():
                self._walk_instance(visit, value)
            case Array():
                flat, size = array_memory.flattened(code, value), array_memory.size_of(code, value)
                visit(flat.ir, code.builder.mul(size.ir, array_memory.item_size(type_.kind).ir))
        return NONE

    def _walk_list(self, visit: Visit, row: Value) -> None:
        code, item = self._code, row.type.cell.type
        access = sequences.stored_items(code, row)
        if row.type.cell.root in self._places:
            visit(code.at(row.ir, layout.LENGTH), I64(8))
            size = code.builder.mul(access.length().ir, I64(layout.size_of(item)))
            visit(sequences.item_address(code, row, I64(0)), size)
        if self._leads_there(item):
            looping.each(code, access, lambda each: self._walk(visit, each))  # type: ignore[arg-type]

    def _walk_instance(self, visit: Visit, instance: Value) -> None:
        code = self._code
        visit(instance.ir, I64(8))

        def walk_slot(slot: layout.Slot) -> None:
            address = code.at(instance.ir, slot.offset)
            if slot.cell.root in self._places:
                visit(address, I64(layout.size_of(slot.cell.type)))
            self._walk(visit, load(code, slot.cell.type, address))

        for name, slot in layout.slots_of(instance.type).items():
            if slot.cell.type is not NEVER:
                code.only_if(objects.has_own(code, instance, name), partial(walk_slot, slot))
