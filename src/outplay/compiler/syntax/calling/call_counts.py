"""Whether a recursive function calls itself at most once, so that no cache is needed for speed."""

import ast
import inspect
from collections.abc import Iterator, Sequence
from types import CodeType, FunctionType
from typing import Any

from outplay.compiler.syntax.calling.callees import Callee

_MANY = 2
_REPEATED = (ast.While, ast.FunctionDef, ast.Lambda)
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def is_linear(callee: Callee) -> bool:
    return _in_block(callee.scope.body, callee.name) == 1 and not _is_mutual(callee.function)


def _in_block(block: Sequence[ast.stmt], name: str) -> int:
    for at, statement in enumerate(block):
        if isinstance(statement, ast.If) and isinstance(statement.body[-1], ast.Return):
            paths = statement.body, [*statement.orelse, *block[at + 1 :]]
            before = sum(_calls(each, name) for each in (*block[:at], statement.test))
            return before + max(_in_block(path, name) for path in paths)
    return sum(_calls(statement, name) for statement in block)


def _calls(node: ast.AST, name: str) -> int:
    """The most that one run of it can make."""
    match node:
        case ast.Call(ast.Name(called) | ast.Attribute(attr=called)) if called == name:
            return 1 + sum(_calls(each, name) for each in (*node.args, *node.keywords))
        case ast.Name(named) | ast.Attribute(attr=named) if named == name:
            return _MANY
        case ast.If(test, body, orelse):
            return _calls(test, name) + max(_in_block(body, name), _in_block(orelse, name))
        case ast.IfExp(test, chosen, other):
            return _calls(test, name) + max(_calls(chosen, name), _calls(other, name))
    total = sum(_calls(child, name) for child in ast.iter_child_nodes(node))
    if isinstance(node, (ast.For, *_COMPREHENSIONS)):
        first = node.iter if isinstance(node, ast.For) else node.generators[0].iter
        return total if total == _calls(first, name) else _MANY
    return total * _MANY if isinstance(node, _REPEATED) else total


def _is_mutual(function: FunctionType) -> bool:
    """Whether another function that it names, in its module or a class there, may lead back."""
    spaces = [function.__globals__]
    spaces += [dict(vars(each)) for each in spaces[0].values() if isinstance(each, type)]
    pending = list(set(_names(function.__code__)) - {function.__name__})
    for name in pending:
        for other in (_function_in(space.get(name)) for space in spaces):
            pending += set(_names(other.__code__) if other else ()).difference(pending)
    return function.__name__ in pending


def _function_in(member: Any) -> FunctionType | None:
    inner = member.fget if isinstance(member, property) else member
    inner = inspect.getattr_static(inner, "__wrapped__", inner)
    inner = member.__func__ if isinstance(member, staticmethod | classmethod) else inner
    return inner if isinstance(inner, FunctionType) else None


def _names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _names(constant)
