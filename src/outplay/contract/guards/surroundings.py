"""What a game's rules can reach outside the position: variables, and all that those hold.

It is found by name, from the bytecode, so it takes in more than the rules use and needs no source.
"""

import dis
import linecache
import sys
import sysconfig
from collections.abc import Container, Iterable, Iterator, Mapping
from enum import Enum
from functools import cache, cached_property, lru_cache
from itertools import pairwise
from types import CodeType, FunctionType, GeneratorType, ModuleType
from typing import Any, NamedTuple

from outplay.contract import hooks
from outplay.contract.values import luck
from outplay.contract.values.copying import is_plain_class
from outplay.contract.values.fields import fields_of
from outplay.contract.values.parts import can_change, parts_of, reach
from outplay.contract.values.snapshots import MAX_FIRST_ARRAY_BYTES, Variable, fits

DECISIVE = ("play", "is_over", "payoff", "turn", "chance_weight")
"""With `moves`, the hooks on which a result rests."""
_UNSEARCHED = (
    "format_move",
    "parse_move",
    "outplay_view",
    "outplay_view_picture",
    "outplay_view_move",
    "to_text",
    "from_text",
    "outplay_choose",
    "outplay_count",
    "outplay_recount",
)
SEARCHED = ("turn", *(hook for hook in hooks.HOOKS if hook not in _UNSEARCHED))

_FOR_DISPLAY = ("__str__", "__repr__", "__format__")
_FOR_SET_UP = ("__init__", "__post_init__", "__new__", "__init_subclass__")
_BY_COMPUTED_NAME = frozenset({"getattr", "setattr", "vars", "__dict__"})
_COPIERS = ("__deepcopy__", "__reduce__", "__reduce_ex__", "__getstate__", "__setstate__")
_CLOCKS = ("time", "datetime")
_GAMES_OF_OURS = ("outplay.games.", "outplay.adapters.")
_LOAD_GLOBAL, _STORE_GLOBAL, _STORE_ATTR = (
    dis.opmap[name] for name in ("LOAD_GLOBAL", "STORE_GLOBAL", "STORE_ATTR")
)


class Surroundings:
    """Of these hooks, given the classes and functions that a position holds."""

    def __init__(self, cls: type, held: Iterable[Any], starts: Iterable[str]) -> None:
        self.parts: list[tuple[str, Any]] = []
        """Each variable, and each part that can change, with its label."""
        self.assigned: set[str] = set()
        """The names of the attributes that the rules assign, on any object that is already made."""
        self.sources: list[Any] = []
        """Of random numbers."""
        self.unwatched: list[str] = []
        """The labels of what may change, but cannot be compared or put back."""
        self._class = cls
        self._packages = {base.__module__.partition(".")[0] for base in cls.__mro__}
        self.names = set(starts)
        self._codes: list[CodeType] = []
        self._random_names = set(luck.NAMES)
        self._holders: list[Any] = []
        self._seen: dict[Any, Any] = {}
        for each in (cls, *held):
            self.sources += [each] if luck.is_global(each) else []
            self._follow(each)
        size = 0
        while size < (size := len(self._seen)):
            for holder in self._holders:
                self._open(holder)

    @property
    def may_draw(self) -> bool:
        return bool(self.sources) or not self.names.isdisjoint(luck.NAMES)

    @cached_property
    def read_names(self) -> set[str]:
        """Of the attributes that the rules read, and do not merely append to."""
        steps = (pair for code in self._codes for pair in pairwise(dis.get_instructions(code)))
        loads = (pair for pair in steps if pair[0].opname in ("LOAD_ATTR", "LOAD_METHOD"))
        return {load.argval for load, after in loads if after.argval != "append"}

    @cached_property
    def objects(self) -> list[Any]:
        """Those of the rules' own classes, which a rule may know by their identity."""
        parts = (part for _, part in self.parts if type(part) is not Variable)
        return [part for part in parts if is_plain_class(type(part))]

    def constants(self) -> dict[int, Any]:
        """The objects among them that no rule can change."""
        return {
            id(each): each
            for each in ([] if "setattr" in self.names else self.objects)
            if self.assigned.isdisjoint(fields := fields_of(each))
            and not parts_of(fields.values(), through_functions=True)
            and not any(hasattr(type(each), name) for name in self.assigned)
        }

    def has_own_copier(self, kind: Any) -> bool:
        """Whether it is a class of the game's, whose instances say how they are to be copied."""
        return isinstance(kind, type) and any(
            self._is_own(base.__module__) and not vars(base).keys().isdisjoint(_COPIERS)
            for base in kind.__mro__
        )

    def random_lines(self) -> list[str]:
        """Each line that names a source of random numbers: its place, and then its text."""
        return self._lines_with(self._random_names) or self._lines_with(luck.DRAWS)

    def _lines_with(self, names: Container[str]) -> list[str]:
        places = {
            (code.co_filename, each.positions.lineno): None
            for code in self._codes
            for each in dis.get_instructions(code)
            if each.opcode in dis.hasname + dis.hasfree and each.positions and each.positions.lineno
            if each.argval in names and each.opname != "IMPORT_NAME"
        }
        return [
            f"{file}, line {line}: {linecache.getline(file, line).strip()}" for file, line in places
        ]

    def _is_new(self, key: Any, value: Any) -> bool:
        if key in self._seen:
            return False
        self._seen[key] = value
        return True

    def _is_own(self, module: Any) -> bool:
        """Whether it is a part of the game, as opposed to a library."""
        package = str(module).partition(".")[0]
        if package == "outplay":
            return f"{module}.".startswith(_GAMES_OF_OURS)
        if package in sys.stdlib_module_names and package != "__main__":
            return False
        file = getattr(sys.modules.get(module), "__file__", None) or ""
        return package in self._packages or not file.startswith(_library_folders())

    def _open(self, holder: Any) -> None:
        """Take in those members of a class or a module whose names the rules have."""
        members, is_class = vars(holder), isinstance(holder, type)
        names = self.names & members.keys() | self.assigned
        if is_class:
            unused = _FOR_DISPLAY + (_FOR_SET_UP if issubclass(self._class, holder) else ())
            names |= {
                name
                for name, member in members.items()
                if (isinstance(member, FunctionType) and name not in unused)
                and (name.startswith("__") or "getattr" in self.names)
            }
            if not self.names.isdisjoint(_BY_COMPUTED_NAME):
                names.update(_data_in(members))
            if issubclass(holder, Enum):
                self._add_members(holder)
        for name in sorted(names):
            kind = "class attribute" if is_class else "outer variable"
            self._add_variable(f"the {kind} `{name}`", holder if is_class else members, name)

    def _add_members(self, enum: type[Enum]) -> None:
        """A rule may reach one by its value, and so never name it."""
        for name, member in enum.__members__.items():
            if any(
                not each.startswith("_") or can_change(held) for each, held in vars(member).items()
            ):
                self._add_variable(f"the class attribute `{name}`", enum, name)

    def _add_variable(self, label: str, holder: Any, name: str) -> None:
        if self._is_new((id(holder), name), holder):
            self.parts.append((label, variable := Variable(holder, name)))
            self._add(label, variable.get(), name)

    def _add(self, label: str, value: Any, name: str) -> None:
        for each in reach([value]):
            if luck.is_source(each):
                self.sources.append(each)
                self._random_names.add(name)
            elif _is_unwatched(each):
                self.unwatched.append(label)
            elif can_change(each) and self._is_new(id(each), each):
                self.parts.append((label, each))
            self._follow(each)

    def _follow(self, value: Any) -> None:
        if isinstance(value, FunctionType):
            if self._is_new(id(value), value):
                self._read_function(value)
        elif isinstance(value, ModuleType):
            if self._is_own(value.__name__) and self._is_new(id(value), value):
                self._holders.append(value)
        else:
            kind = value if isinstance(value, type) else type(value)
            for base in kind.__mro__ if id(kind) not in self._seen else ():
                if self._is_new(id(base), base) and self._is_own(base.__module__):
                    self._holders.append(base)

    def _read_function(self, function: FunctionType) -> None:
        code, name = function.__code__, function.__name__
        if not self._is_own(function.__globals__.get("__name__")):
            self._follow(getattr(function, "__wrapped__", None))
            return
        self._codes += (use := _use_of(code)).codes
        self.names |= use.names
        if name not in _FOR_SET_UP:
            self.assigned |= use.assigned
        for each in use.outer + (_data_in(function.__globals__) if "globals" in use.outer else []):
            self._add_variable(f"the outer variable `{each}`", function.__globals__, each)
        for each, cell in zip(code.co_freevars, function.__closure__ or (), strict=True):
            self._add(f"the outer variable `{each}`", cell, each)
        self._add(f"a default argument of {name}()", function.__defaults__, name)
        self._add(f"a default argument of {name}()", function.__kwdefaults__, name)
        if vars(function) or name in use.outer:
            self._add(f"an attribute of the function {name}()", vars(function), name)
        for each in sorted(use.names & sys.modules.keys()):  # it may import one
            self._follow(sys.modules[each])


def _data_in(namespace: Mapping[str, Any]) -> list[str]:
    return [
        name
        for name, value in namespace.items()
        if not (name.startswith("__") or callable(value) or hasattr(type(value), "__get__"))
    ]


def _is_unwatched(value: Any) -> bool:
    """A generator, what a cached function hands out, a clock, or a vast array."""
    if isinstance(value, ModuleType):
        return value.__name__ in _CLOCKS
    if callable(value):
        return hasattr(type(value), "cache_clear") or getattr(value, "__module__", None) in _CLOCKS
    return type(value) is GeneratorType or not fits(value, MAX_FIRST_ARRAY_BYTES)


class _Use(NamedTuple):
    codes: list[CodeType]
    names: set[str]
    outer: list[str]
    assigned: set[str]


@lru_cache(maxsize=4096)
def _use_of(code: CodeType) -> _Use:
    codes, use = [code], _Use([], set(), [], set())
    for each in codes:
        codes += [constant for constant in each.co_consts if isinstance(constant, CodeType)]
        use.names.update(each.co_names)
        for operation, argument in _instructions(each):
            if operation == _STORE_ATTR:
                use.assigned.add(each.co_names[argument])
            elif operation in (_LOAD_GLOBAL, _STORE_GLOBAL):
                use.outer.append(each.co_names[argument >> (operation == _LOAD_GLOBAL)])
    return use._replace(codes=codes, outer=list(dict.fromkeys(use.outer)))


def _instructions(code: CodeType) -> Iterator[tuple[int, int]]:
    """Ten times as quick as `dis`, which matters since every process does this for its game."""
    data, high = code.co_code, 0
    for operation, low in zip(data[::2], data[1::2], strict=True):
        if operation:
            yield operation, high | low
            high = (high | low) << 8 if operation == dis.EXTENDED_ARG else 0


@cache
def _library_folders() -> tuple[str, ...]:
    return sysconfig.get_path("purelib"), sysconfig.get_path("platlib")
