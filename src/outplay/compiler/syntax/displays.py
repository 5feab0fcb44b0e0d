"""Tuples, lists, sets, dicts and f-strings that are written out."""

import ast
from functools import lru_cache
from typing import Any

from outplay.compiler.operations import operators, special
from outplay.compiler.operations.containers import dicts, lists, sets, strings
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import set_order
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.frames.frame import Frame, handles
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.values import lift, make_tuple

_CONVERSIONS = {ord(letter): f"!{letter}" for letter in "sra"}


@handles(ast.Tuple)
def _tuple(frame: Frame, node: ast.Tuple) -> Value:
    if not any(isinstance(element, ast.Starred) for element in node.elts):
        return make_tuple(map(frame.evaluate, node.elts))
    result = make_tuple(())
    for element in node.elts:
        with frame.at(element):
            if isinstance(element, ast.Starred):
                more = lists.as_tuple(frame.code, frame.evaluate(element.value))
            else:
                more = make_tuple([frame.evaluate(element)])
            result = operators.binary(frame.code, arithmetic.ADD, result, more)
    return result


@handles(ast.List, ast.Set)
def _list_or_set(frame: Frame, node: ast.List | ast.Set) -> Value:
    code, is_list = frame.code, isinstance(node, ast.List)
    result = lists.new(code) if is_list else sets.new(code)
    add, add_all = (lists.push, lists.extend) if is_list else (sets.add, sets.add_all)
    for element in node.elts:
        if isinstance(element, ast.Starred):
            add_all(code, result, frame.evaluate(element.value))
        else:
            item = frame.evaluate(element)
            with code.births():
                add(code, result, item)
    if not is_list and not any(isinstance(each, ast.Name) for each in ast.walk(node)):
        set_order.forget(code, result)  # CPython may copy it from a constant
    return result


@handles(ast.Dict)
def _dict(frame: Frame, node: ast.Dict) -> Value:
    code, result = frame.code, dicts.new(frame.code)
    for key, value in zip(node.keys, node.values, strict=True):
        if key is None:
            dicts.set_all(code, result, frame.evaluate(value))
        else:
            dicts.set_item(code, result, frame.evaluate(key), frame.evaluate(value))
    return result


def table_or_value(frame: Frame, node: ast.expr) -> Value:
    """A dict of constants that is written out only to be looked into need not be built."""
    table = _literal_table(node) if isinstance(node, ast.Dict) else None
    return lift(table) if table else frame.evaluate(node)


@lru_cache(maxsize=1024)
def _literal_table(node: ast.Dict) -> dict[Any, Any] | None:
    try:
        table: dict[Any, Any] = ast.literal_eval(node)
        hash(tuple(table.values()))
    except (ValueError, TypeError):
        return None
    return table


def evaluate_to_read(frame: Frame, node: ast.expr, is_searched: bool = False) -> Value:
    """What is written out only to be looped over, searched or looked into need not be built."""
    forms = (ast.List, ast.Set) if is_searched else ast.List
    if isinstance(node, forms) and not any(isinstance(e, ast.Starred) for e in node.elts):
        return make_tuple(map(frame.evaluate, node.elts))
    return frame.evaluate(node)


@handles(ast.JoinedStr)
def _f_string(frame: Frame, node: ast.JoinedStr) -> Value:
    return strings.joined(frame.code, map(frame.evaluate, node.values))


@handles(ast.FormattedValue)
def _formatted(frame: Frame, node: ast.FormattedValue) -> Value:
    """As `str.format`, which is given each piece of the spec by itself."""
    value, conversion = frame.evaluate(node.value), _CONVERSIONS.get(node.conversion, "")
    spec = node.format_spec.values if isinstance(node.format_spec, ast.JoinedStr) else []
    pieces = [frame.evaluate(_unformatted(each)) for each in spec]
    template = lift(f"{{{conversion}:{'{}' * len(pieces)}}}")
    method = attributes.get(frame.code, template, "format")
    return special.CALL[0](frame.code, method, [value, *pieces])


def _unformatted(node: ast.expr) -> ast.expr:
    if not isinstance(node, ast.FormattedValue) or node.format_spec:
        return node
    return node if node.conversion in _CONVERSIONS else node.value
