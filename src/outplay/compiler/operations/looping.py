"""Loops over any iterable, and the iterators that stand for them."""

from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import branches, without_none
from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import Edge, merge
from outplay.compiler.codegen.words import integer
from outplay.compiler.operations import special
from outplay.compiler.operations.numbers import integers
from outplay.compiler.operations.ordering import meddling, order
from outplay.compiler.operations.sequences import (
    ANY_LENGTH,
    Items,
    columns_of,
    disorder_of,
    kind_of,
    opened,
    range_members,
    stored_items,
)
from outplay.compiler.types.catalog import (
    Array,
    Deferred,
    Dict,
    Int,
    Range,
    Set,
    Static,
    Tuple,
    Union,
    Value,
    View,
)
from outplay.compiler.types.llvm import I1, IR
from outplay.compiler.types.symbols import may_be_none
from outplay.compiler.types.traversal import holds_iterator
from outplay.compiler.types.values import items_of, known

Body = Callable[[Value], None]
_SHORT_LOOP = 2**20


def iterate(code: Code, value: Value, body: Body) -> None:
    """Write a loop that runs the body on each item. A generator writes it at each `yield`."""
    type_ = value.type
    if isinstance(type_, Deferred) and type_.iterate:
        type_.iterate(body)
    elif isinstance(type_, Union) or may_be_none(type_):
        _iterate_variants(code, without_none(code, value, "a sequence"), body)
    elif own := special.call(code, "__iter__", value):
        iterate(code, own, body)
    elif isinstance(type_, Tuple) and _are_unlike(type_):
        for member in items_of(value):
            code.only_if(I1(1), partial(body, member))
    elif isinstance(type_, Range) and known(items_of(value)[2]) in (1, -1):
        _count_through(code, value, body)
    else:
        value = opened(code, value)
        access = stored_items(code, value)
        if isinstance(value.type, Set | Dict | View):
            body = meddling.watching(code, columns_of(code, value)[0].type, None, body)
        elif kind_of(value) is deque:
            body = meddling.watching(code, value.type, access.length, body)
        order.loop(code, disorder_of(code, value), partial(each, code, access), body)


def _iterate_variants(code: Code, value: Value, body: Body) -> None:
    edges = []
    for block, form in branches(code, value):
        code.resume(block)
        with suppress(DeadEnd):
            if isinstance(form.type, Int):
                code.fail("a number in place of a sequence")
            iterate(code, form, body)
            edges.append(Edge(code.builder.block, {}))
    merge(code, edges)


def _are_unlike(type_: Tuple) -> bool:
    """Arrays of several shapes have no common type, so the loop is written out for each."""
    if holds_iterator(type_):
        return True
    return len(set(type_.items)) > 1 and np.ndarray in (
        kind_of(Value(item)) for item in type_.items if isinstance(item, Array | Static)
    )


def each(code: Code, access: Items, body: Body) -> None:
    first_length = access.length().type

    def visit(index: IR) -> None:
        if first_length.high > ANY_LENGTH.high:
            code.check_stop()
        body(access.get(index))

    if first_length.high:
        code.count(lambda at: code.builder.icmp_signed("<", at, access.length().ir), visit)


def _count_through(code: Code, value: Value, body: Body) -> None:
    """The common range, in the form that lets LLVM drop the most index checks."""
    start, stop, step = items_of(value)
    sign = "<" if known(step) > 0 else ">"
    if integers.compare(code, sign, start, stop) is False:
        return
    members = range_members(start.type, stop.type, step.type)

    def visit(counter: IR) -> None:
        if members.high - members.low > _SHORT_LOOP:
            code.check_stop()
        body(integer(code, counter, members))

    code.count(lambda at: code.builder.icmp_signed(sign, at, stop.ir), visit, start.ir, known(step))


def deferred(noun: str, code: Code, access: Items) -> Value:
    """An iterator over these items."""
    return Value(Deferred(noun, iterate=lambda body: each(code, access, body), items=access))


def generator(noun: str, run: Callable[[Body], Any]) -> Value:
    return Value(Deferred(noun, iterate=run))
