"""From a position to a `Program`: recall it; or translate, then load or compile and compare."""

import contextlib
import itertools
import json
import logging
from typing import TYPE_CHECKING, Any

from outplay.compiler.codegen.unit import Check
from outplay.compiler.driver import comparison, precedents, shipped, warm_start
from outplay.compiler.driver.refusals import Refusal
from outplay.compiler.hooks.program import EXPORTS, Blueprint, Program, digest_of
from outplay.compiler.unsupported import CompilerBug, Unsupported
from outplay.native import cache, machine_code

if TYPE_CHECKING:
    from outplay.compiler.driver.translation import Translation

# An entry of the cache is object code, or else the advice to widen these names and try again.
_WIDEN = b"widen "


def build(game: Any, *earlier: Blueprint) -> Program:
    """Raises `Refusal`. The `earlier` programs of its class may not be in the cache."""
    found = (
        _recall(game, is_general=False) or _finish_shipped(game) or _recall(game, is_general=True)
    )
    if found:
        return found
    if refusal := warm_start.refusal(game):
        raise refusal
    known = itertools.chain(earlier, warm_start.blueprints(game), shipped.blueprints(game))
    return _translate(game, *precedents.relatives(game, known))


def _recall(game: Any, is_general: bool) -> Program | None:
    for blueprint, assumptions in warm_start.candidates(game, is_general):
        if not (entry := _entry(blueprint.key)) or entry.startswith(_WIDEN):
            continue
        if program := Program(blueprint, entry, assumptions, {}).fitted_to(game):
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
        if not (program := Program(blueprint, code, assumptions, {}).fitted_to(game)):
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


def _translate(game: Any, *earlier: Blueprint) -> Program:
    from outplay.compiler.driver.translation import Translation  # most of the compiler

    wide = frozenset[str]().union(*map(_learnt_since, earlier))
    varied = frozenset[str]()
    while True:
        translation = Translation(game, wide, precedents.variety(game, earlier, wide))
        varied |= translation.use.varied
        try:
            outcome = _build(game, translation)
        except Exception as error:
            problem = error if isinstance(error, Unsupported) else CompilerBug.of(error)
            if not translation.use.is_general:
                refusal = Refusal.of(problem, translation.unit, varied)
                warm_start.save_refusal(game, refusal, translation.unit.sample(), varied)
                raise refusal from None
            outcome = precedents.step_back(wide)
        if isinstance(outcome, Program):
            if not translation.unit.foreign:
                warm_start.save(game, outcome.blueprint, translation.unit.assumptions)
            return outcome
        wide = outcome


def _learnt_since(blueprint: Blueprint) -> frozenset[str]:
    entry = _entry(blueprint.key)
    return _advice_in(entry) if entry and entry.startswith(_WIDEN) else blueprint.wide


def _advice_in(entry: bytes) -> frozenset[str]:
    return frozenset(json.loads(entry.removeprefix(_WIDEN)))


def _build(game: Any, translation: "Translation") -> Program | frozenset[str]:
    unit = translation.run()
    text = str(unit.module)
    key = cache.key_for(digest_of(unit, text))
    entry = _entry(key)
    if entry and entry.startswith(_WIDEN):
        return _advice_in(entry)
    if entry:
        return Program.of(unit, entry, key)

    code = _compile(game, text)
    program = Program.of(unit, code, key)
    try:
        comparison.compare(game, program, unit.lists_in_any_order)
    except comparison.Fault as fault:
        check = program.checks[fault.code]
        if wider := widen(game, program, check):
            return wider
        raise problem_at(check, fault.hook) from None
    cache.write(key, code)
    return program


_wider: dict[str, bytes] = {}
_hopeless: set[tuple[str, Check]] = set()
_OF_ROOM = ("a move that needs", "scratch memory")


def widen(game: Any, program: Program, check: Check) -> frozenset[str] | None:
    """If this check tests a guess, see that the next build of these rules does without it."""
    if not check.widens <= program.wide:
        wide = program.wide | check.widens
    elif program.blueprint.use.is_general and _may_come_of_generality(game, program, check):
        wide = precedents.step_back(program.wide)
    else:
        return None
    _wider[program.key] = entry = _WIDEN + json.dumps(sorted(wide)).encode()
    cache.write(program.key, entry)
    return wide


def _may_come_of_generality(game: Any, program: Program, check: Check) -> bool:
    """A line may compile only with a constant, such as the length of a tuple that it unpacks."""
    from outplay.compiler.driver.translation import Translation

    if check.refusal and (program.key, check) not in _hopeless:
        with machine_code.COMPILING, contextlib.suppress(Unsupported):
            if check not in Translation(game, program.wide).run().checks:
                return True
        _hopeless.add((program.key, check))
    return not check.refusal and any(phrase in check.what for phrase in _OF_ROOM)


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
