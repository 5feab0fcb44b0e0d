"""The syntax tree of a function, checked to be that of the code which is really running."""

import __future__

import ast
import builtins
import dis
import linecache
import sys
import warnings
from collections.abc import Iterator
from functools import lru_cache
from types import CodeType, FunctionType
from typing import Any

from outplay.compiler.unsupported import NoSource, Place, Unsupported

Definition = ast.FunctionDef | ast.Lambda


def place_of(function: FunctionType) -> Place:
    return Place(function.__code__.co_filename, function.__code__.co_firstlineno)


def class_place(game: Any) -> Place | None:
    members = [users_method(type(game), name) for name in ("__init__", "play")]
    places = [place_of(member) for member in members if hasattr(member, "__code__")]
    return next((place for place in places if not place.file.startswith("<string")), None)


def definition_of(function: FunctionType) -> Definition:
    code = function.__code__
    if id(code) not in _definitions:
        if len(_definitions) > _MAX_DEFINITIONS:
            _definitions.clear()
        _definitions[id(code)] = code, _find(function)
    found = _definitions[id(code)][1]
    if isinstance(found, str):
        raise (NoSource if found == _NOT_FOUND else Unsupported)(
            f"{function.__qualname__}, because its source {found}",
            "define it in a file or a notebook cell, and load that again after each change",
            place_of(function),
        )
    return found


_NOT_FOUND = "cannot be found"
_MAX_DEFINITIONS = 4096
_definitions: dict[int, tuple[CodeType, Definition | str]] = {}


def _find(function: FunctionType) -> Definition | str:
    code = function.__code__
    if code.co_filename.startswith("<frozen "):
        return _match(code, "".join(linecache.getlines(function.__globals__.get("__file__", ""))))
    found = _match(code, "".join(linecache.getlines(code.co_filename, function.__globals__)))
    if isinstance(found, str):
        linecache.checkcache(code.co_filename)
        found = _match(code, "".join(linecache.getlines(code.co_filename, function.__globals__)))
    if isinstance(found, str) and code.co_filename == "<string>" and "-c" in sys.orig_argv[:-1]:
        given = _match(code, sys.orig_argv[sys.orig_argv.index("-c") + 1])
        return found if isinstance(given, str) else given
    return found


def _match(code: CodeType, text: str) -> Definition | str:
    if not text:
        return _NOT_FOUND
    try:
        nodes, codes = _index(text, code.co_flags & __future__.annotations.compiler_flag)
    except (SyntaxError, ValueError):
        return "has changed since it was loaded"
    key = code.co_name, code.co_firstlineno
    if len(nodes.get(key, ())) > 1:
        return _among_lambdas(code, nodes[key], codes[key])
    # pytest rewrites `assert` as it imports a test, so there the two differ for a harmless reason.
    rewritten = "@pytest_ar" in code.co_names
    if key in nodes and (rewritten or _essence(code) in map(_essence, codes.get(key, ()))):
        return nodes[key][0]
    return "has changed since it was loaded"


def _among_lambdas(
    code: CodeType, nodes: list[Definition], codes: list[CodeType]
) -> Definition | str:
    """Of those on one line: the innermost that holds each of the code's instructions."""
    positions = list(code.co_positions())
    twins = (each for each in codes if list(each.co_positions()) == positions)
    spans = [((a, c), (b, d)) for a, b, c, d in positions if c is not None and (a, c) != (b, d)]

    def covers(node: Any, span: Any) -> bool:
        start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
        return bool(start <= span[0] and span[1] <= end)

    around = [
        node
        for node in nodes
        if isinstance(node, ast.Lambda)
        and all(covers(node, span) for span in spans)
        and any(covers(node.body, span) for span in spans)
    ]
    if not around or _essence(code) not in map(_essence, twins):
        return "shares its line with another lambda"
    return max(around, key=lambda node: node.col_offset)


Key = tuple[str, int]


@lru_cache(maxsize=32)
def _index(text: str, flags: int) -> tuple[dict[Key, list[Definition]], dict[Key, list[CodeType]]]:
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        tree = ast.parse(text)
        flags |= ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        # A notebook compiles a cell one statement at a time, which can give other bytecode.
        units = [tree, *(ast.Module([statement], []) for statement in tree.body)]
        modules = [compile(unit, "", "exec", flags, dont_inherit=True) for unit in units]
    nodes: dict[Key, list[Definition]] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.FunctionDef):
            first = min(part.lineno for part in (node, *node.decorator_list))  # type: ignore[attr-defined]
            nodes.setdefault((node.name, first), []).append(node)
        elif isinstance(node, ast.Lambda):
            nodes.setdefault(("<lambda>", node.lineno), []).append(node)
    codes: dict[Key, list[CodeType]] = {}
    for module in modules:
        for code in nested_code(module):
            codes.setdefault((code.co_name, code.co_firstlineno), []).append(code)
    return nodes, codes


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def assigned_attributes(function: Any) -> list[str]:
    steps = dis.get_instructions(function) if isinstance(function, FunctionType) else ()
    return [step.argval for step in steps if step.opname == "STORE_ATTR"]


def _essence(value: Any) -> Any:
    if isinstance(value, CodeType):
        constants = tuple(map(_essence, value.co_consts))
        return value.co_code, value.co_names, value.co_varnames, value.co_freevars, constants
    return value if isinstance(value, frozenset) else repr(value)


MISSING: Any = type("Missing", (), {})()


def look_up_name(function: FunctionType, name: str) -> Any:
    """What a name that is not local means in this function now. MISSING if nothing."""
    if function.__closure__ and name in function.__code__.co_freevars:
        try:
            return function.__closure__[function.__code__.co_freevars.index(name)].cell_contents
        except ValueError:
            return MISSING
    value = function.__globals__.get(name, MISSING)
    return builtins.__dict__.get(name, MISSING) if value is MISSING else value


def users_method(cls: type, name: str) -> Any:
    """The method that a notice names. That of an adapted game is the one that it passes on to."""
    adapted = getattr(cls, "_outplay_adapts", {})
    return adapted.get(name) or adapted.get("play") or look_up_member(cls.__mro__, name)


def look_up_member(classes: tuple[type, ...], name: str) -> Any:
    """An attribute as the first of these classes holds it, with no descriptor run."""
    for cls in classes:
        if name in cls.__dict__:
            return cls.__dict__[name]
    return MISSING
