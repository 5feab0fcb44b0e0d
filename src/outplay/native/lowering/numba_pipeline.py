"""From one Python function to LLVM text, by only those of Numba's passes that this needs.

`numba.cfunc` would also optimise and load each function. That is wasted, since they are optimised
together once they are linked, and it would double the time of a build.
"""

import gc
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba.core import compiler, typed_passes, untyped_passes
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.compiler_machinery import PassManager
from numba.core.registry import cpu_target

_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    untyped_passes.IRProcessing,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class _Pipeline(compiler.CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        passes = PassManager("outplay")
        for each in _PASSES:
            passes.add_pass(each)
        passes.finalize()
        return [passes]


class _Listing(JITCodeLibrary):  # type: ignore[misc]
    """A library that only keeps the text of what it is given."""

    def __init__(self) -> None:
        super().__init__(cpu_target.target_context.codegen(), "outplay")
        self.texts: list[str] = []

    def add_ir_module(self, module: Any) -> None:
        self.texts.append(str(module))

    def add_linking_library(self, library: Any) -> None:
        """Numba's own code for a function such as `min`, which many methods will bring along."""
        module = llvm.parse_assembly(library.get_llvm_str())
        for item in (*module.functions, *module.global_variables):
            if not item.is_declaration:
                item.linkage = "weak_odr"
        self.texts.append(str(module))


def llvm_texts(function: Callable[..., Any], signature: Any, symbol: str) -> list[str]:
    """Modules to be linked, in which `symbol` is this function, called as in C."""
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.error_model = False, "numpy"
    contexts, listing = (cpu_target.typing_context, cpu_target.target_context), _Listing()
    with global_compiler_lock, _jit_enabled(), _collector_paused():
        pipeline = _Pipeline(*contexts, listing, signature.args, signature.return_type, flags, {})
        compiled = pipeline.compile_extra(function)
    return [_c_wrapper(compiled.target_context, compiled.fndesc, symbol), *listing.texts]


def _c_wrapper(context: Any, described: Any, symbol: str) -> str:
    """Numba's functions also return whether they raised, which the engine's never do."""
    module, result, arguments = context.create_module(symbol), described.restype, described.argtypes
    shape = context.call_conv.get_function_type(result, arguments)
    inner = ir.Function(module, shape, described.llvm_func_name)
    shape = ir.FunctionType(context.get_value_type(result), map(context.get_value_type, arguments))
    outer = ir.Function(module, shape, symbol)
    builder = ir.IRBuilder(outer.append_basic_block())
    builder.ret(context.call_conv.call_function(builder, inner, result, arguments, outer.args)[1])
    return str(module)


@contextmanager
def _jit_enabled() -> Iterator[None]:
    """Whoever sets NUMBA_DISABLE_JIT to debug their own code still needs an engine."""
    disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
    try:
        yield
    finally:
        numba.config.DISABLE_JIT = disabled


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Numba makes so many objects that looking for cycles would take a tenth of its time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
