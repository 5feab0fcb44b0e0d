"""Spot checks of the very moves that a search plays, which meet faults that random games miss."""

import contextlib
from collections.abc import Callable, Sequence
from itertools import cycle, islice
from time import perf_counter
from typing import Any

from outplay.contract import hooks, notation
from outplay.contract.guards import isolation, trials
from outplay.contract.guards.isolation import GLANCE_SECONDS, Shared
from outplay.contract.guards.surroundings import DECISIVE
from outplay.contract.values import contents, luck
from outplay.contract.values.snapshots import Snapshot

FREE_SECONDS, LATER_SHARE = 0.25, 0.01
"""Each kind of check may take this long for a class, and after that this share of a search."""
SWEPT_AT_ONCE = 64


def for_game(game: Any) -> "MoveChecks | None":
    """For rules that run as Python. Most need none."""
    isolation.vet(game)
    record = isolation.record_of(game)
    return MoveChecks(game, record) if record.draws or isolation.copies_itself(game) else None


class MoveChecks:
    def __init__(self, game: Any, record: isolation.Record) -> None:
        self._spent, self._start = record.seconds_spent, perf_counter()
        for kind, seconds in self._spent.items():
            self._spent[kind] = min(seconds, FREE_SECONDS)
        self._copies_itself = isolation.copies_itself(game)
        self._draws, self._generators = record.draws, record.generators()
        self._watches_draws = record.draws and record.around(DECISIVE).may_draw
        self._progress = self._generators.progress()
        self._riggings = cycle(luck.SWEEP)
        self._last: list[tuple[Any, Any]] = []

    def before(self, game: Any, move: Any) -> None:
        if self._draws:  # not every generator can be watched
            self._spend("at random", self._play_by_luck, game, move)
        if self._copies_itself:
            self._spend("of copy", _play_beside, game, move)

    def after(self, game: Any, move: Any) -> None:
        """The move has been played on a copy. A draw was its own, or came after the last one."""
        if self._watches_draws:
            if (progress := self._generators.progress()) != self._progress:
                for each in ((game, move), *self._last):
                    self._spend("after a draw", self._play_by_luck, *each)
                    self._spend("of a rare draw", self._sweep, *each)
            self._progress, self._last = progress, [(game, move)]

    def _spend(self, kind: str, check: Callable[[Any, Any], None], game: Any, move: Any) -> None:
        start, spent = perf_counter(), self._spent.get(kind, 0)
        if spent < FREE_SECONDS + LATER_SHARE * (start - self._start):
            check(game, move)
            self._spent[kind] = spent + perf_counter() - start

    def _sweep(self, game: Any, move: Any) -> None:
        self._play_by_luck(game, move, [luck.MIDDLE, *islice(self._riggings, SWEPT_AT_ONCE)])

    def _play_by_luck(
        self, game: Any, move: Any, riggings: Sequence[luck.Pair] = luck.RIGGINGS
    ) -> None:
        generators, outcomes = self._generators, {}
        with generators.kept(), contextlib.suppress(Exception):
            for pair in riggings:
                child = hooks.copy_of(game)
                generators.rig(pair)
                notation.play(child, move)
                generators.rig(pair)
                outlook = next(trials.line_from(child, 0))
                outcomes[contents.of_position(child), contents.exactly(outlook)] = pair
        if len(outcomes) > 1:
            Shared(game).try_luck(
                [move], GLANCE_SECONDS, [*outcomes.values()][: len(luck.RIGGINGS)]
            )


def _play_beside(game: Any, move: Any) -> None:
    """See whether a move on the game's own `copy` changes the original."""
    if (common := Snapshot(isolation.common_parts(game))).is_empty:
        return
    with contextlib.suppress(Exception):
        notation.play(hooks.copy_of(game), move)
    if common.changed():
        common.restore()
        Shared(game).try_sharing([move], GLANCE_SECONDS)
