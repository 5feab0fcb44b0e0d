"""Says in plain sentences what is beyond chance.

Each family of tests has its own share of the risk of a false finding. Bonferroni's rule splits that
among the variants, and among the family's seats, moves or openings. An effect that is too small to
matter is left out, however sure it is.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from outplay.arena.statistics.figures import Pairing
from outplay.playtesting import significance
from outplay.playtesting.notes import (
    EXPECTED,
    FREE_CHOSEN,
    FREE_OFFERED,
    NOBODY,
    OPEN_CHOSEN,
    OPEN_EXPECTED,
)
from outplay.playtesting.sample import Sample

SEAT_RISK = 0.01
OTHER_RISK = 0.002
"""For each of the eight other families."""

LEAST_SEAT_EDGE = 0.02
LEAST_EDGE = 0.15
"""Between the scores of those who made a choice and those who did not."""
RARITY = 0.1
"""A move is hardly ever chosen, or passed over, at this share of what random play would give."""
MANY_DRAWS, MANY_UNFINISHED = 0.5, 0.02
EARLY, RUNAWAY, SHORTEST_RUNAWAY = 0.25, 0.9, 12
MOST_NAMED = 6
ORDINALS = "first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth"


def in_variant(sample: Sample, skill: Sequence[Pairing], variants: int) -> list[str]:
    risk = OTHER_RISK / variants
    seats = list(_seats(sample, SEAT_RISK / variants))
    return [
        *seats,
        *_endings(sample, risk),
        *([] if seats else _runaway(sample, risk)),  # a seat that always wins always leads
        *_reversed_skill(skill, risk),
        *_never_chosen(sample, risk),
        *_always_chosen(sample, risk),
        *_telling_moves(sample, risk),
        *_openings(sample, risk),
    ]


def _seats(sample: Sample, risk: float) -> Iterator[str]:
    if sample.is_cooperative:
        return
    scores, chances = sample.scores.mean(axis=0), significance.of_seats(sample.scores)
    seats = [int(scores.argmax())] if sample.players == 2 else range(sample.players)
    for seat in sorted(seats, key=lambda each: -scores[each]):
        if chances[seat] <= risk / len(seats) and abs(scores[seat] - 0.5) >= LEAST_SEAT_EDGE:
            wins = int(np.sum(sample.winners == seat))
            edge = "an advantage" if scores[seat] > 0.5 else "a disadvantage"
            yield (
                f"The {ORDINALS[seat]} seat has {edge}: player {seat + 1} scores "
                f"{scores[seat]:.1%} where 50% is fair, and won {wins:,} of {len(sample):,} games."
            )


def _endings(sample: Sample, risk: float) -> Iterator[str]:
    games, unfinished = len(sample), sample.unfinished
    if significance.of_excess(unfinished, games, MANY_UNFINISHED) <= risk:
        yield f"Games may never end: {unfinished:,} of {games:,} reached the limit of moves."
    draws = int(np.sum(sample.winners == NOBODY)) - unfinished
    if not sample.is_cooperative and significance.of_excess(draws, games, MANY_DRAWS) <= risk:
        yield f"Most games are drawn: {draws:,} of {games:,}."


def _runaway(sample: Sample, risk: float) -> Iterator[str]:
    if np.median([each.notes["length"] for each in sample.games]) < SHORTEST_RUNAWAY:
        return
    leaders = sample.leaders_at(EARLY)
    kept = int(np.sum((leaders == sample.winners) & (leaders != NOBODY)))
    if significance.of_excess(kept, len(sample), RUNAWAY) <= risk:
        yield (
            f"Games are decided early: whoever led after the first {EARLY:.0%} of the moves won "
            f"{kept:,} of {len(sample):,}."
        )


def _reversed_skill(skill: Sequence[Pairing], risk: float) -> Iterator[str]:
    for step in skill:
        if -step.elo > 2 * step.elo_error and (
            significance.of_excess((1 - step.score) * step.games, step.games, 0.5)
            <= risk / len(skill)
        ):
            yield (
                f"Looking further ahead hurts: {step.bot} scores {step.score:.0%} against "
                f"{step.opponent}, in {step.games:,} games. Check the signs of evaluate and payoff."
            )


def _free_turns(sample: Sample) -> list[tuple[str, int, int, float]]:
    """Each kind of move, with how often it was offered, chosen and expected beside another."""
    columns = (
        sample.by_kind(sample.row_counts[:, c]) for c in (FREE_OFFERED, FREE_CHOSEN, EXPECTED)
    )
    rows = zip(sample.kinds, *columns, strict=True)
    return [(kind, int(n), int(chosen), float(mean)) for kind, n, chosen, mean in rows if n]


def _is_rare(count: int, expected: float, risk: float) -> bool:
    return count <= RARITY * expected and significance.of_shortfall(count, expected / 2) <= risk


def _never_chosen(sample: Sample, risk: float) -> Iterator[str]:
    turns = _free_turns(sample)
    rare = [
        (kind, offered, chosen)
        for kind, offered, chosen, expected in turns
        if _is_rare(chosen, expected, risk / len(turns))
    ]
    yield from _named([each for each in rare if not each[2]], "never chosen")
    yield from _named([each for each in rare if each[2]], "hardly ever chosen")


def _always_chosen(sample: Sample, risk: float) -> Iterator[str]:
    turns = _free_turns(sample)
    usual = [
        (kind, offered, chosen)
        for kind, offered, chosen, expected in turns
        if _is_rare(offered - chosen, offered - expected, risk / len(turns))
    ]
    yield from _named([each for each in usual if each[1] == each[2]], "always chosen")
    yield from _named([each for each in usual if each[1] > each[2]], "nearly always chosen")


def _named(moves: list[tuple[str, int, int]], what: str) -> Iterator[str]:
    moves = sorted(moves, key=lambda each: (-each[1], each[0]))
    if len(moves) == 1:
        kind, offered, chosen = moves[0]
        yield f'"{kind}" is {what}: in {chosen:,} of the {offered:,} turns that had another choice.'
    elif moves:
        named = [f'"{kind}" ({chosen:,} of {offered:,} turns)' for kind, offered, chosen in moves]
        more = f", and {len(moves) - MOST_NAMED:,} more" if len(moves) > MOST_NAMED else ""
        yield f"{len(moves):,} moves are {what}: {', '.join(named[:MOST_NAMED])}{more}."


def _telling_moves(sample: Sample, risk: float) -> Iterator[str]:
    """Whether those who chose a move more than their offers explain did better than their seat.

    Merely counting choosers would not do: a winner may have had more turns in which to choose.
    And what is played in a game that is already won or lost is the result's effect, not its cause.
    """
    chosen, expected = sample.row_counts[:, OPEN_CHOSEN], sample.row_counts[:, OPEN_EXPECTED]
    group = sample.row_kind * sample.players + sample.row_seat
    weight = np.maximum(np.bincount(group, expected), 1e-9)
    excess = chosen - (np.bincount(group, chosen) / weight)[group] * expected
    surprise = sample.row_score - (np.bincount(group, expected * sample.row_score) / weight)[group]
    # The players of one game are not independent, so a game is one term of the sum.
    cells, cell = np.unique(sample.row_kind * len(sample) + sample.row_game, return_inverse=True)
    terms, kinds = np.bincount(cell, excess * surprise), cells // len(sample)
    totals, squares = (np.bincount(kinds, x, len(sample.kinds)) for x in (terms, terms**2))
    tested, found = np.flatnonzero(squares), []
    for kind in tested:
        if significance.of_sum(totals[kind], squares[kind]) > risk / len(tested):
            continue
        rows = sample.row_kind == kind
        more, less = (sample.row_score[rows & (sign * excess > 1e-6)] for sign in (1, -1))
        if len(more) and len(less):
            edge = (more.mean() - less.mean()) * np.sign(totals[kind])
            text = (
                f'"{sample.kinds[kind]}" goes with {"winning" if totals[kind] > 0 else "losing"}: '
                f"the {len(more):,} players who chose it more than usual score {more.mean():.0%}, "
                f"and the {len(less):,} who chose it less score {less.mean():.0%}."
            )
            found.append((edge, text))
    yield from _largest(found)


def _openings(sample: Sample, risk: float) -> Iterator[str]:
    openings, found = sample.openings(), []
    for (seat, move), games in openings.items():
        peers = np.concatenate([each for (mover, _), each in openings.items() if mover == seat])
        scores, is_it = sample.scores[peers, seat], np.isin(peers, games)
        if is_it.all() or not 0 < (usual := float(scores.mean())) < 1:
            continue
        # Hoeffding's bound holds for draws without replacement too, so for shuffled labels.
        smaller = scores[is_it if 2 * len(games) <= len(peers) else ~is_it]
        chance = min(
            significance.of_excess(smaller.sum(), len(smaller), usual),
            significance.of_excess((1 - smaller).sum(), len(smaller), 1 - usual),
        )
        own, others = scores[is_it].mean(), scores[~is_it].mean()
        if 2 * chance <= risk / len(openings):
            text = (
                f'The opening "{move}" is {"strong" if own > others else "weak"}: player '
                f"{seat + 1} scores {own:.0%} in its {len(games):,} games, and {others:.0%} in "
                f"the other {len(peers) - len(games):,}."
            )
            found.append((abs(own - others), text))
    yield from _largest(found)


def _largest(found: list[tuple[float, str]]) -> list[str]:
    kept = sorted((-round(edge, 9), text) for edge, text in found if edge >= LEAST_EDGE)
    return [text for _, text in kept[: MOST_NAMED // 2]]
