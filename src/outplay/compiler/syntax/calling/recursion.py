"""What is assumed of a recursive function while it is translated, and the limits on its depth.

Its argument types, its result and its effects start at nothing, and grow from pass to pass.
"""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, NoReturn

from outplay.compiler.codegen.accesses import Access
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.heap import DEPTH
from outplay.compiler.reading import probes
from outplay.compiler.syntax.calling.callees import Callee
from outplay.compiler.syntax.frames.scopes import frames_of
from outplay.compiler.types.catalog import NEVER, Deferred
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.inferring.widening import as_argument, widened
from outplay.compiler.types.llvm import I64
from outplay.compiler.types.traversal import holds
from outplay.compiler.unsupported import USE_NUMBERS, Unsupported

_SHARE_OF_LIMIT = 0.7
"""The rest of Python's limit is left to whatever calls the rules."""
_EXACT_GROWTHS = 2
_MAX_GROWTHS = 16
_TOO_DEEP = "a recursion that goes this deep"
USE_A_LOOP = "use a loop, with a list as its stack"


@dataclass
class Effects:
    """All that a caller needs to know of a compiled function."""

    result: Any = NEVER
    writes_state: bool = False
    allocates: bool = False
    recurses: bool = False
    accesses: list[Access] = field(default_factory=list)
    raised: dict[int, type] = field(default_factory=dict)


class Recursion:
    """One version of a recursive function, which serves all its calls."""

    def __init__(self, callee: Callee) -> None:
        self._name = callee.name
        self._growths: dict[str | None, int] = {}
        self.types: dict[str, Any] = {}
        self.effects = Effects(recurses=True)

    def admit(self, code: Code, types: dict[str, Any]) -> bool:
        """Make room for these arguments. Whether there was room already."""
        if self.types and self.types.keys() != types.keys():
            raise Unsupported(f"the recursion in {self._name}(), with these functions", USE_A_LOOP)
        old = self.types
        self.types = {
            name: self._grown(code, name, old.get(name, NEVER), as_argument(type_))
            for name, type_ in types.items()
        }
        return self.types == old

    def result_type(self, code: Code, found: Any) -> Any:
        old = self.effects.result
        self.effects.result = require(self._grown(code, None, old, as_argument(found)))
        code.inference.is_stale |= self.effects.result != old
        return self.effects.result

    def learn(self, code: Code, found: Effects) -> None:
        old = self.effects
        self.effects = Effects(
            old.result,
            old.writes_state or found.writes_state,
            old.allocates or found.allocates,
            True,
            list(dict.fromkeys([*old.accesses, *found.accesses])),
        )
        code.inference.is_stale |= self.effects != old

    def _grown(self, code: Code, name: str | None, old: Any, type_: Any) -> Any:
        if holds(type_, Deferred):
            raise Unsupported(
                f"the recursion in {self._name}(), which passes on {type_.noun}",
                "pass a list or a method, and return a list",
            )
        new = code.inference.join(old, type_)
        if new == old:
            return old
        growths = self._growths[name] = self._growths.get(name, 0) + 1
        if growths > _MAX_GROWTHS:
            raise Unsupported(f"data that {self._name}() nests ever more deeply", USE_NUMBERS)
        return widened(old, new) if growths > _EXACT_GROWTHS else new


def discover(code: Code, callee: Callee) -> NoReturn:
    code.inference.recursions[callee.identity] = {}
    code.inference.is_stale = True
    code.fail(VOID)


def version(code: Code, callee: Callee, key: Hashable) -> Recursion:
    versions = code.inference.recursions[callee.identity]
    return versions.setdefault(key, Recursion(callee))  # type: ignore[no-any-return]


@contextmanager
def deeper(code: Code) -> Iterator[None]:
    """Around a call that is recursive, or leads to one that is."""
    builder, code.recurses = code.builder, True
    depth = code.read(I64, code.heap, DEPTH)
    below = builder.add(depth, I64(sum(map(frames_of, code.path[1:]))))
    most = int(_SHARE_OF_LIMIT * code.unit.assumptions.read(probes.recursion_limit))
    code.check(builder.icmp_signed("<=", below, I64(most)), _TOO_DEEP, advice=USE_A_LOOP)
    code.write(below, code.heap, DEPTH)
    yield
    code.write(depth, code.heap, DEPTH)


def enter(code: Code) -> None:
    code.check(code.has_stack_left(), _TOO_DEEP, advice=USE_A_LOOP)
    code.check_stop()
