"""Decides how to read each field, from the values that it took in random games.

Hash keys, logs and caches say nothing that the rest does not, and a network can only memorise
them. They are known by how they behave, and left out.
"""

import math
import statistics
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain
from typing import Any

from outplay.networks.inputs import (
    BAG,
    BITS,
    FEATURES,
    MAX_PATHS,
    PARTS,
    SCALE,
    SEATS,
    VALUE,
    Reading,
    item_path,
    last_path,
    length_path,
    token_of,
)
from outplay.training.snapshots import Attributes, Entries, Members, Row, Unreadable, scalars

Timelines = dict[Any, list[Any]]
"""For each slot of a path, such as each cell, its values in the order of play."""

EXACT_VALUES = 512
JOINT_VALUES = 400
JOINT_SCALARS = 5
INPUTS_A_PATH = 4096
MAX_SLOTS = 2048
BOARD_SLOTS = 8
BLANK_SHARE = 0.25
KEY_BITS = 24


class Survey:
    def __init__(self, players: int) -> None:
        self._players = players
        self.readings: dict[str, Reading] = {}

    def consider(self, path: str, timelines: Timelines, is_owned: bool = False) -> None:
        """`is_owned` says that each slot seems to be one player's."""
        values = set(chain.from_iterable(timelines.values())) - {Unreadable}
        if not values or len(timelines) > MAX_SLOTS or len(self.readings) > MAX_PATHS - 3:
            return
        containers = [value for value in values if isinstance(value, tuple)]
        if not containers:
            self._scalars(path, timelines, values)
        elif _is_one_value(containers, is_nested=len(timelines) > 1):
            self.readings[path] = Reading(VALUE, blank=_blank(timelines))
        else:
            sort = Counter(map(type, containers)).most_common(1)[0][0]
            own = {slot: [x for x in line if type(x) is sort] for slot, line in timelines.items()}
            if sort is Attributes:
                self._objects(path, own, is_owned)
            elif sort is Entries:
                self._dicts(path, own)
            else:
                self._rows(path, own, sort is Members, is_owned)

    def count_from_mover(self, field: str, timeline: list[Any]) -> None:
        """So what is learned in one seat holds in the others."""
        rows = (type(row) in (Row, tuple) and len(row) == self._players > 1 for row in timeline)
        if self.readings.get(field) == Reading(PARTS) and all(rows):
            self.readings[field] = Reading(SEATS)

    def consider_features(self, rows: list[Row]) -> None:
        """They may list the features that are present, or give each one's value in its place."""
        values, placed = set(chain(*rows)), set(chain(*map(enumerate, rows)))
        are_distinct = all(len(set(row)) == len(row) > BOARD_SLOTS for row in rows)
        if _varies_in_length({(): rows}) or (are_distinct and len(placed) > 2 * len(values)):
            self.readings |= {FEATURES: Reading(BAG), item_path(FEATURES): Reading(VALUE)}
        else:
            self.readings[FEATURES] = Reading(PARTS)
            self.consider(item_path(FEATURES), _by_key({(): rows}, enumerate))

    def _scalars(self, path: str, timelines: Timelines, values: set[Any]) -> None:
        texts = [value for value in values if isinstance(value, str)]
        if len(texts) > 64 and max(map(len, texts)) > 4:  # a board that is held as a string
            letters = {slot: [Row(str(x)) for x in line] for slot, line in timelines.items()}
            self._rows(path, letters, False, False)
            return
        numbers = [x for x in values if not isinstance(x, str) and math.isfinite(x)]
        reading = _of_numbers(numbers, timelines) if numbers else Reading(VALUE)
        if reading:
            blank = _blank(timelines) if reading.mode == VALUE else None
            self.readings[path] = reading._replace(blank=blank)

    def _objects(self, path: str, timelines: Timelines, is_owned: bool) -> None:
        self.readings[path] = Reading(PARTS)
        by_name: dict[str, Timelines] = defaultdict(lambda: defaultdict(list))
        for slot, line in timelines.items():
            for name, value in chain.from_iterable(line):
                by_name[name][slot].append(value)
        for name in sorted(by_name):
            self.consider(f"{path}.{name}", by_name[name], is_owned)

    def _dicts(self, path: str, timelines: Timelines) -> None:
        keys = {key for line in timelines.values() for entries in line for key, _ in entries}
        if len(keys) > EXACT_VALUES * 2 or not all(map(_is_small, keys)):
            return  # a cache, or a count of earlier positions
        self.readings[path] = Reading(PARTS)
        self.consider(item_path(path), _by_key(timelines, iter), len(keys) == self._players)
        if _varies_in_length(timelines):
            self._keep_blanks(item_path(path))

    def _rows(self, path: str, timelines: Timelines, is_set: bool, is_owned: bool) -> None:
        rows = list(dict.fromkeys(chain.from_iterable(timelines.values())))
        items, varies = set(chain.from_iterable(rows)), _varies_in_length(timelines)
        are_small = all(map(_is_small, items)) and len(items) <= 2 * EXACT_VALUES
        if (is_set or (varies and _only_grows(timelines))) and not are_small:
            return  # a log of positions or of their keys
        if _is_forest(timelines):
            return
        repeats = sum(len(row) - len(set(row)) for row in rows) / max(sum(map(len, rows)), 1)
        is_pile = varies and len(items) >= BOARD_SLOTS
        is_team = is_owned and not repeats and len(items) >= BOARD_SLOTS
        if is_set or (are_small and (is_pile or is_team)):
            self.readings[path], self.readings[item_path(path)] = Reading(BAG), Reading(VALUE)
            if varies and not is_set and any(list(row) != sorted(row, key=_order) for row in rows):
                self.readings[last_path(path)] = Reading(VALUE)
        else:
            self.readings[path] = Reading(PARTS)
            is_by_player = not varies and len(rows[0]) == self._players > 1
            self.consider(item_path(path), _by_key(timelines, enumerate), is_by_player)
            if varies:
                self._keep_blanks(item_path(path))
        if varies:
            self.readings[length_path(path)] = Reading(VALUE)

    def _keep_blanks(self, path: str) -> None:
        """A blank could not be told from an item that is absent."""
        if path in self.readings:
            self.readings[path] = self.readings[path]._replace(blank=None)


def _order(item: Any) -> tuple[int, Any]:
    return (0, item) if isinstance(item, int) else (1, repr(item))


def _by_key(timelines: Timelines, pairs: Any) -> Timelines:
    inner: Timelines = defaultdict(list)
    for slot, line in timelines.items():
        for container in line:
            for key, item in pairs(container):
                inner[slot, key].append(item)
    return inner


def _varies_in_length(timelines: Timelines) -> bool:
    return any(len(set(map(len, line))) > 1 for line in timelines.values())


def _changes(timelines: Timelines, gap: int = 1) -> list[tuple[Any, Any]]:
    pairs = (zip(line, line[gap:], strict=False) for line in timelines.values())
    return [(old, new) for old, new in chain.from_iterable(pairs) if old != new]


def _only_grows(timelines: Timelines) -> bool:
    """It does shrink from the end of one game to the start of the next."""
    changes = _changes(timelines)
    return sum(new[: len(old)] == old for old, new in changes) >= 0.7 * len(changes)


def _is_forest(timelines: Timelines) -> bool:
    """Whether it is a union-find structure, in which each item starts as its own parent."""
    return all(
        len(line[0]) > BOARD_SLOTS
        and line[0] == tuple(range(len(line[0])))
        and any(len(set(row)) < 0.8 * len(row) for row in line)
        for line in timelines.values()
        if line
    )


def _is_small(value: Any) -> bool:
    parts = list(scalars(value))
    return len(parts) <= JOINT_SCALARS and all(
        len(part) <= 16 if isinstance(part, str) else type(part) is int and abs(part) < 2**16
        for part in parts
    )


def _is_one_value(containers: list[Any], is_nested: bool) -> bool:
    """As a place is, or a card. A list is that only as a pair in another list."""
    lists = [each for each in containers if isinstance(each, Row)]
    if (lists and not is_nested) or any(len(each) != 2 for each in lists):
        return False
    if not all(_is_small(each) and not isinstance(each, Members) for each in containers):
        return False
    columns = zip(*map(scalars, containers), strict=False)
    are_alike = len({len(each) for each in containers}) == 1
    return are_alike and math.prod(len(set(column)) for column in columns) <= JOINT_VALUES


def _blank(timelines: Timelines) -> int | None:
    counts = Counter(chain.from_iterable(timelines.values()))
    value, count = counts.most_common(1)[0]
    if len(timelines) < BOARD_SLOTS or count < BLANK_SHARE * counts.total():
        return None
    return token_of(value) if isinstance(value, str) else value if type(value) is int else None


def _of_numbers(numbers: list[Any], timelines: Timelines) -> Reading | None:
    """None for a hash key."""
    spread = max(numbers) - min(numbers)
    if any(number != int(number) for number in numbers):
        return Reading(SCALE, spread / 32 or 1.0)
    largest = int(max(map(abs, numbers)))
    lines = {slot: [int(x) for x in line if _is_whole(x)] for slot, line in timelines.items()}
    steps = [abs(new - old) for old, new in _changes(lines)]
    if largest < EXACT_VALUES:
        is_clock = spread > 128 and steps.count(1) > 0.8 * sum(map(len, lines.values()))
        is_crowded = len(numbers) > 16 and len(numbers) * len(lines) > INPUTS_A_PATH
        return Reading(SCALE, math.ceil(spread / 8)) if is_clock or is_crowded else Reading(VALUE)
    bits = largest.bit_length()
    if bits >= KEY_BITS and min(_flipped(_changes(lines, gap)) for gap in (1, 2)) > 0.36 * bits:
        return None
    if len(numbers) <= 24 and bits < KEY_BITS:
        return Reading(VALUE)
    is_jumpy = sum(step.bit_length() > 0.7 * bits for step in steps) > 0.15 * len(steps)
    if bits >= KEY_BITS or (is_jumpy and min(numbers) >= 0):
        return Reading(BITS)
    return Reading(SCALE, math.ceil(spread / 32) or 1)


def _is_whole(value: Any) -> bool:
    return type(value) is int or (type(value) is float and value.is_integer())


def _flipped(changes: Iterable[tuple[int, int]]) -> float:
    return statistics.median([(old ^ new).bit_count() for old, new in changes] or [0])
