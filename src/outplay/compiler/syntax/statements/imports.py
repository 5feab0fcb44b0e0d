"""An import inside a function, of a module that has been loaded."""

import ast
from typing import Any

from outplay.compiler.reading import probes
from outplay.compiler.reading.source import MISSING
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.frames import refusals
from outplay.compiler.syntax.frames.frame import Frame, handles
from outplay.compiler.types.values import lift


def _module(frame: Frame, node: ast.stmt, name: str) -> Any:
    module = frame.code.unit.assumptions.read(probes.module, name)
    if module is MISSING:
        raise refusals.of_syntax(node)
    return lift(module)


@handles(ast.Import)
def _import(frame: Frame, node: ast.Import) -> None:
    for alias in node.names:
        module, package = _module(frame, node, alias.name), alias.name.partition(".")[0]
        frame.bind(
            alias.asname or package, module if alias.asname else _module(frame, node, package)
        )


@handles(ast.ImportFrom)
def _import_from(frame: Frame, node: ast.ImportFrom) -> None:
    if node.level or not node.module:
        raise refusals.of_syntax(node)
    module = _module(frame, node, node.module)
    for alias in node.names:
        frame.bind(alias.asname or alias.name, attributes.get(frame.code, module, alias.name))
