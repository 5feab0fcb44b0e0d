"""The built-in functions on any object: its class and its attributes."""

import dataclasses
from enum import Enum
from functools import partial
from types import MemberDescriptorType

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.operations import atoms, comparison, special
from outplay.compiler.operations.classes import by_class, classes_of, is_instance, is_subclass
from outplay.compiler.operations.fields import copies, objects
from outplay.compiler.reading import key_hash, probes
from outplay.compiler.reading.source import MISSING
from outplay.compiler.syntax import attributes, construction
from outplay.compiler.syntax.instance_dicts import named
from outplay.compiler.syntax.registry import implements, takes_unions
from outplay.compiler.types.catalog import GAME, Copy, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_number, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

implements(isinstance)(is_instance)
implements(issubclass)(is_subclass)
implements(type)(lambda code, value, /: by_class(code, value, lambda kind: kind))


@implements(getattr)
def _getattr(code: Code, holder: Value, name: Value, default: Value | None = None, /) -> Value:
    def get(text: str) -> Value:
        read = partial(attributes.get, code, holder, text)
        is_there = _has(code, holder, text) if default else lift(True)
        if known(is_there) is UNKNOWN and default:
            return choose(code, is_there.ir, read, lambda: default)
        return read() if known(is_there) or not default else default

    return named(code, holder, name, get)


@by_cases(0)
def _has(code: Code, holder: Value, name: str) -> Value:
    type_ = holder.type
    if atoms_of(type_) and not any(isinstance(x, type | Enum) for x in atoms_of(type_)):
        return atoms.tabulate(code, lambda atom: hasattr(atom, name), holder)
    if isinstance(type_, Copy):
        return copies.inside(code, holder, lambda original: _has(code, original, name))
    if type_ is not GAME and comparison.family(code, holder) != "object":
        raise Unsupported(f"hasattr() on {type_.noun}", "use isinstance()")
    (kind,) = classes_of(code, holder)
    construction.require_plain(code, kind)
    member = special.member(code, kind, name)
    if member is MISSING or type(member) is MemberDescriptorType:
        is_there = objects.has(code, holder, name)
        if known(is_there) is True or not special.defines(code, holder, "__getattr__"):
            return is_there
    attributes.get(code, holder, name)  # a property or a __getattr__ may raise
    return lift(True)


@implements(hasattr)
def _hasattr(code: Code, holder: Value, name: Value, /) -> Value:
    return named(code, holder, name, lambda text: _has(code, holder, text))


@implements(setattr)
@takes_unions
def _setattr(code: Code, holder: Value, name: Value, value: Value, /) -> Value:
    return named(code, holder, name, lambda text: attributes.put(code, holder, text, value))


@implements(object.__setattr__)
@takes_unions
def _store(code: Code, holder: Value, name: Value, value: Value, /) -> Value:
    return named(code, holder, name, lambda text: attributes.store(code, holder, text, value))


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
