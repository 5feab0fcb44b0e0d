"""What the compiler knows of a value before the rules run.

A value is held as a few LLVM values, its `parts`. What is known in full needs none.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from types import FunctionType, MappingProxyType
from typing import Any, Self

import numpy as np

from outplay.compiler.reading.data import atom_key
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.llvm import F64, I1, I8, I64, I128, IR, POINTER
from outplay.compiler.unsupported import Unsupported

Interval = tuple[int, int]
SIGNED: Interval = (-(2**63), 2**63 - 1)
UNSIGNED: Interval = (0, 2**64 - 1)
WIDE: Interval = (-(2**127), 2**127 - 1)
EXACT_IN_FLOAT: Interval = (-(2**53), 2**53)

Kinds = frozenset[type]
"""The classes that a number may have. NumPy's scalars wrap and promote in their own way."""
BOOLEAN_KINDS: Kinds = frozenset({bool, np.bool_})
INTEGER_KINDS: Kinds = BOOLEAN_KINDS | {int} | {np.dtype(code).type for code in "bhilqBHILQ"}
FLOAT_KINDS: Kinds = frozenset({float, np.float32, np.float64})


class Type:
    noun = "a value"

    @property
    def parts(self) -> tuple[Any, ...]:
        return ()


@dataclass(frozen=True, eq=False)
class Value:
    type: Any
    parts: tuple[IR, ...] = ()

    @property
    def ir(self) -> IR:
        return self.parts[0]


@dataclass(frozen=True)
class Int(Type):
    """An integer or a bool, from `low` to `high`. The range decides how it is held and checked."""

    low: int
    high: int
    kinds: Kinds = frozenset({int})
    noun = "an integer"

    @property
    def is_boolean(self) -> bool:
        return self.kinds <= BOOLEAN_KINDS

    def within(self, interval: Interval) -> bool:
        return interval[0] <= self.low and self.high <= interval[1]

    @property
    def parts(self) -> tuple[Any, ...]:
        if self.is_boolean:
            return (I1,)
        return (I64,) if self.within(SIGNED) or self.within(UNSIGNED) else (I128,)


@dataclass(frozen=True)
class Float(Type):
    """A float. If its kinds include integers, it may be one that a float holds exactly."""

    kinds: Kinds = frozenset({float})
    known: str | None = None
    """`float.hex` of the value, if it is a constant."""
    noun = "a float"

    @property
    def parts(self) -> tuple[Any, ...]:
        return (F64,)


@dataclass(frozen=True, repr=False)
class Symbol(Type):
    """One of a few atoms, such as None, strings and Enums. It is held as the atom's number."""

    numbers: frozenset[int]
    atoms: dict[int, Any] = field(compare=False)

    def __repr__(self) -> str:
        return f"Symbol({self.atoms})"

    @property
    def noun(self) -> str:  # type: ignore[override]
        return " or ".join(dict.fromkeys(map(describe, self.atoms.values())))

    @property
    def as_int(self) -> Int:
        return Int(min(self.numbers), max(self.numbers))

    @cached_property
    def numbering(self) -> dict[Any, int]:
        return {atom_key(atom): number for number, atom in self.atoms.items()}

    @property
    def parts(self) -> tuple[Any, ...]:
        return (I64,)


@dataclass(frozen=True)
class Product(Type):
    """A fixed number of values side by side, which stand for an instance of `kind`."""

    items: tuple[Type, ...]
    kind: type = tuple

    @property
    def noun(self) -> str:  # type: ignore[override]
        return f"a tuple of {len(self.items)}" if self.kind is tuple else name_of(self.kind)

    @property
    def parts(self) -> tuple[Any, ...]:
        return tuple(part for item in self.items for part in item.parts)

    def having(self, items: Iterable[Type]) -> Self:
        return replace(self, items=tuple(items))


@dataclass(frozen=True)
class Tuple(Product):
    """A short tuple, or a named one."""


@dataclass(frozen=True)
class Record(Product):
    """An object whose attributes the rules never assign, so that a copy is as good."""

    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Cut(Product):
    """A `slice` that the rules make: its start, stop and step. A constant one is an atom."""

    kind: type = slice


@dataclass(frozen=True)
class Named(Product):
    """What `**kwargs` takes, in a function that only passes it on."""

    kind: type = MappingProxyType
    names: tuple[str, ...] = ()


@dataclass(frozen=True)
class Closure(Product):
    """A function with the values that it carries: its receiver, arguments or captured variables."""

    kind: type = FunctionType
    target: Any = None
    """What to do with them. See `syntax/calling/closures.py`."""


@dataclass(frozen=True)
class Bound:
    """The target of a closure whose items are its first arguments."""

    function: FunctionType


@dataclass(frozen=True)
class Set(Product):
    """Two lists: a byte of each key's hash, which is quick to scan, and the keys.

    Where rules follow CPython's order, one on the heap has a third: see `reading/set_tables.py`.
    """


@dataclass(frozen=True)
class Dict(Product):
    """As a `Set`, with a third list for the values. All are in order of insertion."""

    factory: Any = None
    """Of a `defaultdict`: the type of its `default_factory`."""


@dataclass(frozen=True)
class View(Product):
    """The keys, the values or the items of the dict that is its one item."""


@dataclass(frozen=True)
class Union(Type):
    """A value whose sort depends on the path taken: the index of its variant, then all of them."""

    variants: tuple[Type, ...]

    @property
    def noun(self) -> str:  # type: ignore[override]
        return " or ".join(variant.noun for variant in self.variants)

    @property
    def parts(self) -> tuple[Any, ...]:
        return (I8, *(part for variant in self.variants for part in variant.parts))


@dataclass(frozen=True)
class Owner:
    """Where data in place comes from: a field of the game, or a constant outside it."""

    name: str
    is_field: bool

    @classmethod
    def of_field(cls, name: str) -> Self:
        return cls(f"self.{name}", is_field=True)

    @property
    def field(self) -> str:
        return self.name.removeprefix("self.")

    @contextmanager
    def named_in_refusals(self) -> Iterator[None]:
        try:
            yield
        except Unsupported as problem:
            raise problem.about(self.name, problem.place) from None


Owners = frozenset[Owner]


@dataclass(frozen=True, eq=False)
class Static(Type):
    """A Python object that is known at compile time: None, a function, a module, a table."""

    value: Any
    owner: Owner = Owner("a constant", is_field=False)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Static) and self.value is other.value

    def __hash__(self) -> int:
        return id(self.value)

    @property
    def noun(self) -> str:  # type: ignore[override]
        return describe(self.value)


@dataclass(frozen=True)
class Span(Type):
    """A list, a deque, a long tuple or a string that lies in place, in a field or a table."""

    kind: type
    cell: Cell
    length: int | None
    owners: Owners

    @property
    def noun(self) -> str:  # type: ignore[override]
        return f"{name_of(self.kind)} in {' or '.join(sorted(o.name for o in self.owners))}"

    @property
    def parts(self) -> tuple[Any, ...]:
        return (POINTER,) if self.length is not None else (POINTER, I64)


@dataclass(frozen=True)
class List(Type):
    """A list, a deque, a long tuple or a string on the heap, as the address of its header.

    The items of a string are symbols of one character.
    """

    kind: type
    cell: Cell

    @property
    def noun(self) -> str:  # type: ignore[override]
        return name_of(self.kind)

    @property
    def parts(self) -> tuple[Any, ...]:
        return (POINTER,)


@dataclass(frozen=True)
class Object(Type):
    """An instance of one of the rules' own classes, other than a `Record`."""

    kind: type

    @property
    def noun(self) -> str:  # type: ignore[override]
        return name_of(self.kind)


@dataclass(frozen=True)
class Part(Object):
    """The object that one attribute always holds. Its own attributes are fields, such as `a.b`."""

    path: str


@dataclass(frozen=True)
class Instance(Object):
    """An object on the heap: a word with a bit for each attribute that is set, then those."""

    cells: dict[str, Cell] = field(compare=False)

    @property
    def parts(self) -> tuple[Any, ...]:
        return (POINTER,)


@dataclass(frozen=True)
class Copy(Type):
    """The game or one of its parts, in a copy of the position that lies on the scratch heap."""

    original: Type
    kind: type

    @property
    def noun(self) -> str:  # type: ignore[override]
        return f"a copy of {self.original.noun}"

    @property
    def parts(self) -> tuple[Any, ...]:
        return (POINTER,)


@dataclass(frozen=True)
class History(Type):
    """The field that the game names in `outplay_history`."""

    name: str
    noun = "the history"


@dataclass(frozen=True)
class Axis:
    length: int
    stride: int | None
    """None if it is known only at run time."""
    is_fixed: bool = True
    """If not, `length` is the most that it can be."""


@dataclass(frozen=True)
class Array(Type):
    """A NumPy array or a view of one: its address, then the lengths and strides that vary."""

    kind: Any
    """A scalar type of NumPy's, or `dtypes.Elements`."""
    axes: tuple[Axis, ...]
    owners: Owners = frozenset()
    is_loose: bool = False
    """Whether NumPy's own array may lie in memory in another order than this one."""

    @property
    def noun(self) -> str:  # type: ignore[override]
        shape = "x".join(str(axis.length) for axis in self.axes)
        return f"an array of {shape} {self.kind.__name__}"

    @property
    def parts(self) -> tuple[Any, ...]:
        varying = sum((not axis.is_fixed) + (axis.stride is None) for axis in self.axes)
        return (POINTER, *[I64] * varying)


@dataclass(frozen=True)
class Range(Type):
    """A range, held as its start, stop and step."""

    bounds: Tuple
    noun = "a range"

    @property
    def parts(self) -> tuple[Any, ...]:
        return self.bounds.parts


@dataclass(frozen=True)
class Inline(Type):
    """Not a value, but the layout of a list within its container. It is read as a `Span`."""

    kind: type
    cell: Cell
    capacity: int
    is_ragged: bool
    """Whether it may be shorter than its capacity. Its length then lies before its items."""
    noun = "a list"


@dataclass(frozen=True)
class InlineArray(Type):
    """The layout of a NumPy array within its container."""

    kind: Any
    shape: tuple[int, ...]
    is_loose: bool = False
    noun = "a NumPy array"


@dataclass(frozen=True)
class Maybe(Type):
    """A variable that some paths have not assigned: a flag, then the value."""

    inner: Type

    @property
    def parts(self) -> tuple[Any, ...]:
        return (I1, *self.inner.parts)


@dataclass(frozen=True)
class Conflict(Type):
    """A variable whose types on two paths have nothing in common. It is an error to read it."""

    construct: str = field(compare=False)
    advice: str = field(compare=False)


@dataclass(frozen=True, eq=False)
class Deferred(Type):
    """Code that is written out where it is used: an iterator, a local function, a bound method."""

    noun: str = "a function"
    call: Callable[..., Value] | None = None
    iterate: Callable[[Callable[[Value], None]], None] | None = None
    items: Any = None


@dataclass(frozen=True)
class Unique(Type):
    name: str
    noun: str = ""

    def __reduce__(self) -> str:
        return self.name


NEVER = Unique("NEVER", "nothing")
UNBOUND = Unique("UNBOUND", "an unassigned variable")
GAME = Unique("GAME", "the game")
RNG = Unique("RNG", "the random generator")

GENERATOR = Unique("GENERATOR", "a random.Random")
NUMPY_GENERATOR = Unique("NUMPY_GENERATOR", "a NumPy Generator")
GENERATORS = RNG, GENERATOR, NUMPY_GENERATOR
"""They have no parts, since their state lies in the table of rules."""
UNKNOWABLE = Conflict("what a refused statement gives", "")

CLASSES_APART = "the classes of numbers"
"""As `Check.widens`: numbers of two classes, such as 0 and False, must be two variants."""
SET_ORDER = "the order of sets"
"""As `Check.widens`: sets of integers, and of tuples of them, must keep CPython's order."""

BOOL = Int(0, 1, frozenset({bool}))
FLOAT = Float()
NONE = Value(Static(None))


def limits_of(kind: type) -> Interval:
    """The values that a class of integer can have."""
    if kind in BOOLEAN_KINDS:
        return 0, 1
    if kind is int:
        return WIDE
    info: Any = np.iinfo(kind)
    return int(info.min), int(info.max)


def describe(value: Any) -> str:
    return "None" if value is None else name_of(type(value))


def name_of(kind: type) -> str:
    name = "string" if kind is str else "bytes object" if kind is bytes else kind.__name__
    return f"{'an' if name[0] in 'aeiouAEIOU' else 'a'} {name}"
