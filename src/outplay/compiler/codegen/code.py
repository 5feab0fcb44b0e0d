"""Writes the body of one LLVM function: its checks, its branches and its loops.

Every such function takes the table of rules, the position and the scratch heap, and returns a
fault code.
"""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any, NoReturn

from llvmlite import ir

from outplay.compiler.codegen import heap
from outplay.compiler.codegen.accesses import NEW_ARRAYS, Access, How
from outplay.compiler.codegen.effort import Names
from outplay.compiler.codegen.listing import PlacingBuilder
from outplay.compiler.codegen.spilling import spill_shared_values
from outplay.compiler.codegen.unit import Check, Unit
from outplay.compiler.types.catalog import CLASSES_APART
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.llvm import I1, I8, I32, I64, IR, POINTER, declare
from outplay.compiler.unsupported import Place, Unsupported
from outplay.native.rules import STOPPED, Rules

VOID = "a pass that is void"
"""As a fault: the next pass will know more, and not write this."""

DEEP_DATA = "data that nests"
"""As `Check.widens`: lists whose type holds itself do hold each other."""
_MOST_NESTINGS = 4


class DeadEnd(Exception):
    """Control does not go on from here: the code returned, jumped, or is sure to fail."""


class Code:
    def __init__(self, unit: Unit, function: Any, key: Any) -> None:
        self.unit = unit
        self.inference = unit.inference
        self.function = function
        self.table, self.state, self.heap = function.args[:3]
        self.path: tuple[Any, ...] = (key,)
        """The function, the calls inlined into it, and the expression at hand."""
        self.place: Place | None = None
        self.is_stale = False
        self.writes_state = False
        self.allocates = False
        self.recurses = False
        """Whether it calls a recursive function, however indirectly."""
        self.accesses: list[Access] = []
        self._is_birth = False
        self.disorder: IR | None = None
        """In a loop over a set: a fault code if its turns may come in another order, or else 0."""
        self.has_inserted: IR | None = None
        """There, where to note that a dict in the position has got a new key."""
        self.overflows: list[IR] | None = None
        """Under a mask: flags for the results that lost high bits, which it may not need."""
        self.catchers: list[Callable[[type], bool]] = []
        """One for each `try` around the code. It says whether it takes an exception from here."""
        self.raised: dict[int, type] = {}
        """The faults by which it hands an exception to a `try` around its call."""
        self.library_nodes: set[Any] = set()
        """Of functions that stand in for built-in ones, whose exceptions are not Python's own."""
        self.is_ahead = False
        """Whether the code runs sooner than in Python, as a second generator in `zip` does."""
        self.compares_hashes = False
        """Whether `hash` only serves to tell if two keys have the same one."""
        self.times_ahead: Counter[tuple[Any, ...]] = Counter()
        self._opened: list[Hashable] = []
        self.needs_spills = False
        self._entry = ir.IRBuilder(function.append_basic_block())
        self.builder = ir.IRBuilder(function.append_basic_block())
        if unit.listing:
            self.builder = PlacingBuilder(self.builder.block, lambda: self.place)
            unit.listing.types[function.name] = []
        self._entry.position_before(self._entry.branch(self.builder.block))
        self._exits: dict[int, Any] = {}

    def new_block(self) -> Any:
        return self.function.append_basic_block()

    def resume(self, block: Any) -> None:
        self.builder.position_at_end(block)

    def local(self, type_: Any, count: int | None = None) -> IR:
        slot = self._entry.alloca(type_, count)
        slot.type = POINTER
        return slot

    def at(self, pointer: IR, offset: IR | int) -> IR:
        if isinstance(offset, int):
            if offset == 0:
                return pointer
            offset = I64(offset)
        return self.builder.gep(pointer, [offset], source_etype=I8)

    def offset_of(self, pointer: IR, base: IR) -> int | None:
        """The constant that `at` added to `base`. None if the pointer was made otherwise."""
        if pointer is base:
            return 0
        if (
            isinstance(pointer, ir.GEPInstr)
            and pointer.pointer is base
            and pointer.source_etype == I8
        ):
            return getattr(pointer.indices[0], "constant", None)
        return None

    def word_at(self, array: IR, index: IR) -> IR:
        return self.builder.gep(array, [index], source_etype=I64)

    def read(self, type_: Any, pointer: IR, offset: IR | int = 0) -> IR:
        return self.builder.load(self.at(pointer, offset), typ=type_, align=1)

    def write(self, value: IR, pointer: IR, offset: IR | int = 0) -> None:
        self.builder.store(value, self.at(pointer, offset), align=1)

    def rules_field(self, name: str) -> IR:
        return self.at(self.table, getattr(Rules, name).offset)

    def call(self, name: str, result: Any, *arguments: IR) -> IR:
        """Call an intrinsic, or a function of the C library."""
        callee = declare(self.unit.module, name, result, *(item.type for item in arguments))
        return self.builder.call(callee, arguments)

    def copy_bytes(self, target: IR, source: IR, size: IR) -> None:
        self.call("llvm.memmove.p0.p0.i64", ir.VoidType(), target, source, size, I1(0))

    def clear_bytes(self, target: IR, size: IR) -> None:
        self.call("llvm.memset.p0.i64", ir.VoidType(), target, I8(0), size, I1(0))

    def note(self, thing: Any, how: How = How.READ) -> None:
        self.accesses.append(access := Access(thing, how, self.path[-1], self._is_birth))
        for place in () if how is How.READ or self._is_birth else access.places():
            if isinstance(place, Cell):
                place.note(Trait.CHANGES)
            self.writes_state |= self.is_in_arena(place)

    def is_in_arena(self, place: Any) -> bool:
        if isinstance(place, Cell):
            return place.has(Trait.IN_ARENA)
        return place == NEW_ARRAYS and self.unit.layout.has_boxed_arrays

    @contextmanager
    def births(self) -> Iterator[None]:
        """Around code that only fills a new container."""
        outer, self._is_birth = self._is_birth, True
        try:
            yield
        finally:
            self._is_birth = outer

    def end_births(self, first: int) -> None:
        """The containers that were filled since then are whole, so no loop around changed them."""
        for at in range(first, len(self.accesses)):
            if self.accesses[at].is_birth:
                self.accesses[at] = self.accesses[at]._replace(how=How.READ)

    @contextmanager
    def opening(self, *types: Any) -> Iterator[None]:
        """Around code for what these sequences or classes hold, which may be themselves."""
        holders = (each for each in types if isinstance(each, type) or hasattr(each, "cell"))
        cells = tuple(each if isinstance(each, type) else each.cell.root for each in holders)
        is_deep = DEEP_DATA in self.unit.wide
        if cells and self._opened.count(cells) >= (_MOST_NESTINGS if is_deep else 1):
            self.fail("data that is nested this deeply", [DEEP_DATA] * (not is_deep))
        self._opened.append(cells)
        try:
            yield
        finally:
            self._opened.pop()

    def gap(self) -> Callable[[Callable[[], object]], None]:
        """Room for code that only what follows can decide. The result fills it, once."""
        inside, after = self.new_block(), self.new_block()
        self.builder.branch(inside)
        self.resume(after)

        def fill(write: Callable[[], object]) -> None:
            here = self.builder.block
            self.resume(inside)
            write()
            self.builder.branch(after)
            self.resume(here)

        return fill

    def list_type(self, node: Any, type_: Any) -> None:
        if self.unit.listing:
            self.unit.listing.types[self.function.name].append((node, type_))

    def decided_later(self, type_: Any) -> tuple[IR, Callable[[IR], object]]:
        """A constant, and what sets it once the code that uses it has been written."""
        slot = self.local(type_)
        return self.read(type_, slot), lambda constant: self._entry.store(constant, slot)

    def constant_data(self, data: bytes) -> IR:
        table = self.unit.table(data)
        return self.in_pool(table) if isinstance(table, int) else table

    def in_pool(self, offset: int) -> IR:
        return self.at(self.read(POINTER, self.rules_field("constants")), offset)

    def allocate(self, size: IR) -> IR:
        builder, self.allocates = self.builder, True
        start = self.top()
        end = self.at(start, builder.and_(builder.add(size, I64(7)), I64(-8)))
        limit = self.read(POINTER, self.heap, heap.END)
        self.check(
            builder.icmp_unsigned("<=", end, limit), "lists too large for the scratch memory"
        )
        self.write(end, self.heap, heap.TOP)
        return start

    def top(self) -> IR:
        return self.read(POINTER, self.heap, heap.TOP)

    def keep_heap(self) -> None:
        """From here on, the position may refer to anything that has been allocated."""
        self.write(self.top(), self.heap, heap.KEPT)

    def release(self, top: IR) -> None:
        """Drop what was allocated since `top`, but for what is kept."""
        if self.unit.layout.boxed:
            kept = self.read(POINTER, self.heap, heap.KEPT)
            top = self.builder.select(self.builder.icmp_unsigned(">", kept, top), kept, top)
        self.write(top, self.heap, heap.TOP)

    def scratch(self, offset: IR | int = 0) -> IR:
        return self.at(self.read(POINTER, self.rules_field("scratch")), offset)

    def distance(self, start: IR, end: IR) -> IR:
        return self.builder.sub(*(self.builder.ptrtoint(each, I64) for each in (end, start)))

    def has_stack_left(self) -> IR:
        """The words that describe the heap lie on the stack, where the hook began."""
        used = self.distance(self.local(I8), self.heap)
        return self.builder.icmp_signed("<", used, I64(self.unit.room.stack))

    def check(self, condition: IR, what: str, widens: Iterable[str] = (), advice: str = "") -> None:
        """Go on only if the condition holds. `what` names the failure."""
        check = Check(what, self.place, frozenset(widens), advice)
        self._exit_unless(condition, self.unit.fault_code(check))

    def fail(self, what: str, widens: Iterable[str] = (), advice: str = "") -> NoReturn:
        self.stop_at(Check(what, self.place, frozenset(widens), advice))

    def need_one_class(self, what: str) -> NoReturn:
        """Of a number that may have any of several."""
        advice = "give it one class, with int(), float() or bool()"
        if CLASSES_APART in self.unit.wide:
            raise Unsupported(what, advice)
        self.fail(what, [CLASSES_APART], advice)

    def stop_at(self, check: Check) -> NoReturn:
        self.builder.ret(I32(self.unit.fault_code(check)))
        raise DeadEnd

    def throw(self, exception: type, what: str) -> NoReturn:
        """As `fail`, where Python is sure to raise this very exception."""
        if self.catchers and self.catchers[-1](exception):
            raise DeadEnd
        self.fail(what)

    def hand_to_caller(self, exception: type) -> bool:
        """As the outermost catcher. In a generator, `StopIteration` would become another error."""
        is_in_library = not self.library_nodes.isdisjoint(self.path)
        if issubclass(exception, StopIteration) or is_in_library or self.disorder is not None:
            return False
        fault = self.unit.fault_code(
            Check("an exception", self.place, raises=self.inference.symbols.number(exception))
        )
        self.raised[fault] = exception
        self.builder.ret(I32(fault))
        return True

    def throw_unless(self, condition: IR, exception: type | None, what: str) -> None:
        if exception and self.catchers:
            self.only_if(self.builder.not_(condition), lambda: self.throw(exception, what))
        else:
            self.check(condition, what)

    @contextmanager
    def uncaught(self) -> Iterator[None]:
        """For code that Python may not run here. An exception in it stops the rules."""
        outer, self.catchers = self.catchers, []
        try:
            yield
        finally:
            self.catchers = outer

    def check_stop(self) -> None:
        """A loop that may never end must notice a stop."""
        stop = self.builder.load_atomic(self.rules_field("stop"), "monotonic", 8, typ=I64)
        self._exit_unless(self.builder.icmp_signed("==", stop, I64(0)), STOPPED)

    def pass_on_fault(self, fault: IR) -> None:
        with self.builder.if_then(self.builder.icmp_signed("!=", fault, I32(0)), likely=False):
            self.builder.ret(fault)

    def _exit_unless(self, condition: IR, fault: int) -> None:
        if fault not in self._exits:
            self._exits[fault] = self.new_block()
            ir.IRBuilder(self._exits[fault]).ret(I32(fault))
        onward = self.new_block()
        branch = self.builder.cbranch(condition, onward, self._exits[fault])
        branch.set_metadata("prof", self.unit.likely)
        self.resume(onward)

    def toss_up(self, condition: IR, yes: IR, no: IR) -> IR:
        """A select that LLVM must not turn into a branch, which would often be guessed wrong."""
        chosen = self.builder.select(condition, yes, no)
        chosen.set_metadata("unpredictable", self.unit.module.add_metadata([]))
        return chosen

    def split(self, condition: IR) -> tuple[Any, Any]:
        blocks = self.new_block(), self.new_block()
        self.builder.cbranch(condition, *blocks)
        return blocks

    def only_if(self, condition: IR, body: Callable[[], object]) -> None:
        inside, after = self.split(condition)
        self.resume(inside)
        with suppress(DeadEnd):
            body()
            self.builder.branch(after)
        self.resume(after)

    def count(
        self,
        goes_on: Callable[[IR], IR],
        body: Callable[[IR], object],
        start: IR = None,
        step: int = 1,
    ) -> None:
        """`for (index = start; goes_on(index); index += step) body(index)`."""
        builder, counter = self.builder, self.local(I64)
        self.write(I64(0) if start is None else start, counter)
        head = self.new_block()
        builder.branch(head)
        self.resume(head)
        index = self.read(I64, counter)
        inside, after = self.split(goes_on(index))
        self.resume(inside)
        with suppress(DeadEnd):
            body(index)
            self.write(builder.add(index, I64(step), flags=["nsw"]), counter)
            builder.branch(head)
        self.resume(after)

    def repeat(self, times: IR, body: Callable[[IR], object]) -> None:
        self.count(lambda index: self.builder.icmp_signed("<", index, times), body)


def define_function(unit: Unit, name: str, arguments: Sequence[Any]) -> Any:
    shape = ir.FunctionType(I32, [POINTER, POINTER, POINTER, *arguments])
    function = ir.Function(unit.module, shape, unit.module.get_unique_name(name))
    function.scope = Names(unit.effort, len(function.args))
    return function


def write_function(unit: Unit, function: Any, key: Any, body: Callable[[Code], None]) -> Code:
    """Write the body again until the types of its loops' variables stand still."""
    while True:
        function.blocks.clear()
        code = Code(unit, function, key)
        try:
            with suppress(DeadEnd):
                body(code)
                code.builder.ret(I32(0))
                unit.finishing.add(key)
        except Unsupported:
            if not code.is_stale:
                raise
        if not code.is_stale:
            if code.needs_spills and unit.refusals is None:
                spill_shared_values(function)
            return code
