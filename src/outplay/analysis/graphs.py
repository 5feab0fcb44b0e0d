"""How a game went, as a graph: in characters, or in SVG."""

import math
from collections.abc import Sequence
from html import escape
from typing import NamedTuple

from outplay.analysis.judging import BLUNDER, INACCURACY, MISTAKE, Verdict
from outplay.analysis.scale import Scale
from outplay.explain.pictures import palette
from outplay.explain.pictures.svg_nodes import text
from outplay.formats.saved import one_line

ROWS_A_SIDE = 4
COLUMNS = 80
WIDEST_BAR = 3
SIGNS = {BLUNDER: "??", MISTAKE: "?", INACCURACY: "?!"}

_WIDTH, _PANEL_HEIGHT, _LEFT, _RIGHT, _TOP, _BOTTOM = 760, 250, 56, 24, 40, 36


class Point(NamedTuple):
    verdict: Verdict
    standing: float


class Curve(NamedTuple):
    player: int
    points: list[Point]


def curves_of(verdicts: Sequence[Verdict], scale: Scale) -> list[Curve]:
    """Where one player's gain is the other's loss, a single curve tells it all."""
    points = [Point(each, each.standing) for each in verdicts if each.standing is not None]
    if scale.total is not None and points:
        turned = [Point(v, -standing if v.player else standing) for v, standing in points]
        return [Curve(0, turned)]
    players = sorted({point.verdict.player for point in points})
    return [Curve(seat, [p for p in points if p.verdict.player == seat]) for seat in players]


def text_lines(curve: Curve) -> list[str]:
    """Bars that go up or down from the middle. In a long game, each stands for a few moves."""
    size = math.ceil(len(curve.points) / COLUMNS)
    groups = [curve.points[at : at + size] for at in range(0, len(curve.points), size)]
    width = min(COLUMNS // len(groups), WIDEST_BAR)
    halves = [round(2 * ROWS_A_SIDE * group[-1].standing) for group in groups]

    def row(label: str, cells: Sequence[str]) -> str:
        return f"{label:>5} {''.join(cell * width for cell in cells)}".rstrip()

    def bars(sign: int, level: int, half: str) -> list[str]:
        return [(" ", half, "█")[min(max(sign * each - 2 * level, 0), 2)] for each in halves]

    top, levels = ROWS_A_SIDE - 1, range(ROWS_A_SIDE)
    lines = [row("won" * (level == top), bars(1, level, "▄")) for level in reversed(levels)]
    lines.append(row("level", ["!" if _has_blunder(group) else "─" for group in groups]))
    lines += [row("lost" * (level == top), bars(-1, level, "▀")) for level in levels]
    first, last = str(curve.points[0].verdict.ply), str(curve.points[-1].verdict.ply)
    axis = first + (f" {last:>{width * len(groups) - len(first) - 1}}" if last != first else "")
    return [*lines, f"  ply {axis}"]


def _has_blunder(points: Sequence[Point]) -> bool:
    return any(point.verdict.mark == BLUNDER for point in points)


def to_svg(curves: Sequence[Curve], titles: Sequence[str]) -> str:
    height = _PANEL_HEIGHT * len(curves)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {height}" '
        f'width="{_WIDTH}" height="{height}" font-family="Helvetica, Arial, sans-serif">',
        f'<rect width="100%" height="100%" fill="{palette.PAPER}"/>',
    ]
    for at, (curve, title) in enumerate(zip(curves, titles, strict=True)):
        parts += [
            f'<g transform="translate(0 {at * _PANEL_HEIGHT})">',
            *_panel(curve, title),
            "</g>",
        ]
    return "\n".join([*parts, "</svg>\n"])


def _panel(curve: Curve, title: str) -> list[str]:
    last, right = curve.points[-1].verdict.ply, _WIDTH - _RIGHT

    def x(ply: int) -> float:
        return _LEFT + (right - _LEFT) * (ply - 1) / max(last - 1, 1)

    def y(standing: float) -> float:
        return _TOP + (_PANEL_HEIGHT - _TOP - _BOTTOM) * (1 - standing) / 2

    parts = [text(_LEFT, 20, one_line(title), 14, palette.INK, "start", bold=True)]
    for standing, label in ((1.0, "won"), (0.0, "level"), (-1.0, "lost")):
        parts.append(f'<path d="M{_LEFT} {y(standing)}H{right}" stroke="{palette.FAINT}"/>')
        parts.append(text(_LEFT - 10, y(standing) + 4, label, 12, palette.QUIET, "end"))
    step = next(
        n * 10**power for power in range(9) for n in (1, 2, 5) if last <= 12 * n * 10**power
    )
    parts.append(text(_LEFT - 10, y(-1) + 22, "ply", 12, palette.QUIET, "end"))
    parts += [
        text(x(n), y(-1) + 22, str(n), 12, palette.QUIET) for n in range(step, last + 1, step)
    ]
    line = " ".join(f"{x(verdict.ply):.1f},{y(standing):.1f}" for verdict, standing in curve.points)
    area = f"{x(curve.points[0].verdict.ply):.1f},{y(0)} {line} {x(last):.1f},{y(0)}"
    parts.append(f'<polygon points="{area}" fill="{palette.BLUE}" fill-opacity="0.15"/>')
    parts.append(
        f'<polyline points="{line}" fill="none" stroke="{palette.BLUE}" stroke-width="2"/>'
    )
    for verdict, standing in curve.points:
        radius, colour = {BLUNDER: (5, palette.CUT), MISTAKE: (3.5, palette.ORANGE)}.get(
            verdict.mark or "", (1.5, palette.BLUE)
        )
        label = one_line(verdict.move + SIGNS.get(verdict.mark or "", ""))
        parts.append(
            f'<circle cx="{x(verdict.ply):.1f}" cy="{y(standing):.1f}" r="{radius}" '
            f'fill="{colour}"><title>{verdict.ply}. {escape(label)}</title></circle>'
        )
        if verdict.mark == BLUNDER:
            offset = 17 if standing > 0.8 or -0.8 < standing < 0 else -9
            parts.append(text(x(verdict.ply), y(standing) + offset, label, 11, palette.CUT))
    return parts
