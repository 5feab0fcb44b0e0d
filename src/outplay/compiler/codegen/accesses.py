"""What a piece of code reads and changes. A loop over a set is judged by it."""

import enum
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from outplay.compiler.types.catalog import Array, Instance, List, Span, Type
from outplay.compiler.types.traversal import within

NEW_ARRAYS = "the arrays that the rules made"
RUNNING_TOTALS = "sums of floats, and strings or tuples that grow"
"""As the place of a change, since each depends on the order of its terms."""


class How(enum.Enum):
    READ = enum.auto()
    WRITE = enum.auto()
    APPEND = enum.auto()


class Access(NamedTuple):
    thing: Any
    """A place, or the type of a value that is in places."""
    how: How
    node: Any
    """The syntax that made it. None for code that is elsewhere."""
    is_birth: bool = False
    """Whether it fills a new list, which nothing else can see yet."""

    def places(self) -> Iterator[Hashable]:
        """Names of fields, and cells of new lists and objects. A read reaches all inside."""
        if not isinstance(self.thing, Type):
            yield getattr(self.thing, "root", self.thing)
            return
        for each in within(self.thing) if self.how is How.READ else [self.thing]:
            if isinstance(each, Span | Array):
                yield from [owner.name for owner in each.owners] or [NEW_ARRAYS]
            elif isinstance(each, List | Instance):
                cells = [each.cell] if isinstance(each, List) else each.cells.values()
                yield from (cell.root for cell in cells)


def seen_by_caller(
    accesses: Iterable[Access], shares_heap: bool, is_in_arena: Callable[[Any], bool] | None
) -> list[Access]:
    """The caller has itself read all that it passed, so only the position and changes are left."""

    def is_seen(each: Access) -> bool:
        if getattr(each.thing, "is_private", False):
            return False
        if (shares_heap and each.how is not How.READ) or (
            type(each.thing) is str and each.thing not in (NEW_ARRAYS, RUNNING_TOTALS)
        ):
            return True
        return bool(is_in_arena and not each.is_birth and any(map(is_in_arena, each.places())))

    return list(filter(is_seen, dict.fromkeys(each._replace(node=None) for each in accesses)))
