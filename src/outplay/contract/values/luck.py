"""The random generators that rules can reach, and a way to make them draw their extremes."""

import random
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import ModuleType
from typing import Any

NAMES = frozenset({"random", "secrets", "uuid", "urandom"})
"""Code that has one of these names in it may draw a random number."""

Pair = tuple[int, int]
LOWEST, MIDDLE, HIGHEST = RIGGINGS = (0, 64), (2**31 - 1, 2**31 - 1), (2**32 - 1, 2**32 - 1)
"""What a Mersenne Twister is made to give. The first is the least float above zero. `randrange`
rejects the last, which is why there is a third."""
_RIGGED_PAIRS = 8
"""Ordinary words follow these, so that a loop which draws until it is content still ends."""
SWEEP = tuple((int(f"{at:010b}"[::-1], 2) << 22 | 2**21, at) for at in range(1024))
"""Evenly spread, as is any run of them, so that even an outcome of 1 in 1,000 has its own."""
DRAWS = frozenset(random.__all__) | {"integers", "permutation", "rand"}
"""What rules call on a generator."""


def is_global(value: Any) -> bool:
    """Whether it is one of the `random` modules, or their own generator, which no copy may own."""
    value = getattr(value, "__self__", value) if callable(value) else value
    homes = filter(None, (random, sys.modules.get("numpy.random")))
    return any(value is home or value is home.random.__self__ for home in homes)


def is_source(value: Any) -> bool:
    """Whether it is a generator, or a module, class, function or method for random numbers."""
    value = getattr(value, "__self__", value) if callable(value) else value
    if isinstance(value, ModuleType):
        homes = [value.__name__]
    elif isinstance(value, type):
        homes = [base.__module__ for base in value.__mro__]
    else:
        homes = [base.__module__ for base in type(value).__mro__]
        homes += [getattr(value, "__module__", None) or ""] if callable(value) else []
    return any(home in NAMES or str(home).startswith("numpy.random") for home in homes)


class Generators:
    """The global ones, and those among these values."""

    def __init__(self, values: Iterable[Any]) -> None:
        found = [getattr(value, "__self__", value) for value in values]
        numpy = sys.modules.get("numpy.random")
        self._python: list[Any] = [random]
        self._python += [each for each in found if type(each) is random.Random]
        self._legacy: list[Any] = []
        self._modern: list[Any] = []
        if numpy:
            self._legacy = [numpy, *(each for each in found if type(each) is numpy.RandomState)]
            self._modern = [each.bit_generator for each in found if type(each) is numpy.Generator]

    @contextmanager
    def kept(self) -> Iterator[None]:
        """A seeded program must draw the same numbers however many checks there was time for."""
        python = [each.getstate() for each in self._python]
        legacy = [each.get_state(legacy=False) for each in self._legacy]
        modern = [each.state for each in self._modern]
        try:
            yield
        finally:
            for each, state in zip(self._python, python, strict=True):
                each.setstate(state)
            for each, state in zip(self._legacy, legacy, strict=True):
                each.set_state(state)
            for each, state in zip(self._modern, modern, strict=True):
                each.state = state

    def progress(self) -> list[Any]:
        """This changes with each draw."""
        return [
            *(each.getstate()[1][-2:] for each in self._python),
            *(each.get_state(legacy=False)["state"].get("pos") for each in self._legacy),
            *(str(each.state) for each in self._modern),
        ]

    def rig(self, pair: Pair) -> None:
        """So that `random() < 1e-9` and `random() > 0.999` each come true under one rigging."""
        for each in self._python:
            each.setstate((3, (*_words(pair), 0), None))
        for each in self._legacy:
            if (state := each.get_state(legacy=False))["bit_generator"] == "MT19937":
                state["state"] = {"key": _array(pair), "pos": 0}
                each.set_state(state)
        for each in self._modern:  # these cannot be told what to give, but they can be seeded
            each.state = type(each)(pair).state


@lru_cache(maxsize=8)
def _words(pair: Pair) -> tuple[int, ...]:
    rigged = tuple(map(_untempered, pair)) * _RIGGED_PAIRS
    return (*rigged, *random.Random(pair[0]).getstate()[1][2 * _RIGGED_PAIRS : -1])


@lru_cache(maxsize=8)
def _array(pair: Pair) -> Any:
    return sys.modules["numpy"].array(_words(pair), "uint32")


def _untempered(output: int) -> int:
    """The word of the state from which a Mersenne Twister makes this output."""
    for shift, mask in ((-18, -1), (15, 0xEFC60000), (7, 0x9D2C5680), (-11, -1)):
        word = output
        for _ in range(4):
            word = output ^ (word << shift if shift > 0 else word >> -shift) & mask
        output = word
    return output
