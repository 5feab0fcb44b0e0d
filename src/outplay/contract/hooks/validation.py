"""Whether an object is a game: each hook is there, in sight, and of the right form."""

import inspect
from types import MethodType
from typing import Any

from outplay.contract.hooks.table import (
    DEFAULTS,
    HOOKS,
    MAX_PLAYERS,
    REQUIRED,
    defines,
    missing,
    signature,
)
from outplay.contract.values.fields import fields_of
from outplay.errors import RulesError

_ADAPTERS = {
    "chess": "from_python_chess",
    "easyAI": "from_easyai",
    "pyspiel": "from_openspiel",
}
_validated: dict[type, list[Any]] = {}
"""For each class, its hooks as they were when last found to be of the right form."""
_CLASSES_KEPT = 64


def validate(game: Any) -> None:
    """Refuse what is not a game, or has a hook that is missing, hidden or of the wrong form."""
    cls = type(game)
    if isinstance(game, type):
        raise RulesError(f"{game.__name__} is a class; pass a position, such as {game.__name__}().")
    if not any(vars(base).get("copy") in DEFAULTS for base in reversed(cls.__mro__)):
        raise _not_a_game(cls)
    require_unhidden(game)
    methods = [getattr(cls, hook, None) for hook in HOOKS]
    if methods != _validated.get(cls):
        for hook in HOOKS:
            _validate_hook(game, hook)
        if len(_validated) >= _CLASSES_KEPT:
            _validated.clear()
        _validated[cls] = methods
    players = game.num_players
    if not (hasattr(players, "__index__") and 1 <= players <= MAX_PLAYERS):
        raise RulesError(
            f"{cls.__name__}.num_players must be 1 to {MAX_PLAYERS}, but is {players!r}."
        )
    if not isinstance(game.ignore_fields, tuple | list | set | frozenset):
        raise RulesError(
            f"{cls.__name__}.ignore_fields must be a tuple of names, such as "
            f'("log",), but is {game.ignore_fields!r}.'
        )
    if not hasattr(cls, "turn") and not hasattr(game, "turn"):
        raise RulesError(
            f"{cls.__name__} has no `turn`. Set `self.turn = 0` in __init__, and change it in play."
        )


def _not_a_game(cls: type) -> RulesError:
    message = f"{cls.__name__} is not a game: its class must extend outplay.Game."
    for base in cls.__mro__:
        if adapter := _ADAPTERS.get(base.__module__.partition(".")[0]):
            return RulesError(f"{message} Or pass {adapter}(game), from outplay.adapters.")
    return RulesError(message)


def require_unhidden(game: object) -> None:
    for hook in HOOKS.keys() & fields_of(game).keys():
        raise RulesError(
            f"{type(game).__name__} sets `self.{hook}`, which hides the method "
            f"{signature(hook)} that outplay calls. Give the attribute another name."
        )


def _validate_hook(game: object, hook: str) -> None:
    name = type(game).__name__
    method = getattr(type(game), hook, None)
    if method is not None and not callable(method):
        raise RulesError(
            f"{name}.{hook} is {'a property' if isinstance(method, property) else 'an attribute'}, "
            f"but outplay calls it as the method {signature(hook)}. Make it one, or rename it."
        )
    if method is None or method in DEFAULTS:
        if hook in REQUIRED and not (hook == "moves" and defines(game, "outplay_moves_of")):
            raise missing(game, hook)
        return
    bound = getattr(game, hook)
    if type(bound) is MethodType and not _accepts(bound.__func__, 1 + len(HOOKS[hook])):
        raise RulesError(f"{name}.{hook} has the wrong arguments; it must be {signature(hook)}.")


def _accepts(function: Any, count: int) -> bool:
    code = getattr(function, "__code__", None)
    if code is None or code.co_flags & inspect.CO_VARARGS:
        return True
    return bool(code.co_argcount - len(function.__defaults__ or ()) <= count <= code.co_argcount)


def copy_of(game: Any) -> Any:
    clone = game.copy()
    if clone is game or type(clone) is not type(game):
        what = "the position itself" if clone is game else type(clone).__name__
        name = type(game).__name__
        raise RulesError(f"{name}.copy() must return a new {name}, but returned {what}.")
    return clone
