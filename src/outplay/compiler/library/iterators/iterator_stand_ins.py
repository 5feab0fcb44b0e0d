"""Iterators and slices, written in the Python that compiles.

Where Python does part of the work at the call, a plain function does it and returns a generator.
"""

from collections.abc import Iterator
from typing import Any

_NOTHING: Any = type("Nothing", (), {})
"""For an argument that was left out."""


def transposed(rows: Any, strict: bool = False) -> Iterator[Any]:
    for row in rows:
        if isinstance(row, (dict, set, frozenset)) or (strict and len(row) != len(rows[0])):
            raise ValueError
    place = 0
    while rows and all(place < len(row) for row in rows):
        yield tuple([row[place] for row in rows])
        place += 1


def several(arguments: Any) -> Any:
    if len(arguments) < 2:
        raise ValueError
    return arguments


def filter(test: Any, items: Any, /) -> Iterator[Any]:
    return (item for item in items if (item if test is None else test(item)))


def filterfalse(test: Any, items: Any, /) -> Iterator[Any]:
    return (item for item in items if not (item if test is None else test(item)))


def starmap(function: Any, rows: Any, /) -> Iterator[Any]:
    return (function(*row) for row in rows)


def compress(data: Any, selectors: Any) -> Iterator[Any]:
    return (item for item, is_chosen in zip(data, selectors, strict=False) if is_chosen)


def from_iterable(rows: Any, /) -> Iterator[Any]:
    return (item for row in rows for item in row)


def takewhile(test: Any, items: Any, /) -> Iterator[Any]:
    for item in items:
        if not test(item):
            return
        yield item


def dropwhile(test: Any, items: Any, /) -> Iterator[Any]:
    has_begun = False
    for item in items:
        if has_begun or not test(item):
            has_begun = True
            yield item


def islice(items: Any, first: Any, stop: Any = _NOTHING, step: Any = None, /) -> Iterator[Any]:
    start, end = (0, first) if stop is _NOTHING else (first, stop)
    start, step = 0 if start is None else start, 1 if step is None else step
    if start < 0 or step < 1 or (end is not None and end < 0):
        raise ValueError
    return _stretch(
        items, range(start).stop, -1 if end is None else max(start, range(end).stop), step
    )


def _stretch(items: Any, start: int, end: int, step: int) -> Iterator[Any]:
    if end == 0:
        return
    seen, wanted = 0, start
    for item in items:
        if seen == wanted and start != end:
            wanted += step
            yield item
        seen += 1  # noqa: SIM113, as enumerate() would keep the iterator's place to itself
        if seen == end:
            return


def count(start: Any = 0, step: Any = 1) -> Iterator[Any]:
    while True:
        yield start
        start = start + step


def cycle(items: Any, /) -> Iterator[Any]:
    saved = []
    for item in items:
        saved.append(item)
        yield item
    while saved:
        yield from saved


def accumulate(iterable: Any, func: Any = None, *, initial: Any = None) -> Iterator[Any]:
    has_total = initial is not None
    if initial is not None:
        total = initial
        yield total
    for item in iterable:
        if has_total:
            total = total + item if func is None else func(total, item)
        else:
            total, has_total = item, True
        yield total


def pairwise(items: Any, /) -> Iterator[Any]:
    has_last = False
    for item in items:
        if has_last:
            yield last, item  # type: ignore[has-type]  # noqa: F821
        last, has_last = item, True  # noqa: F841


def runs(items: Any, key: Any) -> Iterator[Any]:
    """As `groupby`, with a list for each group."""
    group: list[Any] = []
    for item in items:
        rank = item if key is None else key(item)
        if rank != rank:  # for NaN, Python goes by identity
            raise ValueError
        if not group:
            name = rank
        elif not name == rank:  # noqa: SIM201
            yield name, group
            name, group = rank, []
        group.append(item)
    if group:
        yield name, group


def product_of(pools: Any, repeat: int) -> Iterator[Any]:
    if repeat < 0:
        raise ValueError
    return _odometer([list(pool) for pool in pools] * repeat)


def _odometer(pools: Any) -> Iterator[Any]:
    places = [0] * len(pools)
    goes_on = all(pools)
    while goes_on:
        yield tuple([pools[wheel][places[wheel]] for wheel in range(len(pools))])
        wheel = len(pools) - 1
        while wheel >= 0 and places[wheel] == len(pools[wheel]) - 1:
            places[wheel] = 0
            wheel -= 1
        goes_on = wheel >= 0
        if goes_on:
            places[wheel] += 1


def selections(pool: Any, size: int, gap: int | None) -> Iterator[Any]:
    """Each place is at least `gap` after the last. With None, they need only differ."""
    places: list[int] = []
    candidate = 0
    while gap == 0 or size <= len(pool):
        if len(places) == size:
            yield tuple([pool[place] for place in places])
        elif candidate + (gap or 0) * (size - len(places) - 1) < len(pool):
            if gap is None and candidate in places:
                candidate += 1
            else:
                places.append(candidate)
                candidate = 0 if gap is None else candidate + gap
            continue
        if not places:
            return
        candidate = places.pop() + 1
