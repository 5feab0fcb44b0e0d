"""A game's class into an LLVM module, by passes that repeat until all types stand still."""

import contextlib
import gc
from collections.abc import Iterator
from typing import Any

from outplay.compiler import numpy  # noqa: F401
from outplay.compiler.codegen.replacement import Aliasing
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.hooks.writer import HookWriter, Step

# Importing these fills the tables of syntax and of library functions.
from outplay.compiler.library import (  # noqa: F401
    averages,
    buffer_methods,
    copying,
    counters,
    deques,
    dict_methods,
    folds,
    formatting,
    function_tools,
    hashes,
    heaps,
    intrinsics,
    iteration,
    iterator_tools,
    list_methods,
    object_functions,
    operator_calls,
    set_methods,
    shuffling,
    sorting,
    string_methods,
)
from outplay.compiler.operations import borrowing
from outplay.compiler.reading import probes, source
from outplay.compiler.syntax import control, exceptions, imports, patterns  # noqa: F401
from outplay.compiler.types import aliases, fields
from outplay.compiler.types.catalog import UNKNOWABLE
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.fields import FieldUse, Holdings, PositionLayout
from outplay.compiler.types.inference import Inference
from outplay.compiler.types.object_use import ObjectUse
from outplay.compiler.types.packing import Misfit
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
    """`wide` names the fields, or the arithmetic, that have been found to need 128 bits."""

    def __init__(self, game: Any, wide: frozenset[str], lists_all: bool = False) -> None:
        self._lists_all = lists_all
        self._defers = False
        """Whether code that is refused becomes a stop, in the hope that it is never reached."""
        self.problems: list[Unsupported] = []
        """Of the latest pass."""
        self.game = game
        self.wide = wide
        self.use = FieldUse(fields.choose_history(game, wide))
        self.objects = ObjectUse(game)
        self._start_over()

    def _start_over(self) -> None:
        self.inference = Inference(self.objects)
        self._version = self.objects.version
        self.cells: dict[str, Cell] = {}
        self._odd_fields: list[Unsupported] = []
        self.unit = Unit(
            self.game, self.inference, self.use, PositionLayout(self.game, {}), self.wide
        )

    @_fewer_collections()
    def run(self) -> Unit:
        history = self.use.history
        try:
            return self._settle()
        except Unsupported as error:
            problem = error
        if history:
            # The rules may do things to their history that only an ordinary list allows.
            try:
                return self._settle_anew(None)
            except Unsupported as error:
                history, problem = history if error.place == problem.place else None, error
        if self._lists_all or not problem.can_wait:
            raise problem
        self._defers = True
        return self._settle_anew(history) if history else self._settle()

    def _settle_anew(self, history: str | None) -> Unit:
        self.use = FieldUse(history)
        self._start_over()
        return self._settle()

    def _settle(self) -> Unit:
        try:
            for _ in range(MAX_PASSES):
                if self._translate():
                    self.use.copies_objects = bool(self.objects.copied)
                    for constant in self.objects.constants.values():
                        self.unit.assumptions.read(probes.attributes, constant)
                    if self._are_parts_separate():
                        return self.unit
            raise Unsupported("rules whose types never settle", USE_NUMBERS)
        except (RecursionError, Misfit) as error:
            problem = Unsupported("data or code that is nested this deeply", USE_NUMBERS)
            problem.place = source.class_place(self.game)
            raise problem from error
        except Unsupported as problem:
            problem.place = problem.place or source.class_place(self.game)
            raise

    def _are_parts_separate(self) -> bool:
        try:
            aliases.require_separate(self.game, self.use, self.unit.layout)
        except aliases.SharedPart as shared:
            self.objects.pool(shared.kind)
            return False
        return True

    def _refuse_odd_classes(self) -> None:
        classes = type(self.game).__mro__[:-1]
        for name in _INTERCEPTORS:
            member = self.unit.assumptions.read(probes.class_member, name, *classes)
            if member is not source.MISSING:
                place = source.place_of(member) if hasattr(member, "__code__") else None
                raise Unsupported(f"a class with {name}", "remove it", place)

    def _field_cell(self, holdings: Holdings, name: str) -> Cell:
        try:
            return fields.field_cell(self.inference, holdings, name, self.use)
        except Unsupported as problem:
            if not self._lists_all:
                raise
            self._odd_fields.append(problem)
            return self.inference.new_cell(UNKNOWABLE)

    def _borrow_for(self, hook: str, problem: Unsupported) -> None:
        """A playout calls other hooks, which must find the position in its place."""
        if isinstance(problem, Aliasing) and hook != "playout":
            cells, before = self.unit.layout.cells, self.use.borrowed.get(hook, frozenset())
            names = {name for name in problem.fields if name in cells and name != self.use.history}
            more = {name for name in names if borrowing.can_take(cells[name].type)}
            self.use.borrowed[hook] = before | more
            self.inference.is_stale |= not more <= before

    def _write(self, writer: HookWriter, hook: str, step: Step) -> None:
        deferred = [] if self.unit.deferred is None else self.unit.deferred
        before = len(deferred)
        writer.write(hook, step)
        if hook not in self.unit.finishing and len(deferred) > before:
            raise deferred[-1]  # no path avoids it

    def _translate(self) -> bool:
        """One pass. Whether its code stands."""
        if self._version != self.objects.version:
            self.use = FieldUse(self.use.history)  # the attributes of a pooled class have new names
            self._start_over()
        self.use.forget_replaced_parts()
        changing = self.use.changing
        if changing != self.cells.keys():
            self._start_over()
            holdings = Holdings(self.game, self.objects.pooled)
            for name in sorted(changing):
                self.cells[name] = self._field_cell(holdings, name)
        self.inference.next_pass()
        positions = PositionLayout(self.game, self.cells, self.use.history, self.objects.pooled)
        self.unit = Unit(self.game, self.inference, self.use, positions, self.wide)
        self.unit.assumptions.read(probes.storage_hints)
        self.unit.refusals = {} if self._lists_all else None
        self.unit.deferred = [] if self._defers else None
        self._refuse_odd_classes()
        writer, problems = HookWriter(self.unit), list(self._odd_fields)
        for hook, step in writer.plan():
            try:
                self._write(writer, hook, step)
            except Unsupported as problem:
                problem.hook = hook
                problems.append(problem)
                self._borrow_for(hook, problem)
        # A refusal may come only of types that this pass has since corrected.
        stands = not self.inference.is_stale and self.use.changing == changing
        stands &= self._version == self.objects.version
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
