"""The attributes of the rules' own objects, in each form that those can take."""

import ast
from contextlib import suppress
from functools import partial
from types import MemberDescriptorType, SimpleNamespace
from typing import Any

from outplay.compiler.codegen.accesses import How
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.memory import load, store
from outplay.compiler.operations import comparison, overloading, special
from outplay.compiler.operations.fields import state, storing
from outplay.compiler.operations.numbers.arithmetic import boolean
from outplay.compiler.reading import data, key_hash, probes
from outplay.compiler.reading.probes import field_value
from outplay.compiler.reading.source import MISSING, definition_of
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    GAME,
    NEVER,
    NONE,
    Array,
    Instance,
    Owner,
    Part,
    Product,
    Record,
    Static,
    Union,
    Value,
    name_of,
)
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import items_of, lift, make_record, make_tuple
from outplay.compiler.unsupported import Unsupported

_MAX_SELF_NESTING = 3


def new(code: Code, kind: type) -> Value:
    type_ = Instance(kind, code.inference.attributes[kind])
    instance = Value(type_, (code.allocate(I64(layout.instance_size(type_))),))
    code.write(I64(0), instance.ir)
    code.note(type_)
    return instance


def _slot(code: Code, instance: Value, name: str) -> layout.Slot:
    code.inference.arena.attribute(instance.type.kind, name, code.place)
    return layout.slots_of(instance.type)[name]


def has_own(code: Code, instance: Value, name: str) -> IR:
    flags = code.builder.and_(code.read(I64, instance.ir), I64(_slot(code, instance, name).flag))
    return code.builder.icmp_unsigned("!=", flags, I64(0))


def get(code: Code, holder: Value, name: str) -> Value:
    """An attribute that is data: its own, or else its class's."""
    type_ = holder.type
    if isinstance(type_, Part):
        return state.read_field(code, f"{type_.path}.{name}")
    if isinstance(type_, Static):
        return _of_constant(code, type_, name)
    if isinstance(type_, Record) and name in type_.names:
        return items_of(holder)[type_.names.index(name)]
    if isinstance(type_, Record):
        return _default(code, holder, name)
    return _of_instance(code, holder, name)


def has(code: Code, holder: Value, name: str) -> Value:
    """Whether the object itself holds this attribute. Its class does not count."""
    type_ = holder.type
    if type_ is GAME or isinstance(type_, Part):
        return state.has_field(code, f"{type_.path}.{name}" if isinstance(type_, Part) else name)
    if isinstance(type_, Record):
        return lift(name in type_.names)
    if isinstance(type_, Static):
        return lift(code.unit.assumptions.read(probes.holds, type_.value, name))
    return boolean(has_own(code, holder, name))


def _default(code: Code, holder: Value, name: str) -> Value:
    value = special.member(code, holder.type.kind, name)
    if value is MISSING or hasattr(type(value), "__get__"):
        code.fail(f"the attribute `{name}`, which does not exist")
    return lift(value, Owner(f"the class's `{name}`", is_field=False))


def _of_instance(code: Code, instance: Value, name: str) -> Value:
    slot, default = _slot(code, instance, name), partial(_default, code, instance, name)
    if slot.cell.type is NEVER:
        return default()
    own = partial(load, code, slot.cell.type, code.at(instance.ir, slot.offset))
    return choose(code, has_own(code, instance, name), own, default)


def _of_constant(code: Code, constant: Static, name: str) -> Value:
    if constant.owner.is_field:  # all that it holds is assumed already
        code.inference.objects.copy_constant(constant)
        value, owner = field_value(constant.value, name), constant.owner
    else:
        value = code.unit.assumptions.read(probes.attribute, constant.value, name)
        owner = Owner(name, is_field=False)
    if value is MISSING:
        code.fail(f"the attribute `{name}`, which does not exist")
    return lift(value, owner)


def put(code: Code, holder: Value, name: str, value: Value) -> Value:
    type_, objects = holder.type, code.inference.objects
    if isinstance(type_, Part):
        objects.change(type_.kind)
        state.write_field(code, f"{type_.path}.{name}", value)
    elif isinstance(type_, Instance):
        _put_in_instance(code, holder, name, value)
    else:
        _give_identity(code, holder)
    return NONE


def _put_in_instance(code: Code, instance: Value, name: str, value: Value) -> None:
    kind = instance.type.kind
    if kind in code.inference.objects.changed and name not in instance.type.cells:
        with suppress(Unsupported):  # no rule reads it, as far as is known
            storing.require_storable(code, value)
            code.inference.arena.unread(kind, name).admit(value.type)
        return
    value = storing.fitted(code, (slot := _slot(code, instance, name)).cell, value)
    if (kind, name) in code.inference.objects.hashed:
        is_first = code.builder.not_(has_own(code, instance, name))
        code.check(is_first, f"a change to `.{name}` of a key", advice="make a new object")
    code.note(slot.cell, How.WRITE)
    store(code, value, code.at(instance.ir, slot.offset))
    code.write(code.builder.or_(code.read(I64, instance.ir), I64(slot.flag)), instance.ir)


def _give_identity(code: Code, holder: Value) -> None:
    """A copy will not do for this object after all."""
    (kind,) = special.classes_of(code, holder)
    objects, is_part = code.inference.objects, isinstance(holder.type, Part)
    is_outside = isinstance(holder.type, Static) and not holder.type.owner.is_field
    if is_outside or (kind in objects.changed and not is_part):
        raise Unsupported(
            f"a change to {holder.type.noun} that all positions share, or a test of its identity",
            "make it in __init__; or make its class a frozen dataclass, and compare with ==",
        )
    (objects.box if is_part else objects.change)(kind)
    code.fail(VOID)


def as_instance(code: Code, holder: Value) -> Value:
    """For what only an object on the heap can do."""
    if not isinstance(holder.type, Instance):
        _give_identity(code, holder)
    if holder.type.kind not in code.inference.objects.changed:
        code.inference.objects.change(holder.type.kind)
        code.fail(VOID)
    return holder


def fix_hash(code: Code, key: Value) -> None:
    """Of an instance with its own equality. A set would lose it if its hash changed."""
    kind, hashed = key.type.kind, code.inference.objects.hashed
    for name in _names_in_hash(code, kind):
        code.inference.is_stale |= (kind, name) not in hashed
        hashed.add((kind, name))
        held = within(_slot(code, key, name).cell.type)
        if any(isinstance(x, Instance | Array) or _is_mutable(x) for x in held):
            raise Unsupported(f"{key.type.noun} as a key", "make its class a frozen dataclass")


def _is_mutable(form: Any) -> bool:
    return getattr(form, "kind", None) in (*data.LISTS, *data.DICTS, set) or form is GAME


def _names_in_hash(code: Code, kind: type) -> list[str]:
    """The attributes that its `__hash__` reads."""
    if names := key_hash.compared_names(kind, "__hash__"):
        return sorted({*names, *(key_hash.compared_names(kind) or ())})
    refusal = Unsupported(f"{name_of(kind)} as a key", "let __hash__ read only its own attributes")
    if not (method := special.own_method(code, kind, "__hash__")):
        raise refusal
    code.unit.assumptions.read(probes.code, method)
    nodes, own = list(ast.walk(definition_of(method))), method.__code__.co_varnames[0]
    reads = [x for x in nodes if isinstance(x, ast.Attribute) and getattr(x.value, "id", "") == own]
    members = [special.member(code, kind, each.attr) for each in reads]
    are_stored = all(x is MISSING or type(x) is MemberDescriptorType for x in members)
    is_private = any(each.attr.startswith("__") for each in reads)
    if (
        is_private
        or not are_stored
        or len(reads) != sum(getattr(x, "id", "") == own for x in nodes)
    ):
        raise refusal
    return sorted({each.attr for each in reads}.union(key_hash.compared_names(kind) or ()))


def finished(code: Code, instance: Value) -> Value:
    """A new object, as a record if the rules will never change it."""
    if varies(instance.type.kind) in code.unit.wide:
        code.inference.objects.change(instance.type.kind)
    if instance.type.kind in code.inference.objects.changed:
        return instance
    slots = {
        k: slot for k, slot in layout.slots_of(instance.type).items() if slot.cell.type is not NEVER
    }
    flags = I64(sum(slot.flag for slot in slots.values()))
    has_all = code.builder.icmp_unsigned("==", code.read(I64, instance.ir), flags)
    code.check(has_all, "an object that lacks an attribute", [varies(instance.type.kind)])
    own = {k: load(code, at.cell.type, code.at(instance.ir, at.offset)) for k, at in slots.items()}
    return record(code, instance.type.kind, own)


def varies(kind: type) -> str:
    """As `Check.widens`: its objects do not all have the same attributes."""
    return f"{kind.__qualname__} varies"


def record(code: Code, kind: type, attributes: dict[str, Value]) -> Value:
    for value in attributes.values():
        storing.require_storable(code, value)
    made = make_record(kind, attributes)
    if _nesting(made.type, kind) > _MAX_SELF_NESTING:  # a chain, which no copy could hold
        code.inference.objects.change(kind)
        code.fail(VOID)
    code.inference.objects.copied.add(kind)
    return made


def _nesting(type_: Any, kind: type) -> int:
    inner = type_.items if isinstance(type_, Product) else ()
    inner = type_.variants if isinstance(type_, Union) else inner
    is_one = isinstance(type_, Record) and type_.kind is kind
    return is_one + max((_nesting(each, kind) for each in inner), default=0)


def _are_same(code: Code, a: Value, b: Value) -> Value:
    if special.classes_of(code, a) != special.classes_of(code, b):
        return lift(False)
    if a.type == b.type and isinstance(a.type, Part):
        return lift(True)
    if all(isinstance(x.type, Static) and not x.type.owner.is_field for x in (a, b)):
        return lift(a.type == b.type)
    for each in (a, b):
        if not isinstance(each.type, Instance):
            _give_identity(code, each)
    return boolean(code.builder.icmp_unsigned("==", a.ir, b.ir))


def _compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    """Where neither class has a method of its own for it."""
    (kind,), (other,) = special.classes_of(code, a), special.classes_of(code, b)
    is_equality = sign in ("==", "!=")
    method = "__eq__" if is_equality else overloading.METHODS.get(sign, "__eq__")
    special.member(code, kind, method)
    names = key_hash.compared_names(kind, method) if sign != "is" and kind is other else None
    if names is not None:
        rows = [make_tuple(get(code, each, name) for name in names) for each in (a, b)]
        return comparison.compare(code, sign, *rows)
    if sign != "is" and (not is_equality or kind is SimpleNamespace):
        raise Unsupported(f"`{sign}` between {a.type.noun} and {b.type.noun}", "compare attributes")
    are_same = _are_same(code, a, b)
    return comparison.negation(code, are_same) if sign == "!=" else are_same


comparison.COMPARERS["object"] = _compare
