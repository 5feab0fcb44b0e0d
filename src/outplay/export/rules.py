"""A game's rules as LLVM text, with the hooks that only an export has."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.heap import Room
from outplay.compiler.codegen.memory import in_memory, store
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.codegen.words import integer
from outplay.compiler.driver import precedents, shipped
from outplay.compiler.driver.translation import Translation
from outplay.compiler.hooks import secrets
from outplay.compiler.hooks.writer import HookWriter, Step
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading import source
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.calling.game_calls import SELF, call_hook
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import RNG, Deferred, Int, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.traversal import holds
from outplay.compiler.unsupported import Unsupported
from outplay.native import rules as abi
from outplay.native.forms import HOOKS

DESCRIBE, LABEL, MOVER, RANKS = "move_value", "format_move", "mover", "ranks"
PICTURES, TEXTS = ("outplay_picture", "outplay_view_picture"), ("__str__", "outplay_view")
"""Of the whole position, and as one player sees it."""
DRAWINGS = dict(zip((*PICTURES, *TEXTS), ("picture", "view_picture", "text", "view"), strict=True))
"""With the host's call for each."""
VIEWS = PICTURES[1], TEXTS[1]
SHOWING = (LABEL, *DRAWINGS)
"""The page can do without these."""
_IN_THE_TABLE = sorted(HOOKS, key=lambda hook: getattr(abi.Rules, f"{hook}_hook").offset)


class Wishes(NamedTuple):
    """What a translation is asked for. An export changes it until the rules pass its games."""

    room: Room
    keyed: frozenset[str]
    """The attributes that tell positions apart in Python's searches."""
    showing: tuple[str, ...] = ()
    shortlists: tuple[Callable[..., Any], ...] = ()
    wide: frozenset[str] = frozenset()

    @property
    def hooks(self) -> list[str]:
        """In the order of the export's table of functions."""
        own = (f"shortlist{n}" for n in range(len(self.shortlists)))
        usual = ("play" if hook == "play_once" else hook for hook in _IN_THE_TABLE)
        return [*usual, DESCRIBE, *SHOWING, MOVER, RANKS, *own]


class Rules(NamedTuple):
    unit: Unit
    wishes: Wishes
    answers: dict[str, Any]
    """The type of what each hook leaves at the address that it returns."""


def translate(game: Any, wishes: Wishes) -> Rules:
    """It takes nothing from the cache, so that the result depends on the game alone."""
    translation = _Translation(game, wishes)
    try:
        unit = translation.run()
    except Unsupported as problem:
        if problem.hook in SHOWING or not translation.use.is_general:
            raise
        return translate(game, wishes._replace(wide=precedents.step_back(wishes.wide)))
    shipped.require_self_contained(unit)
    return Rules(unit, wishes, translation.answers)


class _Translation(Translation):
    def __init__(self, game: Any, wishes: Wishes) -> None:
        super().__init__(game, wishes.wide, precedents.variety(game, [], wishes.wide))
        self._wishes = wishes
        self.answers: dict[str, Any] = {}

    def _writer(self) -> HookWriter:
        self.unit.room, fields = self._wishes.room, self.unit.layout
        fields.ignored |= {x for x in fields.cells if x.partition(".")[0] not in self._wishes.keyed}
        return _Writer(self.unit, self._wishes, self.answers)


class _Writer(HookWriter):
    def __init__(self, unit: Unit, wishes: Wishes, answers: dict[str, Any]) -> None:
        super().__init__(unit)
        self._wishes, self._answers = wishes, answers

    def plan(self) -> list[tuple[str, Step]]:
        *usual, key = super().plan()
        lists: Sequence[tuple[str, Step]] = [
            (f"shortlist{n}", partial(self._shortlist, function))
            for n, function in enumerate(self._wishes.shortlists)
        ]
        answers = [(x, partial(self._answer, x)) for x in (DESCRIBE, *self._wishes.showing)]
        ranks = [(RANKS, secrets.write_ranks)] * bool(self.unit.secrets)
        return [
            *usual,
            *ranks,
            *lists,
            *answers,
            (MOVER, lambda code, *_: self.mover(code).ir),
            key,
        ]

    def write(self, hook: str, step: Step) -> None:
        super().write(hook, step)
        if hook in SHOWING and hook in self._impure and self.unit.layout.boxed:
            raise Unsupported(f"{hook}(), which changes the position", "let it only read")

    def _answer(self, hook: str, code: Code, stack: IR, packed: IR, _: IR) -> IR:
        if hook in DRAWINGS:
            given = [integer(code, packed, Int(0, self.players - 1))] if hook in VIEWS else []
        else:
            given = [self._unpack(code, packed)]
        value = in_memory(code, given[0] if hook == DESCRIBE else call_hook(code, hook, *given))
        if holds(value.type, Deferred):
            raise Unsupported(f"an iterator that {hook}() returns", "make it a list", code.place)
        self._answers[hook] = value.type
        store(code, value, address := code.allocate(I64(layout.size_of(value.type))))
        return code.builder.ptrtoint(address, I64)

    def _shortlist(self, function: Any, code: Code, stack: IR, *_: IR) -> IR:
        builder, counter = code.builder, code.local(I64)
        code.write(I64(0), counter)

        def add(move: Value) -> None:
            packed, count = self.pack(code, move), code.read(I64, counter)
            code.check(
                builder.icmp_unsigned("<", count, I64(self.unit.room.moves)), "too many moves"
            )
            code.write(packed, code.word_at(stack, count))
            code.write(builder.add(count, I64(1)), counter)

        callee, code.place = functions.callee_of(code, function), source.place_of(function)
        functions.for_each_result(code, callee, (SELF, Value(RNG)), order.Indifferent(add))
        return code.read(I64, counter)
