"""Times one native hook. A loop in Python would take far longer than the calls that it made."""

import ctypes
import functools
import time
from typing import Any

from outplay.compiler.hooks.program import NativeRules
from outplay.native import machine_code
from outplay.native.forms import FLOAT_HOOKS
from outplay.native.rules import NO_FAULT

CALLS = 50

_LOOP = """
define void @repeat_{result}(ptr %hook, ptr %rules, i64 %a, i64 %b, i64 %times) {{
start:
  br label %loop
loop:
  %done = phi i64 [0, %start], [%next, %loop]
  call {result} %hook(ptr %rules, i64 0, i64 %a, i64 %b)
  %next = add i64 %done, 1
  %goes_on = icmp slt i64 %next, %times
  br i1 %goes_on, label %loop, label %end
end:
  ret void
}}
"""
_RESULTS = ("i64", "double")
_SIGNATURE = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 2, *[ctypes.c_int64] * 3)


@functools.cache
def _library() -> machine_code.Library:
    text = "".join(_LOOP.format(result=result) for result in _RESULTS)
    with machine_code.COMPILING:
        names = [f"repeat_{result}" for result in _RESULTS]
        return machine_code.Library(machine_code.build(machine_code.parse(text), names))


def seconds(binding: NativeRules, position: Any, hook: str, a: int = 0, b: int = 0) -> float | None:
    """For one call on this position. None if the rules stop there."""
    rules, hooks = binding.rules, binding.program.hooks

    def run(hook: str, a: int, b: int, times: int) -> float:
        repeat = _SIGNATURE(_library().address(f"repeat_{_RESULTS[hook in FLOAT_HOOKS]}"))
        start = time.perf_counter()
        repeat(hooks[hook], ctypes.addressof(rules), a, b, times)
        return time.perf_counter() - start

    binding.set_root(position)
    if b:  # it rates the moves up to there
        run("moves", 0, 0, 1)
    if rules.fault != NO_FAULT:
        return None
    once, often = (min(run(hook, a, b, times) for _ in range(3)) for times in (1, 1 + CALLS))
    return max(often - once, 1e-9 * CALLS) / CALLS if rules.fault == NO_FAULT else None
