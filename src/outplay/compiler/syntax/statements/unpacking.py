"""Taking a sequence apart where one of the targets has a star."""

from collections.abc import Hashable

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import narrow
from outplay.compiler.operations import sequences, views
from outplay.compiler.operations.containers import lists
from outplay.compiler.types.catalog import SIGNED, Tuple, Value
from outplay.compiler.types.values import items_of, lift, make_tuple


def around_star(code: Code, value: Value, star: int, count: int, role: Hashable) -> list[Value]:
    """A value for each of `count` targets. That at `star` is a list."""
    return items_of(_around_star(code, value, star, count - star - 1, role))


@by_cases(0)
def _around_star(code: Code, value: Value, before: int, after: int, role: Hashable) -> Value:
    if not isinstance(value.type, Tuple):
        value = lists.collect(code, value, role=(role, "all"))
    length = sequences.length_of(code, value)
    narrow(code, length, (before + after, SIGNED[1]), "a sequence that is too short to unpack")
    ends = [sequences.item(code, value, lift(at)) for at in (*range(before), *range(-after, 0))]
    middle = lists.slice_of(
        code, value, views.Slice(lift(before), lift(-after) if after else None, 1)
    )
    return make_tuple([*ends[:before], lists.collect(code, middle, role=role), *ends[before:]])
