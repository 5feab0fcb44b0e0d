"""What one pass wrote for each part of the source. It is kept only for `check --dump`."""

import ast
from collections.abc import Callable
from types import FunctionType
from typing import Any

from llvmlite import ir

from outplay.compiler.reading.source import Definition
from outplay.compiler.unsupported import Place


class Listing:
    def __init__(self) -> None:
        self.definitions: dict[Definition, FunctionType] = {}
        """Of the user's functions that were reached."""
        self.types: dict[str, list[tuple[ast.AST, Any]]] = {}
        """By LLVM function, so that a body that is written again replaces its own."""


class PlacingBuilder(ir.IRBuilder):  # type: ignore[misc]
    """Gives each instruction the `place` of the user's line that it was written for."""

    def __init__(self, block: Any, place: Callable[[], Place | None]) -> None:
        super().__init__(block)
        self._place = place

    def _insert(self, instruction: Any) -> None:
        instruction.place = self._place()
        super()._insert(instruction)
