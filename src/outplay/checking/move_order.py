"""Finds a `moves()` that walks a set whose order differs from one run of Python to the next."""

import ast
import dataclasses
import sys
from collections.abc import Iterator
from enum import Enum
from numbers import Number
from types import FrameType
from typing import Any

from outplay.compiler.reading import source
from outplay.compiler.unsupported import Unsupported
from outplay.contract import hooks
from outplay.contract.values.fields import fields_of

_KEEP_ORDER = ("list", "tuple", "iter", "enumerate")


def can_vary(game: Any, moves: list[Any]) -> bool:
    method = source.look_up_member(type(game).__mro__, "moves")
    variables: dict[str, Any] = {}

    def spy(frame: FrameType, event: str, _: object) -> None:
        if event == "return" and frame.f_code is getattr(method, "__code__", None):
            variables.update(frame.f_globals | dict(frame.f_locals))

    profiler = sys.getprofile()
    sys.setprofile(spy)
    try:
        returned = game.moves()
        hooks.drain(game, "moves")
    finally:
        sys.setprofile(profiler)
    sets = [returned] if isinstance(returned, set | frozenset) else []
    try:
        nodes = list(ast.walk(source.definition_of(method)))
    except (Unsupported, AttributeError):
        nodes = []
    if not any(
        getattr(node, "id", getattr(node, "attr", "")) in ("sort", "sorted") for node in nodes
    ):
        sets += [each for node in _walked(nodes) for each in _sets(node, variables, moves)]
    return any(len(each) > 1 and not all(map(_has_fixed_hash, each)) for each in sets)


def _walked(nodes: list[ast.AST]) -> Iterator[ast.expr]:
    for node in nodes:
        match node:
            case ast.For(iter=walked) | ast.comprehension(iter=walked) | ast.YieldFrom(walked):
                yield walked
            case ast.Call(ast.Name(name), [walked]) if name in _KEEP_ORDER:
                yield walked


def _sets(node: ast.expr, variables: dict[str, Any], moves: list[Any]) -> Iterator[Any]:
    """The sets in an expression. One that is made on the spot is taken to hold the moves."""
    match node:
        case ast.Set() | ast.SetComp() | ast.Call(ast.Name("set" | "frozenset")):
            yield moves
        case ast.BinOp(left):
            yield from _sets(left, variables, moves)
        case _ if isinstance(value := _look_up(node, variables), set | frozenset):
            yield value


def _look_up(node: ast.expr, variables: dict[str, Any]) -> Any:
    match node:
        case ast.Name(name):
            return variables.get(name)
        case ast.Attribute(holder, name):
            return getattr(_look_up(holder, variables), name, None)
        case ast.Subscript(holder) if isinstance(rows := _look_up(holder, variables), list | tuple):
            return max(rows, key=lambda row: isinstance(row, set) and len(row), default=None)
    return None


def _has_fixed_hash(value: Any) -> bool:
    if isinstance(value, tuple | frozenset):
        return all(map(_has_fixed_hash, value))
    if dataclasses.is_dataclass(value) and type(value).__hash__ is not object.__hash__:
        return all(map(_has_fixed_hash, fields_of(value).values()))
    return isinstance(value, Number) and not isinstance(value, Enum)
