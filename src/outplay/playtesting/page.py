"""A balance report as HTML: one page with no script and no link, or a fragment for a notebook."""

from collections.abc import Callable, Sequence
from html import escape
from importlib import resources

from outplay.arena.statistics.ratings import expected_score
from outplay.playtesting import charts, summary
from outplay.playtesting.charts import Interval
from outplay.playtesting.report import Report, Variant
from outplay.playtesting.variants import label_of

OPENINGS_SHOWN = 8
MOVES_SHOWN, MOVES_LISTED = 15, 1000


def whole(report: Report) -> str:
    return (
        '<!doctype html>\n<html lang="en">\n<meta charset="utf-8">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>The balance of {escape(report.game)}</title>\n"
        "<style>body { margin: 0; } @media (prefers-color-scheme: dark) "
        "{ html { background: #161a21; color-scheme: dark; } }</style>\n"
        f"{fragment(report)}\n</html>\n"
    )


def fragment(report: Report) -> str:
    variants = report.variants
    lengths = [length for each in variants for length, _ in each.length.counts]

    def section(title: str, about: str, draw: Callable[[Variant], str]) -> str:
        if not any(drawn := list(map(draw, variants))):
            return ""
        panels = (
            f"<div>{_tag('h3', label_of(each.options)) if each.options else ''}{panel}</div>"
            for each, panel in zip(variants, drawn, strict=True)
        )
        return f'{_tag("h2", title)}{_tag("p", about)}<div class="variants">{"".join(panels)}</div>'

    def side_by_side(title: str, about: str, figures: Callable[[Variant], dict[str, str]]) -> str:
        rows = summary.rows_of(list(map(figures, variants)))
        heads = ["", *(label_of(each.options) for each in variants)]
        return _tag("h2", title) + _tag("p", about) + _table(heads, rows) if rows else ""

    styles = resources.files(__package__).joinpath("page.css").read_text("utf-8")
    parts = [
        f'<style>{styles}</style>\n<div class="outplay-balance">',
        _tag("h1", f"The balance of {report.game}"),
        _tag("p", summary.title_of(report)),
        section("Findings", "Only what is beyond chance, for play at this level.", _findings),
        side_by_side(
            "In short", "Eight games in ten lie within the range of moves.", summary.figures_of
        ),
        section("Seats", "The share of the other players beaten, with its 95% interval.", _seats),
        section(
            "Length",
            "How many games took each number of players' moves.",
            lambda v: charts.histogram(v.length.counts, min(lengths), max(lengths), "Game lengths"),
        ),
        section(
            "Suspense",
            "How often whoever leads goes on to win. A late rise keeps a game open.",
            lambda v: (
                charts.curve(v.lead.leader_wins, "How often the leader wins") if v.lead else ""
            ),
        ),
        section(
            "Skill", "Each level against the one below. At 50%, thinking gains nothing.", _skill
        ),
        section("Openings", "The first choice, its number of games, and its score.", _openings),
        section("Moves", "The score is that of the players who chose the move.", _moves),
        side_by_side(
            "The game's own figures", "The mean and standard deviation.", summary.stats_of
        ),
        "</div>",
    ]
    return "\n".join(filter(None, parts))


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text).replace('+/-', '±')}</{name}>"


def _table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    head = f"<thead><tr>{''.join(_tag('th', each) for each in heads)}</tr></thead>"
    body = "".join(
        f"<tr>{_tag('th', label)}{''.join(_tag('td', cell) for cell in cells)}</tr>"
        for label, *cells in rows
    )
    return f'<div class="scrolls"><table>{head * any(heads)}<tbody>{body}</tbody></table></div>'


def _findings(variant: Variant) -> str:
    items = "".join(_tag("li", each) for each in variant.findings)
    remarks = "".join(_tag("p", each) for each in variant.remarks)
    return (f"<ul>{items}</ul>" if items else _tag("div", "None.")) + remarks


def _about(label: str, score: float, error: float) -> Interval:
    return Interval(label, score, score - error, score + error)


def _seats(variant: Variant) -> str:
    rows = [_about(f"player {at}", s.score, s.error) for at, s in enumerate(variant.seats, 1)]
    return charts.intervals(rows, "The score of each seat")


def _skill(variant: Variant) -> str:
    rows = []
    for step in variant.skill:
        low, high = (
            expected_score(step.elo + sign * min(step.elo_error, 9999)) for sign in (-1, 1)
        )
        label = f"{step.bot} over {step.opponent}"
        rows.append(Interval(label, step.score, min(low, step.score), max(high, step.score)))
    return charts.intervals(rows, "The score of each level") if rows else ""


def _openings(variant: Variant) -> str:
    best = variant.openings[:OPENINGS_SHOWN]
    rows = [_about(f"{each.move} ({each.games:,})", each.score, each.error) for each in best]
    return charts.intervals(rows, "The score of the best openings") if rows else ""


def _moves(variant: Variant) -> str:
    heads = "move", "offered", "chosen", "score"
    rows = [
        (
            each.move,
            f"{each.offered:,}",
            f"{each.chosen:,} ({each.chosen / each.offered:.0%})",
            "" if each.score is None else f"{each.score:.0%} +/- {100 * (each.error or 0):.0f}",
        )
        for each in variant.moves[:MOVES_LISTED]
    ]
    shown, rest = _table(heads, rows[:MOVES_SHOWN]), rows[MOVES_SHOWN:]
    more = _tag("summary", f"{len(rest):,} more") + _table(heads, rest)
    return f"{shown}<details>{more}</details>" if rest else shown
