"""Type inference: translate the rules, widen each type that proved too narrow, and repeat.

A pass in which nothing widened has checked every type against every store, so its code is right.
"""

from collections.abc import Hashable, Iterable
from typing import Any

from outplay.compiler.types.catalog import NEVER, Type
from outplay.compiler.types.cells import Cell, Passes
from outplay.compiler.types.inferring.arena import ArenaTypes
from outplay.compiler.types.inferring.constants import Constants
from outplay.compiler.types.inferring.discovery import Discovery
from outplay.compiler.types.inferring.joining import Joiner, require
from outplay.compiler.types.inferring.object_use import ObjectUse
from outplay.compiler.types.inferring.variety import Variety
from outplay.compiler.types.inferring.widening import rounded, widened
from outplay.compiler.types.symbols import Symbols


class Inference(Passes):
    def __init__(self, objects: ObjectUse | None = None, variety: Variety | None = None) -> None:
        super().__init__(NEVER)
        self.loop_types: dict[Hashable, tuple[Type, int]] = {}
        self.objects = objects or ObjectUse(None)
        self.symbols = Symbols()
        self.constants = Constants(Discovery(self, self.symbols, self.objects))
        self.arena = ArenaTypes(self, self.symbols, self.objects)
        self.joiner = Joiner(self, self.symbols, self.objects, self.constants)
        self.join = self.joiner.join
        self.variety = variety
        self.settings: dict[str, Cell | None] = {}
        self.copies_game = False
        self.recursions: dict[Hashable, dict[Hashable, Any]] = {}
        """For each function that calls itself, what is known of each of its versions."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A layout is saved with its cells, which by then need nothing that is kept here."""
        return Inference, ()

    def join_or_refuse(self, a: Any, b: Any) -> Any:
        return require(self.join(a, b))

    def widen(self, old: Any, new: Any) -> Any:
        return widened(old, new, both_ends=True)

    def note_copies(self, texts: Iterable[str]) -> None:
        new = set(texts) - self.symbols.copied
        self.symbols.copied |= new
        self.is_stale |= not new.isdisjoint(self.symbols.compared)

    def variety_of(self, name: str) -> Variety | None:
        return self.variety if self.variety and name in self.variety.fields else None

    def samples(self, value: Any, name: str) -> list[Any]:
        """What a field that holds this value must have room for."""
        return variety.samples(name, value) if (variety := self.variety_of(name)) else [value]

    def layout_of(self, value: Any, name: str) -> Type:
        """For a field."""
        finder = Discovery(self, self.symbols, self.objects, rounded, self.variety_of(name))
        return rounded(finder.common(self.samples(value, name)))
