"""The operators of `Counter`, written in the Python that compiles."""

from collections import Counter
from typing import Any

from outplay.compiler.operations.containers import dicts
from outplay.compiler.syntax.calling.functions import standing_in


def _drop_empty(counter: Any) -> None:
    for key in [key for key, count in counter.items() if not count > 0]:
        del counter[key]


def _add_to(a: Any, b: Any) -> None:
    for key, count in b.items():
        a[key] += count
    _drop_empty(a)


def _take_from(a: Any, b: Any) -> None:
    for key, count in b.items():
        a[key] -= count
    _drop_empty(a)


def _raise_to(a: Any, b: Any) -> None:
    for key, count in b.items():
        if count > a[key]:
            a[key] = count
    _drop_empty(a)


def _lower_to(a: Any, b: Any) -> None:
    for key, count in a.items():
        if b[key] < count:
            a[key] = b[key]
    _drop_empty(a)


def _positive(counter: Any) -> Any:
    result = counter.copy()
    _drop_empty(result)
    return result


def _negative(counter: Any) -> Any:
    return Counter({key: 0 - count for key, count in counter.items() if count < 0})


def _sum(a: Any, b: Any) -> Any:
    result = a.copy()
    for key in a:
        result[key] += b[key]
    for key, count in b.items():
        if key not in a:
            result[key] = count
    _drop_empty(result)
    return result


def _difference(a: Any, b: Any) -> Any:
    result: Any = Counter()
    for key, count in a.items():
        if (left := count - b[key]) > 0:
            result[key] = left
    for key, count in b.items():
        if count < 0 and key not in a:
            result[key] = 0 - count
    return result


def _union(a: Any, b: Any) -> Any:
    result: Any = Counter()
    for key, count in a.items():
        if (most := b[key] if count < b[key] else count) > 0:
            result[key] = most
    for key, count in b.items():
        if count > 0 and key not in a:
            result[key] = count
    return result


def _intersection(a: Any, b: Any) -> Any:
    result: Any = Counter()
    for key, count in a.items():
        if (least := count if count < b[key] else b[key]) > 0:
            result[key] = least
    return result


def _is_within(a: Any, b: Any) -> bool:
    return all(n <= b[key] for key, n in a.items()) and all(a[key] <= n for key, n in b.items())


def _is_equal(a: Any, b: Any) -> bool:
    return all(n == b[key] for key, n in a.items()) and all(a[key] == n for key, n in b.items())


def _differs(a: Any, b: Any) -> bool:
    return not _is_equal(a, b)


def _is_less(a: Any, b: Any) -> bool:
    return _is_within(a, b) and _differs(a, b)


def _covers(a: Any, b: Any) -> bool:
    return _is_within(b, a)


def _is_more(a: Any, b: Any) -> bool:
    return _is_less(b, a)


_STAND_INS = {
    "+": _sum,
    "-": _difference,
    "|": _union,
    "&": _intersection,
    "+=": _add_to,
    "-=": _take_from,
    "|=": _raise_to,
    "&=": _lower_to,
    "==": _is_equal,
    "!=": _differs,
    "<": _is_less,
    "<=": _is_within,
    ">": _is_more,
    ">=": _covers,
    "pos": _positive,
    "neg": _negative,
}
dicts.ON_COUNTERS.update({sign: standing_in(each) for sign, each in _STAND_INS.items()})
