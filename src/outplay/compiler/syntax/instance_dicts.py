"""Attributes by a name that is a value, and `x.__dict__[name]`, which passes all methods by."""

from collections.abc import Callable
from functools import partial

from outplay.compiler.codegen.cases import by_cases, cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import comparison, copies, objects, special
from outplay.compiler.reading import data
from outplay.compiler.syntax import attributes
from outplay.compiler.types.catalog import GAME, NONE, Copy, Record, Value
from outplay.compiler.types.symbols import are_all
from outplay.compiler.types.values import items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported
from outplay.contract.fields import slot_names


def named(code: Code, name: Value, use: Callable[[str], Value]) -> Value:
    if not are_all(name.type, str):
        raise Unsupported("an attribute whose name the rules built", "use a dict")
    return cases(code, name, lambda one: use(known(one)), group=id)


@by_cases(0)
def _entry(code: Code, holder: Value, name: Value, use: Callable[[Value, str], Value]) -> Value:
    if isinstance(holder.type, Copy):
        return copies.inside(code, holder, lambda original: _entry(code, original, name, use))
    if holder.type is not GAME and comparison.family(code, holder) != "object":
        raise Unsupported(f"the __dict__ of {holder.type.noun}", "name the attribute")
    (kind,) = special.classes_of(code, holder)

    def unless_described(text: str) -> Value:
        member = special.member(code, kind, text)
        if not kind.__dictoffset__ or not data.is_stored(member) or hasattr(member, "__set__"):
            raise Unsupported(f"`{text}` in __dict__", "give the attribute another name")
        return use(holder, text)

    return named(code, name, unless_described)


def has(code: Code, holder: Value, name: Value) -> Value:
    return _entry(code, holder, name, partial(objects.has, code))


def get(code: Code, holder: Value, name: Value) -> Value:
    def read(one: Value, text: str) -> Value:
        code.throw_unless(objects.has(code, one, text).ir, KeyError, "a name not in __dict__")
        return attributes.get(code, one, text)

    return _entry(code, holder, name, read)


def put(code: Code, holder: Value, name: Value, value: Value) -> None:
    _entry(code, holder, name, lambda one, text: attributes.store(code, one, text, value))


@by_cases()
def update(code: Code, target: Value, source: Value) -> Value:
    """`target.__dict__.update(source.__dict__)`, the quick way to a shallow copy."""
    kinds = special.classes_of(code, target)
    is_alike = comparison.family(code, target) == "object" and kinds == special.classes_of(
        code, source
    )
    if not is_alike or slot_names(kinds[0]):
        raise Unsupported("an update of __dict__ from another class", "assign each attribute")
    target, source = (objects.as_instance(code, each) for each in (target, source))
    for name in list(source.type.cells):
        code.only_if(
            objects.has_own(code, source, name),
            lambda name=name: objects.put(code, target, name, objects.get(code, source, name)),  # type: ignore[misc]
        )
    return NONE


@by_cases()
def are_equal(code: Code, a: Value, b: Value) -> Value:
    """`a.__dict__ == b.__dict__`. Only a record is sure to have kept all its attributes."""
    a, b = in_memory(code, a), in_memory(code, b)
    for form in (a.type, b.type):
        if not isinstance(form, Record) or slot_names(form.kind):
            raise Unsupported(f"the whole __dict__ of {form.noun}", "compare the attributes")
    if a.type.names != b.type.names:
        return lift(False)
    return comparison.compare(code, "==", *(make_tuple(items_of(each)) for each in (a, b)))
