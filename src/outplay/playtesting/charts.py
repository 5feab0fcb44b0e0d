"""The charts of a balance report, in SVG. They take their colours from the page's styles."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

WIDTH, HEIGHT = 340, 150
ROW = 24
LEFT, RIGHT, TOP, BOTTOM = 40, 16, 10, 22
LABELS, NUMBERS = 122, 46
LONGEST_LABEL = 18
MOST_BARS = 30


class Interval(NamedTuple):
    label: str
    score: float
    low: float
    high: float


def intervals(rows: Sequence[Interval], description: str) -> str:
    """Scores from 0 to 100%, each with its interval, about a line at 50%."""

    def x(score: float) -> float:
        return round(LABELS + (WIDTH - LABELS - NUMBERS) * min(max(score, 0), 1), 1)

    bottom, parts = ROW * len(rows) + 4, []
    for score in (0, 0.5, 1):
        parts.append(_line(x(score), 0, x(score), bottom, "mid" if score == 0.5 else "grid"))
        parts.append(_text(x(score), bottom + 14, f"{score:.0%}", "middle", "tick"))
    for at, (label, score, low, high) in enumerate(rows):
        y = ROW * at + 14
        short = label if len(label) <= LONGEST_LABEL else f"{label[: LONGEST_LABEL - 1]}…"
        parts += [
            f"<g><title>{escape(label)}: {score:.1%}</title>",
            _text(LABELS - 10, y + 4, short, "end"),
            _line(x(low), y, x(high), y, "range"),
            f'<circle cx="{x(score)}" cy="{y}" r="4.5"/>',
            _text(WIDTH, y + 4, f"{score:.0%}", "end"),
            "</g>",
        ]
    return _svg(parts, bottom + 20, description)


def histogram(counts: Sequence[tuple[int, int]], low: int, high: int, description: str) -> str:
    """The axis runs from `low` to `high`, so that variants can share it."""
    size = math.ceil((high - low + 1) / MOST_BARS)
    size += size > 1 and size % 2  # who moves last often depends on who wins
    bars = [0] * ((high - low) // size + 1)
    for value, count in counts:
        bars[(value - low) // size] += count
    width, floor = (WIDTH - LEFT - RIGHT) / len(bars), HEIGHT - BOTTOM
    parts = _levels([(0, "0"), (1, f"{max(bars):,}")])
    for at, count in enumerate(bars):
        first, height = low + at * size, (floor - TOP) * count / max(bars)
        span = f"{first}" if size == 1 else f"{first} to {first + size - 1}"
        parts.append(
            f'<rect x="{LEFT + at * width + 0.5:.1f}" y="{floor - height:.1f}" '
            f'width="{width - 1:.1f}" height="{height:.1f}"><title>{span}: {count:,}</title></rect>'
        )
        if at % math.ceil(len(bars) / 8) == 0:
            middle = LEFT + (at + 0.5 / size) * width
            parts.append(_text(middle, HEIGHT - 6, str(first), "middle", "tick"))
    return _svg(parts, HEIGHT, description)


def curve(shares: Sequence[float | None], description: str) -> str:
    """Shares at equal steps through a game, whose two ends are left out."""

    def x(share: float) -> float:
        return round(LEFT + (WIDTH - LEFT - RIGHT) * share, 1)

    parts = _levels([(level, f"{level:.0%}") for level in (0, 0.5, 1)])
    for share, label in ((0, "start"), (0.5, "half way"), (1, "end")):
        parts.append(_text(x(share), HEIGHT - 6, label, "middle", "tick"))
    points = [(x(at / (len(shares) + 1)), s) for at, s in enumerate(shares, 1) if s is not None]
    parts.append(f'<polyline points="{" ".join(f"{at},{_y(s)}" for at, s in points)}"/>')
    parts += [
        f'<circle cx="{at}" cy="{_y(s)}" r="3"><title>{s:.0%}</title></circle>' for at, s in points
    ]
    return _svg(parts, HEIGHT, description)


def _y(share: float) -> float:
    return round(HEIGHT - BOTTOM - (HEIGHT - BOTTOM - TOP) * share, 1)


def _levels(levels: Sequence[tuple[float, str]]) -> list[str]:
    return [
        _line(LEFT, _y(share), WIDTH - RIGHT, _y(share), "grid")
        + _text(LEFT - 6, _y(share) + 4, label, "end", "tick")
        for share, label in levels
    ]


def _line(x1: float, y1: float, x2: float, y2: float, kind: str) -> str:
    return f'<path class="{kind}" d="M{x1} {y1}L{x2} {y2}"/>'


def _text(x: float, y: float, text: str, anchor: str, kind: str = "") -> str:
    return f'<text class="{kind}" x="{x:.1f}" y="{y}" text-anchor="{anchor}">{escape(text)}</text>'


def _svg(parts: Sequence[str], height: int, description: str) -> str:
    opening = f'<svg viewBox="0 0 {WIDTH} {height}" role="img" aria-label="{escape(description)}">'
    return f"{opening}{''.join(parts)}</svg>"
