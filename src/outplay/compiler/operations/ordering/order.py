"""Loops over sets, whose order in compiled rules is not Python's.

Such a loop goes ahead if nothing can depend on that order: whatever takes its items is indifferent
to it, and each thing that the loop changes is changed in one way that commutes, and is not read,
or else is put back by the same turn (`unmaking.py`).
Otherwise the rules stop at a set of several items.

A *disorder* is 0 where items come in Python's order. Otherwise it is the fault code of the line
that left their order open. It travels with them through new lists, so a notice names that line.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any

from outplay.compiler.codegen.accesses import Access, How
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.unit import Check
from outplay.compiler.types.catalog import SET_ORDER, Value
from outplay.compiler.types.cells import Cell, Trait
from outplay.compiler.types.layout import DISORDER, HAS_STRAY
from outplay.compiler.types.llvm import I1, I32, I64, IR
from outplay.compiler.unsupported import Unsupported

Body = Callable[[Value], None]

DEPENDS = "code whose result may depend on the order of a set"
ADVICE = "put the set in sorted(...)"
IN_ORDER = I32(0)


@dataclass
class Terms:
    """On which a loop's body takes its items in any order."""

    ways: dict[Any, set[Hashable]] = field(default_factory=dict)
    """For pieces of syntax that make a change, the ways in which it commutes."""
    leave: Callable[[], None] | None = None
    """A body that may leave early waits for the loop's end, in case another item raises."""
    still_hold: Callable[[], bool] = lambda: True
    leaves_in_order: bool = False
    """Whether it does not wait where the items turn out to be in order."""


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


_UNMADE = _Way("unmade")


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


def fault(
    code: Code,
    what: str = DEPENDS,
    advice: str = ADVICE,
    kind: type[Unsupported] | None = None,
    could_follow: bool = False,
) -> int:
    widens = frozenset([SET_ORDER] * could_follow)
    check = Check(what, code.place, widens, advice, kind, is_of_order=True)
    return code.unit.fault_code(check)


def holds(code: Code, disorder: IR) -> IR:
    return code.builder.icmp_unsigned("!=", disorder, IN_ORDER)


def given(code: Code, condition: IR, disorder: IR) -> IR:
    return code.builder.select(condition, disorder, IN_ORDER)


def either(code: Code, first: IR, second: IR | None) -> IR:
    return first if second is None else code.builder.select(holds(code, first), first, second)


def require_order(code: Code, disorder: IR, unless: IR | None = None) -> None:
    code.pass_on_fault(
        disorder if unless is None else code.builder.select(unless, IN_ORDER, disorder)
    )


def unscramble(code: Code, row: Value) -> None:
    if row.type.cell.has(Trait.UNORDERED):
        code.write(I64(0), row.ir, DISORDER)


def scramble(code: Code, row: Value, disorder: IR) -> None:
    row.type.cell.mark(Trait.UNORDERED)
    code.write(disorder, row.ir, DISORDER)


def note_append(code: Code, row: Value) -> None:
    """To a new list."""
    if code.disorder is not None and row.type.cell.has(Trait.UNORDERED):
        strays = code.read(I32, row.ir, HAS_STRAY)
        now = given(code, holds(code, strays), code.disorder)
        code.write(either(code, code.read(I32, row.ir, DISORDER), now), row.ir, DISORDER)
        code.write(either(code, strays, code.disorder), row.ir, HAS_STRAY)


def note_insertion(code: Code) -> None:
    """Into a dict in the position, which keeps its order if the loop adds only one key."""
    if code.disorder is not None:
        flag = code.has_inserted
        require_order(code, code.disorder, flag and code.builder.not_(code.read(I1, flag)))
        if flag:
            code.write(code.builder.or_(code.read(I1, flag), holds(code, code.disorder)), flag)


def loop(code: Code, disorder: IR | None, run: Callable[[Body], None], body: Body) -> None:
    """`run(body)`, on items that may have this disorder."""
    terms = terms_of(body) if disorder is not None else None
    if terms is None:
        if disorder is not None:
            require_order(code, disorder)
        run(body)
        return
    is_harmless, decide = code.decided_later(I1)
    require_order(code, disorder, unless=is_harmless)
    outer, first = (code.disorder, code.has_inserted), len(code.accesses)
    if code.disorder is None:
        code.has_inserted = code.local(I1)
        code.write(I1(0), code.has_inserted)
    code.disorder = either(code, disorder, code.disorder)
    try:
        run(body)
    finally:
        code.disorder, code.has_inserted = outer
        verdict = terms.still_hold() and _commutes(code.accesses, first, terms)
        decide(I1(verdict))
    if terms.leave:
        if not (verdict or terms.leaves_in_order):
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
    return {p: uses[p] for p in changed if p in earlier or not _is_local(p)}


def _is_local(place: Hashable) -> bool:
    return isinstance(place, Cell) and not place.has(Trait.IN_ARENA)


def note_unmade(code: Code, first: int, places: set[Hashable]) -> None:
    """The changes to these places since then are checked to leave no trace."""
    for at in range(first, len(code.accesses)):
        access = code.accesses[at]
        if access.how is not How.READ and places.issuperset(access.places()):
            code.accesses[at] = access._replace(node=_UNMADE)


def _lasting_changes(accesses: list[Access], first: int) -> dict[Hashable, list[Access]]:
    return {
        place: uses
        for place, uses in changed_since(accesses, first).items()
        if any(each.how is not How.READ and each.node != _UNMADE for each in uses)
    }


def _commute(place: Hashable, uses: list[Access], terms: Terms) -> bool:
    ways = [
        {each.node.name} if isinstance(each.node, _Way) else terms.ways.get(each.node, set())
        for each in uses
    ]
    can_append = _is_local(place) or all(x.is_birth for x in uses if x.how is How.APPEND)
    return not terms.leave and bool(set.intersection(*ways)) and can_append


def clashes(accesses: list[Access], first: int, terms: Terms) -> set[Hashable]:
    """The places whose changes do not commute."""
    changes = _lasting_changes(accesses, first)
    return {place for place, uses in changes.items() if not _commute(place, uses, terms)}


def _commutes(accesses: list[Access], first: int, terms: Terms) -> bool:
    for place, uses in _lasting_changes(accesses, first).items():
        if not _commute(place, uses, terms):
            return False
        if any(each.how is How.APPEND for each in uses):
            place.mark(Trait.UNORDERED)  # type: ignore[attr-defined]
    return True
