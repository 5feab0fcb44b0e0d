"""The lowest and highest payoff, where the source of `payoff` proves them.

A larger payoff beats a quicker win. So a search can call a win exact, without searching all the
rest, only if it knows that no payoff is larger. Most games return a few constants, which shows it.
"""

import ast
import itertools
import operator
from collections.abc import Callable, Iterator
from types import CodeType, FunctionType
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

from outplay.compiler.reading import source
from outplay.compiler.syntax.frames.scopes import scope_of
from outplay.compiler.unsupported import Unsupported
from outplay.contract.guards import isolation
from outplay.contract.values.fields import fields_of

_OPERATORS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_MAX_VALUES = 64
_MAX_DEPTH = 12


class _Unknown(Exception):
    pass


class PayoffRange(NamedTuple):
    lowest: float
    highest: float
    is_plain: bool
    """Whether there are only a win, a loss and perhaps a draw halfway between."""


_self_contained: WeakKeyDictionary[CodeType, PayoffRange] = WeakKeyDictionary()
"""Of the methods whose own text settles it."""


def payoff_range(game: Any) -> PayoffRange | None:
    payoff = source.look_up_member(type(game).__mro__, "payoff")
    if isinstance(payoff, FunctionType) and (known := _self_contained.get(payoff.__code__)):
        return known
    try:
        values = (reader := _Reader(game, payoff, 0)).result()
    except (_Unknown, Unsupported):
        return None
    if not values or not all(abs(value) < 1e300 for value in values):
        return None
    lowest, highest = float(min(values)), float(max(values))
    known = PayoffRange(lowest, highest, values <= {lowest, (lowest + highest) / 2, highest})
    if not reader.looks_outside:
        _self_contained[payoff.__code__] = known
    return known


class _Reader:
    """Finds a set that holds every value that a method can return."""

    def __init__(self, game: Any, method: Any, depth: int) -> None:
        if not isinstance(method, FunctionType):
            raise _Unknown
        self.game, self.method, self.depth = game, method, depth
        self.looks_outside = False
        self.definition = source.definition_of(method)
        self.scope = scope_of(self.definition)
        if self.scope.is_generator or self.scope.rebinds_outer or not self.definition.args.args:
            raise _Unknown

    def result(self) -> set[float]:
        return self._union(self.scope.returned)

    def _union(self, nodes: Any) -> set[float]:
        return set().union(*map(self._values, nodes))

    def _values(self, node: ast.expr) -> set[float]:
        self.depth += 1
        if self.depth > _MAX_DEPTH:
            raise _Unknown
        values = set(itertools.islice(self._each_value(node), _MAX_VALUES + 1))
        self.depth -= 1
        if len(values) > _MAX_VALUES:
            raise _Unknown
        return values

    def _each_value(self, node: ast.expr) -> Iterator[float]:
        is_outer_name = isinstance(node, ast.Name) and node.id not in self.scope.names
        self.looks_outside |= is_outer_name or isinstance(node, ast.Call)
        match node:
            case ast.Constant(value):
                yield _number(value)
            case ast.Compare() | ast.UnaryOp(ast.Not()):
                yield from (0, 1)
            case ast.IfExp(_, first, second):
                yield from self._union([first, second])
            case ast.BoolOp(_, operands) | ast.Subscript(ast.Tuple(operands) | ast.List(operands)):
                yield from self._union(operands)
            case ast.UnaryOp(op, operand) if type(op) in _OPERATORS:
                yield from map(_OPERATORS[type(op)], self._values(operand))
            case ast.BinOp(left, op, right) if type(op) in _OPERATORS:
                pairs = itertools.product(self._values(left), self._values(right))
                yield from itertools.starmap(_OPERATORS[type(op)], pairs)
            case ast.Name(name) if name not in self.scope.names:
                yield _number(source.look_up_name(self.method, name))
            case ast.Name(name) if name in self.scope.only_assigned:
                yield from self._union(self.scope.only_assigned[name])
            case ast.Call(ast.Name(name), [argument]) if name not in self.scope.names:
                convert = source.look_up_name(self.method, name)
                if convert not in (int, float, bool):
                    raise _Unknown
                yield from (0, 1) if convert is bool else map(convert, self._values(argument))
            case ast.Call(ast.Attribute(ast.Name(receiver), name)) if self._is_self(receiver):
                yield from _Reader(self.game, self._helper(name), self.depth).result()
            case _:
                raise _Unknown

    def _helper(self, name: str) -> Any:
        """The class's method, unless this position or a later one may have its own."""
        if name in fields_of(self.game) or name in isolation.surroundings_of(self.game).assigned:
            raise _Unknown
        return source.look_up_member(type(self.game).__mro__, name)

    def _is_self(self, name: str) -> bool:
        return name == self.definition.args.args[0].arg and name not in self.scope.stored


def _number(value: Any) -> float:
    if type(value) not in (bool, int, float) or not abs(value) < 1e300:
        raise _Unknown
    return value  # type: ignore[no-any-return]
