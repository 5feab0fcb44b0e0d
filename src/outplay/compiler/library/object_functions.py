"""The built-in functions on any object: its class and its attributes."""

import dataclasses
from enum import Enum
from functools import partial
from types import MemberDescriptorType
from typing import Any

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.operations import (
    atoms,
    special,
    state,
)
from outplay.compiler.operations.classes import by_class, classes_of, is_instance
from outplay.compiler.reading import key_hash, probes
from outplay.compiler.reading.source import MISSING
from outplay.compiler.syntax import attributes, construction
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import GAME, Copy, Part, Record, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_number, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

implements(isinstance)(is_instance)
implements(type)(lambda code, value, /: by_class(code, value, lambda kind: kind))


def _named(code: Code, name: Value, use: Any) -> Value:
    if not atoms_of(name.type):
        raise Unsupported("an attribute whose name the rules built", "use a dict")
    return cases(code, name, lambda one: use(known(one)), group=id)


@implements(getattr)
def _getattr(code: Code, holder: Value, name: Value, default: Value | None = None, /) -> Value:
    def get(text: str) -> Value:
        read = partial(attributes.get, code, holder, text)
        is_there = _has(code, holder, text) if default else lift(True)
        if known(is_there) is UNKNOWN and default:
            return choose(code, is_there.ir, read, lambda: default)
        return read() if known(is_there) or not default else default

    return _named(code, name, get)


def _has(code: Code, holder: Value, name: str) -> Value:
    type_ = holder.type.original if isinstance(holder.type, Copy) else holder.type
    read = code.unit.assumptions.read
    if atoms_of(type_) and not any(isinstance(x, type | Enum) for x in atoms_of(type_)):
        return atoms.tabulate(code, lambda atom: hasattr(atom, name), holder)
    if type_ is GAME or isinstance(type_, Part):
        field = f"{type_.path}.{name}" if isinstance(type_, Part) else name
        code.unit.use.read.setdefault(field, code.place)
        if field in code.unit.layout.offsets:
            if isinstance(holder.type, Copy):
                raise Unsupported("hasattr() on a copy of the game", "set it in __init__")
            return state.is_set(code, field)
        is_there = read(probes.has_field, field)
    elif isinstance(type_, Record):
        is_there = name in type_.names
    else:
        raise Unsupported(f"hasattr() on {type_.noun}", "use isinstance()")
    (kind,) = classes_of(code, holder)
    construction.require_plain(code, kind)
    member = special.member(code, kind, name)
    if is_there or member is MISSING or type(member) is MemberDescriptorType:
        return lift(is_there)
    attributes.get(code, holder, name)  # a property may raise
    return lift(True)


@implements(hasattr)
def _hasattr(code: Code, holder: Value, name: Value, /) -> Value:
    return _named(code, name, lambda text: _has(code, holder, text))


@implements(setattr)
def _setattr(code: Code, holder: Value, name: Value, value: Value, /) -> Value:
    return _named(code, name, lambda text: attributes.put(code, holder, text, value))


@implements(dataclasses.replace)
def _replace(code: Code, original: Value, /, **changes: Value) -> Value:
    (kind,) = classes_of(code, original)
    if not construction.can_make(kind) or not key_hash.is_generated(kind, "__init__"):
        raise Unsupported(f"replace() on {original.type.noun}", "call its class")
    fields = code.unit.assumptions.read(probes.dataclass_fields, kind)
    kept = [name for name, is_taken, *_ in fields if is_taken and name not in changes]
    given = {name: attributes.get(code, original, name) for name in kept} | changes
    return construction.make(code, kind, (), given)


@implements(dataclasses.astuple)
def _astuple(code: Code, original: Value, /) -> Value:
    (kind,) = classes_of(code, original)
    fields = dataclasses.is_dataclass(kind) and code.unit.assumptions.read(
        probes.dataclass_fields, kind
    )
    result = make_tuple(attributes.get(code, original, name) for name, *_ in fields or ())
    if not fields or not all(is_number(x) or atoms_of(x.type) for x in items_of(result)):
        raise Unsupported(f"astuple() on {original.type.noun}", "write the tuple out")
    return result
