"""Calls to the game's hooks, and to the methods that it inherits from `Game`."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import Exits, Register
from outplay.compiler.operations import special
from outplay.compiler.operations.fields import copies
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading import probes, source
from outplay.compiler.syntax.calling import functions, game_methods
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import GAME, Deferred, Value
from outplay.compiler.types.values import lift, make_tuple
from outplay.compiler.unsupported import Unsupported
from outplay.game import Game

SELF = Value(GAME)


def call_hook(code: Code, hook: str, *arguments: Value, use: Use = Use.VALUE) -> Value:
    return functions.call(code, _hook(code, hook), (SELF, *arguments), {}, use)


def for_each_move(code: Code, hook: str, body: Any, game: Value = SELF, *more: Value) -> None:
    functions.for_each_result(code, _hook(code, hook), (game, *more), body)


def _hook(code: Code, hook: str) -> functions.Callee:
    member = code.unit.assumptions.read(probes.game_member, hook)
    if not isinstance(member, FunctionType):
        raise Unsupported(f"the decorator on {hook}()", "make it a plain method")
    callee = functions.callee_of(code, member)
    code.place = source.place_of(source.users_method(type(code.unit.game), hook))
    return callee


def has_no_move(code: Code, is_pure: bool, game: Value = SELF) -> Value:
    """The default `is_over`. If `moves` changes nothing, its first move settles it."""
    exits = Exits(code)
    is_empty = Register(code, "has no move", lift(True))

    def note(move: Value) -> None:
        if is_pure and code.disorder is None:
            exits.add(lift(False))
            raise DeadEnd
        is_empty.set(lift(False))

    def body() -> Value:
        for_each_move(code, "moves", order.Indifferent(note), game)
        return is_empty.get()

    return exits.finish(body)


def copy_of_game(code: Code, game: Value) -> Value:
    kind = type(code.unit.game)
    for name in ("__deepcopy__", "__getstate__", "__setstate__", "__reduce__", "__reduce_ex__"):
        if special.own_method(code, kind, name):
            raise Unsupported(f"a copy of a game that has {name}", "remove it")
    return copies.make(code, game)


def _after(code: Code, game: Value, *moves: Value) -> Value:
    read = code.unit.assumptions.read
    has = [lift(read(probes.defines, hook)) for hook in ("is_over", "chance_weight")]
    return functions.standing_in(game_methods.after)(code, game, make_tuple(moves), *has)


_GAME_METHODS: dict[str, Callable[..., Value]] = {
    "is_over": lambda code, game: has_no_move(code, False, game),
    "copy": copy_of_game,
    "after": _after,
}


def default_method(code: Code, member: Any, name: str, receiver: Value) -> Value | None:
    """One that `Game` itself defines, and that compiles."""
    if not (name in _GAME_METHODS and member is vars(Game)[name] and copies.is_game(receiver)):
        return None

    def call(arguments: functions.Arguments, keywords: functions.Keywords, use: Use) -> Value:
        if keywords or (arguments and name != "after"):
            code.fail("a call with the wrong arguments")
        return _GAME_METHODS[name](code, receiver, *arguments)

    return Value(Deferred("a method", call=call))
