"""Float operators. Where Python would raise, or give a complex number, a check fails."""

import math

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations.numbers.integers import ZERO_DIVISOR
from outplay.compiler.types.llvm import F32, F64, IR, declare


def intrinsic(code: Code, name: str, *arguments: IR) -> IR:
    return code.call(f"llvm.{name}.f64", F64, *arguments)


def library_call(code: Code, name: str, *arguments: IR) -> IR:
    """The C library's function, which is the one that Python calls. LLVM must not rewrite it."""
    callee = declare(code.unit.module, name, F64, *[F64] * len(arguments))
    callee.attributes.add("nobuiltin")
    return code.builder.call(callee, arguments)


def is_finite(code: Code, number: IR) -> IR:
    return code.builder.fcmp_ordered("<", intrinsic(code, "fabs", number), F64(math.inf))


def is_nan(code: Code, number: IR) -> IR:
    return code.builder.fcmp_unordered("uno", number, number)


def require_not_nan(code: Code, number: IR, what: str) -> None:
    code.check(code.builder.not_(is_nan(code, number)), what)


def to_single(code: Code, number: IR) -> IR:
    """Round to the nearest float32."""
    return code.builder.fpext(code.builder.fptrunc(number, F32), F64)


def _require_divisor(code: Code, divisor: IR) -> None:
    code.check(code.builder.fcmp_unordered("!=", divisor, F64(0.0)), ZERO_DIVISOR)


def divide(code: Code, a: IR, b: IR) -> IR:
    _require_divisor(code, b)
    return code.builder.fdiv(a, b)


def _divide_down(code: Code, a: IR, b: IR) -> tuple[IR, IR]:
    """The remainder takes the divisor's sign, and the quotient is the whole number that fits it."""
    builder, zero = code.builder, F64(0.0)
    _require_divisor(code, b)
    code.check(builder.and_(is_finite(code, a), is_finite(code, b)), "a division of infinity")
    truncated = library_call(code, "fmod", a, b)
    is_whole = builder.fcmp_ordered("==", truncated, zero)
    signs_differ = builder.xor(*(builder.fcmp_ordered("<", each, zero) for each in (truncated, b)))
    is_off = builder.and_(builder.not_(is_whole), signs_differ)
    remainder = builder.select(is_off, builder.fadd(truncated, b), truncated)
    remainder = builder.select(is_whole, intrinsic(code, "copysign", zero, b), remainder)

    rough = builder.fdiv(builder.fsub(a, truncated), b)
    rough = builder.select(is_off, builder.fsub(rough, F64(1.0)), rough)
    below = intrinsic(code, "floor", rough)
    rounds_up = builder.fcmp_ordered(">", builder.fsub(rough, below), F64(0.5))
    quotient = builder.select(rounds_up, builder.fadd(below, F64(1.0)), below)
    signed_zero = intrinsic(code, "copysign", zero, builder.fdiv(a, b))
    return builder.select(builder.fcmp_ordered("==", rough, zero), signed_zero, quotient), remainder


def floor_divide(code: Code, a: IR, b: IR) -> IR:
    return _divide_down(code, a, b)[0]


def modulo(code: Code, a: IR, b: IR) -> IR:
    return _divide_down(code, a, b)[1]


def power(code: Code, a: IR, b: IR) -> IR:
    result = library_call(code, "pow", a, b)
    are_finite = code.builder.and_(is_finite(code, a), is_finite(code, b))
    code.check(
        code.builder.and_(are_finite, is_finite(code, result)), "a power with no finite value"
    )
    return result
