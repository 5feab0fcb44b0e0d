"""Assignments, and the statements that are only an expression."""

import ast

from outplay.compiler.operations import arrays, looping, operators, sequences
from outplay.compiler.operations.containers import lists, slices
from outplay.compiler.syntax import (
    attributes,
    displays,
    expressions,
    instance_dicts,
    logs,
    messages,
)
from outplay.compiler.syntax.frames.frame import Frame, Use, handles
from outplay.compiler.syntax.statements import unpacking
from outplay.compiler.types.catalog import NONE, UNBOUND, Symbol, Union, Value
from outplay.compiler.types.traversal import holds_iterator
from outplay.compiler.unsupported import Unsupported


def assign(frame: Frame, target: ast.expr, value: Value) -> None:
    code = frame.code
    code.list_type(target, value.type)
    match target:
        case ast.Name(name):
            frame.bind(name, value)
        case ast.Attribute(holder, name):
            attributes.put(code, frame.evaluate(holder), frame.mangled(name), value)
        case ast.Subscript(ast.Attribute(holder, "__dict__"), name):
            instance_dicts.put(code, frame.evaluate(holder), frame.evaluate(name), value)
        case ast.Subscript(holder):
            container = frame.evaluate(holder)
            operators.set_item(
                code, container, expressions.indexes_of(frame, target, container), value
            )
        case ast.Tuple(parts) | ast.List(parts) if ast.Starred not in map(type, parts):
            is_split = isinstance(value.type, Union | Symbol) and not holds_iterator(value.type)
            if sequences.kind_of(value) is None and not is_split:
                with code.uncaught():  # Python takes only one item too many
                    value = lists.collect(code, value, role=target)
            for part, item in zip(parts, sequences.unpack(code, value, len(parts)), strict=True):
                assign(frame, part, item)
        case ast.Tuple(parts) | ast.List(parts):
            star = [*map(type, parts)].index(ast.Starred)
            items = unpacking.around_star(code, value, star, len(parts), target)
            for part, item in zip(parts, items, strict=True):
                assign(frame, part, item)
        case ast.Starred(inner):
            assign(frame, inner, value)


@handles(ast.Assign)
def _assign(frame: Frame, node: ast.Assign) -> None:
    if _is_message(frame, node.targets[0], node.value) and len(node.targets) == 1:
        assign(frame, node.targets[0], messages.pass_over(frame, node.value))
        return
    value = frame.evaluate(node.value)
    for target in node.targets:
        assign(frame, target, value)


def _is_message(frame: Frame, target: ast.expr, value: ast.expr) -> bool:
    is_text = isinstance(target, ast.Name) and messages.is_text(value)
    return is_text and target.id in messages.only_shown(frame.scope.definition)  # type: ignore[attr-defined]


@handles(ast.Delete)
def _delete(frame: Frame, node: ast.Delete) -> None:
    for target in node.targets:
        if isinstance(target, ast.Name) and target.id in frame.names - frame.scope.shared:
            frame.read(target.id)
            frame.bind(target.id, Value(UNBOUND))
            continue
        if not isinstance(target, ast.Subscript):
            raise Unsupported("`del` on anything but a local variable or an item", "set it to None")
        holder = frame.evaluate(target.value)
        indexes = expressions.indexes_of(frame, target, holder)
        operators.delete_item(frame.code, holder, indexes)


@handles(ast.AnnAssign)
def _annotated(frame: Frame, node: ast.AnnAssign) -> None:
    if node.value:
        assign(frame, node.target, frame.evaluate(node.value))


@handles(ast.AugAssign)
def _augmented(frame: Frame, node: ast.AugAssign) -> None:
    code, target = frame.code, node.target

    def updated(old: Value, can_store: bool = True) -> Value | None:
        new = operators.in_place(
            code, expressions.operator_of(node), old, frame.evaluate(node.value)
        )
        if new is None and not can_store:
            raise Unsupported("an update in place of this target", "give it a local name first")
        code.list_type(target, (new or old).type)
        return new

    if (
        isinstance(target, ast.Name)
        and frame.variables.get(target.id, NONE).type is messages.UNMADE.type
    ):
        messages.pass_over(frame, node.value)
    elif isinstance(target, ast.Name):
        if new := updated(frame.read(target.id)):
            frame.bind(target.id, new)
    elif isinstance(target, ast.Attribute):
        holder, name = frame.evaluate(target.value), frame.mangled(target.attr)
        old = attributes.get(code, holder, name)
        new = updated(old, attributes.is_data(code, holder, name))
        if new or attributes.intercepts(code, holder):
            attributes.put(code, holder, name, new or old)
    else:
        holder = frame.evaluate(target.value)
        indexes = expressions.indexes_of(frame, target, holder)
        is_cut = not isinstance(indexes[0], Value) or slices.are_among(indexes)
        is_copy = is_cut and not arrays.is_indexable(holder)
        old = operators.get_item(code, holder, indexes)
        if new := updated(old, sequences.kind_of(holder) is not tuple and not is_copy):
            operators.set_item(code, holder, indexes, new)
        elif arrays.selects_a_copy(holder, indexes):
            operators.set_item(code, holder, indexes, old)


@handles(ast.Expr)
def _expression(frame: Frame, node: ast.Expr) -> None:
    match node.value:
        case ast.YieldFrom(iterable):
            assert frame.sink
            looping.iterate(frame.code, displays.evaluate_to_read(frame, iterable), frame.sink)
        case ast.Call(ast.Attribute(ast.Attribute(holder, name), "append"), [entry], []) if (
            logs.is_path(holder) and _is_log(frame, frame.evaluate(holder), frame.mangled(name))
        ):
            messages.pass_over(frame, entry)
        case value:
            frame.evaluate(value, Use.NOTHING)


def _is_log(frame: Frame, holder: Value, name: str) -> bool:
    return attributes.is_data(frame.code, holder, name) and logs.skips_append(
        frame.code, holder, name
    )
