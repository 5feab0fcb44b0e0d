"""Which of a game's attributes make up the position.

An attribute that the rules read and change is part of the position. One that they only read is a
constant. One that they only write, such as a move log, cannot affect a search and is left out. The
attributes of a `Part` are fields too, such as `board.cells`.

A field lies in place for as long as its containers keep their shape. Any other is *boxed*: it
refers to the position's arena.
"""

import enum
from collections.abc import Iterable
from typing import Any

from outplay.compiler.reading import source
from outplay.compiler.reading.probes import field_value
from outplay.compiler.types.catalog import Owner
from outplay.compiler.unsupported import Place, Unsupported

_BOXED = " is boxed"


class Absence(enum.Enum):
    UNSET = "what a field holds until play first gives it a value"


def value_of(game: Any, name: str) -> Any:
    value = field_value(game, name)
    return Absence.UNSET if value is source.MISSING else value


def not_set(name: str) -> Unsupported:
    return Unsupported(f"`self.{name}`, which is not set yet", "give it a value in __init__")


def boxing(owners: Iterable[Owner]) -> set[str]:
    """As `Check.widens`: these fields do not keep their shape after all."""
    return {owner.field + _BOXED for owner in owners}


class FieldUse:
    """What the passes so far have learnt of how the rules use each attribute."""

    def __init__(self, history: str | None = None, wide: Iterable[str] = ()) -> None:
        self.history = history
        self.read: dict[str, Place | None] = {history: None} if history else {}
        """With where each was first read."""
        self.written = set(self.read)
        self.boxed: set[str] = set()
        self.parts: set[str] = set()
        self.copies_objects = False
        self.varied: frozenset[str] = frozenset()
        """Those whose types are to hold other games' data too."""
        self.text: frozenset[str] = frozenset()
        """As `Variety.text`."""
        self.logs: set[tuple[str | type, str]] = set()
        """Each as the part or the class that has it, and its name. The game's own part is ""."""
        self.not_logs: set[str] = set()
        """The names of attributes whose list may have another name."""
        self.box(name.removesuffix(_BOXED) for name in wide if name.endswith(_BOXED))

    def box(self, names: Iterable[str]) -> None:
        self.boxed.update(names := set(names) - {self.history})
        self.written |= names

    def forget_replaced_parts(self) -> None:
        """An attribute that is assigned does not always hold one object after all."""
        prefixes = tuple(f"{name}." for name in self.written)
        self.read = {name: at for name, at in self.read.items() if not name.startswith(prefixes)}
        self.written = {name for name in self.written if not name.startswith(prefixes)}
        self.parts = {name for name in self.parts if not f"{name}.".startswith(prefixes)}
        self.logs = {log for log in self.logs if not f"{log[0]}.".startswith(prefixes)}

    @property
    def is_general(self) -> bool:
        return not self.varied.isdisjoint(self.read.keys() - self.parts)

    @property
    def changing(self) -> dict[str, bool]:
        """The fields of the position, and whether each is boxed."""
        return {name: name in self.boxed for name in sorted(self.read.keys() & self.written)}
