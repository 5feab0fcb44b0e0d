"""One pass's LLVM module, with its tables of constants and the list of its checks."""

import copy
from dataclasses import dataclass
from functools import cached_property
from types import ModuleType
from typing import Any

from llvmlite import ir

from outplay.compiler.codegen.effort import Effort
from outplay.compiler.codegen.heap import ROOM
from outplay.compiler.codegen.listing import Listing
from outplay.compiler.reading import data, probes
from outplay.compiler.reading.assumptions import Assumptions, is_data
from outplay.compiler.reading.probes import field_value
from outplay.compiler.reading.samples import Sample
from outplay.compiler.reading.source import MISSING
from outplay.compiler.types.catalog import CLASSES_APART, Instance
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.inferring.inference import Inference
from outplay.compiler.types.layout import OVERREAD, size_of
from outplay.compiler.types.llvm import I8
from outplay.compiler.types.position.field_use import FieldUse, not_set
from outplay.compiler.types.position.fields import PositionLayout
from outplay.compiler.types.position.settings import Setting
from outplay.compiler.types.traversal import within
from outplay.compiler.unsupported import Place, Unsupported
from outplay.contract import hooks
from outplay.contract.hidden.declaration import Secrets
from outplay.native.rules import FIRST_CHECK

MAX_EMBEDDED_TABLE = 4096
"""A table up to this many bytes goes into the code, where LLVM can fold it."""

ARITHMETIC = "*"
"""As `Check.widens`: all arithmetic, and not one field."""

Foreign = dict[Any, tuple[int, Any, list[int]]]
"""Functions of this process: a place in the pool, their owner, and their addresses."""
_LIKELY = (2000, 1)


@dataclass(frozen=True)
class Check:
    """A test in compiled rules. If it fails they stop, and Python takes over."""

    what: str
    place: Place | None
    widens: frozenset[str] = frozenset()
    """The guesses that were wrong if it fails, such as 64 bits for a field or for ARITHMETIC."""
    advice: str = ""
    refusal: type[Unsupported] | None = None
    """Where the check stands in for code that does not compile."""
    is_of_order: bool = False
    """Whether it fails elsewhere, if the order that this line leaves open should come to matter."""
    raises: int | None = None
    """The number of the exception for which it stands, if a caller is to catch that."""


class Unit:
    def __init__(
        self,
        game: Any,
        inference: Inference,
        use: FieldUse,
        layout: PositionLayout,
        wide: frozenset[str],
    ) -> None:
        self.module = ir.Module()
        self.game = game
        self.inference = inference
        self.use = use
        self.layout = layout
        self.assumptions = Assumptions(game)
        self.wide = wide
        inference.joiner.keeps_classes_apart = CLASSES_APART in wide
        self.room = ROOM
        self.effort = Effort()
        self.checks: dict[Check, int] = {}
        self.pool = bytearray()
        """The large tables. They stay out of the code, which would compile slowly with them."""
        self.settings: dict[str, Setting] = {}
        self.foreign: Foreign = {}
        self.functions: dict[Any, Any] = {}
        self.refusals: dict[Place | None, Unsupported] | None = None
        """If all are wanted, and not only the first: one for each line."""
        self.deferred: list[Unsupported] | None = None
        """If refusals may wait until their code is reached: those that do."""
        self.lists_in_any_order = False
        """Whether the moves may come in another order than Python's."""
        self.concealed: frozenset[str] = frozenset()
        """While the key of a view is written: the attributes of objects that it leaves out."""
        self.listing: Listing | None = None
        self.memos: dict[Any, Any] = {}
        self.finishing: set[Any] = set()
        """The keys of the functions and hooks that have a way to their end."""
        self.in_progress: set[Any] = set()
        self._orders: dict[str, bool] = {}
        self._tables: dict[bytes, Any] = {}

    @cached_property
    def likely(self) -> Any:
        """The weights of a check's branch. llvmlite would build them again for each."""
        return self.module.add_metadata(["branch_weights", *map(ir.IntType(32), _LIKELY)])

    def sample(self) -> Sample:
        use = self.use
        elastic = use.boxed | {use.history or ""}
        return Sample.of(
            self.game, use.read.keys() - use.parts, use.written, elastic, self.assumptions
        )

    def setting(self, name: str, cell: Cell) -> Setting:
        if name not in self.settings:
            self.settings[name] = Setting(cell, len(self.pool))
            size = size_of(cell.type) + OVERREAD
            self.pool += bytes(size + -size % 64)
        return self.settings[name]

    @property
    def secrets(self) -> Secrets:
        return Secrets.of(*self.assumptions.read(probes.secrets))

    def constant_field(self, name: str) -> Any:
        value = field_value(self.game, name)
        if value is MISSING:
            self.assumptions.read(probes.field, name)
            raise not_set(name)
        if (
            is_data(value)
            or data.is_atom(value)
            or callable(value)
            or isinstance(value, ModuleType)
        ):
            return self.assumptions.read(probes.field, name)
        # Nothing can be done with any other object, but to see that it is not None.
        self.assumptions.read(probes.field_type, name)
        return value

    def keeps_set_order(self, name: str) -> bool:
        """Whether the sets in a constant field have one order in all copies of the position."""
        if name in self.settings:
            return False
        if name not in self._orders:
            first, *others = (probes.set_orders(game, name) for game in _copies(self.game))
            self._orders[name] = bool(others) and all(other == first for other in others)
            if self._orders[name]:
                self.assumptions.read(probes.set_orders, name)
        return self._orders[name]

    def require_fixed_objects(self, table_layout: Any) -> None:
        for member in within(table_layout):
            if isinstance(member, Instance):
                raise copy.copy(self.inference.objects.oddities.get(member.kind)) or Unsupported(
                    f"{member.noun} outside the game, where others of its class change or are "
                    "compared by identity",
                    "make the class a frozen dataclass or an Enum, and compare with ==",
                )

    def note_refusal(self, problem: Unsupported) -> None:
        assert self.refusals is not None
        self.refusals.setdefault(problem.place, problem)

    def fault_code(self, check: Check) -> int:
        return self.checks.setdefault(check, FIRST_CHECK + len(self.checks))

    def table(self, packed: bytes) -> Any:
        """A global that holds these bytes, or else their offset in the pool."""
        if packed not in self._tables:
            if len(packed) > MAX_EMBEDDED_TABLE:
                self._tables[packed] = len(self.pool)
                self.pool += packed + bytes(-len(packed) % 64)
            else:
                self._tables[packed] = self._embed(packed)
        return self._tables[packed]

    def _embed(self, packed: bytes) -> Any:
        contents = ir.Constant(ir.ArrayType(I8, len(packed)), bytearray(packed))
        table = ir.GlobalVariable(self.module, contents.type, f"table.{len(self._tables)}")
        table.initializer, table.global_constant, table.align = contents, True, 16
        table.type = ir.PointerType()
        return table


def _copies(game: Any) -> list[Any]:
    """The game, then its copies. The rules may call `deepcopy`, which reorders a set."""
    try:
        copies = hooks.copy_of(game), copy.deepcopy(game)
    except TypeError:
        return [game]
    return [game, *copies, *map(hooks.copy_of, copies)]
