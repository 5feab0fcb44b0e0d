"""An operation on a union, written once for each variant."""

import functools
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from llvmlite import ir

from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.unit import Check
from outplay.compiler.codegen.variants import alternatives
from outplay.compiler.types.catalog import Union, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import variants_of
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported

F = TypeVar("F", bound=Callable[..., Any])
T = TypeVar("T")
Group = Callable[[Any], object]


def branches(code: Code, value: Value, group: Group | None = None) -> list[tuple[Any, Value]]:
    """An empty block for each form of the value. Control goes on in one of them."""
    *tested, (_, last) = alternatives(code, value, group)
    blocks = []
    for condition, form in tested:
        taken, passed = code.split(condition)
        blocks.append((taken, form))
        code.resume(passed)
    return [*blocks, (code.builder.block, last)]


def cases(
    code: Code, value: Value, operate: Callable[[Value], Value], group: Group | None = None
) -> Value:
    """Most variants that an operation refuses, as `+` does None, never get to it. They stop."""
    if not isinstance(value.type, Union) and not _parts_by(value.type, group):
        return operate(value)
    exits, refusals = Exits(code), []
    forms = branches(code, value, group)
    for block, form in forms:
        code.resume(block)
        with suppress(DeadEnd):
            if refusal := attempt(code, lambda form=form: exits.add(operate(form))):  # type: ignore[misc]
                refusals.append((not atoms_of(form.type), refusal))
    if refusals and exits.is_empty:
        raise max(refusals, key=lambda pair: pair[0])[1]
    return exits.meet()


def each_number(
    code: Code, number: Value, choices: range, operate: Callable[[Value], Value], what: str
) -> Value:
    """An operation that needs a constant, written for each of these. Any other number stops."""
    exits, refusals = Exits(code), []
    for choice in (each for each in choices if number.type.low <= each <= number.type.high):
        taken, passed = code.split(
            code.builder.icmp_signed("==", number.ir, number.ir.type(choice))
        )
        code.resume(taken)
        with suppress(DeadEnd):
            refusals.append(attempt(code, lambda at=choice: exits.add(operate(lift(at)))))  # type: ignore[misc]
        code.resume(passed)
    if exits.is_empty and (refusal := next(filter(None, refusals), None)):
        raise refusal
    return exits.finish(lambda: code.fail(what))


def _parts_by(type_: Any, group: Group | None) -> bool:
    return group is not None and len(set(map(group, atoms_of(type_)))) > 1


def attempt(code: Code, write: Callable[[], object]) -> Unsupported | None:
    """If this code is refused, the rules stop where it would have begun."""
    if refusal := tentatively(code, write):
        with suppress(DeadEnd):
            place = refusal.place or code.place
            code.stop_at(Check(refusal.construct, place, advice=refusal.advice))
    return refusal


def tentatively(code: Code, write: Callable[[], object]) -> Unsupported | None:
    """If this code is refused, what was written of it is closed off, and can never run."""
    start, blocks = code.builder.block, code.function.blocks
    first = len(blocks)
    code.resume(inside := code.new_block())
    try:
        write()
    except DeadEnd:
        ir.IRBuilder(start).branch(inside)
        raise
    except Unsupported as refusal:
        if not refusal.can_wait:
            raise
        for block in blocks[first:]:
            if not block.is_terminated:
                ir.IRBuilder(block).unreachable()
        code.resume(start)
        return refusal
    ir.IRBuilder(start).branch(inside)
    return None


def or_deferred(code: Code, write: Callable[[], T]) -> T:
    """Code on a path that may never be taken. If it is refused, that waits until it is reached."""
    if code.unit.deferred is None:
        return write()
    results: list[T] = []
    if refusal := tentatively(code, lambda: results.append(write())):
        refusal.place = refusal.place or code.place
        code.unit.deferred.append(refusal)
        what, place = refusal.construct, refusal.place
        code.stop_at(Check(what, place, advice=refusal.advice, refusal=type(refusal)))
    return results[0]


def by_cases(*positions: int) -> Callable[[F], F]:
    """For `operation(code, *arguments)`: at these positions it is never given a union."""

    def decorate(operation: F) -> F:
        @functools.wraps(operation)
        def split(code: Code, *arguments: Any, **keywords: Any) -> Any:
            for at in positions or range(len(arguments)):
                if isinstance(getattr(arguments[at], "type", None), Union):
                    return cases(
                        code,
                        arguments[at],
                        lambda form, at=at: split(  # type: ignore[misc]
                            code, *arguments[:at], form, *arguments[at + 1 :], **keywords
                        ),
                    )
            return operation(code, *arguments, **keywords)

        return split  # type: ignore[return-value]

    return decorate


def without_none(code: Code, value: Value, what: str, raises: type | None = None) -> Value:
    """Python raises if this value is None."""

    def keep(form: Value) -> Value:
        if known(form) is None:
            failure = f"None in place of {what}"
            code.throw(raises, failure) if raises else code.fail(failure)
        return form

    atoms = [atom for variant in variants_of(value.type) for atom in atoms_of(variant)]
    return cases(code, value, keep, _is_none) if any(map(_is_none, atoms)) else value


def _is_none(atom: Any) -> bool:
    return atom is None
