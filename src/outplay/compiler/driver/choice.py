"""Chooses between compiled rules and callbacks for a position, and remembers why."""

import logging
import sys
from collections import OrderedDict, deque
from dataclasses import dataclass, field
from typing import Any, Literal

from outplay.compiler.codegen.unit import Check
from outplay.compiler.driver import building, precedents
from outplay.compiler.driver.refusals import Refusal
from outplay.compiler.fallback.callbacks import CallbackRules
from outplay.compiler.fallback.replay import replay
from outplay.compiler.hooks.move_codecs import TOO_WIDE
from outplay.compiler.hooks.program import Blueprint, NativeRules, Program
from outplay.compiler.reading import source
from outplay.compiler.unsupported import NoSource, Randomness, Unsupported
from outplay.contract.guards import isolation
from outplay.errors import CompileError
from outplay.native import machine_code
from outplay.native.binding import Binding
from outplay.native.forms import HOOKS
from outplay.native.rules import NO_FAULT

Mode = bool | Literal["auto"]

MAX_CLASSES = 64
MAX_VARIANTS = 16


@dataclass
class _Known:
    """What has been tried for one class."""

    programs: list[Program] = field(default_factory=list)
    """The faster ones first, which are those for one game alone."""
    blueprints: deque[Blueprint] = field(default_factory=lambda: deque(maxlen=MAX_VARIANTS))
    refusals: deque[Refusal] = field(default_factory=lambda: deque(maxlen=MAX_VARIANTS))
    has_been_told: bool = False


_known: OrderedDict[type, _Known] = OrderedDict()


def _known_of(game: Any) -> _Known:
    known = _known.get(type(game))
    if known is None:
        with machine_code.COMPILING:
            known = _known.setdefault(type(game), _Known())
            if len(_known) > MAX_CLASSES:
                _known.popitem(last=False)
    return known


def choose(game: Any, mode: Mode) -> Program | None:
    """The compiled rules for this position. None if it is to run as Python."""
    if mode is False:
        return None
    outcome = attempt(game)
    if isinstance(outcome, Program):
        return outcome
    fall_back(game, mode, outcome)
    return None


def recall(game: Any) -> Program | Unsupported | None:
    """What `attempt` would give, if that needs no compiling."""
    if is_opaque(game):
        return attempt(game)
    known = _known.get(type(game))
    return _recall(known, game) if known else None


def bind(game: Any, program: Program | None) -> Binding:
    return NativeRules(game, program) if program else CallbackRules(game, is_search=True)


def attempt(game: Any) -> Program | Unsupported:
    if is_opaque(game):
        return Unsupported(
            f"a game of {game._outplay_library}", "write its rules as an outplay.Game"
        )
    known = _known_of(game)
    if found := _recall(known, game):
        return found
    with machine_code.COMPILING:
        if found := _recall(known, game):
            return found
        try:
            program = building.build(game, *known.blueprints)
        except Refusal as refusal:
            known.refusals.appendleft(refusal)
            return refusal.problem
        known.blueprints.appendleft(program.blueprint)
        latest = [program, *known.programs][:MAX_VARIANTS]
        known.programs = sorted(latest, key=lambda each: each.blueprint.use.is_general)
        return program


def precedents_of(game: Any) -> list[Blueprint]:
    return precedents.relatives(game, list(_known_of(game).blueprints))


def is_opaque(game: Any) -> bool:
    """Whether its rules are a library's own, with no line that the user could change."""
    return hasattr(game, "_outplay_library") and not hasattr(game, "_outplay_adapts")


def _recall(known: _Known, game: Any) -> Program | Unsupported | None:
    for program in known.programs:
        if fitted := program.fitted_to(game):
            return fitted
    for refusal in list(known.refusals):
        if refusal.assumptions.hold_for(game):
            return refusal.problem
    return None


def fall_back(game: Any, mode: Mode, problem: Unsupported) -> None:
    name = type(game).__name__
    if mode is True:
        raise CompileError(f"{name} cannot run as native code, and compile=True.\n  {problem}")
    if isinstance(problem, NoSource) and getattr(sys, "frozen", False):
        raise CompileError(  # a window has nowhere to show a notice
            f"This application carries neither the source of {name} nor compiled rules that suit "
            f"this position. Build it with what `outplay export {type(game).__module__}:{name} "
            "--to python` writes, or with the source. With compile=False they run as Python."
        )
    known = _known_of(game)
    if not known.has_been_told and not is_opaque(game):
        known.has_been_told = True
        logging.getLogger("outplay").warning(
            f"outplay: {name} runs as Python, which is far slower. A timed search sees less, and "
            "the levels above easy are weaker: expert gets 4,901 nodes in place of 200,000, and "
            f"696 simulations in place of 25,000.\n  {problem}"
        )


def recover(game: Any, mode: Mode, binding: NativeRules) -> Program | None:
    """After a fault: raise what Python raises there, or else choose the rules to go on with."""
    if binding.rules.fault == NO_FAULT:  # a root move had no code
        fall_back(game, mode, building.problem_at(Check(TOO_WIDE, source.class_place(game))))
        return None
    program, rules = binding.program, binding.rules
    check = program.checks[rules.fault]
    if check.refusal:
        codes, is_random = rules.trail[: rules.fault_ply], check.refusal is Randomness
        isolation.try_line(game, lambda: binding.follow(game, codes)[0], is_random)
    replay(game, binding)
    if building.widen(game, program, check):
        with machine_code.COMPILING:
            known = _known_of(game)
            known.programs = [each for each in known.programs if each.key != program.key]
        return choose(game, mode)
    fall_back(game, mode, building.problem_at(check, HOOKS[binding.rules.fault_hook]))
    return None
