"""Slices with any step, written in the Python that compiles."""

from collections.abc import Iterator
from typing import Any

from outplay.compiler.syntax.registry import stop_unless


def slice_places(length: int, start: Any, stop: Any, step: int) -> range:
    low, high = (0, length) if step > 0 else (-1, length - 1)
    if start is None:
        first = low if step > 0 else high
    else:
        first = max(low, min(high, start + length if start < 0 else start))
    if stop is None:
        last = high if step > 0 else low
    else:
        last = max(low, min(high, stop + length if stop < 0 else stop))
    return range(first, last, step)


def range_slice(whole: range, start: Any, stop: Any, step: int) -> range:
    places, first, stride = slice_places(len(whole), start, stop, step), whole.start, whole.step
    return range(first + places.start * stride, first + places.stop * stride, step * stride)


def stepped(sequence: Any, start: Any, stop: Any, step: int) -> Iterator[Any]:
    for place in slice_places(len(sequence), start, stop, step):
        yield sequence[place]


def indices(cut: slice, length: int) -> tuple[int, int, int]:
    step = 1 if cut.step is None else cut.step
    stop_unless(length >= 0 and step != 0)
    places = slice_places(length, cut.start, cut.stop, step)
    return places.start, places.stop, places.step
