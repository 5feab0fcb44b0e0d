"""What a search puts in the place of a position's generators, for rules that run as Python."""

import inspect
import random
from collections.abc import Callable
from typing import Any, Self

import numpy as np

from outplay.compiler.library.chance.draw_stand_ins import OF_NUMPY, OF_RANDOM
from outplay.contract.hidden import generators
from outplay.native.random import INCREMENT, MASK, MAX_RANGE, MULTIPLIER


class _Stream:
    """Draws from a table's `luck_state`, as compiled rules do. A position's copies share it."""

    def __init__(self, binding: Any) -> None:
        self._binding = binding

    def _next(self) -> int:
        rules = self._binding.rules
        rules.luck_state = state = (rules.luck_state * MULTIPLIER + INCREMENT) & MASK
        return int(state)

    def _below(self, count: int) -> int:
        if count <= 0:
            raise ValueError("empty range for a random number")
        if count > MAX_RANGE:
            return random.Random(self._next()).randrange(count)
        return (self._next() >> 32) * count.__index__() >> 32

    def _fraction(self) -> float:
        return (self._next() >> 11) / (1 << 53)

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: Any) -> Self:
        return self


class SearchRandom(_Stream, random.Random):
    """The methods that have no stand-in, such as `gauss`, rest on these two."""

    def random(self) -> float:
        return self._fraction()

    def getrandbits(self, k: int) -> int:
        return random.Random(self._next()).getrandbits(k)


for _name, _function in OF_RANDOM.items():
    setattr(SearchRandom, _name, _function)


class SearchGenerator(_Stream):
    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(np.random.default_rng(self._next()), name)


def _or_numpy(name: str, function: Callable[..., Any]) -> Callable[..., Any]:
    signature = inspect.signature(function)

    def draw(rng: SearchGenerator, *arguments: Any, **keywords: Any) -> Any:
        try:
            return function(rng, *arguments, **keywords)
        except NotImplementedError:
            pass
        except TypeError:
            if _takes(signature, rng, *arguments, **keywords):
                raise
        return rng.__getattr__(name)(*arguments, **keywords)

    return draw


def _takes(signature: inspect.Signature, /, *arguments: Any, **keywords: Any) -> bool:
    try:
        signature.bind(*arguments, **keywords)
    except TypeError:
        return False
    return True


for _name, _function in OF_NUMPY.items():
    setattr(SearchGenerator, _name, _or_numpy(_name, _function))


class Luck:
    def __init__(self, binding: Any, game: Any, draws: bool) -> None:
        self.rng = SearchRandom.__new__(SearchRandom)
        self.rng._binding, self.rng.gauss_next = binding, None  # type: ignore[attr-defined]
        self._numpy = SearchGenerator(binding)
        paths = generators.paths_in(game) if draws else ()
        self._originals = {path: generators.at(game, path) for path in paths}

    def plant(self, game: Any) -> None:
        """One of a kind that has no stand-in is seeded from the stream."""
        for path, original in self._originals.items():
            if type(original) is random.Random:
                generators.put(game, path, self.rng)
            elif isinstance(original, np.random.Generator):
                generators.put(game, path, self._numpy)
            else:
                generators.put(game, path, generators.seeded_like(original, self.rng._next()))
