"""Where each attribute of a game lies in a compiled position, and which lie nowhere."""

from collections.abc import Iterator

from outplay.compiler.codegen.unit import Unit
from outplay.compiler.dumps.notation import text_of
from outplay.compiler.dumps.text import columns, quoted
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import Instance
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.traversal import within


def of_position(unit: Unit) -> Iterator[str]:
    position = unit.layout
    yield f"A position of {type(unit.game).__name__} takes {position.size:,} bytes{_arena(unit)}."
    yield ""
    rows: list[tuple[object, ...]] = [("offset", "bytes", "field", "type", "first read")]
    for name, offset in sorted(position.offsets.items(), key=lambda item: item[1]):
        type_ = position.cells[name].type
        text = text_of(type_) + _remark(unit, name)
        rows.append((offset, layout.size_of(type_), f"self.{name}", text, _first_read(unit, name)))
    yield from columns(rows, numbers=2)
    yield from _instances(unit)
    yield from _left_out(unit)


def _arena(unit: Unit) -> str:
    if not unit.layout.boxed:
        return ""
    try:
        return f", and an arena that starts at {len(unit.layout.pack(unit.game).arena):,}"
    except Misfit:  # of rules that were refused
        return ", and an arena"


def _remark(unit: Unit, name: str) -> str:
    if name == unit.layout.history:
        return ", the history's length"
    places = {", in the arena": unit.layout.boxed, ", not in the key": unit.layout.ignored}
    return "".join(remark for remark, names in places.items() if name in names)


def _first_read(unit: Unit, name: str) -> str:
    return quoted(unit.use.read.get(name))


def _instances(unit: Unit) -> Iterator[str]:
    held = within(*(cell.type for cell in unit.layout.cells.values()))
    for each in {each.kind: each for each in held if isinstance(each, Instance)}.values():
        yield ""
        yield f"Each {each.kind.__name__} in the arena takes {layout.instance_size(each):,} bytes."
        rows = [
            (slot.offset, layout.size_of(slot.cell.type), name, text_of(slot.cell.type))
            for name, slot in layout.slots_of(each).items()
        ]
        yield from columns([("offset", "bytes", "attribute", "type"), *rows], numbers=2)


def _left_out(unit: Unit) -> Iterator[str]:
    use, kept = unit.use, unit.layout.offsets.keys() | unit.use.parts
    constants = sorted(use.read.keys() - kept - use.written - unit.settings.keys())
    if constants:
        yield ""
        yield "Only read, and so constants:"
        yield from columns([(f"  self.{name}", _first_read(unit, name)) for name in constants])
    if unit.settings:
        yield ""
        yield "Only read, but not the same in each game, and so settings:"
        yield from columns(
            [
                (f"  self.{name}", text_of(each.cell.type))
                for name, each in sorted(unit.settings.items())
            ]
        )
    if unread := sorted(use.written - use.read.keys()):
        yield ""
        yield "Only written, and so left out:"
        yield from (f"  self.{name}" for name in unread)
