"""Attributes: of the game, of objects, modules and classes, and the methods of built-in types."""

import ast
import enum
from dataclasses import dataclass
from enum import Enum, EnumType
from functools import cached_property, partial
from operator import attrgetter
from types import FunctionType, MemberDescriptorType, ModuleType, NoneType
from typing import Any

from outplay.compiler.codegen.cases import by_cases, cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.operations import atoms, comparison, special
from outplay.compiler.operations.fields import copies, objects, state
from outplay.compiler.reading import data, probes
from outplay.compiler.reading.source import MISSING
from outplay.compiler.syntax import construction, logs, registry
from outplay.compiler.syntax.calling import caches, closures, functions, game_calls
from outplay.compiler.syntax.calling.game_calls import SELF
from outplay.compiler.syntax.frames.frame import Frame, Use, handles
from outplay.compiler.types.catalog import (
    GAME,
    NONE,
    Copy,
    Deferred,
    Instance,
    Owner,
    Part,
    Static,
    Symbol,
    Tuple,
    Type,
    Union,
    Value,
)
from outplay.compiler.types.values import UNKNOWN, is_number, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import USE_PLAIN_DATA, Unsupported
from outplay.contract import hooks
from outplay.game import Game


@dataclass(frozen=True)
class _Super(Type):
    classes: tuple[type, ...]
    receiver: Value
    noun = "super()"


@handles(ast.Attribute)
def _attribute(frame: Frame, node: ast.Attribute) -> Value:
    return get(frame.code, frame.evaluate(node.value), frame.mangled(node.attr))


def get(code: Code, value: Value, name: str) -> Value:
    type_ = value.type
    if type_ is GAME:
        return _of_game(code, name)
    if isinstance(type_, Copy):
        return _of_copy(code, value, name)
    if isinstance(type_, Symbol) and all(isinstance(x, type) for x in type_.atoms.values()):
        return cases(code, value, lambda form: get(code, form, name), group=id)
    if has_several_classes(code, value):
        return cases(code, value, lambda form: get(code, form, name), group=type)
    if isinstance(type_, _Super):
        return _inherited(code, type_, name)
    if found := _of_own_class(code, value, name) or registry.member_of(code, value, name):
        return found
    if isinstance(type_, Static) and (found := _of_constant(code, type_, name)):
        return found
    kinds = [NoneType] if known(value) is None else type_.kinds if is_number(value) else [object]
    if object not in kinds and not any(hasattr(kind, name) for kind in kinds):
        code.throw(AttributeError, f"the attribute `{name}` of {type_.noun}")
    raise Unsupported(f"`.{name}` on {type_.noun}", USE_PLAIN_DATA)


def has_several_classes(code: Code, value: Value) -> bool:
    return isinstance(value.type, Union) or len(special.classes_of(code, value)) > 1


def _inherited(code: Code, parents: _Super, name: str) -> Value:
    if name == "__new__":
        return construction.new_of(code, parents.classes)
    if (member := _member(code, parents.classes, name)) is object.__setattr__:
        return closures.partly_applied(lift(member), [parents.receiver], {})
    if name != "__init__":
        return _bound(code, member, name, parents.receiver)
    initialise = partial(construction.initialise, code, parents.classes, parents.receiver)
    return Value(Deferred(call=lambda arguments, keywords, use: initialise(arguments, keywords)))


def _initialise_first(
    code: Code,
    classes: tuple[type, ...],
    arguments: functions.Arguments,
    keywords: functions.Keywords,
    use: Use,
) -> Value:
    if not arguments:
        code.fail("a call with the wrong arguments")
    return construction.initialise(code, classes, arguments[0], arguments[1:], keywords)


def _of_own_class(code: Code, value: Value, name: str) -> Value | None:
    """Of an object, a named tuple or a member of an Enum."""
    kind, *_ = *special.classes_of(code, value), object
    is_object = comparison.family(code, value) == "object"
    if not (is_object or issubclass(kind, Enum) or data.is_named_tuple(kind)):
        return None
    if name == "__class__":
        return lift(kind)
    member = special.member(code, kind, name)
    if is_object and type(member) is cached_property:
        return _cached(code, value, name, member)
    if is_object and not hasattr(type(member), "__set__") and _hides(code, value, name, member):
        return objects.get(code, value, name)
    code_in_it = getattr(member, "fget", getattr(member, "__func__", member))
    if isinstance(code_in_it, FunctionType) and special.is_own(code_in_it):
        return _bound(code, member, name, value)
    if isinstance(value.type, Tuple):
        return _of_named_tuple(code, value, name, member)
    if is_object:
        construction.require_plain(code, kind)
        if not data.is_stored(member):
            return _bound(code, member, name, value)
        return _stored_or_made(code, value, name, member)
    if (
        any(map(callable, code.unit.assumptions.read(probes.enum_attribute, kind, name)))
        and member is not MISSING
    ):
        return None  # a method of `str` or `int`
    return atoms.tabulate(code, attrgetter(name), value)


def _cached(code: Code, holder: Value, name: str, member: Any) -> Value:
    """As in Python, the first result becomes an attribute of the object's own."""
    instance = objects.as_instance(code, holder)

    def compute() -> Value:
        function = code.unit.assumptions.read(probes.wrapped, member)
        result = closures.call(code, _method(function, instance), (), {}, Use.VALUE)
        objects.put(code, instance, name, result)
        return result

    is_kept = objects.has_own(code, instance, name)
    return choose(code, is_kept, partial(objects.get, code, instance, name), compute)


def _hides(code: Code, holder: Value, name: str, member: Any) -> bool:
    """Whether an object has an attribute of its own in place of its class's method."""
    if data.is_stored(member):
        return False
    if not isinstance(holder.type, Instance):
        return bool(known(objects.has(code, holder, name)))
    # The rules may not assign one, so only an object of the position can have it.
    if name in code.unit.assumptions.read(probes.replaced_methods, holder.type.kind):
        raise Unsupported(f"`.{name}`, which one object has replaced", "give it a subclass")
    return False


def _stored_or_made(code: Code, holder: Value, name: str, member: Any) -> Value:
    stored = partial(objects.get, code, holder, name)
    has_default = member is not MISSING and type(member) is not MemberDescriptorType
    if has_default or not special.defines(code, holder, "__getattr__"):
        return stored()

    def made() -> Value:
        return special.call(code, "__getattr__", holder, lift(name)) or NONE

    is_held = objects.has(code, holder, name)
    if known(is_held) is UNKNOWN:
        return choose(code, is_held.ir, stored, made)
    return stored() if known(is_held) else made()


def _of_named_tuple(code: Code, value: Value, name: str, member: Any) -> Value | None:
    kind = value.type.kind
    fields = dict(zip(special.member(code, kind, "_fields"), items_of(value), strict=True))

    def replaced(arguments: functions.Arguments, keywords: functions.Keywords, use: Use) -> Value:
        if arguments or not keywords.keys() <= fields.keys():
            code.fail("a call with the wrong arguments")
        return make_tuple((fields | dict(keywords)).values(), kind)

    if name == "_replace":
        return Value(Deferred("a method", call=replaced))
    if name in fields or hasattr(type(member), "__get__"):
        return fields.get(name)
    return _bound(code, member, name, value)


def _member(code: Code, classes: tuple[type, ...], name: str) -> Any:
    return code.unit.assumptions.read(probes.class_member, name, *classes)


def _game_member(code: Code, name: str) -> Any:
    return code.unit.assumptions.read(probes.game_member, name)


def _of_game(code: Code, name: str) -> Value:
    if name == "__class__":
        return lift(type(code.unit.game))
    member = _game_member(code, name)
    return state.read_field(code, name) if member is MISSING else _bound(code, member, name, SELF)


def _behaviour(code: Code, copy: Value, name: str) -> Any:
    """The method or the property of this name. MISSING if the name is for data."""
    if copy.type.original is GAME:
        return _game_member(code, name)
    member = special.member(code, copy.type.kind, name)
    return MISSING if data.is_stored(member) else member


def _of_copy(code: Code, copy: Value, name: str) -> Value:
    if name == "__class__":
        return lift(copy.type.kind)
    if (member := _behaviour(code, copy, name)) is not MISSING:
        return _bound(code, member, name, copy)
    return copies.inside(code, copy, lambda original: get(code, original, name))


def _bound(code: Code, member: Any, name: str, receiver: Value) -> Value:
    """A member of a class, as an instance or the class itself gives it."""
    is_class = isinstance(known(receiver), type)
    if default := game_calls.default_method(code, member, name, receiver):
        return default
    if isinstance(member, FunctionType) and member.__module__ == Game.__module__:
        raise Unsupported(f"a call to {name}() from the rules", copies.ADVICE)
    if type(member) is caches.CACHED:
        return lift(member) if is_class else closures.partly_applied(lift(member), [receiver], {})
    if type(member) is cached_property and copies.is_game(receiver):
        return caches.call(code, member, [receiver], {})
    if isinstance(member, FunctionType):
        return _method(member, receiver) if not is_class else lift(member)
    if isinstance(member, staticmethod):
        return lift(member.__func__)
    if isinstance(member, classmethod):
        cls = receiver if is_class else lift(special.classes_of(code, receiver)[0])
        return _method(member.__func__, cls)
    if type(member) in (property, enum.property) and not is_class:
        return closures.call(code, _method(member.fget, receiver), (), {}, Use.VALUE)
    if member is MISSING:
        code.fail(f"the attribute `{name}`, which does not exist")
    if not data.is_stored(member) or type(member) is MemberDescriptorType:
        raise Unsupported(f"the {type(member).__name__} on {name}", "remove the decorator")
    return lift(member, Owner(f"the class's `{name}`", is_field=False))


def _method(function: Any, receiver: Value) -> Value:
    if not isinstance(function, FunctionType):
        raise Unsupported(f"a method that is {lift(function).type.noun}", "define it with `def`")
    return closures.method(function, receiver)


def _of_constant(code: Code, constant: Static, name: str) -> Value | None:
    holder = constant.value
    if isinstance(holder, EnumType) and name in (members := special.members_by_name(code, holder)):
        return lift(members[name])
    if isinstance(holder, EnumType) and name in ("__members__", "_member_map_"):
        return lift(special.members_by_name(code, holder))
    if isinstance(holder, type) and name in ("__name__", "__qualname__"):
        return lift(getattr(holder, name))
    if name == "_make" and isinstance(holder, type) and data.is_named_tuple(holder):
        made = _member(code, holder.__mro__, name)
        if not special.is_own(getattr(made, "__func__", made)):
            return closures.partly_applied(construction.new_of(code, (tuple,)), [lift(holder)], {})
    if holder is object and name == "__setattr__":
        return lift(object.__setattr__)
    if name == "__new__" and (holder is object or holder is tuple or construction.can_make(holder)):
        return construction.new_of(code, holder.__mro__)
    if name == "__init__" and (holder is object or construction.can_make(holder)):
        return Value(Deferred(call=partial(_initialise_first, code, holder.__mro__)))
    if isinstance(holder, type) and data.is_from_library(holder):
        return registry.member_of_class(code, holder, name)
    if isinstance(holder, type):
        if (member := _member(code, holder.__mro__, name)) is MISSING and hasattr(holder, name):
            return None  # it is the metaclass's
        return _bound(code, member, name, Value(constant))
    if constant.owner.is_field and not isinstance(holder, ModuleType):
        return None
    value = code.unit.assumptions.read(probes.attribute, holder, name)
    return None if value is MISSING else lift(value, Owner(name, is_field=False))


@by_cases(0)
def put(code: Code, target: Value, name: str, value: Value) -> Value:
    if special.call(code, "__setattr__", target, lift(name), value):
        return NONE
    if any(map(data.is_frozen, special.classes_of(code, target))):
        code.fail("a change to a frozen object")
    return store(code, target, name, value)


@by_cases(0)
def store(code: Code, target: Value, name: str, value: Value) -> Value:
    """As `object.__setattr__` does."""
    if isinstance(target.type, Copy) and _behaviour(code, target, name) is MISSING:
        return copies.inside(code, target, lambda original: store(code, original, name, value))
    if target.type is GAME or isinstance(target.type, Part):
        copies.require_unshared(code, value)
    if isinstance(target.type, Copy):
        member, is_plain = _behaviour(code, target, name), False
    elif target.type is GAME:
        member = _game_member(code, name)
        is_plain = member is MISSING and name not in hooks.HOOKS
    elif comparison.family(code, target) == "object":
        (kind,) = special.classes_of(code, target)
        construction.require_plain(code, kind)
        if data.is_frozen(kind) and not isinstance(target.type, Instance):
            raise Unsupported("a change to a frozen object", "make a new one, with replace()")
        member = special.member(code, kind, name)
        is_plain = data.is_stored(member) and not (name.startswith("__") and name.endswith("__"))
        if is_plain and not kind.__dictoffset__ and type(member) is not MemberDescriptorType:
            code.fail(f"the attribute `{name}`, which is not among the __slots__")
    else:
        raise Unsupported(
            f"a change to an attribute of {target.type.noun}",
            "keep what changes in attributes of the game, or of objects that it holds",
        )
    if type(member) is property and member.fset:
        closures.call(code, _method(member.fset, target), (value,), {}, Use.NOTHING)
    elif not is_plain:
        raise Unsupported(f"an assignment to `.{name}`", "give the attribute another name")
    elif target.type is GAME:
        logs.note_assignment(code, target, name)
        state.write_field(code, name, value)
    else:
        logs.note_assignment(code, target, name)
        objects.put(code, target, name, value)
    return NONE


def intercepts(code: Code, target: Value) -> bool:
    forms = items_of(target) if isinstance(target.type, Union) else [target]
    return any(special.defines(code, form, "__setattr__") for form in forms)


def is_data(code: Code, target: Value, name: str) -> bool:
    if target.type is GAME:
        return _game_member(code, name) is MISSING
    if isinstance(target.type, Copy):
        return _behaviour(code, target, name) is MISSING
    forms = items_of(target) if isinstance(target.type, Union) else [target]
    kinds = [
        kind for form in forms for kind in special.classes_of(code, form) if kind is not NoneType
    ]
    return bool(kinds) and all(
        data.is_object_class(kind)
        and not data.is_frozen(kind)
        and data.is_stored(special.member(code, kind, name))
        for kind in kinds
    )


def super_of(frame: Frame, nodes: list[ast.expr]) -> Value:
    code, names = frame.code, frame.function.__code__.co_varnames[:1]
    if len(nodes) == 2:
        owner, receiver = known(frame.evaluate(nodes[0])), frame.evaluate(nodes[1])
    else:
        owner = code.unit.assumptions.read(probes.outer_name, frame.function, "__class__")
        receiver = frame.read(names[0]) if names and not nodes else NONE

    given = known(receiver)
    classes = [given] if isinstance(given, type) else special.classes_of(code, receiver)
    kind, *others = *classes, object
    if not any(owner is each for each in kind.__mro__) or len(others) > 1:
        raise Unsupported("super() outside an ordinary method", "name the base class instead")
    return Value(_Super(kind.__mro__[kind.__mro__.index(owner) + 1 :], receiver))
