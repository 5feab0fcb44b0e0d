"""What `analyse` has found, for the terminal and as JSON."""

from collections.abc import Sequence
from typing import Any

from rich.console import Console
from rich.table import Table
from rich.text import Text

from outplay.analysis.graphs import SIGNS, Curve, text_lines
from outplay.analysis.judging import BLUNDER, INACCURACY, LEAST_LOSS, MISTAKE, Verdict
from outplay.analysis.scale import Scale, Value
from outplay.contract.hooks import CHANCE
from outplay.formats.saved import SavedGame, one_line

LINE_SHOWN = 4
HEADS = ("ply", "player", "move", "value", "better", "value", "expects")

_STYLES = {BLUNDER: "bold red", MISTAKE: "yellow"}
_PLURALS = {BLUNDER: "blunders", MISTAKE: "mistakes", INACCURACY: "inaccuracies"}
_OUTCOMES = {1: "win", 0: "draw", -1: "loss"}


def as_json(saved: SavedGame, verdicts: Sequence[Verdict]) -> dict[str, Any]:
    return {
        "game": saved.game,
        "players": [saved.heading.player(seat) or None for seat in range(saved.start.num_players)],
        "moves": list(map(_move_as_json, verdicts)),
        "blunders": [each.ply for each in verdicts if each.mark == BLUNDER],
        "complete": len(verdicts) == len(saved.moves),
    }


def _move_as_json(verdict: Verdict) -> dict[str, Any]:
    value, best_value = verdict.value, verdict.best_value
    return vars(verdict) | {
        "value": value and value.number,
        "proven": bool(value and value.kind == "proven"),
        "best_value": best_value and best_value.number,
        "best_proven": bool(best_value and best_value.kind == "proven"),
    }


def print_verdicts(
    out: Console,
    saved: SavedGame,
    verdicts: Sequence[Verdict],
    scale: Scale,
    curves: Sequence[Curve],
) -> None:
    table = Table(box=None, pad_edge=False)
    for name in HEADS:
        is_number = name in ("ply", "player", "value")
        table.add_column(name, justify="right" if is_number else "left", overflow="fold")
    for verdict in verdicts:
        texts = map(one_line, cells(verdict, scale))
        table.add_row(*map(Text, texts), style=_STYLES.get(verdict.mark or ""))
    out.print(table)
    for curve in curves:
        out.print("\n".join(["", title_of(saved, curve), *text_lines(curve)]))
    if curves:
        out.print("\n".join(["", *tallies(saved, verdicts)]))


def tallies(saved: SavedGame, verdicts: Sequence[Verdict]) -> list[str]:
    return [
        f"{_name(saved, seat)}: {_tally([each for each in verdicts if each.player == seat])}"
        for seat in range(saved.start.num_players)
    ]


def title_of(saved: SavedGame, curve: Curve) -> str:
    return f"How the game stood for {_name(saved, curve.player)}"


def _name(saved: SavedGame, seat: int) -> str:
    name = one_line(saved.heading.player(seat))
    return f"Player {seat + 1}" + (f" ({name:.60})" if name else "")


def cells(verdict: Verdict, scale: Scale) -> list[str]:
    player = "chance" if verdict.player == CHANCE else str(verdict.player + 1)
    move = f"{verdict.move} {SIGNS.get(verdict.mark or '', '')}"
    played = [str(verdict.ply), player, move, _shown(verdict.value, scale)]
    if verdict.better is None:
        return played
    line = " ".join(verdict.line[1 : 1 + LINE_SHOWN])
    return [*played, verdict.better, _shown(verdict.best_value, scale), line]


def _shown(value: Value | None, scale: Scale) -> str:
    if value is None:
        return ""
    number = round(value.number, 2 if scale.spread is None or scale.spread > 0.5 else 9) + 0.0
    if (outcome := scale.outcome(value)) is None:
        return f"{number:.4g}"
    is_plain = not outcome or (abs(number) <= 1 and number in (scale.lowest, scale.highest))
    return _OUTCOMES[outcome] + ("" if is_plain else f" ({value.number:g})")


def _tally(verdicts: Sequence[Verdict]) -> str:
    parts = []
    for mark in LEAST_LOSS:
        plies = [str(each.ply) for each in verdicts if each.mark == mark]
        where = f" (ply {', '.join(plies)})" if plies and mark == BLUNDER else ""
        parts.append(f"{len(plies)} {mark if len(plies) == 1 else _PLURALS[mark]}{where}")
    return ", ".join(parts)
