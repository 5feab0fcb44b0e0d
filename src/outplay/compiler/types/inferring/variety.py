"""What other games of a class may hold where this one holds a value: the rest of the deck.

Types are found from values. So rules become general by being shown more values: those of earlier
games, an Enum's other members, a word's limits, and whatever lies beside a string or an object.
"""

import enum
import string
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from outplay.compiler.reading import data
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    BOOLEAN_KINDS,
    INTEGER_KINDS,
    SIGNED,
    UNSIGNED,
    WIDE,
    Interval,
    limits_of,
)
from outplay.contract.values.fields import fields_of

MAX_SURVEYED = 50_000
MAX_PEERS = 1_000
MAX_WORD = 64
"""A string up to this long may be a list of letters or of words, such as the suits."""

_INT32 = -(2**31), 2**31 - 1
_ROOM: tuple[tuple[Interval, Interval], ...] = (
    ((0, 127), (0, 255)),
    ((-63, 63), (-128, 127)),
    ((0, 2**24), (0, _INT32[1])),
    ((-(2**24), 2**24), _INT32),
    ((0, 2**48), (0, SIGNED[1])),
    (UNSIGNED, UNSIGNED),
    (SIGNED, SIGNED),
    ((0, WIDE[1]), (0, WIDE[1])),
)
"""For numbers within the first range, room is made for the second."""
_ALPHABETS = string.digits, string.ascii_lowercase, string.ascii_uppercase, string.punctuation + " "

Fields = Mapping[str, Any]
Column = set[Hashable]
"""The strings, and the classes of object, that lie in one place, such as a deck's items."""


class Variety:
    def __init__(
        self,
        fields: Iterable[str],
        game: Any,
        earlier: Sequence[Fields],
        constants: Iterable[Any],
        text: Iterable[str] = (),
    ) -> None:
        self.fields = frozenset(fields)
        """Those that differ between games, or may."""
        self._game, self._earlier = game, earlier
        self._objects: dict[type, dict[int, Any]] = defaultdict(dict)
        self._families: dict[frozenset[Hashable], Column] = {}
        self._known = [column for each in constants for column in self._of_constant(each)]
        self._columns: dict[Hashable, Column] = defaultdict(set)
        for each in earlier:
            self._survey(each.items(), self._columns)
        met = set().union(*self._known, *self._columns.values())
        self._survey(fields_of(game).items(), self._columns)
        held = set().union(*self._columns.values())
        new = {x for x in held - met if type(x) is str} if earlier else set()
        self._known += [set(letters) for letters in _ALPHABETS if new & set(letters)]
        words = {each for each in new if len(each) != 1}.union(text)
        self.text = frozenset(x for x in self._family(words) if type(x) is str and len(x) != 1)
        """Strings of a sort that has no end, which are kept letter by letter."""

    def samples(self, name: str, value: Any) -> list[Any]:
        """Of a field. A lone number is likely an option, which may be negative or whole."""
        values = [value, *(each[name] for each in self._earlier if name in each)]
        if any(type(each) is float for each in values):
            return [*values, 0]
        is_small = all(type(each) is int and abs(each) <= 2**24 for each in values)
        return [*values, -(2**24), 2**24] if is_small else values

    def is_reshaped(self, name: str, value: Any) -> bool:
        others = (each[name] for each in self._earlier if name in each)
        return any(_lengths(other) != _lengths(value) for other in others)

    def with_peers(self, values: Sequence[Any]) -> list[Any]:
        kinds, peers = set(map(type, values)), list(values)
        if integers := kinds & INTEGER_KINDS:
            peers += _limits([int(x) for x in values if type(x) in integers], integers)
        for kind in sorted((x for x in kinds if issubclass(x, enum.Enum)), key=str):
            peers += kind
        shapes = [each for each in values if layout.is_array(each)]
        if len({each.shape for each in shapes}) > 1 and len({each.ndim for each in shapes}) == 1:
            lengths = zip(*(each.shape for each in shapes), strict=True)
            peers.append(np.zeros([max(x) + (len(set(x)) > 1) for x in lengths], shapes[0].dtype))
        for token in sorted(self._family(set(map(self._token, values)) - {None}), key=str):
            peers += self._objects[token].values() if isinstance(token, type) else [token]
        return peers

    def _family(self, tokens: Iterable[Hashable]) -> Column:
        """Cards pass from field to field, so columns that share one make a family."""
        if (key := frozenset(tokens)) not in self._families:
            family, size = set(key), 0
            while size < (size := len(family)):
                family = family.union(*(x for x in self._columns.values() if x & family))
            self._families[key] = family.union(*(x for x in self._known if x & family))
        return self._families[key]

    def _token(self, value: Any) -> Any:
        kind = type(value)
        is_object = data.is_object_class(kind) or data.is_named_tuple(kind)
        return value if kind is str else kind if is_object and value is not self._game else None

    def _of_constant(self, constant: Any) -> list[Column]:
        columns: dict[Hashable, Column] = defaultdict(set)
        if type(constant) is str and len(constant) <= MAX_WORD:
            return [set(constant.split()) if " " in constant.strip() else set(constant)]
        self._survey([("", list(constant) if type(constant) is tuple else constant)], columns)
        letters: list[Column] = [
            {x for x in each if type(x) is str and len(x) == 1} for each in columns.values()
        ]
        words = [each - own for each, own in zip(columns.values(), letters, strict=True)]
        return [each for each in letters + words if 1 < len(each) <= MAX_PEERS]

    def _survey(
        self, roots: Iterable[tuple[Hashable, Any]], columns: dict[Hashable, Column]
    ) -> None:
        pending, seen = list(roots), {id(self._game)}
        for at, (place, value) in enumerate(pending):
            if at > MAX_SURVEYED:
                return
            if (token := self._token(value)) is not None:
                columns[place].add(token)
            if id(value) not in seen and not isinstance(value, type(self._game)):
                seen.add(id(value))
                if isinstance(token, type) and len(self._objects[token]) < MAX_PEERS:
                    self._objects[token][id(value)] = value
                pending += [each for each in _places(place, value) if type(each[1]) is not int]


def _places(place: Any, value: Any) -> Iterable[tuple[Any, Any]]:
    kind = type(value)
    if kind in data.DICTS:
        keys = [((place, "keys"), key) for key in value]
        return [*keys, *((place, item) for item in value.values())]
    if data.is_named_tuple(kind) or (kind is tuple and len(value) <= layout.MAX_SHORT_TUPLE):
        return [((place if kind is tuple else kind, at), item) for at, item in enumerate(value)]
    if data.is_object_class(kind):
        return [((kind, name), item) for name, item in fields_of(value).items()]
    return [(place, item) for item in data.contents_of(value)]


def _limits(numbers: list[int], kinds: set[type]) -> list[Any]:
    low, high = min(numbers), max(numbers)
    room = next((room for (a, b), room in _ROOM if a <= low and high <= b), WIDE)
    return [
        kind(min(max(bound, limits_of(kind)[0]), limits_of(kind)[1]))
        for kind in kinds
        for bound in ((0, 1) if kind in BOOLEAN_KINDS else room)
    ]


def _lengths(value: Any) -> list[Any]:
    held = data.reachable([value])
    sized = (each for each in held if isinstance(each, list | tuple | dict | np.ndarray))
    return [each.shape if isinstance(each, np.ndarray) else len(each) for each in sized]
