"""A balance report in short: the figures that the terminal and the page both lead with."""

import textwrap

from outplay.arena.reports import columns, printable
from outplay.playtesting.report import Report, Variant
from outplay.playtesting.variants import label_of

WIDTH = 100
SIDE_BY_SIDE = 4

LEAST_GAMES = 10
"""For an opening to be called the best. A dealt game has many that were each played a few times."""


def title_of(report: Report) -> str:
    games = sum(each.games for each in report.variants)
    stopped = "" if report.games == report.planned else ", stopped early"
    noun = "game" if games == 1 else "games"
    return f"{report.game}: {games:,} {noun} of {report.bot}, seed {report.seed}{stopped}"


def figures_of(variant: Variant) -> dict[str, str]:
    """By their labels."""
    length, lead = variant.length, variant.lead
    figures = {
        f"player {seat} scores": f"{each.score:.1%} +/- {100 * each.error:.1f}"
        for seat, each in enumerate(variant.seats, 1)
    }
    if len(variant.seats) == 1 and (payoff := variant.seats[0].payoff) is not None:
        figures["mean payoff"] = f"{payoff:.4g}"
    else:
        figures["draws"] = f"{variant.draws:.1%}"
    figures["moves in a game"] = f"{length.median:.0f} ({length.p10:.0f} to {length.p90:.0f})"
    figures["choices at a turn"] = f"{variant.choices:.1f}"
    if lead:
        figures["changes of lead"] = f"{lead.changes:.1f}"
        if lead.decided is not None:
            figures["decided after"] = f"{lead.decided:.0%} of the moves"
    for step in variant.skill:
        figures[f"{step.bot} against {step.opponent}"] = f"{step.score:.0%} of {step.games:,} games"
    for best in [each for each in variant.openings if each.games >= LEAST_GAMES][:1]:
        figures["best opening"] = f"{best.move:.24} ({best.score:.0%} of {best.games:,})"
    return figures


def rows_of(tables: list[dict[str, str]]) -> list[list[str]]:
    """A column for each table, after one of labels, in which each keeps its own order."""
    labels: list[str] = []
    for table in tables:
        at = 0
        for label in table:
            if label not in labels:
                labels.insert(at, label)
            at = labels.index(label) + 1
    return [[label, *(table.get(label, "") for table in tables)] for label in labels]


def stats_of(variant: Variant) -> dict[str, str]:
    return {name: f"{s.mean:.4g} (sd {s.spread:.3g})" for name, s in variant.stats.items()}


def as_text(report: Report) -> str:
    lines = [printable(title_of(report))]
    for at in range(0, len(report.variants), SIDE_BY_SIDE):
        group = report.variants[at : at + SIDE_BY_SIDE]
        rows = [["", *(label_of(each.options) for each in group)]] if group[0].options else []
        rows += rows_of(list(map(figures_of, group))) + rows_of(list(map(stats_of, group)))
        table = columns([list(map(printable, row)) for row in rows])
        lines += ["", *(line.rstrip() for line in table)]
    for variant in report.variants:
        where = f" with {label_of(variant.options)}" if variant.options else ""
        lines += [
            "",
            printable(f"Findings{where}:" + " none beyond chance." * (not variant.findings)),
        ]
        for bullet, texts in (("- ", variant.findings), ("Note: ", variant.remarks)):
            for text in texts:
                lines += textwrap.wrap(bullet + printable(text), WIDTH, subsequent_indent="  ")
    return "\n".join(lines)
