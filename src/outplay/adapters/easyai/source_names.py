"""Which attributes a class's code mentions, and which it assigns."""

import dis
from collections.abc import Iterable, Iterator
from types import FunctionType
from typing import Any

from outplay.compiler.reading.source import nested_code

_NOT_RULES = ("ask_move", "play", "get_move")


def mentioned_by_rules(game_class: type, player_classes: Iterable[type], scoring: Any) -> set[str]:
    """Every name in the game's methods, and in the functions and players' methods that they use."""
    of_players = [each for cls in player_classes for each in _methods(cls)]
    pending = [function for name, function in _methods(game_class) if name not in _NOT_RULES]
    pending += [scoring] if isinstance(scoring, FunctionType) else []
    names: set[str] = set()
    for function in pending:
        for code in nested_code(function.__code__):
            names.update(code.co_names, (each for each in code.co_consts if type(each) is str))
            used = [function.__globals__.get(name) for name in code.co_names]
            used += [method for name, method in of_players if name in code.co_names]
            pending += {
                each
                for each in used
                if isinstance(each, FunctionType)
                and each not in pending
                and each.__name__ not in (*_NOT_RULES, "__init__")
            }
    return names


def assigned_by(cls: type, but: tuple[str, ...] = ()) -> set[str]:
    """The attributes that its methods assign, other than the methods named in `but`."""
    return {
        instruction.argval
        for name, method in _methods(cls)
        if name not in but
        for code in nested_code(method.__code__)
        for instruction in dis.get_instructions(code)
        if instruction.opname == "STORE_ATTR"
    }


def _methods(cls: type) -> Iterator[tuple[str, FunctionType]]:
    for base in cls.__mro__:
        for name, member in vars(base).items():
            function = getattr(member, "fget", getattr(member, "__func__", member))
            if isinstance(function, FunctionType):
                yield name, function
