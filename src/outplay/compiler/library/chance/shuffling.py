"""A shuffle of a new list. Like a set's order, it may go ahead where nothing can depend on it."""

import random

from outplay.compiler.codegen.accesses import How
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import order
from outplay.compiler.syntax.frames import refusals
from outplay.compiler.syntax.registry import implements
from outplay.compiler.types.catalog import NONE, List, Value
from outplay.compiler.types.llvm import I32
from outplay.compiler.unsupported import Randomness


@implements(random.shuffle)
def _shuffle(code: Code, items: Value, /) -> Value:
    refusal = refusals.of_randomness("a shuffle whose order may matter")
    if not isinstance(items.type, List) or sequences.kind_of(items) is not list:
        raise refusal
    code.note(items.type, How.WRITE)
    order.scramble(
        code, items, I32(order.fault(code, refusal.construct, refusal.advice, Randomness))
    )
    return NONE


@implements(random.sample)
def _sample(code: Code, population: Value, k: Value) -> Value:
    refusal = refusals.of_randomness("a call to sample()")
    if sequences.kind_of(population) not in (list, tuple, range):
        raise refusal
    items = lists.collect(code, population)
    sizes = sequences.as_index(code, k), sequences.length_of(code, items)
    is_whole = arithmetic.compare(code, "==", *sizes).ir
    fault = order.fault(code, refusal.construct, refusal.advice, Randomness)
    order.require_order(code, I32(fault), unless=is_whole)
    _shuffle(code, items)
    return items
