"""Holds rules to the promise that a move changes one copy of a position, and always in one way.

All that copies share is remembered before the first move, and compared after the search. A change
is then put on trial, since a cache or a counter does no harm. A harmful one is undone and raised.
"""

import contextlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from types import FunctionType, ModuleType
from typing import Any, TypeVar

from outplay.contract import hooks
from outplay.contract.guards import trials
from outplay.contract.guards.surroundings import DECISIVE, SEARCHED, Surroundings
from outplay.contract.guards.trials import Breach, Trial
from outplay.contract.values import contents, copying, luck
from outplay.contract.values.fields import fields_of
from outplay.contract.values.parts import parts_of, reach
from outplay.contract.values.snapshots import MAX_ARRAY_BYTES, MAX_FIRST_ARRAY_BYTES, Snapshot, fits

T = TypeVar("T")

GLANCE_SECONDS = 0.005
TRIAL_SECONDS = 0.1
ACQUITTALS = 4
"""What has been tried this often, and has done no harm, is left in peace."""
MOVING_PLIES = 12
MAX_CLASSES = 64


class Record:
    """What is known of one class."""

    def __init__(self, cls: type) -> None:
        self._class = cls
        self._held: dict[Any, Any] = {}
        self._snapshot: Snapshot | None = None
        self.is_vetted = False
        self.array_bytes = MAX_FIRST_ARRAY_BYTES
        self.acquittals: Counter[str] = Counter()
        self.seconds_spent: dict[str, float] = {}
        """On each kind of check of a search's moves."""
        self.moving: set[str] | None = None

    def snapshot(self, held: Sequence[Any]) -> Snapshot:
        """Of the surroundings, as they are now. It is the same object while they stay so."""
        kinds: dict[Any, Any] = {each: each for each in set(map(type, held))}
        if FunctionType in kinds:
            kinds |= {each.__code__: each for each in held if type(each) is FunctionType}
        kinds |= {id(each): each for each in held if _may_be_global(each) and luck.is_global(each)}
        if not self._snapshot or kinds.keys() - self._held.keys() or self._snapshot.changed():
            self._held |= kinds
            self.surroundings = self.around(SEARCHED)
            copying.CONSTANTS.update(self.surroundings.constants())
            self.has_own_copiers = any(map(self.surroundings.has_own_copier, self._held.values()))
            vars(self).pop("draws", None)
            self.watch_anew()
        assert self._snapshot
        return self._snapshot

    @property
    def held_kinds(self) -> list[Any]:
        """The classes of all that its positions have been seen to hold."""
        return [each for each in self._held if isinstance(each, type)]

    def around(self, starts: Sequence[str]) -> Surroundings:
        return Surroundings(self._class, self._held.values(), starts)

    def watch_anew(self) -> None:
        parts = (each for each in self.surroundings.parts if fits(each[1], self.array_bytes))
        self._snapshot = Snapshot(each for each in parts if self.acquittals[each[0]] < ACQUITTALS)

    @cached_property
    def draws(self) -> bool:
        """Whether random numbers are within reach of the hooks on which a result rests."""
        return self.surroundings.may_draw and self.around((*DECISIVE, "moves")).may_draw

    def random_lines(self) -> list[str]:
        return self.around(DECISIVE).random_lines() or self.around(["moves"]).random_lines()

    def generators(self) -> luck.Generators:
        return luck.Generators(self.surroundings.sources)


def _may_be_global(value: Any) -> bool:
    return callable(value) or type(value) is ModuleType


_records: dict[type, Record] = {}


def record_of(game: Any) -> Record:
    if (record := _records.get(type(game))) is None:
        for oldest in list(_records)[: 1 - MAX_CLASSES]:
            _records.pop(oldest, None)
        (record := Record(type(game))).snapshot(reach([game]))
        record = _records.setdefault(type(game), record)
    return record


def default_copy(game: T) -> T:
    if type(game) not in _records:
        record_of(game)  # which finds the constants that a copy must share
    return copying.copy_position(game)


class Shared:
    """All that this position has in common with its copies, as it is now."""

    def __init__(self, game: Any) -> None:
        self._game, self.record = game, record_of(game)
        held = reach([game])
        self.outer = self.record.snapshot(held)
        has_functions = FunctionType in map(type, held)
        self._own = Snapshot(common_parts(game) if has_functions or copies_itself(game) else ())

    def changed(self) -> list[str]:
        return self.outer.changed() + self._own.changed()

    def restore(self) -> None:
        self._own.restore()
        self.outer.restore()

    def vet(self) -> None:
        """Try a class's rules once, before anything else plays them."""
        record = self.record
        if record.is_vetted:
            return
        record.is_vetted = True  # the rules may search, or call `after`
        try:
            if record.draws:
                self.try_luck((), TRIAL_SECONDS / 2)
            with self._trial() as trial:
                trial.play_once(GLANCE_SECONDS)
                if changed := self.changed():
                    self._try_sharing(trial, changed, TRIAL_SECONDS)
                elif copies_itself(self._game):
                    self._try_sharing(trial, changed, GLANCE_SECONDS)
                elif not hooks.defines(self._game, "copy") and (
                    outer := self._outer_parts_in_reach()
                ):
                    trial.of_identity(outer, GLANCE_SECONDS)
                if unwatched := record.surroundings.unwatched:
                    trial.of_repeating(unwatched, GLANCE_SECONDS)
        except BaseException:
            record.is_vetted = False
            raise
        record.array_bytes = MAX_ARRAY_BYTES
        if not all(fits(part) for _, part in record.surroundings.parts):
            record.watch_anew()

    def vet_copy(self) -> None:
        """At each search, since a copy may lose a setting that no earlier position had."""
        game, acquittals = self._game, self.record.acquittals
        if not copies_itself(game) or not (lost := trials.lost_in_copy(game)):
            return
        if acquittals[label := f"{lost} of a copy"] < ACQUITTALS:
            with self._trial() as trial:
                common = {id(part): part for _, part in common_parts(game)}
                trial.of_fidelity(lost, common, GLANCE_SECONDS)
            acquittals[label] += 1

    def _outer_parts_in_reach(self) -> dict[int, tuple[str, Any]]:
        """Those that the position holds or may come to hold, and that a copy would duplicate."""
        surroundings = self.record.surroundings
        ids = parts_of([self._game]).keys() | map(id, surroundings.objects)
        ids -= {id(self._game), *copying.CONSTANTS}
        return {id(part): (label, part) for label, part in surroundings.parts if id(part) in ids}

    def review(self, seconds: float) -> None:
        """After play. Harmless changes stay, except in the position that the caller gave."""
        if not (changed := self.changed()):
            return
        if suspects := [each for each in changed if self.record.acquittals[each] < ACQUITTALS]:
            after, whole = self.outer.again(), (self.outer + self._own).again()
            with self._trial() as trial:
                self._try_sharing(trial, changed, seconds)
                # A change that few lines make may matter only on those lines.
                lines = [
                    trial.line_that_changes(each, seconds / len(suspects)) for each in suspects
                ]
            for line in filter(None, lines):
                with self._trial(line) as trial:
                    whole.restore()
                    self._try_sharing(trial, [], 0)
            after.restore()
            self.record.watch_anew()
        self._own.restore()

    def try_luck(
        self, opening: Sequence[Any], seconds: float, riggings: Sequence[luck.Pair] = luck.RIGGINGS
    ) -> None:
        with self._trial(opening) as trial:
            trial.of_luck(self.record.generators(), self.record.random_lines, seconds, riggings)

    def try_sharing(self, opening: Sequence[Any], seconds: float) -> None:
        with self._trial(opening) as trial:
            trial.play_once(0)
            if self.changed():
                self._try_sharing(trial, [], seconds)

    def _try_sharing(self, trial: Trial, changed: list[str], seconds: float) -> None:
        after = (self.outer + self._own).again()
        trial.of_sharing(after, seconds, estimates=not self.record.surroundings.may_draw)
        self.record.acquittals.update(changed)

    @contextlib.contextmanager
    def _trial(self, opening: Sequence[Any] = ()) -> Iterator[Trial]:
        may_draw = self.record.surroundings.may_draw
        try:
            with self.record.generators().kept() if may_draw else contextlib.nullcontext():
                yield Trial(self._game, self.outer + self._own, opening)
        finally:
            self.restore()


def copies_itself(game: Any) -> bool:
    """By its `copy`, or by a `__deepcopy__` or the like in any of its parts."""
    return not hasattr(game, "_outplay_library") and (
        hooks.defines(game, "copy") or record_of(game).has_own_copiers
    )


def common_parts(game: Any) -> Iterator[tuple[str, Any]]:
    """Such as a list that a shallow `copy` passes on, or the variables of a closure."""
    theirs = parts_of([hooks.copy_of(game)], through_functions=True)
    for name, value in fields_of(game).items():
        for part in reach([value], through_functions=True, barrier=game):
            if theirs.pop(id(part), None) is not None and fits(part):
                yield f"`self.{name}`", part


def surroundings_of(game: Any) -> Surroundings:
    return Shared(game).record.surroundings


def vet(game: Any) -> None:
    """Raise a `RulesError` if a first look shows shared state or randomness. Nothing is changed."""
    hooks.validate(game)
    if not record_of(game).is_vetted:
        (shared := Shared(game)).vet()
        shared.vet_copy()


@contextlib.contextmanager
def guarding(game: Any, paused: Callable[[], Any], is_timed: bool = False) -> Iterator[None]:
    """A context in which copies of this game are searched. `paused` stops the search's clock."""
    hooks.validate(game)
    with paused():
        shared = Shared(game)
        shared.vet()
        shared.vet_copy()
    try:
        try:
            yield
        except Breach:
            raise
        except BaseException:
            # Shared state is a likelier cause of an exception than the line that raised it.
            shared.review(GLANCE_SECONDS * 4)
            raise
        shared.review(GLANCE_SECONDS if is_timed else TRIAL_SECONDS)
    except Breach:
        shared.restore()
        shared.record.watch_anew()  # so that no table of this search is used again
        raise


def try_line(game: Any, find_moves: Callable[[], Sequence[Any]], is_random: bool) -> None:
    """After some moves native code has reached a random number, or else a line that it lacks."""
    shared = Shared(game)
    moves = find_moves()  # which plays them
    if is_random:
        shared.try_luck(moves, TRIAL_SECONDS / 2)
    else:
        shared.try_sharing(moves, GLANCE_SECONDS)


def conditions(game: Any) -> tuple[Any, ...]:
    """Equal for two positions only if what was learnt of one holds for the other.

    That needs the same surroundings, and the same settings where the key may leave those out.
    """
    shared = Shared(game)
    record, settings = shared.record, {}
    if hooks.defines(game, "position_key") or game.ignore_fields:
        if record.moving is None:
            record.moving = _moving_fields(game)
        in_play = (
            record.surroundings.assigned | record.moving | {getattr(game, "outplay_history", "")}
        )
        settings = {name: value for name, value in fields_of(game).items() if name not in in_play}
    return shared.outer, contents.exactly(settings, game)


def _moving_fields(game: Any) -> set[str]:
    """Those that a short game changes in place. To miss one costs only the reuse of a table."""
    start, moving = trials.field_keys(game), set[str]()

    def note(position: Any) -> Any:
        moving.update(
            name for name, key in trials.field_keys(position).items() if key != start.get(name)
        )
        return position

    for _ in islice(trials.line_from(game, 0, prepare=note), MOVING_PLIES):
        pass
    return moving
