"""Attributes: of the game, of modules and classes, and the methods of built-in types."""

import ast
from dataclasses import dataclass
from types import FunctionType, ModuleType
from typing import Any

from outplay.compiler import probes, source
from outplay.compiler.library import registry
from outplay.compiler.model.code import Code, DeadEnd
from outplay.compiler.model.flow import Exits, Register
from outplay.compiler.model.types import GAME, Deferred, Owner, Static, Type, Value
from outplay.compiler.model.values import lift
from outplay.compiler.operations import state
from outplay.compiler.source import MISSING
from outplay.compiler.syntax import functions
from outplay.compiler.syntax.frame import Frame, Use, handles
from outplay.compiler.unsupported import USE_NUMBERS, Unsupported
from outplay.contract import hooks
from outplay.game import Game

SELF = Value(GAME)


@dataclass(frozen=True)
class _Super(Type):
    classes: tuple[type, ...]
    noun = "super()"


@handles(ast.Attribute)
def _attribute(frame: Frame, node: ast.Attribute) -> Value:
    return get(frame.code, frame.evaluate(node.value), frame.mangled(node.attr))


def get(code: Code, value: Value, name: str) -> Value:
    type_ = value.type
    if type_ is GAME:
        return _of_game(code, name)
    if isinstance(type_, _Super):
        return _bound(code, _member(code, type_.classes, name), name, SELF)
    if member := registry.member_of(code, value, name):
        return member
    if isinstance(type_, Static) and (found := _of_constant(code, type_, name)):
        return found
    raise Unsupported(f"`.{name}` on {type_.noun}", USE_NUMBERS)


def _member(code: Code, classes: tuple[type, ...], name: str) -> Any:
    return code.unit.assumptions.read(probes.class_member, name, *classes)


def _game_member(code: Code, name: str) -> Any:
    return code.unit.assumptions.read(probes.game_member, name)


def _of_game(code: Code, name: str) -> Value:
    if name == "__class__":
        return lift(type(code.unit.game))
    member = _game_member(code, name)
    return state.read_field(code, name) if member is MISSING else _bound(code, member, name, SELF)


def _bound(code: Code, member: Any, name: str, receiver: Value) -> Value:
    """A member of a class, as the game or the class itself gives it."""
    if member is vars(Game)["is_over"] and receiver is SELF:
        return Value(Deferred(call=lambda *_: has_no_move(code, is_pure=False)))
    if getattr(member, "__module__", None) == Game.__module__:
        raise Unsupported(
            f"a call to {name}() from the rules",
            "work out the answer from the position as it stands, or make a move and take it back",
        )
    if isinstance(member, FunctionType):
        return _method(code, member, receiver) if receiver is SELF else lift(member)
    if isinstance(member, staticmethod):
        return lift(member.__func__)
    if isinstance(member, classmethod):
        cls = lift(type(code.unit.game)) if receiver is SELF else receiver
        return _method(code, member.__func__, cls)
    if type(member) is property and receiver is SELF:
        return _method(code, member.fget, SELF).type.call((), {}, Use.VALUE)  # type: ignore[no-any-return]
    if member is MISSING:
        code.fail(f"the attribute `{name}`, which does not exist")
    if hasattr(type(member), "__get__"):
        raise Unsupported(f"the {type(member).__name__} on {name}", "remove the decorator")
    return lift(member, Owner(f"the class's `{name}`", is_field=False))


def _method(code: Code, function: Any, receiver: Value) -> Value:
    if not isinstance(function, FunctionType):
        raise Unsupported(f"a method that is {lift(function).type.noun}", "define it with `def`")
    return functions.as_value(code, lambda: functions.callee_of(code, function), receiver)


def _of_constant(code: Code, constant: Static, name: str) -> Value | None:
    holder = constant.value
    if isinstance(holder, type):
        return _bound(code, _member(code, holder.__mro__, name), name, Value(constant))
    if constant.owner.is_field and not isinstance(holder, ModuleType):
        return None
    value = code.unit.assumptions.read(probes.attribute, holder, name)
    return None if value is MISSING else lift(value, Owner(name, is_field=False))


def put(code: Code, target: Value, name: str, value: Value) -> None:
    if target.type is not GAME:
        raise Unsupported(
            f"a change to an attribute of {target.type.noun}",
            "keep what changes in attributes of the game itself",
        )
    member = _game_member(code, name)
    if type(member) is property and member.fset:
        _method(code, member.fset, SELF).type.call((value,), {}, Use.NOTHING)
    elif member is not MISSING or name in hooks.HOOKS:
        raise Unsupported(f"an assignment to `self.{name}`", "give the attribute another name")
    else:
        state.write_field(code, name, value)


def is_plain_field(code: Code, target: Value, name: str) -> bool:
    return target.type is GAME and _game_member(code, name) is MISSING


def super_of(frame: Frame) -> Value:
    owner = frame.code.unit.assumptions.read(probes.outer_name, frame.function, "__class__")
    classes = type(frame.code.unit.game).__mro__
    receiver = frame.function.__code__.co_varnames[:1]
    if owner not in classes or not receiver or frame.read(receiver[0]).type is not GAME:
        raise Unsupported("super() outside a method of the game", "name the base class instead")
    return Value(_Super(classes[classes.index(owner) + 1 :]))


def call_hook(code: Code, hook: str, *arguments: Value, use: Use = Use.VALUE) -> Value:
    return functions.call(code, _hook(code, hook), (SELF, *arguments), {}, use)


def for_each_move(code: Code, hook: str, body: Any) -> None:
    functions.for_each_result(code, _hook(code, hook), (SELF,), body)


def _hook(code: Code, hook: str) -> functions.Callee:
    member = _game_member(code, hook)
    if not isinstance(member, FunctionType):
        raise Unsupported(f"the decorator on {hook}()", "make it a plain method")
    callee = functions.callee_of(code, member)
    code.place = source.place_of(member)
    return callee


def has_no_move(code: Code, is_pure: bool) -> Value:
    """The default `is_over`. If `moves` changes nothing, its first move settles it."""
    exits = Exits(code)
    is_empty = Register(code, "has no move", lift(True))

    def note(move: Value) -> None:
        if is_pure:
            exits.add(lift(False))
            raise DeadEnd
        is_empty.set(lift(False))

    def body() -> Value:
        for_each_move(code, "moves", note)
        return is_empty.get()

    return exits.finish(body)
