"""The methods of a position's generators, in the Python that compiles.

Rules that run as Python call these very functions, so one seed gives one search on either. Each
has its original's distribution, and not its stream. `NotImplementedError` leaves a call to NumPy.
"""

from typing import Any

import numpy as np


def randrange(rng: Any, start: int, stop: int | None = None, step: int = 1) -> Any:
    if stop is None:
        return rng._below(start)
    count = (stop - start + step - (1 if step > 0 else -1)) // step
    return start + step * rng._below(count)


def randint(rng: Any, a: int, b: int) -> Any:
    return a + rng._below(b - a + 1)


def uniform(rng: Any, a: float, b: float) -> Any:
    return a + (b - a) * rng._fraction()


def choice(rng: Any, seq: Any) -> Any:
    if len(seq) == 0:
        raise IndexError("Cannot choose from an empty sequence")
    return seq[rng._below(len(seq))]


def choices(
    rng: Any, population: Any, weights: Any = None, *, cum_weights: Any = None, k: int = 1
) -> list[Any]:
    if weights is not None:
        shares = [float(weight) for weight in weights]
    elif cum_weights is not None:
        ends = [float(end) for end in cum_weights]
        shares = [ends[at] - (ends[at - 1] if at else 0.0) for at in range(len(ends))]
    else:
        return [population[rng._below(len(population))] for _ in range(k)]
    if len(shares) != len(population):
        raise ValueError("The number of weights does not match the population")
    return [population[weighted_place(rng, shares)] for _ in range(k)]


def weighted_place(rng: Any, shares: list[float]) -> int:
    total = 0.0
    for share in shares:
        total += share
    if not total > 0:
        raise ValueError("Total of weights must be greater than zero")
    left, last = total * rng._fraction(), 0
    for at in range(len(shares)):
        if shares[at] > 0:
            left, last = left - shares[at], at
            if left < 0:
                break
    return last


def sample(rng: Any, population: Any, k: int, *, counts: Any = None) -> list[Any]:
    if counts is None:
        pool = list(population)
    else:
        pool = [population[at] for at in range(len(population)) for _ in range(counts[at])]
    if not 0 <= k <= len(pool):
        raise ValueError("Sample larger than population or is negative")
    for at in range(k):
        other = at + rng._below(len(pool) - at)
        pool[at], pool[other] = pool[other], pool[at]
    return pool[:k]


def shuffle(rng: Any, x: Any) -> None:
    for last in range(len(x) - 1, 0, -1):
        other = rng._below(last + 1)
        x[last], x[other] = x[other], x[last]


def integers(
    rng: Any, low: Any, high: Any = None, size: Any = None, *, endpoint: bool = False
) -> Any:
    if isinstance(low, list | np.ndarray) or isinstance(high, list | np.ndarray):
        raise NotImplementedError
    start = 0 if high is None else int(low)
    count = (int(low) if high is None else int(high)) - start + int(endpoint)
    if size is None:
        return np.int64(start + rng._below(count))
    drawn = np.zeros(size, np.int64)
    flat = drawn.reshape(-1)
    for at in range(len(flat)):
        flat[at] = start + rng._below(count)
    return drawn


def numpy_random(rng: Any, size: Any = None) -> Any:
    if size is None:
        return rng._fraction()
    drawn = np.zeros(size)
    flat = drawn.reshape(-1)
    for at in range(len(flat)):
        flat[at] = rng._fraction()
    return drawn


def numpy_uniform(rng: Any, low: float = 0.0, high: float = 1.0) -> Any:
    return low + (high - low) * rng._fraction()


def numpy_choice(rng: Any, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
    count = int(a) if isinstance(a, int | np.integer) else len(a)
    if size is None:
        if p is None:
            return numpy_item(a, rng._below(count))
        return numpy_item(a, weighted_place(rng, [float(share) for share in p]))
    if isinstance(size, tuple):
        raise NotImplementedError
    shares = [1.0] * count if p is None else [float(share) for share in p]
    places = []
    for _ in range(size):
        places.append(weighted_place(rng, shares))
        if not replace:
            shares[places[-1]] = 0.0
    return np.array([numpy_item(a, place) for place in places])


def numpy_item(a: Any, place: int) -> Any:
    if isinstance(a, int | np.integer):
        return place
    item = a[place]
    if isinstance(item, tuple | list):
        raise NotImplementedError
    return np.int64(item) if type(item) is int else item


def numpy_shuffle(rng: Any, x: Any) -> None:
    if isinstance(x, np.ndarray) and x.ndim > 1:
        raise NotImplementedError
    shuffle(rng, x)


def permutation(rng: Any, x: Any) -> Any:
    drawn = np.arange(x) if isinstance(x, int | np.integer) else np.array(x)
    numpy_shuffle(rng, drawn)
    return drawn


OF_RANDOM: dict[str, Any] = {
    each.__name__: each for each in (randrange, randint, uniform, choice, choices, sample, shuffle)
}
OF_NUMPY: dict[str, Any] = {
    "integers": integers,
    "random": numpy_random,
    "uniform": numpy_uniform,
    "choice": numpy_choice,
    "shuffle": numpy_shuffle,
    "permutation": permutation,
}
