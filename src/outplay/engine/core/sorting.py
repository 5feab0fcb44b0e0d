"""Sorting in place, for the root's moves."""

from outplay.native.structs import Array, native


@native
def sort_indexes(order: Array[int], keys: Array[float], count: int) -> None:
    """Shell sort. `order` gets the indexes of `keys`: the highest first, and equals in order."""
    gap = 1
    for index in range(count):
        order[index] = index
        gap = 3 * gap + 1 if 3 * gap + 1 <= index else gap
    while gap:
        for start in range(gap, count):
            index, at = order[start], start
            while at >= gap and comes_before(keys, index, order[at - gap]):
                order[at] = order[at - gap]
                at -= gap
            order[at] = index
        gap //= 3


@native
def comes_before(keys: Array[float], index: int, other: int) -> bool:
    return keys[index] > keys[other] or (keys[index] == keys[other] and index < other)
