"""Attributes by a name that is a value, and `x.__dict__[name]`, which passes all methods by."""

from collections.abc import Callable
from functools import partial

from outplay.compiler.codegen.cases import by_cases, cases, each_number
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.operations import comparison, sequences, special
from outplay.compiler.operations.fields import copies, objects
from outplay.compiler.reading import data, probes
from outplay.compiler.syntax import attributes
from outplay.compiler.types.catalog import GAME, NONE, Copy, Int, Record, Union, Value
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.symbols import are_all, atoms_of
from outplay.compiler.types.values import items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported
from outplay.contract.values.fields import slot_names


def named(code: Code, holder: Value, name: Value, use: Callable[[str], Value]) -> Value:
    if are_all(name.type, str):
        return cases(code, name, lambda one: use(known(one)), group=id)
    if isinstance(name.type, Union):
        return cases(code, name, lambda form: named(code, holder, form, use))
    if sequences.kind_of(name) is not str:
        raise Unsupported(f"an attribute whose name is {name.type.noun}", "use a string")
    names, place = _spellable(code, holder, name), code.local(I64)
    code.write(I64(len(names)), place)
    for at, text in enumerate(names):
        is_it = comparison.compare(code, "==", name, lift(text)).ir
        code.only_if(is_it, partial(code.write, I64(at), place))
    which = Value(Int(0, len(names)), (code.read(I64, place),))
    what = "an attribute whose name the rules built, and that __init__ does not set"
    return each_number(code, which, range(len(names)), lambda at: use(names[known(at)]), what)


def _spellable(code: Code, holder: Value, name: Value) -> list[str]:
    """The holder's attributes that a string which the rules built has the letters for."""
    forms = items_of(holder) if isinstance(holder.type, Union) else [holder]
    kinds = [kind for form in forms for kind in special.classes_of(code, form)]
    kinds += [atom for form in forms for atom in atoms_of(form.type) if isinstance(atom, type)]
    read, letters = code.unit.assumptions.read, set(atoms_of(name.type.cell.type))
    names = {text for kind in kinds for text in read(probes.attribute_names, kind)}
    return sorted(filter(letters.issuperset, names))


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

    return named(code, holder, name, unless_described)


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
