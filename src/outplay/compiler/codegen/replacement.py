"""When `self.board = new_list` may be compiled as a copy into the position.

In Python the field then *is* the new list, and other names may still hold the old one. A copy means
the same only if neither list is ever used again under another name. Where that cannot be seen, the
hook borrows the field instead: see `operations/borrowing.py`.
"""

from dataclasses import dataclass
from typing import Any

from outplay.compiler.reading import data
from outplay.compiler.types.catalog import Array, Deferred, List, Owner, Owners, Span
from outplay.compiler.types.traversal import within
from outplay.compiler.unsupported import Unsupported


class Aliasing(Unsupported):
    """A refusal that would not arise if these fields were borrowed."""

    can_wait = False

    def __init__(self, construct: str, advice: str, owners: Owners) -> None:
        super().__init__(construct, advice)
        self.fields = frozenset(field_name(owner) for owner in owners if owner.is_field)


def field_name(owner: Owner) -> str:
    return owner.name.removeprefix("self.")


@dataclass(frozen=True)
class Replacement:
    owners: Owners
    source: Any
    """The type of the new list. None if two of the position's own were swapped."""
    is_addition: bool = False
    """Whether there was no old list."""

    @property
    def is_swap(self) -> bool:
        return self.source is None

    def may_be_held_by(self, type_: Any) -> bool:
        cells = {each.cell.root for each in within(self.source) if _is_mutable(each, List)}
        return any(
            isinstance(held, Deferred)
            or (
                _is_mutable(held, Span, Array)
                and held.owners & self.owners
                and not self.is_addition
            )
            or (isinstance(held, List) and held.cell.root in cells)
            or (isinstance(held, Array) and isinstance(self.source, Array))
            for held in within(type_)
        )

    def refusal(self, circumstance: str) -> Aliasing:
        names = " or ".join(sorted(owner.name for owner in self.owners))
        return Aliasing(
            f"replacing a list or an array in {names} {circumstance}",
            "assign a new one, such as `list(other)` or `other.copy()`, in a statement of its own, "
            "and then use it only through `self`",
            self.owners.union(
                *(each.owners for each in within(self.source) if _is_mutable(each, Span))
            ),
        )


def _is_mutable(type_: Any, *forms: type) -> bool:
    return isinstance(type_, forms) and type_.kind not in data.IMMUTABLE  # type: ignore[attr-defined]
