"""Leaving out the appends to a list that no rule reads, under this name or another."""

import ast
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations.fields import objects
from outplay.compiler.reading import probes
from outplay.compiler.types import logs
from outplay.compiler.types.catalog import GAME, NONE, Instance, Part, Value


def is_path(node: ast.expr) -> bool:
    """Whether it is only names and items, so that it can be evaluated twice."""
    match node:
        case ast.Attribute(holder):
            return is_path(holder)
        case ast.Subscript(holder, index):
            return is_path(holder) and is_path(index)
    return isinstance(node, ast.Name | ast.Constant)


def skips_append(code: Code, holder: Value, name: str) -> bool:
    unit, type_ = code.unit, getattr(holder.type, "original", holder.type)
    use, read = unit.use, unit.assumptions.read
    # A game's own copy() may share the list on purpose, to watch the search.
    if name in use.not_logs or logs.no_log(name) in unit.wide or read(probes.defines, "copy"):
        return False
    if isinstance(type_, Instance):
        if name in type_.cells or type_.kind not in code.inference.objects.changed:
            return False
        is_list = objects.has_own(code, holder, logs.marker(name))
        code.check(is_list, f"`.{name}`, which is no list", [logs.no_log(name)])
        use.logs.add((type_.kind, name))
        return True
    if type_ is not GAME and not isinstance(type_, Part):
        return False
    path = getattr(type_, "path", "")
    field = f"{path}.{name}".removeprefix(".")
    if field in use.read or not read(probes.has_own_list, field):
        return False
    use.written.add(field)
    use.logs.add((path, name))
    return True


def note_assignment(code: Code, holder: Value, name: str) -> None:
    """A log must be a list that the assignment itself makes."""
    use = code.unit.use
    if not _assigns_new_list(code.path[-1], name):
        code.inference.is_stale |= name not in use.not_logs and any(
            name == log[1] for log in use.logs
        )
        use.not_logs.add(name)
    elif isinstance(holder.type, Instance) and holder.type.kind in code.inference.objects.changed:
        objects.put(code, holder, logs.marker(name), NONE)


def _assigns_new_list(statement: Any, name: str) -> bool:
    match statement:
        case ast.Assign([ast.Tuple(targets)], ast.Tuple(values)) if len(targets) == len(values):
            pairs = list(zip(targets, values, strict=True))
        case ast.Assign([target], value) | ast.AnnAssign(target, _, value):
            pairs = [(target, value)]  # type: ignore[list-item]
        case _:
            return False
    given = [value for target, value in pairs if getattr(target, "attr", None) == name]
    return bool(given) and all(isinstance(value, ast.List) for value in given)
