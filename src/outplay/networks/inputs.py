"""What a network reads of a position, by the names of fields and by their values.

A path names a part of a field: `board[][]` is any cell, `pieces[].place` an attribute of any piece.
An input is a path with its indexes or keys, and then its value.
"""

from collections.abc import Iterable
from enum import Enum
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from outplay.engine.network.reader import FIRST_TEXT, TEXT_FACTOR, TEXT_MASK
from outplay.engine.network.vocabulary import MULTIPLIER, NO_ROW, Vocabulary
from outplay.native.structs import Int32
from outplay.networks.tables import Tables

MAX_INPUTS = 2**14 - 1
MAX_PATHS = 1000
FEATURES = "outplay_features"
"""The path of what that hook gives."""

VALUE = "value"
"""One input for each value. A small tuple or object, such as a place, counts as one value."""
BITS = "bits"
"""One input for each bit that is set."""
SCALE = "scale"
"""One input for each band of values."""
PARTS = "parts"
"""Each item by its index or key, or each attribute."""
SEATS = "seats"
"""As PARTS, for a field with an item for each player. They are counted from the one to move."""
BAG = "bag"
"""Each item, wherever it lies."""
MODES = VALUE, BITS, SCALE, PARTS, SEATS, BAG

_MASK = 2**64 - 1


class Reading(NamedTuple):
    mode: str
    unit: float = 0.0
    """Of a SCALE."""
    blank: int | None = None
    """The token of a value that makes no input."""


class Input(NamedTuple):
    path: int
    """Counted from 1, among the readings."""
    tokens: tuple[int, ...]


def item_path(path: str) -> str:
    return f"{path}[]"


def last_path(path: str) -> str:
    return f"{path}[-1]"


def length_path(path: str) -> str:
    return f"{path} length"


def name_of(atom: Any) -> str:
    if isinstance(atom, Enum):
        return str(atom._name_ or atom._value_)
    return str(getattr(atom, "__name__", atom))


def token_of(name: str) -> int:
    digest = 0
    for letter in name:
        digest = (digest * TEXT_FACTOR + ord(letter)) & TEXT_MASK
    return FIRST_TEXT + digest


def _key_of(entry: Input) -> int:
    key = 0
    for token in (entry.path, *entry.tokens):
        key = (key + token) * MULTIPLIER & _MASK
        key ^= key >> 29
    return key


class InputSet:
    """The input at place `n` has row `n + 1` of the weights. Only training adds to them."""

    def __init__(
        self, readings: dict[str, Reading], entries: Iterable[Input], names: dict[int, str]
    ) -> None:
        self.readings, self.names = readings, names
        self.paths = {path: number for number, path in enumerate(readings, 1)}
        self.rows: dict[Input, int] = {}
        self.schemas: WeakKeyDictionary[Any, Any] = WeakKeyDictionary()
        """For each compiled program."""
        self._keys, self._slots = np.zeros(2, np.uint64), np.zeros(2, np.int32)
        for entry in entries:
            self.add(entry)

    def __len__(self) -> int:
        return len(self.rows)

    def __reduce__(self) -> tuple[Any, ...]:
        return InputSet, (self.readings, list(self.rows), self.names)

    def copy(self) -> "InputSet":
        copy = InputSet(self.readings, self.rows, dict(self.names))
        copy.schemas = self.schemas
        return copy

    def add(self, entry: Input) -> int:
        """Its row, or NO_ROW if there is no more room."""
        if entry not in self.rows and len(self) < MAX_INPUTS:
            self.rows[entry] = len(self) + 1
            is_crowded = 3 * len(self) > len(self._keys)
            if is_crowded:
                size = 4 * len(self._keys)
                self._keys, self._slots = np.zeros(size, np.uint64), np.zeros(size, np.int32)
            for each in self.rows if is_crowded else [entry]:
                self._insert(each)
        return self.rows.get(entry, NO_ROW)

    def _insert(self, entry: Input) -> None:
        key, mask = _key_of(entry), len(self._keys) - 1
        slot = key & mask
        while self._slots[slot] != NO_ROW:
            slot = (slot + 1) & mask
        self._keys[slot], self._slots[slot] = key, self.rows[entry]

    def vocabulary(self, tables: Tables) -> Vocabulary:
        keys, rows = tables.of(int, self._keys), tables.of(Int32, self._slots)
        return Vocabulary(keys, rows, len(self._keys) - 1)

    def as_json(self) -> dict[str, Any]:
        """A token is written as the string or the name that it stands for, if it is one."""
        named: Any = self.names.get
        return {
            "readings": [
                [path, mode, unit, named(blank, blank)]
                for path, (mode, unit, blank) in self.readings.items()
            ],
            "rows": [[path, *(named(each, each) for each in tokens)] for path, tokens in self.rows],
        }

    @classmethod
    def from_json(cls, content: dict[str, Any]) -> "InputSet":
        names: dict[int, str] = {}

        def token(value: Any) -> int:
            if isinstance(value, str):
                names[token_of(value)] = value
                return token_of(value)
            return int(np.int64(value))

        readings = {
            str(path): Reading(mode, float(unit), None if blank is None else token(blank))
            for path, mode, unit, blank in content["readings"]
        }
        entries = [Input(int(path), tuple(map(token, rest))) for path, *rest in content["rows"]]
        if len(readings) > MAX_PATHS or any(each.mode not in MODES for each in readings.values()):
            raise ValueError("its readings are unknown, or too many")
        if len(entries) > MAX_INPUTS or any(not 0 < each.path <= len(readings) for each in entries):
            raise ValueError("its inputs are unknown, or too many")
        return cls(readings, entries, names)

    def counts(self) -> dict[str, int]:
        """How many inputs each path has."""
        found = np.bincount([each.path for each in self.rows], minlength=len(self.paths) + 1)
        return {path: int(found[number]) for path, number in self.paths.items() if found[number]}
