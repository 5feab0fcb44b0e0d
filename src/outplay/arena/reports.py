"""A match's result as text, as CSV and as a plot."""

import csv
import dataclasses
import io
import math
import unicodedata
from collections.abc import Sequence
from typing import Any

from rich.cells import cell_len

from outplay.arena.statistics.figures import MatchFigures
from outplay.arena.statistics.sprt import SprtResult
from outplay.explain.pictures import palette

PAIRINGS_SHOWN = 15
FORFEITS_SHOWN = 5
LONGEST_LABEL = 48
_CONTROLS = ("Cc", "Cs", "Zl", "Zp")
_FORMULA_STARTS = ("=", "+", "-", "@")


def columns(rows: Sequence[Sequence[str]]) -> list[str]:
    """Lines of a table whose first column is text, and whose others are numbers."""
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    lines = []
    for row in rows:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        numbers = [gap + cell for gap, cell in zip(gaps[1:], row[1:], strict=True)]
        lines.append("  ".join([row[0] + gaps[0], *numbers]))
    return lines


def printable(text: str) -> str:
    """On one line, and with nothing that a terminal would obey."""
    return "".join(" " if unicodedata.category(each) in _CONTROLS else each for each in text)


def signed(elo: float) -> str:
    return f"{round(elo):+d}"


def margin(error: float) -> str:
    return f"{error:.0f}" if math.isfinite(error) else "?"


def table_lines(result: MatchFigures) -> list[str]:
    rows: list[tuple[str, ...]] = [("bot", "score", "elo", "+/-", "wins", "draws", "losses")]
    has_payoffs = result.num_players != 2
    rows[0] += ("payoff",) * has_payoffs
    for each in result.standings:
        numbers = f"{each.score:.1%}", signed(each.elo), margin(each.elo_error)
        counts = str(each.wins), str(each.draws), str(each.losses)
        payoff = "?" if each.payoff is None else f"{each.payoff:.4g}"
        rows.append((printable(each.bot), *numbers, *counts, *(payoff,) * has_payoffs))
    return columns(rows) + ([_sprt_line(result.sprt)] if result.sprt else [])


def as_text(result: MatchFigures) -> str:
    of_all = "" if result.games == result.planned else f" of {result.planned:,}"
    noun = "game" if result.planned == 1 else "games"
    lines = [f"{result.games:,}{of_all} {noun}, seed {result.seed}", *table_lines(result)]
    if 0 < len(result.pairings) <= PAIRINGS_SHOWN:
        lines.append("")
        lines += [
            f"{printable(each.bot)} against {printable(each.opponent)}: {each.score:.1%}, "
            f"{signed(each.elo)} +/- {margin(each.elo_error)} Elo"
            for each in result.pairings
        ]
    if result.seats:
        scores = (
            f"player {seat} {each.score:.1%} +/- {100 * each.error:.1f}"
            for seat, each in enumerate(result.seats, 1)
        )
        lines.append(f"By seat: {', '.join(scores)}")
    if total := sum(each.forfeits for each in result.standings):
        lines += ["", f"Forfeits: {total:,}"]
        lines += [
            printable(f"  game {each.game}: {each.bot} {each.reason}")
            for each in result.forfeits[:FORFEITS_SHOWN]
        ]
    return "\n".join(lines)


def _sprt_line(test: SprtResult) -> str:
    verdicts = {
        "H1": f"H1, the first bot's lead is more than {test.elo0:g} Elo",
        "H0": f"H0, the first bot's lead is less than {test.elo1:g} Elo",
        None: "undecided",
    }
    bounds = f"{test.lower:.2f} and {test.upper:.2f}"
    return f"SPRT: {verdicts[test.verdict]} (LLR {test.llr:.2f}, bounds {bounds})"


def as_csv(result: MatchFigures) -> bytes:
    writer = csv.writer(text := io.StringIO())
    writer.writerow(field.name for field in dataclasses.fields(result.standings[0]))
    writer.writerows(map(_cell, dataclasses.astuple(each)) for each in result.standings)
    # Without the mark, Excel takes other scripts' letters for its own code page.
    data = text.getvalue()
    return data.encode("ascii" if data.isascii() else "utf-8-sig", "replace")


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, 4) if math.isfinite(value) else ""
    if isinstance(value, str):
        value = printable(value)
        start = value.lstrip()[:1]
        # A spreadsheet would run a formula, and turn a name such as 1-2 into a date.
        return f"'{value}" if start in _FORMULA_STARTS or start.isdigit() else value
    return value


def as_plot(result: MatchFigures, file_format: str) -> bytes:
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    standings = result.standings
    # Text stays text, even with a dollar sign, and the same result gives the same file.
    with rc_context({"svg.fonttype": "none", "svg.hashsalt": "outplay", "text.parse_math": False}):
        figure = Figure(figsize=(7.2, 1.3 + 0.5 * len(standings)), layout="constrained")
        axes = figure.add_subplot(title=f"Ratings after {result.games:,} games")
        axes.set_xlabel("Elo, with its 95% interval")
        rows = range(len(standings))
        errors = [each.elo_error if each.games else 0 for each in standings]
        elos = [each.elo for each in standings]
        axes.errorbar(elos, rows, xerr=errors, fmt="o", color=palette.BLUE, capsize=4)
        for row, each in enumerate(standings):
            label = f"{signed(each.elo)} \N{PLUS-MINUS SIGN} {margin(each.elo_error)}"
            axes.annotate(
                label, (each.elo, row), (0, 7), textcoords="offset points", ha="center", size=9
            )
        axes.set_yticks(rows, [_shortened(printable(each.bot)) for each in standings])
        axes.set_ylim(len(standings) - 0.5, -0.7)
        axes.margins(x=0.1)
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(axis="x", color="#e6e9ee")
        metadata = {"Date": None} if file_format == "svg" else None
        figure.savefig(output := io.BytesIO(), format=file_format, dpi=200, metadata=metadata)
    return output.getvalue()


def _shortened(name: str) -> str:
    half = LONGEST_LABEL // 2
    return name if len(name) <= LONGEST_LABEL else f"{name[:half]}...{name[-half:]}"
