"""`:=` in a comprehension, which assigns to a variable of the function around it."""

import ast
from collections.abc import Iterable

from outplay.compiler.codegen.flow import Register
from outplay.compiler.syntax.frames.frame import Frame
from outplay.compiler.syntax.frames.scopes import USE_AT_ONCE
from outplay.compiler.types.catalog import UNBOUND, Conflict, Value
from outplay.compiler.unsupported import Unsupported

_PROBLEM = "a variable that `:=` sets in a generator which may run later", "use a `for` loop"


def registers_for(frame: Frame, comprehension: ast.expr) -> dict[str, Register]:
    """The frame gets its variables back when the comprehension, or the call on it, has run."""
    walruses = [each for each in ast.walk(comprehension) if isinstance(each, ast.NamedExpr)]
    names = sorted({each.target.id for each in walruses})
    if any(name not in frame.names - frame.scope.shared for name in names):
        raise Unsupported("`:=` here on a variable that is `nonlocal`", "use a `for` loop")
    shared = [name for name in names if _is_read_outside(frame, name, comprehension)]
    first = {name: frame.variables.get(name, Value(UNBOUND)) for name in shared}
    registers = {
        name: Register(frame.code, name, first.get(name, Value(UNBOUND))) for name in names
    }
    if shared:
        frame.variables |= dict.fromkeys(shared, Value(Conflict(*_PROBLEM)))
        frame.returning[_consumer(frame, comprehension)] = {
            name: registers[name] for name in shared
        }
    return registers


def _mentions(name: str, nodes: Iterable[ast.AST]) -> int:
    return sum(getattr(each, "id", None) == name for top in nodes for each in ast.walk(top))


def _is_read_outside(frame: Frame, name: str, comprehension: ast.expr) -> bool:
    is_parameter = name in frame.variables
    return is_parameter or _mentions(name, frame.scope.body) > _mentions(name, [comprehension])


def _consumer(frame: Frame, comprehension: ast.expr) -> ast.expr:
    if not isinstance(comprehension, ast.GeneratorExp):
        return comprehension
    for node in (each for statement in frame.scope.body for each in ast.walk(statement)):
        match node:
            case ast.Call(ast.Name(name), [first, *others]) if first is comprehension:
                is_built_in = frame.is_global(name) and name not in frame.function.__globals__
                if (
                    name in USE_AT_ONCE
                    and is_built_in
                    and not any(
                        isinstance(each, ast.NamedExpr)
                        for other in others
                        for each in ast.walk(other)
                    )
                ):
                    return node
    raise Unsupported(*_PROBLEM)
