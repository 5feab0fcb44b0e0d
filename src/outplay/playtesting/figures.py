"""From a variant's games to the figures of its report."""

import statistics
from collections import Counter
from typing import Any

import numpy as np

from outplay.arena.statistics.figures import Pairing
from outplay.arena.statistics.shares import Share
from outplay.playtesting import findings
from outplay.playtesting.notes import CHOSEN, NOBODY, OFFERED
from outplay.playtesting.report import Lead, Length, Move, Opening, Seat, Stat, Variant
from outplay.playtesting.sample import Floats, Sample


def variant_of(
    options: dict[str, Any],
    sample: Sample,
    skill: tuple[Pairing, ...],
    remarks: list[str],
    variants: int,
) -> Variant:
    notes = [each.notes for each in sample.games]
    distinct = len({each.digest for each in sample.games})
    if 2 * distinct < len(sample):
        remarks = [*remarks, f"Only {distinct:,} of the {len(sample):,} games differ."]
    if sample.is_cooperative:
        remarks = [*remarks, "A score runs from the worst payoff of these games to the best."]
    return Variant(
        options=options,
        games=len(sample),
        distinct=distinct,
        draws=0.0 if sample.is_cooperative else float(np.mean(sample.winners == NOBODY)),
        unfinished=sample.unfinished / len(sample),
        seats=tuple(_seat(sample, seat) for seat in range(sample.players)),
        length=_length([each["length"] for each in notes]),
        choices=sum(each["choices"] for each in notes) / max(sum(n["turns"] for n in notes), 1),
        lead=_lead(sample),
        skill=skill,
        openings=_openings(sample),
        moves=_moves(sample),
        stats=_stats([each["stats"] for each in notes]),
        findings=tuple(findings.in_variant(sample, skill, variants)),
        remarks=tuple(remarks),
    )


def _share(scores: Floats) -> Share:
    return Share(len(scores), len(scores), float(scores.sum()), float((scores**2).sum()))


def _seat(sample: Sample, seat: int) -> Seat:
    share = _share(sample.scores[:, seat])
    payoffs = [each.payoffs[seat] for each in sample.games if each.payoffs]
    wins = float(np.mean(sample.winners == seat))
    return Seat(share.mean, share.error, wins, statistics.fmean(payoffs) if payoffs else None)


def _length(lengths: list[int]) -> Length:
    p10, median, p90 = (round(float(each), 6) for each in np.percentile(lengths, (10, 50, 90)))
    counts = tuple(sorted(Counter(lengths).items()))
    return Length(statistics.fmean(lengths), median, p10, p90, counts)


def _lead(sample: Sample) -> Lead | None:
    if sample.is_cooperative or all(each.notes["leads"] is None for each in sample.games):
        return None
    changes, decided = [], []
    for game, winner in zip(sample.games, sample.winners, strict=True):
        leads = game.notes["leads"] or []
        is_late = bool(winner != NOBODY and (not leads or leads[-1][1] != winner))
        changes.append(max(len(leads) + is_late - 1, 0))
        if winner != NOBODY:
            decided.append(1.0 if is_late else leads[-1][0] / max(game.notes["length"], 1))
    leader_wins = []
    for tenth in range(1, 10):
        leaders = sample.leaders_at(tenth / 10)
        counts = (leaders != NOBODY) & (sample.winners != NOBODY)
        kept = (leaders == sample.winners)[counts]
        leader_wins.append(float(kept.mean()) if len(kept) else None)
    median = statistics.median(decided) if decided else None
    return Lead(statistics.fmean(changes), median, tuple(leader_wins))


def _openings(sample: Sample) -> tuple[Opening, ...]:
    """In order of the least score that each is sure of, so that one lucky game does not lead."""
    found = []
    for (seat, move), games in sample.openings().items():
        share = _share(sample.scores[games, seat])
        found.append(Opening(move, seat, len(games), share.mean, share.error))
    return tuple(sorted(found, key=lambda o: (o.error - o.score, -o.games, o.move, o.seat)))


def _moves(sample: Sample) -> tuple[Move, ...]:
    counts, scores = sample.row_counts, sample.row_score
    chose = counts[:, CHOSEN] > 0
    columns = counts[:, OFFERED], counts[:, CHOSEN], chose, chose * scores, chose * scores**2
    moves = []
    for kind, offered, chosen, players, total, squares in zip(
        sample.kinds, *(sample.by_kind(column).tolist() for column in columns), strict=True
    ):
        share = Share(int(players), int(players), total, squares)
        score, error = (share.mean, share.error) if players else (None, None)
        if offered:
            moves.append(Move(kind, int(offered), int(chosen), score, error))
    return tuple(sorted(moves, key=lambda each: (-each.chosen, -each.offered, each.move)))


def _stats(games: list[dict[str, float]]) -> dict[str, Stat]:
    columns: dict[str, list[float]] = {}
    for stats in games:
        for name, value in stats.items():
            columns.setdefault(name, []).append(value)
    return {
        name: Stat(statistics.fmean(v), statistics.pstdev(v), min(v), max(v), len(v))
        for name, v in columns.items()
    }
