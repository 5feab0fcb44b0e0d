"""Calls that are no more than an operator or the identity."""

import operator
import typing
from collections.abc import Callable
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import comparison, operators, sequences
from outplay.compiler.operations.arrays import MATRIX_MULTIPLY
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.overloading import METHODS
from outplay.compiler.reading import data
from outplay.compiler.syntax import calls
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import attribute, implements, method, takes_unions
from outplay.compiler.types.catalog import Deferred, Float, Value
from outplay.compiler.types.values import is_number, known, lift
from outplay.compiler.unsupported import Unsupported

_OPERATORS = (
    *(arithmetic.ADD, arithmetic.SUBTRACT, arithmetic.MULTIPLY, arithmetic.DIVIDE),
    *(arithmetic.FLOOR_DIVIDE, arithmetic.MODULO, arithmetic.POWER),
    *(arithmetic.SHIFT_LEFT, arithmetic.SHIFT_RIGHT, arithmetic.AND, arithmetic.OR, arithmetic.XOR),
)
_CONTAINERS = (*data.ROWS, range, *data.SETS, *data.DICTS)


def _binary(operate: Callable[..., Value], how: Any) -> Callable[..., Value]:
    return takes_unions(lambda code, a, b, /: operate(code, how, a, b))


def _in_place(code: Code, op: arithmetic.Operator, a: Value, b: Value) -> Value:
    return operators.in_place(code, op, a, b) or a


def _unary(function: Callable[[Any], Any]) -> Callable[..., Value]:
    return lambda code, a, /: operators.unary(code, function, a)


for _op in (*_OPERATORS, MATRIX_MULTIPLY):
    implements(_op.python)(_binary(operators.binary, _op))
for _op in _OPERATORS:
    implements(getattr(operator, f"i{operators.name_of(_op)}"))(_binary(_in_place, _op))
for _sign, _name in METHODS.items():
    implements(getattr(operator, _name))(_binary(operators.compare, _sign))
for _function in (operator.neg, operator.pos, operator.invert):
    implements(_function)(_unary(_function))
implements(operator.inv)(_unary(operator.invert))
implements(operator.abs)(_unary(abs))
implements(operator.not_)(lambda code, a, /: comparison.negation(code, a))
implements(operator.truth)(lambda code, a, /: comparison.truth(code, a))
implements(operator.contains)(lambda code, a, b, /: operators.contains(code, a, b))
implements(operator.is_)(takes_unions(lambda code, a, b, /: comparison.is_same(code, a, b)))
implements(operator.index)(lambda code, a, /: arithmetic.to_int(code, sequences.as_index(code, a)))
implements(operator.getitem)(lambda code, a, b, /: operators.get_item(code, a, [b]))
implements(operator.delitem)(lambda code, a, b, /: operators.delete_item(code, a, [b]))
implements(operator.setitem)(
    takes_unions(lambda code, a, b, c, /: operators.set_item(code, a, [b], c))
)
implements(typing.cast)(takes_unions(lambda code, typ, val: val))
implements(typing.assert_type)(takes_unions(lambda code, value, kind, /: value))
implements(typing.assert_never)(lambda code, value, /: code.fail("an exception"))


@implements(operator.call)
@takes_unions
def _call(code: Code, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    return calls.call(code, function, arguments, keywords)


def is_not(a: Any, b: Any, /) -> bool:
    return a is not b


def countOf(items: Any, sought: Any, /) -> int:
    return list(items).count(sought)


for _stand_in in (is_not, countOf):
    implements(getattr(operator, _stand_in.__name__))(takes_unions(standing_in(_stand_in)))


@implements(operator.concat)
def _concat(code: Code, a: Value, b: Value, /) -> Value:
    if sequences.kind_of(a) not in data.ROWS:
        raise Unsupported(f"concat() on {a.type.noun}", "use +")
    return operators.binary(code, arithmetic.ADD, a, b)


def _answers(code: Code, own: Value, other: Value) -> bool:
    """Whether a built-in method takes this operand, and does not pass the question on."""
    if not is_number(own):
        if comparison.family(code, own) == comparison.family(code, other):
            return True
    elif own.type.kinds <= {int, bool} or own.type.kinds == {float}:
        taken = {int, bool, *own.type.kinds}
        if is_number(other) and other.type.kinds <= taken:
            return True
        if comparison.family(code, other) in (str, tuple, list) or known(other) is None:
            return False
        if is_number(other) and other.type.kinds == {float}:
            return False
    raise Unsupported(f"this special method on {own.type.noun}", "write it as an operator")


def _special(operate: Callable[..., Value], how: Any, is_reflected: bool = False) -> Any:
    def implementation(code: Code, own: Value, other: Value, /) -> Value:
        if not _answers(code, own, other):
            return lift(NotImplemented)
        return operate(code, how, *((other, own) if is_reflected else (own, other)))

    return implementation


def _calling(function: Any) -> Callable[..., Value]:
    return takes_unions(lambda code, /, *given: calls.call(code, lift(function), given, {}))


def _register(name: str, implementation: Any, *kinds: type) -> None:
    receivers = [Float if kind is float else kind for kind in kinds if hasattr(kind, name)]
    method(name, *receivers)(implementation)


for _op in _OPERATORS:
    _name = operators.name_of(_op)
    _register(f"__{_name}__", _special(operators.binary, _op), int, float)
    _register(f"__r{_name}__", _special(operators.binary, _op, is_reflected=True), int, float)
for _sign, _name in METHODS.items():
    _register(_name, _special(operators.compare, _sign), int, float, str, tuple, list)
for _plain in (abs, bool, int, float, round, operator.neg, operator.pos, operator.invert):
    _register(f"__{_plain.__name__}__", _calling(_plain), int, float)
_register("__index__", _calling(operator.index), int)
for _use in (len, iter, operator.contains, operator.getitem, operator.setitem, operator.delitem):
    _register(f"__{_use.__name__}__", _calling(_use), *_CONTAINERS)
method("__iter__", Deferred)(_calling(iter))
method("__next__", Deferred)(_calling(next))
for _name in ("real", "numerator"):
    attribute(_name, int)(arithmetic.to_int)
attribute("real", Float)(arithmetic.unchanged)
