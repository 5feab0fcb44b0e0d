"""`print` and logging. A search shows nothing, so the text of a message is never made.

What goes into it is still evaluated, since that may change the position or raise.
"""

import ast
import builtins
import logging
import pprint
import sys
import traceback
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from outplay.compiler.codegen.cases import tentatively
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import looping
from outplay.compiler.operations.fields import copies
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading import data
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.frames.frame import Frame
from outplay.compiler.syntax.registry import implements, takes_unions
from outplay.compiler.types.catalog import NONE, Conflict, Value
from outplay.compiler.types.traversal import holds_iterator
from outplay.compiler.types.values import items_of, known, lift
from outplay.compiler.unsupported import Unsupported

UNMADE = Value(Conflict("this use of a message", "print it, or give it another name"))
"""In place of text that is only ever shown."""

_LEVELS = ("debug", "info", "warning", "warn", "error", "exception", "critical", "fatal")
_LOGGING = (*_LEVELS, "log")
_WRITERS = (
    *(print, pprint.pprint, pprint.pp, traceback.print_exc, traceback.print_stack),
    *(getattr(logging, name) for name in _LOGGING if hasattr(logging, name)),
)
_CONVERSIONS = ("str", "repr", "ascii", "format")
_PURE_FUNCTIONS = {
    *_CONVERSIONS,
    *("abs", "bin", "chr", "dict", "enumerate", "float", "hex", "id", "int", "len", "list"),
    *("max", "min", "range", "reversed", "round", "set", "sum", "tuple", "type", "zip", "sorted"),
}
_PURE_METHODS = {*dir(str), "items", "keys", "values", "tolist"}
_ONLY_ON_SCREEN = "print to sys.stdout or sys.stderr, or use logging"


@implements(*_WRITERS)
@takes_unions
def _write(code: Code, /, *parts: Value, **options: Value) -> Value:
    if any(known(options.get(name, NONE)) is not None for name in ("file", "stream")):
        raise Unsupported("printing to a file", _ONLY_ON_SCREEN)
    return NONE


@implements(logging.getLogger)
def _logger(code: Code, name: Value = NONE) -> Value:
    return lift(logging.root)  # in a search, all loggers are alike


def is_writer(callee: Value) -> bool:
    return any(known(callee) is each for each in _WRITERS)


def is_stream(frame: Frame, node: ast.expr) -> bool:
    """By its name, since the stream itself differs from one search to the next."""
    match node:
        case ast.Attribute(ast.Name(module), "stdout" | "stderr") if frame.is_global(module):
            return known(frame.read(module)) is sys
    return False


def of_logger(frame: Frame, holder: Value, name: str, call: ast.Call) -> Value | None:
    logger = known(holder)
    is_logger = isinstance(logger, logging.Logger | logging.LoggerAdapter)
    if not (
        is_logger and data.is_from_library(type(logger)) and name in (*_LOGGING, "isEnabledFor")
    ):
        return None
    show(frame, call)
    return lift(False) if name == "isEnabledFor" else NONE


def show(frame: Frame, call: ast.Call) -> Value:
    for argument in call.args:
        pass_over(frame, argument)
    for keyword in call.keywords:
        if keyword.arg is None:
            _write(frame.code, **_options(frame, keyword.value))
        elif keyword.arg not in ("file", "stream"):
            pass_over(frame, keyword.value)
        elif not is_stream(frame, keyword.value):
            _write(frame.code, file=frame.evaluate(keyword.value))
    return NONE


def _options(frame: Frame, node: ast.expr) -> dict[str, Value]:
    options = frame.evaluate(node)
    if not hasattr(options.type, "names"):
        raise Unsupported("`**` on a dict that is not a constant", "name each argument")
    return dict(zip(options.type.names, items_of(options), strict=True))


def is_text(node: ast.expr) -> bool:
    """Whether its syntax says that it is a string."""
    match node:
        case ast.Constant(str()) | ast.JoinedStr():
            return True
        case ast.BinOp(left, ast.Add() | ast.Mult() | ast.Mod(), right):
            return is_text(left) or is_text(right)
        case ast.Call(ast.Name(name)):
            return name in _CONVERSIONS
        case ast.Call(ast.Attribute(holder, "format" | "join")):
            return is_text(holder)
    return False


def _ingredients(node: ast.AST) -> Iterator[ast.AST]:
    """The expressions whose values go into this text."""
    parts: list[Any]
    match node:
        case ast.Constant():
            parts = []
        case ast.JoinedStr(parts) | ast.Tuple(parts) | ast.List(parts):
            pass
        case ast.FormattedValue(value, _, spec):
            parts = [value, spec] if spec else [value]
        case ast.Starred(value):
            parts = [value]
        case ast.BinOp(left, _, right) if is_text(node):
            parts = [left, right]
        case ast.Call(function, arguments, keywords) if is_text(node):
            holder = [function.value] if isinstance(function, ast.Attribute) else []
            parts = [*holder, *arguments, *(keyword.value for keyword in keywords)]
        case _:
            yield node
            return
    for part in parts:
        yield from _ingredients(part)


def pass_over(frame: Frame, node: ast.expr) -> Value:
    """Write what this message does, besides making text."""
    if not _has_built_ins(frame, node, _CONVERSIONS):
        return frame.evaluate(node)
    parts: Any = _ingredients(node)
    for part in parts:
        is_pure = _is_pure(frame, part)
        if isinstance(part, ast.IfExp):
            yes, no = (
                lambda arm=arm: pass_over(frame, arm) and NONE for arm in (part.body, part.orelse)
            )
            frame.branch_on(part.test, yes, no)
        elif not (is_pure and _cannot_matter(frame, part)):
            _evaluate(frame, part, is_pure, is_drained=_is_drained(node, part))
    return UNMADE


def _evaluate(frame: Frame, node: ast.expr, is_pure: bool, is_drained: bool) -> None:
    def write() -> None:
        value = frame.evaluate(node)
        if is_drained and holds_iterator(value.type):
            looping.iterate(frame.code, value, order.Indifferent(lambda item: None))

    variables = dict(frame.variables)
    if refusal := tentatively(frame.code, write):
        held = (variables[x.id].type for x in ast.walk(node) if getattr(x, "id", 0) in variables)  # type: ignore[attr-defined]
        if not is_pure or any(map(holds_iterator, held)):
            raise refusal
        frame.variables = variables


def _is_drained(message: ast.expr, part: ast.expr) -> bool:
    for node in ast.walk(message):
        match node:
            case ast.Starred(items) | ast.Call(ast.Attribute(_, "join"), [items]) if items is part:
                return True
    return False


def _cannot_matter(frame: Frame, node: ast.expr) -> bool:
    """To read a field only for this would put a log into the position."""
    match node:
        case ast.Attribute(ast.Name(holder), name) if holder in frame.variables:
            game = frame.variables[holder]
            return copies.is_game(game) and attributes.is_data(
                frame.code, game, frame.mangled(name)
            )
        case ast.ListComp() | ast.GeneratorExp():
            names = (x.id for x in ast.walk(node) if isinstance(x, ast.Name))
            return not any(holds_iterator(frame.variables.get(x, NONE).type) for x in names)
    return False


def _has_built_ins(frame: Frame, node: ast.AST, names: Any) -> bool:
    """Whether none of these names in it has been given another meaning."""
    used = {each.id for each in ast.walk(node) if isinstance(each, ast.Name) and each.id in names}
    return all(
        frame.is_global(name) and known(frame.read(name)) is getattr(builtins, name)
        for name in sorted(used)
    )


def _is_pure(frame: Frame, node: ast.AST) -> bool:
    for each in ast.walk(node):
        match each:
            case ast.Call(ast.Name(name) as function, _, keywords):
                is_built_in = name in _PURE_FUNCTIONS and _has_built_ins(frame, function, [name])
                if not is_built_in or any(keyword.arg == "key" for keyword in keywords):
                    return False
            case ast.Call(ast.Attribute(holder, name)) if name in _PURE_METHODS:
                if copies.is_game(frame.variables.get(getattr(holder, "id", ""), NONE)):
                    return False
            case ast.Call() | ast.NamedExpr() | ast.Yield() | ast.YieldFrom():
                return False
    return True


@lru_cache(maxsize=1024)
def only_shown(definition: ast.AST) -> frozenset[str]:
    """The names that a function seems only to print. `UNMADE` guards against a wrong guess."""
    shown: set[ast.AST] = set()
    for node in ast.walk(definition):
        match node:
            case ast.Call(ast.Name("print"), arguments):
                shown.update(each for part in arguments for each in _ingredients(part))
            case ast.Call(ast.Attribute(holder, name), arguments) if name in _LEVELS:
                if getattr(holder, "id", None) != "self":
                    shown.update(each for part in arguments for each in _ingredients(part))
    names = [each for each in ast.walk(definition) if isinstance(each, ast.Name)]
    used = {each.id for each in names if isinstance(each.ctx, ast.Load) and each not in shown}
    return frozenset({each.id for each in names if each in shown} - used)
