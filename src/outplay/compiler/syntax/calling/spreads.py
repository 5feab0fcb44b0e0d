"""`*items` in a call, where only the run will tell how many they are."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.operations import sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.syntax.calling.callees import Callee, positional_names
from outplay.compiler.types.catalog import Type, Value
from outplay.compiler.types.values import lift
from outplay.compiler.unsupported import Unsupported

TAKERS: set[int] = set()
"""By identity, the functions whose implementations look for a `Spread` among their arguments."""


@dataclass(frozen=True)
class Spread(Type):
    items: Value


def of(code: Code, iterable: Value, place: int) -> Value:
    return Value(Spread(lists.collect(code, iterable, role=("spread", place))))


def gathered(code: Code, arguments: Sequence[Value]) -> Value | None:
    """A list of all the arguments. None if their number is known."""
    if not is_among(arguments):
        return None
    if len(arguments) == 1:
        return arguments[0].type.items  # type: ignore[no-any-return]
    result = lists.new(code, role="arguments")
    for each in arguments:
        if isinstance(each.type, Spread):
            lists.extend(code, result, each.type.items)
        else:
            lists.push(code, result, each)
    return result


def is_among(arguments: Sequence[Value]) -> bool:
    return any(isinstance(each.type, Spread) for each in arguments)


def counts_of(callee: Callee, given: int) -> range:
    names = positional_names(callee.definition)[given:]
    return range(0 if callee.definition.args.vararg else len(names) + 1)


def counts_by_signature(function: Any) -> range:
    try:
        kinds = [each.kind for each in inspect.signature(function).parameters.values()]
    except (TypeError, ValueError):
        return range(0)
    if inspect.Parameter.VAR_POSITIONAL in kinds:
        return range(0)
    return range(sum(kind < inspect.Parameter.VAR_POSITIONAL for kind in kinds) + 1)


def opened(
    code: Code, arguments: Sequence[Value], counts: range, call: Callable[[list[Value]], Value]
) -> Value:
    """Write the call once for each number of arguments. Those that are too few only stop."""
    at, *others = (at for at, each in enumerate(arguments) if isinstance(each.type, Spread))
    items, fixed = arguments[at].type.items, len(arguments) - 1
    lengths = [count - fixed for count in counts if count >= fixed]
    if others or not lengths:
        raise Unsupported("`*` on a sequence of unknown length", "index the items one by one")

    def with_one_of(length: int, *shorter: int) -> Value:
        def exactly() -> Value:
            opened_out = sequences.unpack(code, items, length)
            return call([*arguments[:at], *opened_out, *arguments[at + 1 :]])

        if not shorter:
            return exactly()
        fits = arithmetic.compare(code, "==", sequences.length_of(code, items), lift(length))
        return choose(code, fits.ir, exactly, lambda: with_one_of(*shorter))

    return with_one_of(*reversed(lengths))
