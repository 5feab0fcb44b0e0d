"""The rules, the searches and the interface as one object file."""

import contextlib
from collections.abc import Iterator
from importlib import resources
from typing import Any

import llvmlite.binding as llvm

from outplay.compiler.hooks.program import EXPORTS
from outplay.engine.alphabeta.search import AlphaBeta
from outplay.engine.alphabeta.selective import SelectiveAlphaBeta
from outplay.engine.expectimax.expectimax import Expectimax
from outplay.engine.expectimax.maxn import MaxN
from outplay.engine.ismcts import search as ismcts
from outplay.engine.mcts.search import Thread
from outplay.engine.minimax import Minimax
from outplay.engine.network.evaluator import NetworkEvaluator
from outplay.engine.perft import Perft
from outplay.engine.probe import Probe
from outplay.engine.solver.mtd import Solver
from outplay.engine.standalone import manifest
from outplay.engine.standalone.session import Session
from outplay.export import interface
from outplay.export.manifests import Contents
from outplay.export.rules import Rules
from outplay.export.targets import Target
from outplay.native import bitcode, cache, machine_code

ENTRIES = {
    manifest.PROBE: Probe,
    manifest.PERFT: Perft,
    manifest.UCT: Thread,
    manifest.MINIMAX: Minimax,
    manifest.ALPHABETA: AlphaBeta,
    manifest.SELECTIVE: SelectiveAlphaBeta,
    manifest.SOLVER: Solver,
    manifest.EXPECTIMAX: Expectimax,
    manifest.MAXN: MaxN,
    manifest.ISMCTS: ismcts.Thread,
    manifest.NETWORK: NetworkEvaluator,
}
_WIDEST = 2**23
_SHIFTS = ("__ashlti3", "__lshrti3", "__ashrti3")
_HELPERS = (*_SHIFTS, "__multi3", "memcmp")


def object_code(contents: Contents, programs: list[Rules], target: Target, prefix: str) -> bytes:
    with machine_code.COMPILING:
        entries = {f"search{each}": bitcode.bitcode_of(ENTRIES[each]) for each in contents.searches}
        functions = [f"search{x}" if x in contents.searches else None for x in range(len(ENTRIES))]
        functions += ["read_clock", "report" if target.is_web else None]
        for index, rules in enumerate(programs):
            functions += _hook_names(rules, index)
        own = interface.text(contents, functions, target, prefix)
        session, texts = bitcode.bitcode_of(Session), [str(each.unit.module) for each in programs]
        recipe = cache.sources("export/linking.py", "export/helpers.ll", "native/machine_code.py")
        key = cache.key_for(*recipe, *target, own, session, *entries.values(), *texts)
        if not (code := cache.read(key)):
            machine = target.machine()
            parts = [_entry(session, "session", machine, True)]
            parts += [_entry(each, name, machine, target.is_web) for name, each in entries.items()]
            parts += [_rules(programs[at], text, at, machine) for at, text in enumerate(texts)]
            parts += [] if target.is_windows else [_helpers(target)]
            exported = [prefix + name for name in interface.names(target)]
            cache.write(key, code := _joined(machine_code.parse(own), parts, exported, machine))
        return code


def _joined(whole: Any, parts: list[Any], exported: list[str], machine: Any) -> bytes:
    for module in (whole, *parts):
        module.triple, module.data_layout = machine.triple, str(machine.target_data)
    for module in parts:
        whole.link_in(module)
    machine_code.internalise(whole, [*exported, *_HELPERS])
    whole.verify()
    with _wide_arithmetic_inline():
        return bytes(machine.emit_object(whole))


def _helpers(target: Target) -> Any:
    """What LLVM calls of its own accord. Natively that is only to shift 128 bits in small code."""
    text = resources.files("outplay.export").joinpath("helpers.ll").read_text("utf-8")
    module = machine_code.parse(text)
    for function in () if target.is_web else module.functions:
        if function.name in _SHIFTS:  # the C compiler's own library may have them too
            function.linkage, function.visibility = "weak_odr", "hidden"
        elif not function.is_declaration:
            function.name, function.linkage = f"{function.name}.unused", "internal"
    return module


def _entry(portable: bytes, name: str, machine: Any, is_finished: bool) -> Any:
    """To unroll and vectorise the engine gains nothing in WebAssembly."""
    module = machine_code.parse(portable)
    module.get_function(bitcode.SYMBOL).name = name
    if not is_finished:
        machine_code.optimise(module, [name], machine)
    return module


def _hook_names(rules: Rules, index: int) -> list[str | None]:
    written = rules.unit.module.globals
    return [f"rules{index}.{x}" if f"hook.{x}" in written else None for x in rules.wishes.hooks]


def _rules(rules: Rules, text: str, index: int, machine: Any) -> Any:
    module, searched = machine_code.parse(text), _searched(rules)
    for function in module.functions:
        if function.name not in searched:
            machine_code.keep_small(function)
        if function.name.startswith("hook."):
            function.name = function.name.replace("hook.", f"rules{index}.", 1)
    machine_code.optimise(module, filter(None, _hook_names(rules, index)), machine)
    return module


def _searched(rules: Rules) -> set[str]:
    """The functions that a search may call. The others need not be fast."""
    known = rules.unit.module.globals
    pending = [known[name] for name in EXPORTS if name in known]
    found = {function.name for function in pending}
    for function in pending:
        for each in (
            instruction for block in function.blocks for instruction in block.instructions
        ):
            callee: Any = getattr(each, "callee", None)
            if hasattr(callee, "blocks") and callee.name not in found:
                found.add(callee.name)
                pending.append(callee)
    return found


@contextlib.contextmanager
def _wide_arithmetic_inline() -> Iterator[None]:
    """A 128-bit division or conversion would call a library that only some compilers have."""

    def set_limit(bits: int) -> None:
        for option in ("expand-div-rem-bits", "expand-fp-convert-bits"):
            llvm.set_option("outplay", f"-{option}={bits}")

    set_limit(64)
    try:
        yield
    finally:
        set_limit(_WIDEST)
