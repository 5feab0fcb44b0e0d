"""From a position to a `Program`: recall it; or translate, then load or compile and compare."""

import json
import logging
from typing import TYPE_CHECKING, Any

from outplay.compiler.codegen.unit import Check
from outplay.compiler.driver import comparison, shipped, warm_start
from outplay.compiler.hooks.program import EXPORTS, Blueprint, Program, digest_of
from outplay.compiler.reading.assumptions import Assumptions
from outplay.compiler.reading.source import class_place
from outplay.compiler.unsupported import CompilerBug, Unsupported
from outplay.native import cache, machine_code

if TYPE_CHECKING:
    from outplay.compiler.driver.translation import Translation

# An entry of the cache is object code, or else the advice to widen these names and try again.
_WIDEN = b"widen "


class Refusal(Exception):
    """Rules that do not compile, and what that verdict rests on."""

    def __init__(self, problem: Unsupported, translation: "Translation") -> None:
        super().__init__(problem)
        self.problem = problem
        self.problem.place = problem.place or class_place(translation.game)
        self.assumptions: Assumptions = translation.unit.assumptions
        self.fields = translation.use.read.keys() | translation.use.written


def build(game: Any) -> Program:
    return _recall(game) or _finish_shipped(game) or _translate(game)


def _recall(game: Any) -> Program | None:
    for blueprint, assumptions in warm_start.candidates(game):
        entry = _entry(blueprint.key)
        if entry and not entry.startswith(_WIDEN):
            program = Program(blueprint, entry, assumptions, {})
            if program.suits(game):
                return program
    return None


def _finish_shipped(game: Any) -> Program | None:
    """Rules that the build translated need only LLVM's last steps, and the comparison."""
    for blueprint, assumptions, bitcode in shipped.candidates(game):
        blueprint = blueprint._replace(key=cache.key_for(blueprint.key))
        entry = _entry(blueprint.key)
        if entry and entry.startswith(_WIDEN):
            continue
        code = entry or _compile(game, bitcode)
        program = Program(blueprint, code, assumptions, {})
        if not program.suits(game):
            continue
        if not entry:
            try:
                comparison.compare(game, program)
            except Exception:  # a translation finds the remedy, or reports it properly
                continue
            cache.write(blueprint.key, code)
        warm_start.save(game, blueprint, assumptions)
        return program
    return None


def _compile(game: Any, module: str | bytes) -> bytes:
    logging.getLogger("outplay").info(f"outplay: compiling the rules of {type(game).__name__}.")
    return machine_code.build(machine_code.parse(module), EXPORTS)


def _entry(key: str) -> bytes | None:
    return _wider.get(key) or cache.read(key)


def _translate(game: Any) -> Program:
    from outplay.compiler.driver.translation import Translation  # most of the compiler

    wide: frozenset[str] = frozenset()
    while True:
        translation = Translation(game, wide)
        try:
            outcome = _build(game, translation)
        except Unsupported as problem:
            raise Refusal(problem, translation) from None
        except Exception as error:
            raise Refusal(CompilerBug.of(error), translation) from error
        if isinstance(outcome, Program):
            unit = translation.unit
            if not unit.foreign:
                warm_start.save(game, Blueprint.of(unit, outcome.key), unit.assumptions)
            return outcome
        wide = outcome


def _build(game: Any, translation: "Translation") -> Program | frozenset[str]:
    unit = translation.run()
    text = str(unit.module)
    key = cache.key_for(digest_of(unit, text))
    entry = _entry(key)
    if entry and entry.startswith(_WIDEN):
        return frozenset(json.loads(entry.removeprefix(_WIDEN)))
    if entry:
        return Program.of(unit, entry, key)

    code = _compile(game, text)
    program = Program.of(unit, code, key)
    try:
        comparison.compare(game, program, unit.lists_in_any_order)
    except comparison.Fault as fault:
        check = program.checks[fault.code]
        if wider := widen(program, check):
            return wider
        raise problem_at(check, fault.hook) from None
    cache.write(key, code)
    return program


_wider: dict[str, bytes] = {}


def widen(program: Program, check: Check) -> frozenset[str] | None:
    """If this check tests a guess, see that the next build of these rules does without it."""
    if check.widens <= program.wide:
        return None
    wide = program.wide | check.widens
    _wider[program.key] = entry = _WIDEN + json.dumps(sorted(wide)).encode()
    cache.write(program.key, entry)
    return wide


def problem_at(check: Check, hook: str | None = None) -> Unsupported:
    """A check that failed although Python found nothing wrong."""
    advice = next((text for phrase, text in _ADVICE.items() if phrase in check.what), _OTHERWISE)
    problem = (check.refusal or Unsupported)(check.what, check.advice or advice, check.place)
    problem.hook = hook
    return problem


# By a phrase in the name of the check.
_ADVICE = {
    "a move that needs": "make the move smaller: name a square by its number, not by its bit",
    "a history that grows": "append at most a few numbers in each move",
    "scratch memory": "make fewer lists in one call, or loop without building them",
    "127 bits": "keep numbers smaller; mask a hash or a bitboard with `& outplay.bits.FULL`",
    "crossing lines": "use .copy() on the right-hand side",
    "sum of fractions": "add the items in a loop, or .copy() the part before .sum()",
}
_OTHERWISE = "avoid this case, or convert the numbers with int() or float() first"
