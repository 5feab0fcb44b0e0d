"""The form of a whole position: its fields by name, with those of a part within that part."""

from collections.abc import Iterable, Iterator
from typing import Any

from outplay.compiler.codegen.unit import Unit
from outplay.compiler.reading.probes import field_value
from outplay.compiler.types.position.field_use import value_of
from outplay.contract.values.fields import fields_of
from outplay.errors import UnsupportedGameError
from outplay.export.data import json_text, plain
from outplay.export.forms import FormTable, Member

LONGEST_CONSTANT = 1000
"""In characters. A longer table is left out of the fields."""


def settings_size(unit: Unit) -> int:
    """The pool lies just before the root. From its first setting on, it is saved with that."""
    return len(unit.pool) - min(
        (each.offset for each in unit.settings.values()), default=len(unit.pool)
    )


def of_game(table: FormTable, unit: Unit, positions: list[Any], path: str = "") -> int:
    holder = field_value(unit.game, path) if path else unit.game
    members = []
    for name in _names(unit, holder, path):
        whole = f"{path}.{name}" if path else name
        if whole in unit.use.parts:
            members.append(Member(name, of_game(table, unit, positions, whole)))
        elif member := _compiled(table, unit, name, whole):
            members.append(member)
        else:
            members.append(
                Member(name, _uncompiled(table, unit, positions, whole), is_needed=False)
            )
    return table.record(
        type(holder).__name__ if path and "type" not in fields_of(holder) else None, members
    )


def of_model(table: FormTable, unit: Unit, pairs: list[tuple[Any, Any]], path: str = "") -> int:
    """It takes the fields that it shares with the game. Its others must always start alike."""
    holder, members = field_value(unit.game, path) if path else unit.game, []
    for name in _names(unit, holder, path):
        whole = f"{path}.{name}" if path else name
        if whole in unit.use.parts:
            members.append(Member(name, of_model(table, unit, pairs, whole)))
        elif member := _compiled(table, unit, name, whole):
            if all(_shown(game, whole) == _shown(model, whole) for game, model in pairs):
                members.append(member._replace(is_needed=False))
            elif not _is_steady((model for _, model in pairs), whole):
                raise UnsupportedGameError(
                    f"{type(unit.game).__name__}.{whole} is neither a copy of the game's field nor "
                    "the same for all positions, so an export cannot make this model."
                )
    return table.record(None, members, is_open=True)


def _names(unit: Unit, holder: Any, path: str) -> Iterator[str]:
    """A field may get its first value in play."""
    known = (name.rpartition(".") for name in sorted({*unit.use.read, *unit.use.written}))
    late = (name for owner, _, name in known if owner == path and not hasattr(type(holder), name))
    cells = (name.rpartition(".") for name in sorted(unit.layout.cells))
    return iter(dict.fromkeys([*fields_of(holder), *late, *(n for o, _, n in cells if o == path)]))


def _compiled(table: FormTable, unit: Unit, name: str, whole: str) -> Member | None:
    layout = unit.layout
    if whole in layout.cells:
        form = table.history() if whole == layout.history else table.of(layout.cells[whole].type)
        return Member(name, form, layout.offsets[whole])
    if setting := unit.settings.get(whole):
        return Member(name, table.of(setting.cell.type), setting.offset - len(unit.pool))
    return None


def _uncompiled(table: FormTable, unit: Unit, positions: list[Any], whole: str) -> int:
    """A constant is shown, and checked if the rules read it. A log is neither."""
    text = _shown(unit.game, whole)
    is_log = whole in unit.use.written or not _is_steady(positions, whole)
    if is_log or len(text) > LONGEST_CONSTANT:
        return table.ignored()
    return (
        table.constant(value_of(unit.game, whole))
        if whole in unit.use.read
        else table.ignored(text)
    )


def _shown(game: Any, whole: str) -> str:
    return json_text(plain(value_of(game, whole)))


def _is_steady(positions: Iterable[Any], whole: str) -> bool:
    return len({_shown(each, whole) for each in positions}) == 1
