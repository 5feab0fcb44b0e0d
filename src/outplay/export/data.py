"""The constant data of an export, and Python's values as its JSON has them."""

import ctypes
import json
import math
import struct
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from enum import Enum
from numbers import Integral, Real
from typing import Any

import numpy as np

from outplay.compiler.reading import data, key_hash
from outplay.contract.json_fields import LARGEST_EXACT
from outplay.contract.values.fields import fields_of
from outplay.engine.standalone import phrases

_FAR = 1 << 56


class Data:
    """Each method gives the offset of what it adds."""

    def __init__(self) -> None:
        self.bytes = bytearray(phrases.TEXT)
        self._texts: dict[str, int] = {}

    def add(self, content: Any, alignment: int = 8) -> int:
        self.bytes += bytes(-len(self.bytes) % alignment)
        self.bytes += (packed := bytes(content))
        return len(self.bytes) - len(packed)

    def put(self, offset: int, content: ctypes.Structure) -> None:
        self.bytes[offset : offset + ctypes.sizeof(content)] = bytes(content)

    def array(self, items: Iterable[ctypes.Structure]) -> int:
        return self.add(b"".join(map(bytes, items)))

    def words(self, numbers: list[int]) -> int:
        return self.add(struct.pack(f"{len(numbers)}q", *numbers))

    def text(self, text: str) -> int:
        if text not in self._texts:
            self._texts[text] = self.add(text.encode(errors="replace") + b"\0", 1)
        return self._texts[text]

    def json(self, value: Any) -> int:
        return self.text(json_text(value))


def movable(at_base: Callable[[int], bytes]) -> bytes:
    """These bytes for the base zero, a count, and then where they hold addresses.

    That is just where the bytes for two bases differ.
    """
    here, there = (np.frombuffer(at_base(base), np.uint8) for base in (0, _FAR))
    ends = np.flatnonzero(here != there)
    return here.tobytes() + struct.pack(f"{1 + len(ends)}q", len(ends), *(ends - 7))


def json_text(value: Any) -> str:
    return json.dumps(value, separators=(",", ":"))


def is_name(key: Any) -> bool:
    """Whether an object can have this key. JavaScript would put a numeral first."""
    return isinstance(key, str) and not key.isdigit()


def plain(value: Any, marks_dicts: bool = False, depth: int = 0) -> Any:
    """In a picture a dict is `{"entries": pairs}`, so that the page can tell it from a list."""

    def inner(item: Any) -> Any:
        return plain(item, marks_dicts, depth + 1)

    if hasattr(type(value), "tolist"):
        value = value.tolist()
    if isinstance(value, Enum):
        return value.name or inner(value.value)
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, Integral):
        return int(value) if abs(int(value)) <= LARGEST_EXACT else str(int(value))
    if isinstance(value, Real):
        return float(value) if math.isfinite(value) else str(value)
    if depth < 16:
        if isinstance(value, Mapping):
            pairs = [[inner(key), inner(item)] for key, item in value.items()]
            if marks_dicts:
                return {"entries": pairs}
            return dict(pairs) if all(is_name(key) for key, _ in pairs) else pairs
        if isinstance(value, set | frozenset):
            return list(map(inner, key_hash.keys_of(value)))
        if isinstance(value, list | tuple | deque | range | bytes | bytearray):
            return list(map(inner, value))
    own = fields_of(value) if data.is_object_class(type(value)) and depth < 8 else {}
    name = value.__name__ if isinstance(value, type) else type(value).__name__
    return {"type": name} | {key: inner(item) for key, item in own.items()}
