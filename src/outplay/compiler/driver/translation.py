"""A game's class into an LLVM module, by passes that repeat until all types stand still."""

import contextlib
import gc
from collections import Counter
from collections.abc import Iterator
from typing import Any

from outplay.compiler.codegen.effort import Effort, TooLong
from outplay.compiler.codegen.listing import Listing
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.driver import handlers  # noqa: F401
from outplay.compiler.hooks import arenas
from outplay.compiler.hooks.writer import HookWriter, Step
from outplay.compiler.operations import history
from outplay.compiler.reading import probes, source
from outplay.compiler.types.catalog import CLASSES_APART, SET_ORDER, UNKNOWABLE
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.inferring.inference import Inference
from outplay.compiler.types.inferring.object_use import ObjectUse
from outplay.compiler.types.inferring.variety import Variety
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.position import aliases, boxing, fields, settings
from outplay.compiler.types.position.field_use import FieldUse, value_of
from outplay.compiler.types.position.fields import PositionLayout
from outplay.compiler.unsupported import USE_NUMBERS, Unsupported

MAX_PASSES = 120
_OBJECTS_BETWEEN_COLLECTIONS = 200_000
_INTERCEPTORS = ("__getattribute__", "__getattr__")


@contextlib.contextmanager
def _fewer_collections() -> Iterator[None]:
    """A pass makes many objects that all live to its end. To scan them takes a third of it."""
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0] and _OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class Translation:
    """`wide` names the guesses that checks have shown to be wrong. See `Check.widens`."""

    def __init__(
        self,
        game: Any,
        wide: frozenset[str],
        variety: Variety | None = None,
        lists_all: bool = False,
        keeps_listing: bool = False,
    ) -> None:
        self._keeps_listing = keeps_listing
        self._lists_all = lists_all
        self._refusal: Unsupported | None = None
        self._defers = False
        """Whether code that is refused becomes a stop, in the hope that it is never reached."""
        self.problems: list[Unsupported] = []
        """Of the latest pass."""
        self.game = game
        self.wide = wide
        self.variety = variety
        self.effort = Effort()
        self.objects = ObjectUse(game)
        self._forget_uses(fields.choose_history(game, wide))

    def _forget_uses(self, history: str | None) -> None:
        self.use = FieldUse(history, self.wide)
        if self.variety:
            self.use.varied, self.use.text = self.variety.fields - {history}, self.variety.text
        self._start_over()

    def _start_over(self) -> None:
        self.inference = Inference(self.objects, self.variety)
        self.inference.joiner.keeps_classes_apart = CLASSES_APART in self.wide
        self.inference.arena.follows_set_order = SET_ORDER in self.wide
        if self.use.varied & self.use.boxed:
            self.inference.arena.variety = self.variety
        self._version = self.objects.version
        self.cells: dict[str, Cell] = {}
        self._laid_out: dict[str, bool] | None = None
        self._odd_fields: list[Unsupported] = []
        self.unit = Unit(
            self.game, self.inference, self.use, PositionLayout(self.game, {}), self.wide
        )

    @_fewer_collections()
    def run(self) -> Unit:
        try:
            return self._settle_somehow()
        except TooLong:
            raise self._refusal or self.effort.refusal() from None

    def _settle_somehow(self) -> Unit:
        stack = self.use.history
        try:
            return self._settle()
        except Unsupported as error:
            problem = self._refusal = error
        if stack:
            # The rules may do things to their history that only an ordinary list allows.
            try:
                return self._settle_anew(None)
            except Unsupported as error:
                stack, problem = stack if error.place == problem.place else None, error
        if self._lists_all or not problem.can_wait:
            raise problem
        self._defers = True
        return self._settle_anew(stack) if stack else self._settle()

    def _settle_anew(self, stack: str | None) -> Unit:
        self._forget_uses(stack)
        return self._settle()

    def _settle(self) -> Unit:
        try:
            for _ in range(MAX_PASSES):
                if self._translate():
                    self.use.copies_objects = bool(self.objects.copied)
                    for constant in self.objects.constants.values():
                        self.unit.assumptions.read(probes.attributes, constant)
                    if self._is_all_apart():
                        return self.unit
            raise Unsupported("rules whose types never settle", USE_NUMBERS)
        except (RecursionError, Misfit) as error:
            problem = Unsupported("data or code that is nested this deeply", USE_NUMBERS)
            problem.place = getattr(error, "place", None) or source.class_place(self.game)
            raise problem from error
        except Unsupported as problem:
            problem.place = problem.place or source.class_place(self.game)
            raise

    def _is_all_apart(self) -> bool:
        """Whether the position shares only what is in its arena. If not, more will be."""
        try:
            packed = self.unit.layout.pack(self.game)
            settings.pack(self.unit.settings, self.game)
        except Misfit as misfit:
            (name,) = misfit.args
            raise Unsupported(
                f"`self.{name}`, whose data fits no one form",
                "give a class's objects the same attributes; mix no floats with huge integers",
                self.use.read[name],
            ) from None
        if len(packed.arena) > fields.MAX_ARENA_BYTES:
            name = Counter(held.field for held in packed.held).most_common(1)[0][0]
            raise Unsupported(
                f"{arenas.TOO_LARGE}, with `self.{name}`",
                "keep what play never changes apart from what it does change",
                self.use.read[name],
            )
        shared = aliases.sharing(self.game, self.use, self.unit.layout, packed)
        if self.use.history in shared.fields:
            raise history.refusal()
        self.use.box(shared.fields)
        self.use.not_logs |= shared.logs
        self.use.logs = {log for log in self.use.logs if log[1] not in shared.logs}
        for kind in shared.classes:
            self.objects.box(kind)
        return not shared

    def _refuse_odd_classes(self) -> None:
        classes = type(self.game).__mro__[:-1]
        for name in _INTERCEPTORS:
            member = self.unit.assumptions.read(probes.class_member, name, *classes)
            if member is not source.MISSING:
                place = source.place_of(member) if hasattr(member, "__code__") else None
                raise Unsupported(f"a class with {name}", "remove it", place)

    def _field_cell(self, name: str) -> Cell:
        try:
            return fields.field_cell(self.inference, self.game, name, self.use)
        except Unsupported as problem:
            if not self._lists_all:
                raise
            self._odd_fields.append(problem)
            return self.inference.new_cell(UNKNOWABLE)

    def _write(self, writer: HookWriter, hook: str, step: Step) -> None:
        deferred = [] if self.unit.deferred is None else self.unit.deferred
        before = len(deferred)
        writer.write(hook, step)
        if hook not in self.unit.finishing and len(deferred) > before:
            raise deferred[-1]  # no path avoids it

    def _writer(self) -> HookWriter:
        return HookWriter(self.unit)

    def _is_laid_out(self) -> bool:
        return self._version == self.objects.version and self._laid_out == self.use.changing

    def _lay_out(self) -> None:
        """Inference starts afresh whenever the position gains a field, or one is boxed."""
        self._settle_arena()
        while not self._is_laid_out():
            kinds = {name: type(value_of(self.game, name)) for name in self.use.parts}
            self.use.box(name for name, kind in kinds.items() if kind in self.objects.boxed)
            self.use.forget_replaced_parts()
            self._start_over()
            self.cells = {name: self._field_cell(name) for name in self.use.changing}
            self._laid_out = self.use.changing
            self._settle_arena()

    def _settle_arena(self) -> None:
        boxed = [self.cells[name] for name, is_boxed in (self._laid_out or {}).items() if is_boxed]
        boxing.settle(self.inference, self.use, boxed)

    def _translate(self) -> bool:
        """One pass. Whether its code stands."""
        self._lay_out()
        self.inference.next_pass()
        positions = PositionLayout(self.game, self.cells, self.use.history, self.use.boxed)
        self.unit = Unit(self.game, self.inference, self.use, positions, self.wide)
        self.unit.assumptions.read(probes.storage_hints)
        self.unit.effort = self.effort
        self.unit.listing = Listing() if self._keeps_listing else None
        self.unit.refusals = {} if self._lists_all else None
        self.unit.deferred = [] if self._defers else None
        self._refuse_odd_classes()
        writer, problems = self._writer(), list(self._odd_fields)
        for hook, step in writer.plan():
            try:
                self._write(writer, hook, step)
            except Unsupported as problem:
                problem.hook = hook
                problems.append(problem)
        self._settle_arena()
        # A refusal may come only of types that this pass has since corrected.
        stands = not self.inference.is_stale and self._is_laid_out()
        problems = [*self.inference.arena.problems, *problems]
        self.problems = [*problems, *(self.unit.refusals or {}).values()]
        if stands and self.problems:
            raise self.problems[0]
        return stands


def all_refusals(game: Any, first: Unsupported) -> list[Unsupported]:
    """One for each line that keeps these rules from compiling, as far as the others let us see."""
    translation = Translation(game, frozenset(), lists_all=True)
    with contextlib.suppress(Exception):  # past a refusal, the compiler is on unsure ground
        translation.run()
    found = (each for each in translation.problems if each.construct != UNKNOWABLE.construct)
    by_place = {each.place: each for each in (*found, first) if each.place or each is first}
    listed: dict[object, Unsupported] = {}
    for each in sorted(by_place.values(), key=lambda problem: problem.place or ()):
        is_about_data = " holds " in each.construct  # which each line that reads it would repeat
        listed.setdefault(each.construct if is_about_data else each.place, each)
    return list(listed.values())
