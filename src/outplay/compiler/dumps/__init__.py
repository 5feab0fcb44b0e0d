"""What the compiler made of a game, as text beside the user's lines: `outplay check --dump`."""

import contextlib
from typing import Any, NamedTuple

from outplay.compiler.driver import choice, precedents
from outplay.compiler.driver.translation import Translation
from outplay.compiler.dumps import instructions, layouts, sources
from outplay.compiler.hooks.program import Program
from outplay.compiler.unsupported import CompilerBug, Unsupported

_WRITERS = {
    "types": sources.with_types,
    "layout": layouts.of_position,
    "llvm": instructions.llvm,
    "asm": instructions.assembly,
}
_NEED_WHOLE_CODE = ("llvm", "asm")


class Dump(NamedTuple):
    text: str
    problem: Unsupported | None
    """Why the rules do not compile. The text then has what was inferred before that."""


def dump(game: Any, kind: str) -> Dump:
    # Only a real build shows which of the compiler's guesses this game proves wrong.
    outcome = choice.attempt(game)
    wide, problem = (outcome.wide, None) if isinstance(outcome, Program) else (frozenset(), outcome)
    is_unfinished = problem and kind in _NEED_WHOLE_CODE
    if is_unfinished or isinstance(problem, CompilerBug) or choice.is_opaque(game):
        return Dump("", problem)
    variety = None if problem else precedents.variety(game, choice.precedents_of(game), wide)
    translation = Translation(game, wide, variety, keeps_listing=True)
    with contextlib.suppress(Unsupported) if problem else contextlib.nullcontext():
        translation.run()
    return Dump("\n".join(_WRITERS[kind](translation.unit)).strip("\n"), problem)
