"""What a game's set-up draws on: random numbers, its arguments, and its constants.

This goes by names alone, and so it is a guess. It decides only how general the compiled rules are.
"""

import ast
import contextlib
import dataclasses
from collections import defaultdict
from collections.abc import Hashable, Iterator
from types import FunctionType, ModuleType
from typing import Any

from outplay.compiler.reading import data, source
from outplay.compiler.unsupported import Unsupported

MAX_FUNCTIONS = 60

_RANDOM = "random numbers"
_LENGTHS = "the lengths of what is made"
_SIZED = ("empty", "full", "ones", "range", "zeros")
_SHUFFLES = ("shuffle",)
_DRAWS = (
    *("choice", "choices", "getrandbits", "integers", "permutation", "rand", "randint", "random"),
    *("randrange", "sample", "uniform", *_SHUFFLES),
)
_CONSTRUCTORS = ("__init__", "__post_init__")

Names = set[Hashable]
"""An attribute of any object is its own name. A variable is a function and a name."""


class SetUp:
    def __init__(self, kind: type) -> None:
        self.constants: list[Any] = []
        """The literals of each function, as one list, and all else that it names."""
        self._classes = [kind]
        self._functions: list[FunctionType] = []
        self._flows: dict[Hashable, Names] = defaultdict(set)
        self._follow(self._constructors(kind))
        first = next(iter(self._functions), None)
        self._arguments: Names = (
            {(first, name) for name in _parameters(first)[1:]} if first else set()
        )
        hints = first.__annotations__.items() if first else ()
        self._fractions: Names = {(first, name) for name, hint in hints if hint in (float, "float")}
        for function in self._functions:
            self._read(function)

    def dealt(self) -> set[str]:
        """The attributes that depend on random numbers."""
        return self._fed_by({_RANDOM})

    def options(self) -> set[str]:
        """Those that come of an argument which gives nothing its length."""
        return self._fed_by(self._arguments - self._sources(_LENGTHS))

    def fractions(self) -> set[str]:
        """Those that come of an argument which is said to be a float, whatever its default."""
        return self._fed_by(self._fractions)

    def given_with(self, attributes: set[str]) -> set[str]:
        """Those that come of the same argument as one of these, such as a position's text."""
        sources = (self._sources(name) & {_RANDOM, *self._arguments} for name in attributes)
        return self._fed_by({each.pop() for each in sources if len(each) == 1})

    def _fed_by(self, sources: Names) -> set[str]:
        return {
            name
            for name in list(self._flows)
            if type(name) is str and self._sources(name) & sources
        }

    def _sources(self, name: Hashable) -> Names:
        found = [name]
        for each in found:
            found += self._flows[each].difference(found)
        return set(found)

    def _follow(self, functions: list[Any]) -> list[FunctionType]:
        own = [x for x in functions if isinstance(x, FunctionType) and not data.is_from_library(x)]
        self._functions += [each for each in own if each not in self._functions]
        del self._functions[MAX_FUNCTIONS:]
        return own

    def _constructors(self, kind: type) -> list[Any]:
        if kind not in self._classes:
            self._classes.append(kind)
        for field in dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ():
            self._flows[field.name].add(
                (source.look_up_member(kind.__mro__, "__init__"), field.name)
            )
            self._flows[field.name] |= {
                (x, "return") for x in self._follow([field.default_factory])
            }
        return [vars(base).get(name) for base in kind.__mro__ for name in _CONSTRUCTORS]

    def _read(self, function: FunctionType) -> None:
        for code in source.nested_code(function.__code__):
            literals = [each for each in code.co_consts if each is not function.__doc__]
            self.constants += [literals, *literals]
            for name in code.co_names:
                self.constants += [source.look_up_name(function, name), *self._members(name)]
        self.constants += function.__defaults__ or ()
        with contextlib.suppress(Unsupported):
            self._visit(function, source.definition_of(function), set())

    def _members(self, name: str) -> list[Any]:
        members = (source.look_up_member(kind.__mro__, name) for kind in self._classes)
        return [
            getattr(x, "__func__", x) if type(x) in (staticmethod, classmethod) else x
            for x in members
        ]

    def _visit(self, function: FunctionType, node: ast.AST, conditions: Names) -> None:
        def flow(targets: list[Any], *values: Any) -> Names:
            names = conditions.union(*(self._names(function, each) for each in values))
            for target in targets:
                for name in _changed_by(function, target):
                    self._flows[name] |= names
            return names

        match node:
            case ast.Assign(targets, value):
                flow(targets, value, *(x.slice for x in targets if isinstance(x, ast.Subscript)))
            case ast.AugAssign() | ast.AnnAssign() | ast.NamedExpr() if node.value:
                flow([node.target], node.value)
            case ast.For() | ast.comprehension():
                conditions = flow([node.target], node.iter)
            case ast.If() | ast.While():
                conditions = flow([], node.test)
            case ast.Return(value) | ast.Yield(value) | ast.Lambda(body=value) if value:
                self._flows[function, "return"] |= flow([], value)
            case ast.Expr(ast.Call(callee, arguments) as call):
                receivers = [callee.value] if isinstance(callee, ast.Attribute) else []
                flow(arguments if _name_of(callee) in _SHUFFLES else receivers, call)
        for length in _lengths_in(node):
            self._flows[_LENGTHS] |= self._names(function, length)
        for child in ast.iter_child_nodes(node):
            self._visit(function, child, conditions)

    def _names(self, function: FunctionType, node: ast.AST) -> Names:
        match node:
            case ast.Name(name):
                return set() if name == "self" else {(function, name)}
            case ast.Attribute(holder, name):
                return {name} | self._names(function, holder)
            case ast.Call(ast.Name("len")):
                return set()
        names = set().union(*(self._names(function, each) for each in ast.iter_child_nodes(node)))
        return names | self._call(function, node) if isinstance(node, ast.Call) else names

    def _call(self, function: FunctionType, call: ast.Call) -> Names:
        callees = self._follow(self._callees(function, call.func))
        for callee in callees:
            parameters = [name for name in _parameters(callee) if name not in ("self", "cls")]
            keywords = [(each.arg, each.value) for each in call.keywords]
            for name, value in [*zip(parameters, call.args, strict=False), *keywords]:
                self._flows[callee, name] |= self._names(function, value)
        results: Names = {(callee, "return") for callee in callees}
        return results | {_RANDOM} if _name_of(call.func) in _DRAWS else results

    def _callees(self, function: FunctionType, callee: ast.expr) -> list[Any]:
        match callee:
            case ast.Name(name):
                found = [source.look_up_name(function, name)]
            case ast.Attribute(holder, name):
                outer = source.look_up_name(function, getattr(holder, "id", ""))
                is_outer = isinstance(outer, ModuleType | type)
                found = [getattr(outer, name, None)] if is_outer else self._members(name)
            case _:
                found = []
        own = [x for x in found if isinstance(x, type) and not data.is_from_library(x)]
        return found + [each for kind in own for each in self._constructors(kind)]


def _parameters(function: FunctionType) -> tuple[str, ...]:
    code = function.__code__
    return code.co_varnames[: code.co_argcount + code.co_kwonlyargcount]


def _name_of(callee: ast.expr) -> str:
    return getattr(callee, "attr", None) or getattr(callee, "id", "")


def _lengths_in(node: ast.AST) -> list[ast.expr]:
    match node:
        case ast.Call(callee, arguments) if _name_of(callee) in _SIZED:
            return arguments
        case ast.BinOp(ast.List() | ast.Tuple(), ast.Mult(), times) | ast.BinOp(
            _, ast.LShift(), times
        ):
            return [times]
    return []


def _changed_by(function: FunctionType, target: ast.expr) -> Iterator[Hashable]:
    match target:
        case ast.Name(name):
            yield function, name
        case ast.Attribute(_, name):
            yield name
        case ast.Subscript(holder) | ast.Starred(holder):
            yield from _changed_by(function, holder)
        case ast.Tuple(items) | ast.List(items):
            for item in items:
                yield from _changed_by(function, item)
