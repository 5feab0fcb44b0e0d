"""`heapq` and `bisect`, written in the Python that compiles.

A heap must be the very list that CPython's would be, so an item sinks as it does there: to a leaf,
and then back up (Knuth, The Art of Computer Programming, volume 3, exercise 5.2.3-18).
"""

import bisect
import heapq
from functools import partial
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import sequences
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import Implementation, implements
from outplay.compiler.types.catalog import Value


def _rise(heap: Any, item: Any, hole: int, top: int) -> None:
    while hole > top and item < heap[(hole - 1) // 2]:
        heap[hole] = heap[(hole - 1) // 2]
        hole = (hole - 1) // 2
    heap[hole] = item


def _sink(heap: Any, item: Any, top: int) -> None:
    hole = top
    while (child := 2 * hole + 1) < len(heap):
        if child + 1 < len(heap) and not heap[child] < heap[child + 1]:
            child += 1
        heap[hole] = heap[child]
        hole = child
    _rise(heap, item, hole, top)


def heappush(heap: Any, item: Any, /) -> None:
    heap.append(item)
    _rise(heap, item, len(heap) - 1, 0)


def heappop(heap: Any, /) -> Any:
    least, last = heap[0], heap.pop()
    if heap:
        _sink(heap, last, 0)
    return least


def heapreplace(heap: Any, item: Any, /) -> Any:
    least = heap[0]
    _sink(heap, item, 0)
    return least


def heappushpop(heap: Any, item: Any, /) -> Any:
    return heapq.heapreplace(heap, item) if heap and heap[0] < item else item


def heapify(heap: Any, /) -> None:
    for top in range(len(heap) // 2 - 1, -1, -1):
        _sink(heap, heap[top], top)


def _first(n: int, ranked: Any, key: Any) -> Any:
    """Python's heap asks `==` too, so it agrees with a sort only if just the ties are equal."""
    for at in range(len(ranked) if 1 < n < len(ranked) else 0):
        a = ranked[at] if key is None else key(ranked[at])
        for other in range(0 if isinstance(a, int) else at):
            b = ranked[other] if key is None else key(ranked[other])
            if bool(a < b or b < a) == bool(a == b):
                raise ValueError
    return ranked[:n]


def nsmallest(n: int, iterable: Any, key: Any = None) -> Any:
    return _first(n, sorted(iterable, key=key), key) if n > 0 else []


def nlargest(n: int, iterable: Any, key: Any = None) -> Any:
    if n == 1:  # Python then asks `>`, and not `<`
        items = list(iterable)
        return [max(items, key=key)] if items else []
    return _first(n, sorted(iterable, key=key, reverse=True), key) if n > 0 else []


def _search(row: Any, sought: Any, low: int, high: Any, key: Any, is_left: bool) -> int:
    if low < 0:
        raise ValueError
    end = len(row) if high is None or high == -1 else high
    while low < end:
        middle = (low + end) // 2
        rank = row[middle] if key is None else key(row[middle])
        if rank < sought if is_left else not sought < rank:
            low = middle + 1
        else:
            end = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, True)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> int:
    return _search(a, x, lo, hi, key, False)


def insort_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, True), x)


def insort_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Any = None) -> None:
    a.insert(_search(a, x if key is None else key(x), lo, hi, key, False), x)


def _on_a_list(stand_in: Implementation, code: Code, heap: Value, /, *others: Value) -> Value:
    if sequences.kind_of(heap) is not list:
        code.fail("a heap that is not a list")
    return stand_in(code, heap, *others)


for _each in (heappush, heappop, heapreplace, heappushpop, heapify):
    implements(getattr(heapq, _each.__name__))(partial(_on_a_list, standing_in(_each)))
for _each in (nsmallest, nlargest):
    implements(getattr(heapq, _each.__name__))(standing_in(_each))
for _each in (bisect_left, bisect_right, insort_left, insort_right):
    implements(getattr(bisect, _each.__name__))(standing_in(_each))
