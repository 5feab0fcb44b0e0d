"""A recursive generator fills a list, and the loop over it runs afterwards.

Python takes turns between the two. The outcome is the same if neither changes what the other uses,
and if the loop does not leave early from a generator that changes anything.
"""

from collections.abc import Callable, Hashable, Iterable
from typing import Any

from outplay.compiler.codegen.accesses import Access, How
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import Variables
from outplay.compiler.operations import looping
from outplay.compiler.operations.containers import lists
from outplay.compiler.syntax.calling import compiled_calls
from outplay.compiler.syntax.calling.callees import Callee, feed
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import GENERATORS, NONE, Value
from outplay.compiler.types.traversal import within
from outplay.compiler.types.values import make_tuple
from outplay.compiler.unsupported import Unsupported

_ITEMS = "the items"


def generator(
    code: Code, callee: Callee, prepare: Callable[[], tuple[Variables, compiled_calls.Opener]]
) -> Value:
    def run(body: looping.Body) -> None:
        variables, open_frame = prepare()

        def fill(inner: Code, given: Variables) -> Value:
            feed(open_frame(inner, given), lists.filler(inner, given[_ITEMS]))
            return NONE

        items = lists.new(code, role=callee.identity)
        first = len(code.accesses)
        compiled_calls.call_recursive(code, callee, variables | {_ITEMS: items}, Use.NOTHING, fill)
        shared = make_tuple([*variables.values(), items]).type
        is_odd = any(each in GENERATORS for each in within(shared))
        own, start = code.accesses[first:], len(code.accesses)
        code.note(shared)
        seen = _places([code.accesses.pop()])
        seen |= {place for place in _places(own) if isinstance(place, str)}
        code.note(items.type)
        leaves_early = _loop(code, items, body)
        changed, theirs = _places(_changes(own)) & seen, code.accesses[start:]
        is_felt = changed and (leaves_early or changed & _places(theirs))
        if is_odd or is_felt or seen & _places(_changes(theirs)):
            raise Unsupported(
                f"the recursive generator {callee.name}(), whose items cannot be collected first",
                "let it return a list, or add to one that it is given",
            )

    return looping.generator("a generator", run)


def _changes(accesses: Iterable[Access]) -> list[Access]:
    return [each for each in accesses if each.how is not How.READ and not each.is_birth]


def _places(accesses: Iterable[Access]) -> set[Hashable]:
    return {place for access in accesses for place in access.places()}


def _loop(code: Code, items: Value, body: looping.Body) -> bool:
    """Write the loop. Whether it may end before the last item, other than by a stop."""
    first = len(code.function.blocks)
    looping.iterate(code, items, body)
    inside = set(code.function.blocks[first:])

    def leaves(block: Any) -> bool:
        if not block.is_terminated:
            return block is not code.builder.block
        targets = (each for each in block.terminator.operands if isinstance(each, type(block)))
        return any(each not in inside and not _is_stop(each) for each in targets)

    return any(map(leaves, inside))


def _is_stop(block: Any) -> bool:
    return bool(block.is_terminated and block.terminator.opname == "ret")
