"""Truth, equality, order and membership, for values of any sort."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import attempt, by_cases, cases
from outplay.compiler.codegen.code import VOID, Code, DeadEnd
from outplay.compiler.codegen.flow import Exits, choose
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.variants import is_one_of, symbol_number
from outplay.compiler.codegen.words import bits_of, integer
from outplay.compiler.operations import (
    atoms,
    identity,
    looping,
    overloading,
    sequences,
    special,
    views,
)
from outplay.compiler.operations.numbers import arithmetic, floats, integers
from outplay.compiler.operations.numbers.arithmetic import boolean
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading import data
from outplay.compiler.reading.buffer_kinds import BYTES, TYPECODES
from outplay.compiler.types.catalog import (
    GAME,
    Closure,
    Copy,
    Deferred,
    Float,
    History,
    Instance,
    Int,
    List,
    Range,
    Span,
    Symbol,
    Value,
)
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.llvm import F64, I1, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, is_number, is_tuple, items_of, known, lift
from outplay.compiler.unsupported import USE_PLAIN_DATA, Unsupported

TRUE, FALSE = lift(True), lift(False)
_MAX_UNROLLED = 8

COMPARERS: dict[str, Callable[[Code, str, Value, Value], Value]] = {}
"""For two sets, dicts or objects, whose modules are built on this one. A sign may be `is`."""


def family(code: Code, value: Value) -> Any:
    """Values of different families are never equal."""
    if is_number(value):
        return "number"
    if kind := sequences.kind_of(value):
        return kind
    if atoms_of(value.type):
        return "atom"
    kind, *_ = *special.classes_of(code, value), type(None)
    if kind in (*data.SETS, sequences.KEYS):
        return "set"
    if kind in data.DICTS:
        return "dict"
    is_position = value.type is GAME or isinstance(value.type, Copy)
    return "object" if data.is_object_class(kind) and not is_position else None


@by_cases()
def truth(code: Code, value: Value) -> Value:
    type_ = value.type
    if isinstance(type_, Int):
        if type_.is_boolean and type_.low != type_.high:
            return boolean(value.ir)
        return boolean(integers.compare(code, "!=", value, lift(0)))
    if isinstance(type_, Float):
        is_true = partial(code.builder.fcmp_unordered, "!=", value.ir, F64(0.0))
        return boolean(is_true() if type_.known is None else bool(known(value)))
    if own := special.call(code, "__bool__", value, otherwise=partial(truth, code)):
        return special.require_kind(code, own, bool, "__bool__")
    if special.defines(code, value, "__len__"):
        return cases(code, value, partial(_truth_by_length, code), type)
    if any(atom is NotImplemented for atom in atoms_of(type_)):
        raise Unsupported("the truth of NotImplemented", "test it with `is`")
    if possible := atoms_of(type_):
        return _is_among(code, value, [atom for atom in possible if atom])
    if sequences.kind_of(value) is np.ndarray:
        array = in_memory(code, value)
        for length in views.shape_of(array):
            is_one = arithmetic.compare(code, "==", length, lift(1)).ir
            code.check(is_one, "the truth of a whole array", advice="use .any() or .all()")
        return truth(code, views.scalar_or_view(code, views.permuted(array, [])))
    is_opaque = type_ is GAME or isinstance(type_, Deferred | Closure | Copy)
    if is_opaque or family(code, value) == "object":
        return TRUE
    return truth(code, sequences.length_of(code, value))


def _truth_by_length(code: Code, value: Value) -> Value:
    is_own = special.defines(code, value, "__len__")
    return truth(code, sequences.length_of(code, value) if is_own else value)


def _is_among(code: Code, value: Value, chosen: list[Any]) -> Value:
    if len(chosen) in (0, len(atoms_of(value.type))):
        return lift(bool(chosen))
    return boolean(is_one_of(code, value, chosen))


def negation(code: Code, value: Value) -> Value:
    holds = truth(code, value)
    return (
        boolean(code.builder.not_(holds.ir)) if known(holds) is UNKNOWN else lift(not known(holds))
    )


def exit_if(code: Code, exits: Exits, condition: Value, result: Value) -> None:
    holds = truth(code, condition)
    if known(holds) is UNKNOWN:
        exits.add_if(holds.ir, result)
    elif known(holds):
        exits.add(result)
        raise DeadEnd


@by_cases(1, 2)
def compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    """`a == b`, `a < b` and so on, where neither is an array."""
    if is_number(a) and is_number(b):
        return arithmetic.compare(code, sign, a, b)
    if any(isinstance(getattr(each.type, "value", None), np.dtype) for each in (a, b)):
        return atoms.tabulate(code, integers.RELATIONS[sign], a, b)
    if overloading.is_compared_by_methods(code, sign, a, b):
        ways = partial(compare, code, sign), partial(_as_built_in, code), partial(negation, code)
        return overloading.compare(code, sign, a, b, *ways)
    if atoms_of(a.type) and atoms_of(b.type):
        return _compare_atoms(code, sign, a, b)
    if len(set(map(_base_of, atoms_of(a.type)))) > 1:
        return cases(code, a, lambda form: compare(code, sign, form, b), _base_of)
    if len(set(map(_base_of, atoms_of(b.type)))) > 1:
        return cases(code, b, lambda form: compare(code, sign, a, form), _base_of)
    return _as_built_in(code, sign, a, b)


def _as_built_in(code: Code, sign: str, a: Value, b: Value) -> Value:
    if sign == "is":
        return is_same(code, a, b)
    a, b = atoms.as_number(code, a), atoms.as_number(code, b)
    first, second = family(code, a), family(code, b)
    if first == second == "number":
        return arithmetic.compare(code, sign, a, b)
    if first == second and first in data.ROWS:
        return _compare_sequences(code, sign, a, b)
    if first in TYPECODES and second in TYPECODES:
        if (first in BYTES) != (second in BYTES):  # a bytearray would read the array's memory
            raise Unsupported(f"`{sign}` between bytes and an array", "use .tobytes()")
        return _compare_sequences(code, sign, a, b)
    if first == second and first in COMPARERS:
        return COMPARERS[first](code, sign, a, b)
    if first != second and sign in ("==", "!=") and _is_plain(code, a, b) and _is_plain(code, b, a):
        return lift(sign == "!=")
    raise Unsupported(f"`{sign}` between {a.type.noun} and {b.type.noun}", USE_PLAIN_DATA)


def _base_of(atom: Any) -> type | None:
    return next((base for base in (int, float, str, tuple) if isinstance(atom, base)), None)


def _compare_atoms(code: Code, sign: str, a: Value, b: Value) -> Value:
    relation = integers.RELATIONS[sign]
    is_equality = sign in ("==", "!=")
    if is_equality and not isinstance(b.type, Symbol):
        return _is_among(code, a, [x for x in atoms_of(a.type) if relation(x, known(b))])
    every = {data.atom_key(atom): atom for each in (a, b) for atom in atoms_of(each.type)}
    are_hashable = not any(kind is slice for kind, _ in every)
    if is_equality and are_hashable and len(set(every.values())) == len(every):
        numbers = symbol_number(code, a), symbol_number(code, b)
        return boolean(code.builder.icmp_unsigned(sign, *numbers))
    if ordered := atoms.tabulate_few(code, relation, a, b):
        return ordered
    return _compare_sequences(code, sign, a, b)


def _is_plain(code: Code, value: Value, other: Value) -> bool:
    """Whether it is simply unequal to a value of another sort. A NumPy scalar would broadcast."""
    if is_number(value):
        is_row = sequences.kind_of(other) not in (None, str)
        is_row = is_row or special.defines(code, other, "__getitem__")
        return value.type.kinds <= {bool, int, float} or not is_row
    is_mixed = any(_base_of(atom) in (float, tuple) for atom in atoms_of(value.type))
    return family(code, value) not in (None, np.ndarray) and not is_mixed


@by_cases()
def items_equal(code: Code, a: Value, b: Value) -> Value:
    """Equality as containers test it. They test identity first."""

    def are_equal(a: Value, b: Value) -> Value:
        return truth(code, compare(code, "==", a, b))

    if isinstance(a.type, Float) and isinstance(b.type, Float):
        floats.require_not_nan(code, a.ir, "a comparison of NaN in a sequence")
    shared = [kind for kind in special.classes_of(code, a) if kind in special.classes_of(code, b)]
    if not any(special.own_method(code, kind, "__eq__") for kind in shared):
        return are_equal(a, b)
    if all(isinstance(each.type, Instance) for each in (a, b)):
        return choose(code, is_same(code, a, b).ir, lambda: TRUE, partial(are_equal, a, b))
    if atoms_of(a.type):
        are_one = code.builder.icmp_unsigned("==", *(symbol_number(code, x) for x in (a, b)))
        return choose(code, are_one, lambda: TRUE, partial(are_equal, a, b))

    # These are copied freely. Identity makes no difference to one that equals itself.
    def unequal() -> Value:
        what = f"{a.type.noun} that does not equal itself, in a container"
        code.check(are_equal(a, a).ir, what, advice="compare the items in a loop")
        return FALSE

    first = len(code.accesses)
    result = choose(code, are_equal(a, b).ir, lambda: TRUE, unequal)
    if order.changed_since(code.accesses, first):
        raise Unsupported("an __eq__ that changes something", "make it only compare")
    return result


def _compare_sequences(code: Code, sign: str, a: Value, b: Value) -> Value:
    """The first items that differ decide. If none do, the lengths decide."""
    exits = Exits(code)
    lengths = sequences.length_of(code, a), sequences.length_of(code, b)

    def decide_by(x: Value, y: Value) -> None:
        differ = negation(code, items_equal(code, x, y))
        if sign in ("==", "!="):
            exit_if(code, exits, differ, lift(sign == "!="))
        elif known(differ) is not False:
            # Items that have no order, such as pieces beside their squares, may never decide.
            deciding, equal = code.split(differ.ir)
            code.resume(deciding)
            with suppress(DeadEnd):
                attempt(code, lambda: exits.add(compare(code, sign, x, y)))
            code.resume(equal)

    def body() -> Value:
        if sign in ("==", "!="):
            exit_if(code, exits, arithmetic.compare(code, "!=", *lengths), lift(sign == "!="))
        if is_tuple(a) and is_tuple(b) and known(lengths[0]) <= 8 * _MAX_UNROLLED:
            for x, y in zip(items_of(a), items_of(b), strict=False):
                decide_by(x, y)
        else:
            first, second = sequences.items(code, a), sequences.items(code, b)
            shorter = code.call("llvm.smin.i64", I64, lengths[0].ir, lengths[1].ir)

            def decide_at(at: IR) -> None:
                with code.opening(a.type, b.type):
                    decide_by(first.get(at), second.get(at))

            code.repeat(shorter, decide_at)
        return arithmetic.compare(code, sign, *lengths)

    return exits.finish(body)


@by_cases()
def is_same(code: Code, a: Value, b: Value) -> Value:
    """`a is b`, where that does not depend on how Python shares equal values."""
    first, second = family(code, a), family(code, b)
    may_be_text = [
        sequences.kind_of(each) is str or str in map(type, atoms_of(each.type)) for each in (a, b)
    ]
    if all(slice in special.classes_of(code, each) for each in (a, b)):
        raise Unsupported("`is` between slices", "compare with == instead")
    if atoms_of(a.type) and atoms_of(b.type) and not all(may_be_text):
        if not set(map(id, atoms_of(a.type))) & set(map(id, atoms_of(b.type))):
            return FALSE
        if a.type == b.type and not a.parts:
            return TRUE
        return boolean(code.builder.icmp_unsigned("==", *(symbol_number(code, x) for x in (a, b))))
    if first == second == "number":
        if a.type.kinds == b.type.kinds == {bool}:
            return arithmetic.compare(code, "==", a, b)
        if not a.type.kinds & b.type.kinds:
            return FALSE
        if a.type.kinds == b.type.kinds == {int}:
            return _if_equal(code, a, b, partial(identity.require_one_integer, code, a))
        if len(a.type.kinds) > 1 or len(b.type.kinds) > 1:
            what = "`is` on a number that has several classes"
            return _if_equal(code, a, b, partial(code.need_one_class, what))
    elif all(may_be_text):
        return _if_equal(code, a, b, partial(identity.require_one_string, code, a, b))
    elif first == second == "object":
        return COMPARERS[first](code, "is", a, b)
    elif first == second and first in data.LISTS and (answer := _is_same_list(code, a, b)):
        return answer
    elif a.type is b.type is GAME:
        return TRUE
    elif first != second:
        return FALSE
    raise Unsupported(f"`is` between {a.type.noun} and {b.type.noun}", "compare with == instead")


def _if_equal(code: Code, a: Value, b: Value, require: Callable[[], None]) -> Value:
    if any(special.defines(code, each, "__eq__") for each in (a, b)):
        raise Unsupported(f"`is` between {a.type.noun} and {b.type.noun}", "compare with ==")
    are_equal = compare(code, "==", a, b)
    if known(are_equal) is not False:
        code.only_if(are_equal.ir, require)
    return are_equal


def _is_same_list(code: Code, *lists: Value) -> Value | None:
    """Only a list on the heap has an address of its own."""
    for each in (in_memory(code, each).type for each in lists):
        if isinstance(each, List):
            each.cell.note(Trait.CHANGES)
        elif isinstance(each, Span) and all(owner.is_field for owner in each.owners):
            code.unit.use.box(owner.field for owner in each.owners)
        else:
            return None
    if not all(isinstance(each.type, List) for each in lists):
        code.fail(VOID)
    return boolean(code.builder.icmp_unsigned("==", *(each.ir for each in lists)))


def contains(code: Code, container: Value, sought: Value) -> Value:
    if isinstance(container.type, Range) and isinstance(sought.type, Int):
        return _in_range(code, container, sought)
    if isinstance(container.type, History):
        # A history seldom holds what is sought, and a loop with no exit can use vectors.
        return truth(code, count(code, container, sought))
    if is_tuple(container) and known(sequences.length_of(code, container)) <= _MAX_UNROLLED:
        return any_of(code, items_of(container), lambda member: items_equal(code, member, sought))
    return any_of(code, container, lambda member: items_equal(code, member, sought))


def any_of(code: Code, iterable: Value | list[Value], test: Callable[[Value], Value]) -> Value:
    """Whether some item passes the test."""
    exits = Exits(code)
    waiting: list[IR] = []

    def visit(item: Value) -> None:
        holds = truth(code, test(item))
        if not waiting:
            exit_if(code, exits, holds, TRUE)
        elif known(holds) is not False:
            code.only_if(holds.ir, lambda: code.write(TRUE.ir, waiting[-1]))

    def wait() -> order.Terms:
        waiting.append(found := code.local(I1))
        code.write(FALSE.ir, found)
        return order.Terms(leave=lambda: exits.add_if(code.read(I1, waiting.pop()), TRUE))

    def body() -> Value:
        for item in iterable if isinstance(iterable, list) else ():
            visit(item)
        if isinstance(iterable, Value):
            looping.iterate(code, iterable, order.Indifferent(visit, wait))
        return FALSE

    return exits.finish(body)


def count(code: Code, sequence: Value, sought: Value) -> Value:
    total = code.local(I64)
    code.write(I64(0), total)

    def tally(member: Value) -> None:
        matches = bits_of(code, items_equal(code, member, sought))
        code.write(code.builder.add(code.read(I64, total), matches), total)

    looping.iterate(code, sequence, order.Indifferent(tally))
    most = sequences.length_of(code, sequence).type.high
    return integer(code, code.read(I64, total), Int(0, most))


def _in_range(code: Code, container: Value, sought: Value) -> Value:
    start, _, step = items_of(container)
    offset = arithmetic.calculate(code, arithmetic.SUBTRACT, arithmetic.to_int(code, sought), start)
    place = arithmetic.calculate(code, arithmetic.FLOOR_DIVIDE, offset, step)
    rest = arithmetic.calculate(code, arithmetic.MODULO, offset, step)
    is_inside = arithmetic.calculate(
        code,
        arithmetic.AND,
        arithmetic.compare(code, ">=", place, lift(0)),
        arithmetic.compare(code, "<", place, sequences.length_of(code, container)),
    )
    return arithmetic.calculate(code, arithmetic.AND, is_inside, negation(code, rest))
