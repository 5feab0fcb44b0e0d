"""Players of known strength, whose games are drawn by lot."""

import random

from outplay.arena.statistics import ratings
from outplay.arena.statistics.ratings import Meetings


def score_of(elo):
    return 1 / (1 + 10 ** (-elo / 400))


def pair_of(rng, score, draws=0.0, lopsided=0.0, repeated=0.0):
    """Two games whose mean is `score`. An opening may favour one seat, or one bot twice."""
    room = min(score, 1 - score)
    if rng.random() < lopsided * 2 * room:
        return 1, 0
    score = (score - lopsided * room) / (1 - lopsided * 2 * room)
    drawn = draws * 2 * min(score, 1 - score)
    games = rng.choices((1, 0.5, 0), (score - drawn / 2, drawn, 1 - score - drawn / 2), k=2)
    return (games[0], games[0]) if rng.random() < repeated else games


def meetings_of(pairs):
    meetings = Meetings()
    for first, second in pairs:
        meetings.add(second, meetings.add(first))
    return meetings


CONDITIONS = {
    "even": (0, 100, {}),
    "few games": (100, 20, {}),
    "far apart": (400, 100, {}),
    "many draws": (30, 200, {"draws": 0.7}),
    "lopsided openings": (50, 200, {"lopsided": 0.7}),
    "the same result twice": (50, 200, {"repeated": 0.8}),
}


def coverage(elo, games, habits, trials):
    rng, covered = random.Random(1), 0
    for _ in range(trials):
        pairs = (pair_of(rng, score_of(elo), **habits) for _ in range(games // 2))
        found, error = ratings.difference(meetings_of(pairs))
        covered += abs(found - elo) <= error
    return covered / trials


def verdict_of(test, rng, elo, habits):
    meetings = Meetings()
    while not (verdict := test.judge(meetings).verdict):
        first, second = pair_of(rng, score_of(elo), **habits)
        meetings.add(second, meetings.add(first))
    return verdict


def error_rates(test, habits, trials):
    rng = random.Random(3)
    return [
        sum(verdict_of(test, rng, elo, habits) == wrong for _ in range(trials)) / trials
        for elo, wrong in ((test.elo0, "H1"), (test.elo1, "H0"))
    ]
