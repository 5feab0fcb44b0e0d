"""Going on past a statement that does not compile, so that `check` can list every one.

The code that such a pass writes is never run.
"""

import ast
from collections.abc import Callable
from contextlib import suppress
from typing import Protocol

from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import Edge, Loop, Variables
from outplay.compiler.syntax.frames.scopes import stored_names
from outplay.compiler.types.catalog import UNKNOWABLE, Value
from outplay.compiler.unsupported import Unsupported


class Frame(Protocol):
    code: Code
    variables: Variables
    loops: list[Loop]
    returns: list[Edge]

    def run(self, block: list[ast.stmt]) -> None: ...

    def here(self, result: Value | None = None) -> Edge: ...


def run_or_note(frame: Frame, statement: ast.stmt, run: Callable[[ast.stmt], None]) -> None:
    code, variables, depth = frame.code, dict(frame.variables), len(frame.loops)
    try:
        run(statement)
        return
    except Unsupported as problem:
        if problem.construct != UNKNOWABLE.construct and not code.is_stale:
            code.unit.note_refusal(problem)
    del frame.loops[depth:]
    code.resume(code.new_block())
    unknown = variables | dict.fromkeys(stored_names([statement]), Value(UNKNOWABLE))
    for block in (getattr(statement, "body", []), getattr(statement, "orelse", [])):
        frame.variables = dict(unknown)
        frame.loops.append(Loop())
        with suppress(DeadEnd):
            frame.run([] if isinstance(statement, ast.FunctionDef | ast.ClassDef) else block)
        frame.loops.pop()
        code.resume(code.new_block())
    frame.variables = unknown
    if isinstance(statement, ast.Return):
        frame.returns.append(frame.here(Value(UNKNOWABLE)))
        raise DeadEnd
