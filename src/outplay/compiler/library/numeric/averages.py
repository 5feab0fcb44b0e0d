"""`statistics`, and some functions of `math`, in the Python that compiles."""

import math
import operator
import statistics
from collections import Counter
from collections.abc import Iterable
from typing import Any

from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements, stop_unless

_EXACT = 2**53


def _total(numbers: list[Any]) -> Any:
    """Python adds floats without rounding, so only those that need none will do."""
    total = 0
    for number in numbers:
        after = total + number
        stop_unless(after - total == number)
        stop_unless(after - number == total)
        stop_unless(abs(after) < _EXACT)
        total = after
    return total


def mean(data: Iterable[Any]) -> Any:
    numbers = list(data)
    stop_unless(numbers)
    stop_unless(all(type(number) is int or type(number) is float for number in numbers))
    total = _total(numbers)
    if all(type(number) is int for number in numbers) and total % len(numbers) == 0:
        return total // len(numbers)
    return total / len(numbers)


def fmean(data: Iterable[Any]) -> Any:
    numbers = [float(number + 0) for number in data]
    stop_unless(numbers)
    return _total(numbers) / len(numbers)


def median(data: Iterable[Any]) -> Any:
    ranked = sorted(data)
    stop_unless(ranked)
    half = len(ranked) // 2
    return ranked[half] if len(ranked) % 2 else (ranked[half - 1] + ranked[half]) / 2


def mode(data: Iterable[Any]) -> Any:
    counts = Counter(list(data))
    stop_unless(counts)
    return max(counts, key=lambda item: counts[item])


def fsum(numbers: Iterable[Any], /) -> float:
    return float(_total([float(number + 0) for number in numbers]))


def isclose(a: float, b: float, *, rel_tol: float = 1e-09, abs_tol: float = 0.0) -> bool:
    x, y = float(a + 0), float(b + 0)
    stop_unless(rel_tol >= 0 and abs_tol >= 0 and math.isfinite(x) and math.isfinite(y))
    return bool(abs(x - y) <= max(float(rel_tol) * max(abs(x), abs(y)), float(abs_tol)))


def lcm(*numbers: int) -> int:
    multiple = 1
    for number in numbers:
        multiple = multiple // max(math.gcd(multiple, number), 1) * abs(operator.index(number))
    return multiple


def perm(n: int, k: int | None = None, /) -> int:
    return math.factorial(n) if k is None else math.comb(n, k) * math.factorial(k)


for _module, _stand_ins in (
    (statistics, (mean, fmean, median, mode)),
    (math, (fsum, isclose, lcm, perm)),
):
    for _stand_in in _stand_ins:
        implements(getattr(_module, _stand_in.__name__))(standing_in(_stand_in))
