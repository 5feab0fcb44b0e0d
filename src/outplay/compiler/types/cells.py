"""The type variables of inference. A cell's type only ever widens."""

import enum
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable
from typing import Any

EXACT_WIDENINGS = 3
"""A range that grows in more passes than this is a counter's, and jumps to 64 bits."""


class Passes(ABC):
    """The cells of one inference, and whether the pass at hand still stands."""

    def __init__(self, bottom: Any) -> None:
        self.pass_number = 0
        self.is_stale = False
        """Whether code of this pass relied on a type that has since widened."""
        self.attributes: dict[type, dict[str, Cell]] = defaultdict(dict)
        """For each class, those that its instances on the heap have room for."""
        self.elements: dict[Any, Any] = {}
        """For each dtype of strings or objects, what its arrays hold."""
        self._bottom = bottom
        self._cells: dict[Hashable, Cell] = {}

    @abstractmethod
    def join_or_refuse(self, a: Any, b: Any) -> Any: ...

    @abstractmethod
    def widen(self, old: Any, new: Any) -> Any: ...

    def next_pass(self) -> None:
        self.pass_number += 1
        self.is_stale = False

    def cell(self, key: Hashable) -> "Cell":
        if key not in self._cells:
            self._cells[key] = self.new_cell()
        return self._cells[key].root

    def new_cell(self, type_: Any = None) -> "Cell":
        return Cell(self, self._bottom if type_ is None else type_)


class Trait(enum.Enum):
    """What is known of the sequences, or the objects, that hold a cell's items."""

    UNORDERED = "they may have been filled in the order of a set, which is not Python's"
    SHRINKS = "they are of a set, a dict or a deque that the rules take items from"
    IN_ARENA = "the position may hold them"
    CHANGES = "the rules change them once they are made, or ask which of two is which"
    GROWS = "the rules add items to them"


class Cell:
    """The type of what a field or a list holds. Lists that meet in one variable share a cell."""

    def __init__(self, passes: Passes, type_: Any) -> None:
        self._passes = passes
        self._type = type_
        self._parent: Cell | None = None
        self.first_length: int | None = None
        """Of the lists that hold these items, if an array's `tolist` made them."""
        self.is_private = False
        """Whether it stands for an iterator's progress, which no caller can see."""
        self._traits: set[Trait] = set()
        self._read_in_pass = -1
        self._grew_in_passes: set[int] = set()

    def __repr__(self) -> str:
        return f"Cell({self.root._type})"

    @property
    def root(self) -> "Cell":
        return self if self._parent is None else self._parent.root

    @property
    def type(self) -> Any:
        root = self.root
        root._read_in_pass = self._passes.pass_number
        return root._type

    def has(self, trait: Trait) -> bool:
        return trait in self.root._traits

    def mark(self, trait: Trait) -> None:
        self._passes.is_stale |= not self.has(trait)
        self.note(trait)

    def note(self, trait: Trait) -> None:
        """As `mark`, for a trait that matters only once all the rules are written."""
        self.root._traits.add(trait)

    def admit(self, type_: Any) -> None:
        """Make room for values of this type."""
        self.grow(lambda old: self._passes.join_or_refuse(old, type_))

    def grow(
        self, wider: Callable[[Any], Any], restrict: Callable[[Any, Any], Any] | None = None
    ) -> None:
        """Take the type `wider(old)`, as far as `restrict(old, new)` allows."""
        passes, joined = self._passes, wider(self.root._type)
        root = self.root
        if len(root._grew_in_passes - {passes.pass_number}) >= EXACT_WIDENINGS:
            joined = passes.widen(root._type, joined)
        if restrict:
            joined = restrict(root._type, joined)
        if joined != root._type:
            root._grew_in_passes.add(passes.pass_number)
            root._type = joined
            passes.is_stale |= root._read_in_pass == passes.pass_number

    def share_with(self, other: "Cell") -> None:
        mine, theirs = self.root, other.root
        if mine is not theirs:
            theirs._parent = mine  # first, since the items may be lists of this very cell
            mine._traits |= theirs._traits
            mine.admit(theirs._type)
            self._passes.is_stale = True
