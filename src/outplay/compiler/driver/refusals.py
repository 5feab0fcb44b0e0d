"""Rules that do not compile, and what that verdict rests on, so that it need not be found again."""

import dis
from types import FunctionType
from typing import TYPE_CHECKING, Any

from outplay.compiler.reading import data, probes, source
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.reading.probes import field_value
from outplay.compiler.unsupported import Unsupported

if TYPE_CHECKING:
    from outplay.compiler.codegen.unit import Unit


class Refusal(Exception):
    def __init__(self, problem: Unsupported, assumptions: Assumptions) -> None:
        super().__init__(problem)
        self.problem, self.assumptions = problem, assumptions

    @classmethod
    def of(cls, problem: Unsupported, unit: "Unit", dealt: frozenset[str]) -> "Refusal":
        """It holds for the game's later positions and other deals, but not for other options."""
        problem.place = problem.place or source.class_place(unit.game)
        varying = dealt | _assigned_outside_init(type(unit.game))
        for name in sorted(unit.use.read.keys() | unit.use.written):
            unit.assumptions.forget(probes.field, name)
            unit.assumptions.read(_outline if name in varying else _option, name)
        return cls(problem, unit.assumptions)


def _outline(game: Any, name: str) -> Any:
    value = field_value(game, name)
    if type(value) in (list, tuple):
        return tuple(sorted({type(item).__name__ for item in value}))
    return type(value)


def _option(game: Any, name: str) -> Any:
    value = field_value(game, name)
    is_scalar = isinstance(value, int | float | range) or data.is_atom(value)
    return value if is_scalar else _outline(game, name)


def _assigned_outside_init(cls: type) -> set[str]:
    methods = [
        member
        for base in cls.__mro__
        for name, member in vars(base).items()
        if isinstance(member, FunctionType) and name not in ("__init__", "__post_init__")
    ]
    codes = [code for method in methods for code in source.nested_code(method.__code__)]
    instructions = (each for code in codes for each in dis.get_instructions(code))
    return {each.argval for each in instructions if each.opname == "STORE_ATTR"}
