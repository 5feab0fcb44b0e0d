"""Short names for LLVM's types, and declarations."""

from typing import Any

from llvmlite import ir

from outplay.native.forms import FLOAT_HOOKS

I1, I8, I32, I64, I128 = (ir.IntType(bits) for bits in (1, 8, 32, 64, 128))
F32, F64 = ir.FloatType(), ir.DoubleType()
POINTER = ir.PointerType()

IR = Any
"""An LLVM value."""


def declare(module: Any, name: str, result: Any, *arguments: Any, variadic: bool = False) -> Any:
    if name not in module.globals:
        ir.Function(module, ir.FunctionType(result, arguments, var_arg=variadic), name)
    return module.globals[name]


def hook_function(module: Any, hook: str) -> Any:
    """An empty function in the form that the table of rules holds."""
    return declare(module, f"hook.{hook}", F64 if hook in FLOAT_HOOKS else I64, POINTER, *[I64] * 3)
