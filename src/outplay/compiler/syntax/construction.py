"""Calls to the rules' own classes: Enums, named tuples, dataclasses and plain classes."""

import dataclasses
from collections.abc import Sequence
from enum import EnumType, Flag
from types import SimpleNamespace
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import atoms, sequences, special
from outplay.compiler.operations.containers import dicts
from outplay.compiler.operations.fields import objects
from outplay.compiler.reading import data, key_hash, probes
from outplay.compiler.syntax import logs
from outplay.compiler.syntax.calling import closures, functions
from outplay.compiler.syntax.calling.functions import Arguments, Keywords
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import NONE, Deferred, Owner, Value
from outplay.compiler.types.values import is_number, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported
from outplay.game import Game

_INTERCEPTORS = ("__getattribute__", "__del__")
_DEFAULT = Owner("a default value", is_field=False)


def can_make(kind: Any) -> bool:
    if not isinstance(kind, type) or issubclass(kind, Game):
        return False
    return isinstance(kind, EnumType) or data.is_named_tuple(kind) or data.is_object_class(kind)


def make(code: Code, kind: Any, arguments: Arguments, keywords: Keywords) -> Value:
    if special.own_method(code, type(kind), "__call__"):
        raise Unsupported(f"{kind.__name__}, whose metaclass has __call__", "use a function")
    if isinstance(kind, EnumType):
        return _member(code, kind, *arguments, *keywords.values())
    if data.is_named_tuple(kind) and special.own_method(code, kind, "__init__"):
        raise Unsupported(f"{kind.__name__}, which has its own __init__", "use a function")
    if maker := own_new(code, kind.__mro__):
        made = special.CALL[0](code, _with_keywords(maker, keywords), [lift(kind), *arguments])
        if special.classes_of(code, made) != [kind]:
            raise Unsupported(
                f"{kind.__name__}.__new__, which gives another class", "use a function"
            )
        if special.own_method(code, kind, "__init__"):
            initialise(code, kind.__mro__, made, arguments, keywords)
        return made
    if data.is_named_tuple(kind):
        return _named_tuple(code, kind, arguments, keywords)
    if kind is SimpleNamespace:
        return _namespace(code, arguments, keywords)
    require_plain(code, kind)
    is_simple = key_hash.is_generated(kind, "__init__") and not hasattr(kind, "__post_init__")
    if is_simple and kind not in code.inference.objects.changed and _only_stores(code, kind):
        return objects.record(code, kind, _field_values(code, kind, arguments, keywords))
    instance = objects.new(code, kind)
    initialise(code, kind.__mro__, instance, arguments, keywords)
    return objects.finished(code, instance)


def _with_keywords(function: Any, keywords: Keywords) -> Value:
    return closures.partly_applied(lift(function), (), keywords)


def own_new(code: Code, classes: Sequence[type]) -> Any:
    member = code.unit.assumptions.read(probes.class_member, "__new__", *classes)
    is_own = isinstance(member, staticmethod) and special.is_own(member.__func__)  # type: ignore[arg-type]
    return member.__func__ if is_own else None


def new_of(code: Code, classes: Sequence[type]) -> Value:
    """`__new__`, as the first of these classes that has one gives it."""
    if maker := own_new(code, classes):
        return lift(maker)
    owner = next(base for base in classes if "__new__" in vars(base))

    def call(arguments: Arguments, keywords: Keywords, use: Use) -> Value:
        kind: Any = known(arguments[0]) if arguments else None
        rest = arguments[1:]
        if not can_make(kind) or isinstance(kind, EnumType) or not issubclass(kind, owner):
            raise Unsupported("this call to __new__", "call the class")
        if owner is tuple and len(rest) == 1 and not keywords:
            return make_tuple(sequences.unpack(code, rest[0], len(kind._fields)), kind)
        if data.is_named_tuple(owner):
            return _named_tuple(code, kind, rest, keywords)
        if rest or keywords or data.is_named_tuple(kind):
            _wrong_call(code)
        require_plain(code, kind)
        code.inference.objects.change(kind)
        return objects.new(code, kind)

    return Value(Deferred(call=call))


def _named_tuple(code: Code, kind: type, arguments: Arguments, keywords: Keywords) -> Value:
    names = special.member(code, kind, "_fields")
    base = next(each for each in kind.__mro__ if "_fields" in vars(each))
    maker = special.member(code, base, "__new__").__func__
    defaults = reversed(code.unit.assumptions.read(probes.defaults, maker))
    given = {name: lift(x, _DEFAULT) for name, x in zip(reversed(names), defaults, strict=False)}
    given |= _by_name(code, names, names, arguments, keywords)
    return make_tuple([given.get(name) or _wrong_call(code) for name in names], kind)


def _only_stores(code: Code, kind: Any) -> bool:
    """Whether setting a dataclass's fields runs no code of the rules."""
    members = (special.member(code, kind, name) for name in kind.__dataclass_fields__)
    return not special.own_method(code, kind, "__setattr__") and all(map(data.is_stored, members))


def _namespace(code: Code, arguments: Arguments, keywords: Keywords) -> Value:
    if arguments:
        raise Unsupported("SimpleNamespace() with these arguments", "name each attribute")
    if SimpleNamespace not in code.inference.objects.changed:
        return objects.record(code, SimpleNamespace, dict(keywords))
    instance = objects.new(code, SimpleNamespace)
    for name, value in keywords.items():
        logs.note_assignment(code, instance, name)
        objects.put(code, instance, name, value)
    return instance


def require_plain(code: Code, kind: type) -> None:
    for name in _INTERCEPTORS:
        if special.own_method(code, kind, name):
            raise Unsupported(f"{kind.__name__}, which has {name}", "remove it")
    if getattr(kind, "__abstractmethods__", None):
        code.fail("an instance of an abstract class")


def initialise(
    code: Code, classes: Sequence[type], instance: Value, arguments: Arguments, keywords: Keywords
) -> Value:
    """Run the `__init__` of the first of these classes that has one."""
    method = code.unit.assumptions.read(probes.class_member, "__init__", *classes)
    owner = next(base for base in classes if "__init__" in vars(base))
    if key_hash.is_generated(owner, "__init__"):
        put = lift(object.__setattr__ if data.is_frozen(owner) else setattr)
        for name, value in _field_values(code, owner, arguments, keywords).items():
            special.CALL[0](code, put, [instance, lift(name), value])
        if hasattr(owner, "__post_init__"):
            special.call(code, "__post_init__", instance)
    elif owner is not object:
        callee = functions.callee_of(code, method)
        functions.call(code, callee, [instance, *arguments], keywords, Use.NOTHING)
    elif arguments or keywords:
        _wrong_call(code)
    return NONE


def _field_values(
    code: Code, kind: Any, arguments: Arguments, keywords: Keywords
) -> dict[str, Value]:
    special.member(code, kind, "__post_init__")
    if any(
        isinstance(each.type, dataclasses.InitVar) for each in kind.__dataclass_fields__.values()
    ):
        raise Unsupported(f"{kind.__name__}, which has an InitVar", "write its __init__")
    fields = code.unit.assumptions.read(probes.dataclass_fields, kind)
    names = [name for name, is_taken, *_ in fields if is_taken]
    positional = [name for name, is_taken, by_name, *_ in fields if is_taken and not by_name]
    values = _by_name(code, positional, names, arguments, keywords)
    for name, is_taken, _, default, factory in fields:
        if name in values:
            continue
        if factory:
            outer, code.path = code.path, (*code.path[:-1], (code.path[-1], name))
            values[name] = special.CALL[0](code, lift(*factory), ())
            code.path = outer
        elif default and (is_taken or "__slots__" in vars(kind)):
            values[name] = lift(default[0], _DEFAULT)
        elif is_taken:
            _wrong_call(code)
    return {name: values[name] for name, *_ in fields if name in values}


def _by_name(
    code: Code,
    positional: Sequence[str],
    names: Sequence[str],
    arguments: Arguments,
    keywords: Keywords,
) -> dict[str, Value]:
    given = dict(zip(positional, arguments, strict=False))
    if len(given) < len(arguments) or not keywords.keys() <= set(names) - given.keys():
        _wrong_call(code)
    return given | dict(keywords)


def _wrong_call(code: Code) -> Value:
    code.fail("a call with the wrong arguments")


def _member(code: Code, kind: Any, *arguments: Value) -> Value:
    if len(arguments) != 1:
        raise Unsupported(f"{kind.__name__}() with these arguments", "give it one value")
    members = special.members_of(code, kind)
    code.unit.assumptions.read(probes.enum_attribute, kind, "value")
    if issubclass(kind, Flag):
        return atoms.tabulate(code, kind, *arguments)
    try:
        by_value = {member.value: member for member in members}
    except TypeError:
        raise Unsupported(f"{kind.__name__}() by a value that is a list", "use its name") from None
    if not is_number(arguments[0]):
        by_value |= {member: member for member in members}
    with code.uncaught():  # Python raises no KeyError here
        return dicts.get_item(code, lift(by_value), arguments[0])
