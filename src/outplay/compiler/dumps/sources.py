"""The user's functions, with the types that were inferred for each line."""

import ast
import linecache
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from outplay.compiler.codegen.listing import Listing
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.dumps.notation import text_of, text_of_all
from outplay.compiler.dumps.text import width_for
from outplay.compiler.types.catalog import GAME
from outplay.compiler.unsupported import Place


def with_types(unit: Unit) -> Iterator[str]:
    for name, cell in sorted(unit.layout.cells.items()):
        yield f"self.{name}: {text_of(cell.type)}"
    yield f"a move: {text_of(unit.inference.cell('move').type)}"
    assert unit.listing
    notes = _notes(unit.listing)
    for refusal in unit.deferred or ():
        if refusal.place:
            notes[refusal.place][f"does not compile: {refusal.construct}"] = None
    for file, lines in _extents(unit.listing):
        yield ""
        yield Path(file).name
        yield from _annotated(file, lines, notes)


def _notes(listing: Listing) -> dict[Place, dict[str, None]]:
    found: dict[ast.AST, list[Any]] = defaultdict(list)
    for node, type_ in (pair for pairs in listing.types.values() for pair in pairs):
        if type_ is not GAME:
            found[node].append(type_)
    labelled = {
        node: (Place(function.__code__.co_filename, node.lineno), node.col_offset, label)
        for definition, function in listing.definitions.items()
        for node, label in _labels(definition)
        if node in found
    }
    notes: dict[Place, dict[str, None]] = defaultdict(dict)
    for node, (place, _, label) in sorted(labelled.items(), key=lambda item: item[1]):
        notes[place][f"{label} {text_of_all(found[node])}"] = None
    return notes


def _labels(definition: ast.AST) -> Iterator[tuple[Any, str]]:
    """What is worth a note: each argument, each target of an assignment, and each result."""
    for node in ast.walk(definition):
        match node:
            case ast.arg(name):
                yield node, f"{name}:"
            case ast.Name(ctx=ast.Store()) | ast.Attribute(ctx=ast.Store()):
                yield node, f"{ast.unparse(node)}:"
            case ast.Subscript(holder, ctx=ast.Store()):
                yield node, f"{ast.unparse(holder)}[...]:"
            case ast.Return(value) | ast.Lambda(_, value) if value:
                yield value, "returns"
            case ast.Yield(value) if value:
                yield value, "yields"


def _extents(listing: Listing) -> Iterator[tuple[str, list[int]]]:
    """Each file, with the lines of its functions. Docstrings are left out."""
    lines: dict[str, set[int]] = defaultdict(set)
    for definition, function in listing.definitions.items():
        own = set(range(definition.lineno, (definition.end_lineno or 0) + 1))
        if isinstance(definition, ast.FunctionDef) and ast.get_docstring(definition):
            first = definition.body[0]
            own -= set(range(first.lineno, (first.end_lineno or 0) + 1)) - {definition.lineno}
        lines[function.__code__.co_filename] |= own
    return ((file, sorted(numbers)) for file, numbers in lines.items())


def _annotated(file: str, lines: list[int], notes: dict[Place, dict[str, None]]) -> Iterator[str]:
    texts = {line: linecache.getline(file, line).rstrip().expandtabs(4) for line in lines}
    width = width_for(len(texts[line]) for line in lines if notes.get(Place(file, line)))
    for before, line in zip([lines[0], *lines], lines, strict=False):
        if line > before + 1 and texts[line].lstrip().startswith("def "):
            yield ""
        note = "; ".join(notes.get(Place(file, line), ()))
        yield f"{line:4}  {texts[line]:<{width}}{'  # ' * bool(note)}{note}".rstrip()
