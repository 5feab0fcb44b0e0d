"""What the passes so far have learnt of how the rules use their own classes.

An object is copied as a `Record` until the rules turn out to assign its attributes, or to ask for
its identity. From then on its class is *pooled*: each instance in the position gets a number, and
each attribute is a field that lists its values for all of them.
"""

from typing import Any

from outplay.compiler.reading import data
from outplay.compiler.types.catalog import Static
from outplay.contract.fields import fields_of


class ObjectUse:
    def __init__(self, game: Any) -> None:
        self.game = game
        self.changed: set[type] = set()
        self.pooled: dict[type, str] = {}
        """With the name that each class has in the names of its fields."""
        self.copied: set[type] = set()
        self.constants: dict[int, Any] = {}
        """Those outside the game whose attributes were copied."""
        self.version = 0
        """It rises whenever all that was inferred before is void."""

    def change(self, kind: type) -> None:
        if kind not in self.changed:
            self.changed.add(kind)
            self.version += 1

    def pool(self, kind: type) -> None:
        self.change(kind)
        if kind not in self.pooled:
            self.pooled[kind] = f"{kind.__name__}#{len(self.pooled)}"
            self.version += 1

    def copy_constant(self, constant: Static) -> None:
        self.copied.add(type(constant.value))
        if not constant.owner.is_field:
            self.constants[id(constant.value)] = constant.value


def instances(game: Any, kinds: Any) -> dict[type, list[Any]]:
    """The objects of these classes that the game holds, in an order that suits its copies too."""
    found: dict[type, dict[int, Any]] = {kind: {} for kind in kinds}
    roots = [value for _, value in sorted(fields_of(game).items())] if kinds else []
    for value in data.reachable(roots, barrier=game):
        if type(value) in found:
            found[type(value)][id(value)] = value
    return {kind: list(objects.values()) for kind, objects in found.items()}
