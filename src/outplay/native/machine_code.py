"""From an LLVM module to object code for this processor, and from object code to addresses."""

import ctypes
import platform
from collections.abc import Iterable
from functools import cache
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from outplay import forking

COMPILING = forking.lock()
"""Held while anything is compiled, so that two threads do not do the same work."""

_INLINING_THRESHOLD = 1000
_SMALL_THRESHOLD = 5
"""For code whose size matters more than its speed."""
_GENERIC = "x86_64-unknown-unknown"
"""LLVM needs some target's costs. This one promises no system's library, and no extension."""


@cache
def _host() -> tuple[str, str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:
        features = ""
    return llvm.get_process_triple(), llvm.get_host_cpu_name(), features


def target_description() -> str:
    """All that object code depends on, beside its source."""
    return " ".join([*_host(), llvmlite.__version__])


def _target_machine() -> Any:
    triple, cpu, features = _host()
    relocation = "static" if platform.machine().lower() in ("x86_64", "amd64") else "default"
    return llvm.Target.from_triple(triple).create_target_machine(
        cpu=cpu, features=features, opt=3, reloc=relocation, codemodel="jitdefault", jit=True
    )


def parse(code: str | bytes) -> Any:
    """A module from its text or its bitcode."""
    return llvm.parse_assembly(code) if isinstance(code, str) else llvm.parse_bitcode(code)


def internalise(module: Any, exports: Iterable[str]) -> None:
    exported = set(exports)
    for item in (*module.functions, *module.global_variables):
        if not item.is_declaration and item.name not in exported:
            item.linkage = "internal"


def optimise(module: Any, exports: Iterable[str], machine: Any, **tuning: int) -> None:
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    module.verify()
    internalise(module, exports)
    options = llvm.create_pipeline_tuning_options(speed_level=3)
    options.inlining_threshold = _INLINING_THRESHOLD
    for name, value in tuning.items():
        setattr(options, name, value)
    passes = llvm.create_pass_builder(machine, options)
    passes.getModulePassManager().run(module, passes)


def keep_small(function: Any) -> None:
    for attribute in () if function.is_declaration else ("minsize", "optsize"):
        function.add_function_attribute(attribute)


def portable_bitcode(module: Any, exports: Iterable[str], is_small: bool = False) -> bytes:
    """Inline and simplify, which is most of the work. What depends on the processor is left."""
    llvm.initialize_all_targets()
    generic = llvm.Target.from_triple(_GENERIC).create_target_machine()
    later = "loop_unrolling", "loop_interleaving", "loop_vectorization", "slp_vectorization"
    threshold = _SMALL_THRESHOLD if is_small else _INLINING_THRESHOLD
    for function in module.functions if is_small else ():
        keep_small(function)
    optimise(module, exports, generic, inlining_threshold=threshold, **dict.fromkeys(later, False))
    module.triple = module.data_layout = ""
    return bytes(module.as_bitcode())


def emit(module: Any) -> bytes:
    """Object code for `portable_bitcode` as it stands, in a third of `build`'s time."""
    machine = _target_machine()
    module.triple, module.data_layout = machine.triple, str(machine.target_data)
    return bytes(machine.emit_object(module))


def build(module: Any, exports: Iterable[str]) -> bytes:
    machine = _target_machine()
    optimise(module, exports, machine)
    return bytes(machine.emit_object(module))


def assembly(module: Any, exports: Iterable[str]) -> str:
    """What `build` gives, as text."""
    machine = _target_machine()
    optimise(module, exports, machine)
    return str(machine.emit_assembly(module))


def provide(name: str, function: Any) -> None:
    """Let object code call this ctypes function by name."""
    llvm.add_symbol(name, ctypes.cast(function, ctypes.c_void_p).value)


class Library:
    """Object code in memory. Its addresses are valid while this object lives."""

    def __init__(self, code: bytes) -> None:
        self._engine = llvm.create_mcjit_compiler(parse(""), _target_machine())
        self._engine.add_object_file(llvm.ObjectFileRef.from_data(code))
        self._engine.finalize_object()

    def address(self, name: str) -> int:
        """Zero if there is no such function."""
        return int(self._engine.get_function_address(name))
