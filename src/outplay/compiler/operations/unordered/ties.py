"""Among items that come in a set's order, none that differ may be level in rank."""

from functools import partial

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.operations import comparison, likeness, operators
from outplay.compiler.operations.comparison import FALSE
from outplay.compiler.operations.numbers import floats
from outplay.compiler.operations.ordering import order
from outplay.compiler.types.catalog import Float, Tuple, Value
from outplay.compiler.types.llvm import I32, IR
from outplay.compiler.types.values import items_of
from outplay.compiler.unsupported import Unsupported


class Ties:
    def __init__(self, code: Code, has_key: bool) -> None:
        self._code, self._has_key, self._is_needed = code, has_key, False
        self._outer = code.disorder
        """A loop around the whole of this work does not change the order of its items."""
        self._is_total = True
        self._flag = code.local(I32)
        self.forget()

    def note(self, first: Value, second: Value) -> None:
        """Of two pairs of a key and its item."""
        code, disorder = self._code, self._code.disorder
        if disorder is None or disorder is self._outer:
            return
        (rank, item), (other_rank, other) = items_of(first), items_of(second)
        require_ordered(code, rank)
        is_plain = likeness.order_tells_all(code, first.type.items[0])
        if is_plain and not self._has_key:
            return
        self._is_total &= likeness.has_total_order(code, rank.type)
        self._is_needed = True
        are_level = comparison.items_equal if is_plain else _are_level

        def examine() -> None:
            is_tie = choose(
                code,
                are_level(code, rank, other_rank).ir,
                lambda: comparison.negation(code, likeness.are_alike(code, item, other)),
                lambda: FALSE,
            )
            now = order.given(code, is_tie.ir, disorder)
            code.write(order.either(code, code.read(I32, self._flag), now), self._flag)

        code.only_if(order.holds(code, disorder), examine)

    def forget(self) -> None:
        """An item has beaten all before it, so their ties no longer count."""
        if self._is_total:
            self._code.write(order.IN_ORDER, self._flag)

    def disorder(self) -> IR | None:
        """That of the items, if some were tied."""
        return self._code.read(I32, self._flag) if self._is_needed else None


def _are_level(code: Code, a: Value, b: Value) -> Value:
    def is_not_less(first: Value, second: Value) -> Value:
        return comparison.negation(code, operators.compare(code, "<", first, second))

    return choose(code, is_not_less(a, b).ir, partial(is_not_less, b, a), lambda: FALSE)


def require_ordered(code: Code, rank: Value) -> None:
    """With NaN among the keys, each way of sorting gives its own order."""
    if isinstance(rank.type, Float):
        floats.require_not_nan(code, rank.ir, "a sort by NaN")
    if comparison.family(code, rank) == "set":
        raise Unsupported("an order of sets, which is only partial", "use key=sorted")
    for member in items_of(rank) if isinstance(rank.type, Tuple) else ():
        require_ordered(code, member)
