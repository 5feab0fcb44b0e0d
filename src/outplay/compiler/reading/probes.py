"""Every way in which the compiler looks at a game and the code around it.

The compiler calls these through `Assumptions`, and reads nothing else that could change its code.
Each takes the game, and then names, or objects that an earlier probe found.
"""

import dataclasses
import functools
import importlib
import sys
from enum import Enum
from types import FunctionType, MemberDescriptorType, ModuleType
from typing import Any

import numpy as np

from outplay.compiler.reading import data, source
from outplay.compiler.reading.source import MISSING
from outplay.contract import hooks
from outplay.contract.hidden import declaration
from outplay.contract.values.fields import fields_of

_QUIET_MODULES = ("bisect", "collections", "copy", "heapq", "itertools", "math", "operator")


def players(game: Any) -> int:
    return int(game.num_players)


def defines(game: Any, hook: str) -> bool:
    is_python_only = hasattr(getattr(type(game), hook, None), "outplay_python_only")
    return hooks.defines(game, hook) and not is_python_only


def secrets(game: Any) -> tuple[Any, ...]:
    """As plain tuples, which `Secrets.of` takes."""
    places, pools, *flags = declaration.secrets_of(game)
    return tuple(map(tuple, places)), tuple(tuple(map(tuple, pool)) for pool in pools), *flags


def storage_hints(game: Any) -> tuple[str | None, ...]:
    return declared_history(game), *sorted(map(str, game.ignore_fields))


def field(game: Any, name: str) -> Any:
    return field_value(game, name)


def field_type(game: Any, name: str) -> type:
    return type(field_value(game, name))


def set_orders(game: Any, name: str) -> list[list[Any]]:
    held = data.reachable([field_value(game, name)], barrier=game)
    return [list(each) for each in held if type(each) in data.SETS]


def is_the_game(game: Any, name: str) -> bool:
    return field_value(game, name) is game


def has_own_list(game: Any, name: str) -> bool:
    path, _, name = name.rpartition(".")
    return type(fields_of(field_value(game, path) if path else game).get(name)) is list


def game_member(game: Any, name: str) -> Any:
    """A method or a property of the game's class. MISSING if this name is for data."""
    member = source.look_up_member(type(game).__mro__, name)
    kind = type(member)
    if member is MISSING or not hasattr(kind, "__get__") or kind is MemberDescriptorType:
        return MISSING
    is_hidden = name in fields_of(game) and not hasattr(kind, "__set__")
    return MISSING if is_hidden else member


def class_member(game: Any, name: str, *classes: type) -> Any:
    return source.look_up_member(classes, name)


def attribute(game: Any, holder: Any, name: str) -> Any:
    """Of a module, or of an object at module level such as a table of settings."""
    if isinstance(holder, ModuleType):
        return getattr(holder, name, MISSING)
    member = source.look_up_member(type(holder).__mro__, name)
    if hasattr(type(member), "__set__") and not isinstance(member, MemberDescriptorType):
        return MISSING
    return field_value(holder, name)


def attributes(game: Any, holder: Any) -> dict[str, Any]:
    return dict(fields_of(holder))


def enum_members(game: Any, enumeration: Any) -> dict[str, Any]:
    return dict(enumeration.__members__)


def enum_attribute(game: Any, enumeration: Any, name: str) -> list[Any]:
    return [getattr(member, name, MISSING) for member in enumeration]


def dataclass_fields(game: Any, kind: type) -> list[tuple[Any, ...]]:
    return [
        (
            each.name,
            each.init,
            each.kw_only,
            _unless_missing(each.default),
            _unless_missing(each.default_factory),
        )
        for each in dataclasses.fields(kind)
    ]


def shown_fields(game: Any, kind: type) -> tuple[str, ...]:
    """Its title and its fields in the `repr` of a named tuple or a dataclass. Else nothing."""
    owner = next(base for base in kind.__mro__ if "__repr__" in vars(base))
    if "_fields" in vars(owner):
        return kind.__name__, *vars(owner)["_fields"]
    if "__dataclass_fields__" not in vars(owner) or issubclass(kind, Enum):
        return ()
    return kind.__qualname__, *(each.name for each in dataclasses.fields(owner) if each.repr)


def prints_arrays_as_usual(game: Any) -> bool:
    """Of the options that bear on whole numbers."""
    options: dict[str, Any] = {**np.get_printoptions()}
    usual = {"linewidth": 75, "threshold": 1000, "floatmode": "maxprec", "sign": "-"}
    unset = "formatter", "legacy", "override_repr"
    return all(options[x] == usual[x] for x in usual) and not any(map(options.get, unset))


def _unless_missing(default: Any) -> tuple[Any, ...]:
    return () if default is dataclasses.MISSING else (default,)


def outer_name(game: Any, function: FunctionType, name: str) -> Any:
    return source.look_up_name(function, name)


def code(game: Any, function: FunctionType) -> Any:
    return function.__code__


def defaults(game: Any, function: FunctionType) -> tuple[Any, ...]:
    return function.__defaults__ or ()


def keyword_defaults(game: Any, function: FunctionType) -> tuple[tuple[str, Any], ...]:
    return tuple(function.__kwdefaults__.items()) if function.__kwdefaults__ else ()


def recursion_limit(game: Any) -> int:
    """A higher one than Python's default is no help, since the thread's stack is no larger."""
    return min(sys.getrecursionlimit(), 1000)


def holds(game: Any, holder: Any, name: str) -> bool:
    return name in fields_of(holder)


def replaced_methods(game: Any, kind: type) -> list[str]:
    """Those that some instance in the game has an attribute in place of."""
    held = data.reachable(fields_of(game).values(), barrier=game)
    names = {name for each in held if type(each) is kind for name in fields_of(each)}
    return sorted(x for x in names if not data.is_stored(source.look_up_member(kind.__mro__, x)))


def attribute_names(game: Any, kind: type) -> list[str]:
    """Those that its own classes define or set, or that some instance in the game holds."""
    held = [game, *data.reachable(fields_of(game).values(), barrier=game)]
    names = {name for each in held if type(each) is kind for name in fields_of(each)}
    for base in kind.__mro__:
        if not data.is_from_library(base) and base.__module__ != "outplay.game":
            names.update(vars(base), getattr(base, "__dataclass_fields__", ()))
            names.update(source.assigned_attributes(vars(base).get("__init__")))
    return sorted(name for name in names if not name.startswith("__"))


def hash_of_text(game: Any) -> int:
    """It differs in each process, unless PYTHONHASHSEED is set."""
    return hash("a sample")


def hash_of_none(game: Any) -> int:
    return hash(None)


def holds_copy_of(game: Any, text: str) -> bool:
    """Whether the position has this string as another object than the interned one."""
    held, interned = data.reachable(fields_of(game).values(), barrier=game), sys.intern(text)
    return any(type(each) is str and each == text and each is not interned for each in held)


def holds_field(game: Any, name: str) -> bool:
    """Whether the instance holds it, and not only its class."""
    path, _, name = name.rpartition(".")
    return name in fields_of(field_value(game, path) if path else game)


def has_default(game: Any, name: str) -> bool:
    path, _, name = name.rpartition(".")
    member = source.look_up_member(type(field_value(game, path) if path else game).__mro__, name)
    return member is not MISSING and type(member) is not MemberDescriptorType


def module(game: Any, name: str) -> Any:
    """MISSING if it is not loaded, and loading it might do anything."""
    if name in _QUIET_MODULES:
        importlib.import_module(name)
    return sys.modules.get(name, MISSING)


def wrapped(game: Any, cached: Any) -> Any:
    return cached.func if type(cached) is functools.cached_property else cached.__wrapped__


def recipe(game: Any, function: Any) -> tuple[Any, tuple[Any, ...], tuple[tuple[str, Any], ...]]:
    """The call that makes this `partial`, `itemgetter` or `attrgetter`."""
    if type(function) is functools.partial:
        return functools.partial, (function.func, *function.args), (*function.keywords.items(),)
    maker, arguments = function.__reduce__()
    return maker, arguments, ()


def field_value(game: Any, name: str) -> Any:
    """An attribute of the instance. Failing that, its default on the class. Else MISSING."""
    if "." in name:
        path, _, name = name.rpartition(".")
        game = field_value(game, path)
    value = fields_of(game).get(name, MISSING)
    if value is MISSING:
        value = source.look_up_member(type(game).__mro__, name)
        if hasattr(type(value), "__get__"):
            return MISSING
    return value


def declared_history(game: Any) -> str | None:
    """The field in `outplay_history`, unless the default key needs its items in the position."""
    name = getattr(type(game), "outplay_history", None)
    if type(name) is str and (hooks.defines(game, "position_key") or name in game.ignore_fields):
        return name
    return None
