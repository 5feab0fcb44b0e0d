"""What the passes so far have learnt of how the rules use their own classes.

An object is copied as a `Record` until the rules turn out to assign its attributes, or to ask for
its identity. It is then a `Part` while one attribute always holds it, and otherwise an `Instance`.
"""

from typing import Any

from outplay.compiler.types.catalog import Static
from outplay.compiler.unsupported import Unsupported


class ObjectUse:
    def __init__(self, game: Any) -> None:
        self.game = game
        self.changed: set[type] = set()
        self.boxed: set[type] = set()
        """The classes whose objects are all instances on the heap."""
        self.oddities: dict[type, Unsupported] = {}
        """Why a class is boxed, if that is since its objects hold what no record can."""
        self.copied: set[type] = set()
        self.constants: dict[int, Any] = {}
        """Those outside the game whose attributes were copied."""
        self.hashed: set[tuple[type, str]] = set()
        """The attributes that the hash of a key may read. Each instance sets them only once."""
        self.version = 0
        """It rises whenever all that was inferred before is void."""

    def change(self, kind: type) -> None:
        if kind not in self.changed:
            self.changed.add(kind)
            self.version += 1

    def box(self, kind: type) -> None:
        self.change(kind)
        if kind not in self.boxed:
            self.boxed.add(kind)
            self.version += 1

    def copy_constant(self, constant: Static) -> None:
        self.copied.add(type(constant.value))
        if not constant.owner.is_field:
            self.constants[id(constant.value)] = constant.value
