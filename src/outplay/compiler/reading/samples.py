"""A record of the game that rules were compiled for, to show how a later one differs."""

import contextlib
import copy
import hashlib
import linecache
import pickle
from collections.abc import Collection, Iterable, Iterator
from types import CodeType
from typing import Any, NamedTuple

import numpy as np

from outplay.compiler.reading import data, source
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.reading.probes import field_value
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of

MAX_KEPT_BYTES = 2**17
MAX_PATH = 4


class Values(dict[str, Any]):
    def __reduce__(self) -> tuple[Any, ...]:
        """Without those that no other process could read."""
        return Values, ({name: value for name, value in self.items() if _can_pickle(value)},)


class Sample(NamedTuple):
    sources: dict[str, bytes]
    digests: dict[str, bytes]
    values: Values
    """Copies of the fields that are not huge."""
    players: int
    numbers: dict[str, int]
    """The integers that play leaves alone."""
    shapes: dict[str, tuple[int, ...]]

    @classmethod
    def of(
        cls,
        game: Any,
        read: Iterable[str],
        written: Collection[str],
        elastic: Collection[str],
        assumptions: Assumptions,
    ) -> "Sample":
        """The lists in `elastic` fields may change their length in play."""
        fields = {name: field_value(game, name) for name in sorted(read)}
        forms = {name: contents.exactly(value, game) for name, value in fields.items()}
        values = Values()
        for name, value in fields.items():
            if len(forms[name]) <= MAX_KEPT_BYTES and _stands_alone(value, game):
                with contextlib.suppress(Exception):  # a class may refuse to be copied
                    values[name] = copy.deepcopy(value)
        numbers = {name: field_value(game, name) for name in paths(game) if name not in written}
        return cls(
            {file: _digest_of_file(file) for file in _files(game, assumptions)},
            {name: _digest(form) for name, form in forms.items()},
            values,
            game.num_players,
            {name: value for name, value in numbers.items() if type(value) is int},
            {
                name: _shape(value)
                for name, value in fields.items()
                if name not in elastic or type(value) is np.ndarray
            },
        )

    def has_same_source(self) -> bool:
        return all(_digest_of_file(file) == digest for file, digest in self.sources.items())

    def is_akin_to(self, game: Any) -> bool:
        """Whether its source is the same, and no number has given it another size."""
        if not self.has_same_source():
            return False
        numbers = {name: field_value(game, name) for name in self.numbers}
        are_same = all(type(x) is int and x == self.numbers[name] for name, x in numbers.items())
        shapes = ((_shape(field_value(game, name)), old) for name, old in self.shapes.items())
        is_resized = any(new and old and new != old for new, old in shapes)
        return self.players == game.num_players and (are_same or not is_resized)

    def differences(self, game: Any) -> set[str]:
        now = {name: contents.exactly(field_value(game, name), game) for name in self.digests}
        return {name for name, form in now.items() if _digest(form) != self.digests[name]}


def paths(holder: Any, depth: int = MAX_PATH) -> Iterator[str]:
    """The names that its fields can have, such as `board.cells`."""
    for name, value in fields_of(holder).items():
        yield name
        if depth > 1 and data.is_object_class(type(value)):
            yield from (f"{name}.{inner}" for inner in paths(value, depth - 1))


def _stands_alone(value: Any, game: Any) -> bool:
    """Whether a copy of it would leave the game alone."""
    return value is not source.MISSING and not any(
        each is game or (callable(each) and not data.is_atom(each))
        for each in data.reachable([value], game)
    )


def _shape(value: Any) -> tuple[int, ...]:
    if type(value) is np.ndarray:
        return tuple(value.shape)
    if type(value) in (list, tuple) and value:
        return len(value), *_shape(value[0])
    return (len(value),) if type(value) is dict and value else ()


def _files(game: Any, assumptions: Assumptions) -> list[str]:
    files = {code.co_filename for _, _, code in assumptions if isinstance(code, CodeType)}
    return sorted(files | {place.file for place in [source.class_place(game)] if place})


def _digest_of_file(file: str) -> bytes:
    return _digest("".join(linecache.getlines(file)).encode(errors="replace"))


def _digest(form: bytes) -> bytes:
    return hashlib.blake2b(form, digest_size=12).digest()


def _can_pickle(value: Any) -> bool:
    try:
        return bool(pickle.dumps(value))
    except Exception:
        return False
