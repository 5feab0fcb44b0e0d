"""The compiler's types as TypeScript's. Names and strings go in only as quoted literals."""

from typing import Any

import numpy as np

from outplay.compiler.codegen.unit import Unit
from outplay.compiler.types import catalog as types
from outplay.compiler.types import dtypes
from outplay.compiler.types.symbols import atoms_of
from outplay.contract.json_fields import LARGEST_EXACT
from outplay.export.data import is_name, json_text, plain

MAX_DEPTH = 5
MAX_LITERALS = 64


def fields_of(unit: Unit) -> str:
    known = {name: cell.type for name, cell in unit.layout.cells.items()}
    known |= {name: setting.cell.type for name, setting in unit.settings.items()}
    written = {name: type_of(each) for name, each in sorted(known.items()) if "." not in name}
    written |= {name: "(number | string)[]" for name in written if name == unit.layout.history}
    return "\n".join(f"  {json_text(name)}: {each};" for name, each in written.items())


def union(types: list[str]) -> str:
    return " | ".join(dict.fromkeys(types))


def type_of(type_: Any, depth: int = 0) -> str:
    def inner(item: Any) -> str:
        return type_of(item, depth + 1)

    if atoms := [plain(atom) for atom in atoms_of(type_)]:
        is_many = len(atoms) > MAX_LITERALS
        return union(["string" if is_many and type(x) is str else json_text(x) for x in atoms])
    match type_ if depth < MAX_DEPTH else None:
        case types.Int(low, high):
            # A counter is held in a whole word, but only a bitboard ever fills one.
            is_large = high >= 2**63 or (high > LARGEST_EXACT and low >= 0 and high < 2**63 - 1)
            return "boolean" if type_.is_boolean else "number | string" if is_large else "number"
        case types.Float():
            return "number"
        case types.Union(variants):
            return union(list(map(inner, variants)))
        case types.Tuple(items):
            return f"[{', '.join(map(inner, items))}]"
        case types.Record(items, kind, names):
            own = {"type": json_text(kind.__name__)} | dict(
                zip(names, map(inner, items), strict=True)
            )
            return f"{{ {'; '.join(f'{json_text(name)}: {each}' for name, each in own.items())} }}"
        case types.Set((_, keys)):
            return f"Array<{inner(keys.cell.type)}>"  # type: ignore[attr-defined]
        case types.Dict():
            keys, values = (column.cell.type for column in type_.items[1:])
            if atoms_of(keys) and all(map(is_name, map(plain, atoms_of(keys)))):
                return f"Record<string, {inner(values)}>"
            return f"Array<[{inner(keys)}, {inner(values)}]>"
        case types.Inline() | types.Span() | types.List():
            return "string" if type_.kind is str else f"Array<{inner(type_.cell.type)}>"
        case types.InlineArray(kind, axes) | types.Array(kind, axes):
            is_number = not isinstance(kind, dtypes.Elements)
            return (
                "unknown" if not is_number else "boolean" if kind is np.bool_ else "number"
            ) + "[]" * len(axes)
    return "unknown"
