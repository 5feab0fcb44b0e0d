"""A model of the hash table of CPython's sets, which decides their order.

A table is a list: the number of slots ever filled, where `pop` goes on, and then two numbers for
each slot, its state and its key's hash. A key's state is `FIRST` plus its place in the set's own
list of keys. An empty list means that the order is not known. All but the last two functions are in
the Python that compiles.
"""

import ctypes
import functools
import random
import sys
from typing import Any

UNUSED, DUMMY, FIRST = 0, 1, 2
FILL, FINGER, SLOTS = 0, 1, 2
_LEAST_SIZE, _LINEAR_PROBES, _PERTURB_SHIFT = 8, 9, 5
_WORD, _SMALL = 2**64 - 1, 2**28 - 1
_MOST_KEYS = 50_000

Table = list[int]


def start(table: Table, size: int = _LEAST_SIZE) -> None:
    finger = table[FINGER] if table else 0
    table.clear()
    for _ in range(SLOTS + 2 * size):
        table.append(UNUSED)
    table[FINGER] = finger


def _mask(table: Table) -> int:
    return (len(table) - SLOTS) // 2 - 1 & _SMALL


def _free_slot(table: Table, code: int) -> int:
    """The last dummy on the way to an unused slot, or else that."""
    mask, perturb, dummy = _mask(table), code, 0
    slot = code & mask
    while True:
        for step in range(1 + _LINEAR_PROBES * (slot + _LINEAR_PROBES <= mask)):
            at = SLOTS + 2 * (slot + step)
            if table[at] == UNUSED:
                return dummy or at
            if table[at] == DUMMY:
                dummy = at
        perturb >>= _PERTURB_SHIFT
        slot = slot * 5 + 1 + (perturb & _SMALL) & mask


def _put(table: Table, state: int, code: int) -> bool:
    """Whether it filled one more slot."""
    at = _free_slot(table, code)
    is_new = table[at] == UNUSED
    table[at], table[at + 1], table[FILL] = state & _SMALL, code, (table[FILL] & _SMALL) + is_new
    return is_new


def _resize(table: Table, least: int) -> None:
    old, size = table.copy(), _LEAST_SIZE
    while size <= least:
        size = 2 * size & _SMALL
    if size > _LEAST_SIZE or _mask(table) >= _LEAST_SIZE or DUMMY in table[SLOTS::2]:
        start(table, size)
        for at in range(SLOTS, len(old), 2):
            if old[at] >= FIRST:
                _put(table, old[at], old[at + 1])


def add(table: Table, place: int, code: int) -> None:
    """A new key, which is the last in its list."""
    if place >= _MOST_KEYS:
        table.clear()
    has_grown = bool(table) and _put(table, FIRST + place, code & _WORD)
    if has_grown and (table[FILL] & _SMALL) * 5 >= _mask(table) * 3:
        _resize(table, 4 * (place + 1))


def remove(table: Table, place: int) -> None:
    """The later keys move up."""
    for at in range(SLOTS, len(table), 2):
        state = table[at] & _SMALL
        if state >= FIRST + place:
            table[at] = DUMMY if state == FIRST + place else state - 1 & _SMALL


def pop(table: Table) -> int:
    """The place of the key that goes next. There is one."""
    if not table:
        return 0
    slot = table[FINGER] & _mask(table)
    while table[SLOTS + 2 * slot] < FIRST:
        slot = slot + 1 & _mask(table)
    table[FINGER] = slot + 1
    return table[SLOTS + 2 * slot] - FIRST & _SMALL


def places(table: Table, count: int) -> list[int]:
    """In the order of a loop."""
    found = [state - FIRST & _SMALL for state in table[SLOTS::2] if state >= FIRST]
    if not table:
        found.extend(range(count))
    return found


def before_merge(table: Table, count: int, other: Table, others: int) -> bool:
    """Make room for another set's keys. Whether they are to keep the slots that they have there."""
    if others > 1 and not other:
        table.clear()
    if not table or not others:
        return False
    if ((table[FILL] & _SMALL) + others) * 5 >= _mask(table) * 3:
        _resize(table, 2 * (count + others))
    return table[FILL] == 0 and len(other) == len(table) and other[FILL] == others


def take_slots(table: Table, other: Table) -> None:
    """Its keys came in the other's order."""
    place = 0
    for at in range(SLOTS, len(table), 2):
        table[at], table[at + 1] = other[at] and FIRST + place & _SMALL, other[at + 1]
        place += other[at] != UNUSED


def after_difference(table: Table, count: int) -> None:
    if table and (table[FILL] & _SMALL) - count > _mask(table) // 4:
        _resize(table, 4 * count)


def table_of(keys: Any) -> Table:
    """That of a real set, whose list of keys is in its own order."""
    header = (ctypes.c_size_t * 4).from_address(id(keys) + object.__basicsize__)
    fill, used, mask, address = header
    if used != len(keys) or mask & mask + 1 or not used <= fill <= mask:
        return []
    table, place = [fill, 0], FIRST
    words = (ctypes.c_size_t * (2 * mask + 2)).from_address(address)
    for key, code in zip(words[::2], words[1::2], strict=True):
        table += [DUMMY if code == _WORD else key and place, code]
        place += table[-2] >= FIRST
    return table


@functools.cache
def is_faithful() -> bool:
    """Whether this Python's sets are laid out as the model says."""
    if sys.implementation.name != "cpython" or sys.maxsize != _WORD >> 1:
        return False
    rng, real, keys, table = random.Random(0), set[Any](), list[Any](), Table()
    start(table)
    for _ in range(400):
        if (key := (rng.randrange(7), rng.randrange(7))) in real:
            real.remove(key)
            remove(table, keys.index(key))
            keys.remove(key)
        else:
            real.add(key)
            add(table, len(keys), hash(key))
            keys.append(key)
        if [keys[at] for at in places(table, len(keys))] != list(real):
            return False
    return table_of(real)[:1] == table[:1]
