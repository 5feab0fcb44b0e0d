"""What compiled rules took for granted: constants, functions, and fields that play never changes.

Each is read again before a search. If one has changed, the rules are compiled again.
"""

import pickle
from array import array
from collections import deque
from collections.abc import Callable, Hashable, Iterator
from types import NoneType
from typing import Any, TypeVar

import numpy as np

from outplay.compiler.reading import data
from outplay.contract.values import contents

T = TypeVar("T")
Probe = Callable[..., Any]

_SCALARS = (NoneType, bool, int, float, str, np.generic, np.dtype)


class Assumptions:
    def __init__(self, game: Any) -> None:
        self._game = game
        self._facts: dict[Hashable, _Fact] = {}

    def read(self, probe: Callable[..., T], *arguments: Any) -> T:
        """What the probe finds, given the game and these. From now on it is assumed to stay so."""
        key = _key(probe, arguments)
        if key not in self._facts:
            self._facts[key] = _Fact(self._game, probe, arguments)
        return self._facts[key].value  # type: ignore[no-any-return]

    def forget(self, probe: Probe, *arguments: Any) -> None:
        self._facts.pop(_key(probe, arguments), None)

    def hold_for(self, game: Any) -> bool:
        for fact in self._facts.values():
            value = fact.probe(game, *fact.arguments)
            if (value is not fact.value or fact.can_change) and not fact.equals(value, game):
                return False
        return True

    def __iter__(self) -> Iterator[tuple[Probe, tuple[Any, ...], Any]]:
        """Each probe, with its arguments and what it found, in the order of their first use."""
        return ((fact.probe, fact.arguments, fact.value) for fact in self._facts.values())


def _key(probe: Probe, arguments: tuple[Any, ...]) -> Hashable:
    return probe, *[each if type(each) is str else id(each) for each in arguments]


class _Fact:
    def __init__(self, game: Any, probe: Probe, arguments: tuple[Any, ...]) -> None:
        self.probe = probe
        self.arguments = arguments
        self.value = value = probe(game, *arguments)
        self.is_data = is_data(value)
        self.can_change = self.is_data
        if self.is_data:
            kinds = set(map(type, data.reachable([value], barrier=game)))
            self.can_change = any(map(_is_mutable, kinds))
            self._can_pickle = kinds.isdisjoint((*data.SETS, type(game)))
            self._fingerprint = self._print(value, game)

    def _print(self, value: Any, game: Any) -> Hashable:
        return fingerprint(value) if self._can_pickle else _unordered_fingerprint(value, game)

    def equals(self, value: Any, game: Any) -> bool:
        is_alike = self.is_data and type(value) is type(self.value)
        return is_alike and self._print(value, game) == self._fingerprint


def is_data(value: Any) -> bool:
    """Whether it is assumed by its contents, and not by its identity."""
    containers = (*data.ROWS, array, np.ndarray, *data.SETS, *data.DICTS)
    return isinstance(value, (*_SCALARS, range, *containers)) or data.is_frozen(type(value))


def _is_mutable(kind: type) -> bool:
    is_object = data.is_object_class(kind) and not data.is_frozen(kind)
    return is_object or issubclass(kind, list | deque | bytearray | array | set | dict | np.ndarray)


def fingerprint(value: Any) -> Hashable:
    """Equal only for equal data of the very same types: 1, 1.0 and True all differ."""
    if type(value) is np.ndarray and not value.dtype.hasobject:
        return value.dtype.str, value.shape, value.strides, value.tobytes()
    try:
        return pickle.dumps(value)
    except (pickle.PicklingError, AttributeError, TypeError):
        return _unordered_fingerprint(value)


def _unordered_fingerprint(value: Any, game: Any = None) -> Hashable:
    """Slower, but the same for a set in another order, and for an object that knows its game."""
    return contents.exactly(value, game)
