"""A loop that leaves with its first answer. In a set's order, all its answers must agree."""

from collections.abc import Callable
from functools import partial

from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.flow import Register, Variables
from outplay.compiler.operations import likeness
from outplay.compiler.operations.ordering import order
from outplay.compiler.types.catalog import UNBOUND, Conflict, Maybe, Value
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.llvm import I32, IR
from outplay.compiler.types.traversal import holds_iterator


class Agreement:
    """`leave` writes the jump out of the loop, given the values of an answer."""

    def __init__(
        self, code: Code, leave: Callable[[Variables], None], is_fixed: bool = False
    ) -> None:
        self._code, self._leave, self._is_fixed = code, leave, is_fixed
        self.depth = 0
        """How many loops over sets are around the code at hand."""
        self._held: dict[str, Register] = {}

    def begin(self, names: list[str]) -> Callable[[], None]:
        """At the start of a loop over a set. Gives what to write at its end."""
        code = self._code
        if not self.depth:
            self._disorder = code.local(I32)
            code.write(order.IN_ORDER, self._disorder)
            first = len(code.accesses)
            self._held = {name: Register(code, ("answer", name), Value(UNBOUND)) for name in names}
            del code.accesses[first:]  # a list in an answer is still new in each turn
        self.depth += 1
        return self._end

    def offer(self, answer: Variables) -> None:
        """Control goes on from here if the answer has to wait for the other items."""
        code = self._code
        earlier = code.read(I32, self._disorder)
        disorder = order.either(code, earlier, code.disorder)
        code.only_if(code.builder.not_(order.holds(code, disorder)), lambda: self._leave(answer))
        for name, register in self._held.items():
            value = answer[name]
            is_odd = value.type is UNBOUND or isinstance(value.type, Maybe | Conflict)
            if is_odd or holds_iterator(value.type):
                order.require_order(code, disorder)
                code.fail(VOID)
            if not self._is_fixed and (held := self._get(register)):
                code.only_if(
                    order.holds(code, earlier), partial(self._compare, held, value, earlier)
                )
            register.set(value)
        code.write(disorder, self._disorder)

    def _compare(self, held: Value, value: Value, disorder: IR) -> None:
        are_alike = likeness.are_alike(self._code, held, value)
        order.require_order(self._code, disorder, unless=are_alike.ir)

    def _get(self, register: Register) -> Value | None:
        held = register.get()
        is_set = isinstance(require(held.type), Maybe)
        return Value(held.type.inner, held.parts[1:]) if is_set else None

    def _end(self) -> None:
        code = self._code
        self.depth -= 1

        def leave() -> None:
            self._leave({k: self._get(x) or code.fail(VOID) for k, x in self._held.items()})

        if not self.depth:
            code.only_if(order.holds(code, code.read(I32, self._disorder)), leave)
