"""The pieces that all dumps are set from."""

import linecache
from collections.abc import Iterable, Sequence
from pathlib import Path

from outplay.compiler.unsupported import Place

_WIDEST_COLUMN = 60


def short(place: Place) -> str:
    return f"{Path(place.file).name}:{place.line}"


def quoted(place: Place | None) -> str:
    return f"{short(place)}  {linecache.getline(*place).strip()}" if place else ""


def width_for(lengths: Iterable[int]) -> int:
    """One very long cell does not push the rest of its column aside."""
    return max((length for length in lengths if length <= _WIDEST_COLUMN), default=0)


def columns(rows: Sequence[Sequence[object]], numbers: int = 0) -> list[str]:
    """The first `numbers` columns are set to the right."""
    lengths = ([len(str(cell)) for cell in column] for column in zip(*rows, strict=True))
    widths = list(map(width_for, lengths))
    return [
        "  ".join(
            f"{cell!s:{'>' if at < numbers else '<'}{width}}"
            for at, (cell, width) in enumerate(zip(row, widths, strict=True))
        ).rstrip()
        for row in rows
    ]
