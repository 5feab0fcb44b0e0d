"""Loops over sets, whose order in compiled rules is not Python's.

Such a loop goes ahead if nothing can depend on that order: whatever takes its items is indifferent
to it, and each thing that the loop changes is changed in one way that commutes, and is not read.
Otherwise the rules stop at a set of several items.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from outplay.compiler.codegen.accesses import Access, How
from outplay.compiler.codegen.code import Code
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.llvm import I1, IR
from outplay.compiler.unsupported import Unsupported

Body = Callable[[Value], None]

DEPENDS = "code whose result may depend on the order of a set"
ADVICE = "put the set in sorted(...)"


@dataclass
class Terms:
    """On which a loop's body takes its items in any order."""

    ways: dict[Any, Hashable] = field(default_factory=dict)
    """For pieces of syntax that make a change, the way in which it commutes."""
    leave: Callable[[], None] | None = None
    """A body that may leave early waits for the loop's end, in case another item raises."""
    still_hold: Callable[[], bool] = lambda: True


@dataclass(frozen=True)
class Indifferent:
    """A loop's body, with what gives its terms when it meets a set. That gives None to refuse."""

    visit: Body
    terms: Callable[[], Terms | None] = Terms

    def __call__(self, item: Value) -> None:
        self.visit(item)


def terms_of(body: Body) -> Terms | None:
    return body.terms() if isinstance(body, Indifferent) else None


def passing_to(body: Body, visit: Body) -> Body:
    """For a `visit` that hands each item on to the body, and keeps nothing between them."""
    return Indifferent(visit, lambda: terms_of(body))


@dataclass(frozen=True)
class _Way:
    name: Hashable


def commuting(code: Code, way: Hashable, change: Body) -> Body:
    """A body that only makes this change, which leaves the same in any order but for its own."""

    def visit(item: Value) -> None:
        first = len(code.accesses)
        change(item)
        code.accesses[first:] = [
            each._replace(node=each.node and _Way(way)) for each in code.accesses[first:]
        ]

    return Indifferent(visit)


def note_commuting(code: Code, thing: Any, way: Hashable) -> None:
    code.accesses.append(Access(thing, How.WRITE, _Way(way)))


def note_fixed_order(code: Code, thing: Any) -> None:
    """A change that commutes with no other, whatever its syntax."""
    code.accesses.append(Access(thing, How.WRITE, None))


def require_order(code: Code, is_in_order: IR) -> None:
    code.check(is_in_order, DEPENDS, advice=ADVICE)


def loop(code: Code, disorder: IR | None, run: Callable[[Body], None], body: Body) -> None:
    """`run(body)`, where `disorder` says whether its items may come in another order."""
    terms = terms_of(body) if disorder is not None else None
    if terms is None:
        if disorder is not None:
            require_order(code, code.builder.not_(disorder))
        run(body)
        return
    is_harmless, decide = code.decided_later(I1)
    require_order(code, code.builder.or_(is_harmless, code.builder.not_(disorder)))
    outer, first = code.disorder, len(code.accesses)
    code.disorder = disorder if outer is None else code.builder.or_(outer, disorder)
    try:
        run(body)
    finally:
        code.disorder = outer
        verdict = terms.still_hold() and _commutes(code.accesses, first, terms)
        decide(I1(verdict))
    if terms.leave:
        if not verdict:
            raise Unsupported(DEPENDS, ADVICE)
        terms.leave()


def changed_since(accesses: list[Access], first: int) -> dict[Hashable, list[Access]]:
    """The places that this code changes and did not itself make, with all its uses of each."""
    uses: dict[Hashable, list[Access]] = defaultdict(list)
    for access in accesses[first:]:
        for place in access.places():
            uses[place].append(access)
    changed = [place for place in uses if any(each.how is not How.READ for each in uses[place])]
    if not changed:
        return {}
    earlier = {place for access in dict.fromkeys(accesses[:first]) for place in access.places()}
    return {p: uses[p] for p in changed if not isinstance(p, Cell) or p in earlier}


def _commutes(accesses: list[Access], first: int, terms: Terms) -> bool:
    for place, uses in changed_since(accesses, first).items():
        ways = {
            each.node.name if isinstance(each.node, _Way) else terms.ways.get(each.node)
            for each in uses
        }
        if terms.leave or None in ways or len(ways) > 1:
            return False
        if any(each.how is How.APPEND for each in uses):
            if not isinstance(place, Cell):
                return False
            place.mark(Trait.UNORDERED)
    return True
