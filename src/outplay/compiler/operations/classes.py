"""The class of a value, and `isinstance`."""

from abc import ABCMeta
from typing import Any

from outplay.compiler.codegen.cases import by_cases, cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import (
    atoms,
    sequences,
    special,
)
from outplay.compiler.reading import data
from outplay.compiler.reading.buffer_kinds import real_class
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_number, known, lift
from outplay.compiler.unsupported import Unsupported


def classes_of(code: Code, value: Value) -> list[type]:
    if is_number(value):
        return list(value.type.kinds)
    found: list[Any] = special.classes_of(code, value) or [real_class(sequences.kind_of(value))]
    if None in found or any(map(data.is_stand_in, found)):
        raise Unsupported(f"the class of {value.type.noun}", "leave out this test")
    return found


def by_class(code: Code, value: Value, answer: Any) -> Value:
    if atoms_of(value.type):
        return atoms.tabulate(code, lambda atom: answer(type(atom)), value)
    first, *others = map(answer, classes_of(code, value))
    if any(other is not first for other in others):
        code.need_one_class("the class of a number that has several")
    return lift(first)


@by_cases(0)
def is_instance(code: Code, value: Value, classes: Value, /) -> Value:
    if (wanted := known(classes)) is UNKNOWN:
        return cases(code, classes, lambda one: is_instance(code, value, _constant(one)), group=id)
    _require_plain_tests(code, wanted)
    return by_class(code, value, lambda kind: issubclass(kind, wanted))


def is_subclass(code: Code, kind: Value, classes: Value, /) -> Value:
    _require_plain_tests(code, known(_constant(classes)))
    return atoms.tabulate(code, issubclass, kind, classes)


def _require_plain_tests(code: Code, wanted: Any) -> None:
    """A metaclass or a protocol may look at the instance, and not only at its class."""
    if not isinstance(wanted, type):
        for each in getattr(wanted, "__args__", wanted if type(wanted) is tuple else ()):
            _require_plain_tests(code, each)
    elif vars(wanted).get("_is_protocol") or any(
        special.own_method(code, type(wanted), name)
        for name in ("__instancecheck__", "__subclasscheck__")
        if not issubclass(type(wanted), ABCMeta)
        or getattr(type(wanted), name) is not vars(ABCMeta)[name]
    ):
        raise Unsupported(f"isinstance() with {wanted.__name__}", "name the classes")


def _constant(value: Value) -> Value:
    if known(value) is UNKNOWN:
        raise Unsupported("isinstance() with these classes", "name the classes")
    return value
