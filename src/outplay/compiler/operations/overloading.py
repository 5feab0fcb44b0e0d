"""Which special method answers an operator, when the rules' own classes define some.

As in the language reference, section 3.3: the left operand is asked, and then the right one for
its reflected method, unless that is of a subclass. `NotImplemented` passes the question on.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import sequences, special
from outplay.compiler.reading import data, key_hash
from outplay.compiler.types.catalog import Float, Int, Value
from outplay.compiler.types.values import is_number, known
from outplay.compiler.unsupported import Unsupported

Step = Callable[[], Value | None]
"""Gives None where it is sure to decline."""

METHODS = {
    "==": "__eq__",
    "!=": "__ne__",
    "<": "__lt__",
    "<=": "__le__",
    ">": "__gt__",
    ">=": "__ge__",
}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}


def answered(
    code: Code,
    result: Value | None,
    otherwise: Callable[[], Value],
    finish: Callable[[Value], Value] = lambda answer: answer,
) -> Value:
    """What a special method gave, unless that is `NotImplemented`."""

    def unless_declined(form: Value) -> Value:
        return otherwise() if known(form) is NotImplemented else finish(form)

    if result is None:
        return otherwise()
    return cases(code, result, unless_declined, lambda atom: atom is NotImplemented)


def _in_turn(code: Code, steps: Sequence[Step], last: Callable[[], Value]) -> Value:
    if not steps:
        return last()
    return answered(code, steps[0](), partial(_in_turn, code, steps[1:], last))


def _by_class(code: Code, a: Value, b: Value, operate: Callable[[Value, Value], Value]) -> Value:
    return cases(code, a, lambda x: cases(code, b, partial(operate, x), type), type)


def _classes(code: Code, value: Value) -> list[type]:
    if is_number(value):
        return list(value.type.kinds)
    return special.classes_of(code, value) or [sequences.kind_of(value) or object]


def _settled(code: Code, a: Value, b: Value, test: Callable[[type, type], bool]) -> bool:
    first, *others = (test(x, y) for x in _classes(code, a) for y in _classes(code, b))
    if any(other != first for other in others):
        raise Unsupported(
            "a special method beside a number of several classes", "convert it with int()"
        )
    return first


def _is_below(kind: type, base: type) -> bool:
    return kind is not base and base in kind.__mro__


def _number_takes(kind: type, other: type) -> bool:
    """Whether the built-in method of a number answers."""
    return issubclass(other, int if issubclass(kind, int) else (int, float)) and issubclass(
        kind, int | float
    )


def _as_numpy_passes_it(code: Code, a: Value, b: Value) -> Value:
    """A NumPy scalar hands a plain object its Python number, and takes all else for data."""
    kinds = _classes(code, a)
    if not any(issubclass(kind, np.generic | np.ndarray) for kind in kinds):
        return a
    (other, *_), names = _classes(code, b), ("__getitem__", "__array__", "__array_ufunc__")
    is_plain = data.is_object_class(other) and not any(hasattr(other, name) for name in names)
    if not is_plain or not is_number(a):
        raise Unsupported(
            f"NumPy's operator on {b.type.noun}, which has its own", "convert with int() or float()"
        )
    plain = frozenset(
        type(kind(0).item()) if issubclass(kind, np.generic) else kind for kind in kinds
    )
    is_whole = isinstance(a.type, Int)
    return Value(Int(a.type.low, a.type.high, plain) if is_whole else Float(plain), a.parts)


def binary(
    code: Code, name: str, a: Value, b: Value, built_in: Callable[[Value, Value], Value]
) -> Value:
    """`name` is such as "add"."""
    forward, reflected = f"__{name}__", f"__r{name}__"

    def inherits(kind: type, other: type) -> bool:
        """Whether a built-in method answers before the other operand is asked."""
        if issubclass(kind, str) and name == "mod":
            return True
        if issubclass(kind, tuple | str) and name in ("add", "mul"):
            # Python asks a sequence last, unless its class has a part in the protocol of numbers.
            return special.own_method(code, kind, reflected) is not None
        return hasattr(kind, forward) and (kind is other or _number_takes(kind, other))

    def overrides(kind: type, other: type) -> bool:
        methods = [special.member(code, each, reflected) for each in (kind, other)]
        return _is_below(other, kind) and methods[0] is not methods[1]

    def operate(a: Value, b: Value) -> Value:
        is_own = special.defines(code, a, forward)
        if not is_own and not special.defines(code, b, reflected):
            return built_in(a, b)
        a = _as_numpy_passes_it(code, a, b)
        steps: list[Step] = [partial(special.call, code, forward, a, b)]
        if not is_own and _settled(code, a, b, inherits):
            steps = [partial(built_in, a, b)]
        if _classes(code, a) != _classes(code, b):
            at = 0 if _settled(code, a, b, overrides) else 1
            steps.insert(at, partial(special.call, code, reflected, b, a))
        return _in_turn(code, steps, partial(decline, a, b, is_own))

    def decline(a: Value, b: Value, is_own: bool) -> Value:
        is_sequence = sequences.kind_of(a) and not is_own and name in ("add", "mul")
        return built_in(a, b) if is_sequence else code.fail("operands that do not go together")

    is_overloaded = special.defines(code, a, forward) or special.defines(code, b, reflected)
    return _by_class(code, a, b, operate) if is_overloaded else built_in(a, b)


def is_compared_by_methods(code: Code, sign: str, a: Value, b: Value) -> bool:
    asked = [(a, sign), (b, _MIRRORED.get(sign, sign)), *[(a, "=="), (b, "==")] * (sign == "!=")]
    return any(special.defines(code, value, METHODS[each]) for value, each in asked)


def compare(
    code: Code,
    sign: str,
    a: Value,
    b: Value,
    plainly: Callable[[Value, Value], Value],
    built_in: Callable[[str, Value, Value], Value],
    negation: Callable[[Value], Value],
) -> Value:
    """`plainly` is for classes with no method of their own for this.

    `built_in` compares as a base class or a dataclass does, and also takes the sign `is`.
    """

    def ask(sign: str, own: Value, other: Value) -> Value | None:
        kind, name = _classes(code, own)[0], METHODS[sign]
        if special.defines(code, own, name):
            return special.call(code, name, own, other)
        if special.member(code, kind, name) is vars(object)["__ne__"]:
            equal = ask("==", own, other)
            return equal and answered(code, equal, lambda: special.NOT_IMPLEMENTED, negation)
        takes = partial(_built_in_compares, code, name)
        return built_in(sign, own, other) if _settled(code, own, other, takes) else None

    def by_identity(a: Value, b: Value) -> Value:
        if sign not in ("==", "!="):
            code.fail("values that have no order")
        are_same = built_in("is", a, b)
        return are_same if sign == "==" else negation(are_same)

    def operate(a: Value, b: Value) -> Value:
        if not is_compared_by_methods(code, sign, a, b):
            return plainly(a, b)
        if (plain := _as_numpy_passes_it(code, a, b)).type != a.type:
            return _as_numpy_gives_it(code, operate(plain, b), a, negation)
        steps: list[Step] = [
            partial(ask, sign, a, b),
            partial(ask, _MIRRORED.get(sign, sign), b, a),
        ]
        is_second_first = _settled(code, b, a, _is_below)
        return _in_turn(code, steps[:: -1 if is_second_first else 1], partial(by_identity, a, b))

    return _by_class(code, a, b, operate)


def _built_in_compares(code: Code, name: str, kind: type, other: type) -> bool:
    if key_hash.is_generated(kind, name):
        return kind is other
    base: Any = getattr(special.member(code, kind, name), "__objclass__", object)
    if issubclass(base, np.generic | np.ndarray):
        raise Unsupported("NumPy's comparison with an object", "convert with int() or float()")
    return base is not object and (issubclass(other, base) or _number_takes(kind, other))


def _as_numpy_gives_it(
    code: Code, answer: Value, scalar: Value, negation: Callable[[Value], Value]
) -> Value:
    kinds = {np.bool_} if scalar.type.kinds.isdisjoint({int, bool, float}) else {np.bool_, bool}
    truth = negation(negation(answer))
    return Value(Int(truth.type.low, truth.type.high, frozenset(kinds)), truth.parts)
