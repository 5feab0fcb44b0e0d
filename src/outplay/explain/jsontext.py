"""The JSON that results are written as. docs/explain/json.md describes it."""

import json
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from typing import Any

from outplay.text.stored import finite

VERSION = 1
_BATCH = 1000


def json_pieces(kind: str, fields: Mapping[str, Any]) -> Iterator[str]:
    """One object, a piece at a time. A field that is an iterator is never all in memory."""
    yield f'{{"format": "outplay.{kind}", "version": {VERSION}'
    for name, value in fields.items():
        yield f', "{name}": '
        if isinstance(value, Iterator):
            yield from _array(value)
        else:
            yield _dumps(value)
    yield "}"


def _array(items: Iterator[Any]) -> Iterable[str]:
    separator = ""
    yield "["
    while batch := list(islice(items, _BATCH)):
        yield separator + _dumps(batch)[1:-1]
        separator = ", "
    yield "]"


def _dumps(data: Any) -> str:
    try:
        return json.dumps(data, allow_nan=False)
    except ValueError:
        return json.dumps(finite(data), allow_nan=False)
