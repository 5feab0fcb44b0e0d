"""The default key. It depends on the values in the position, and never on how they are laid out.

So a seeded search gives one answer, whichever position the rules were first compiled for. The hash
of a row is a sum of those of its items, each times a constant for its place, and is then mixed. A
list or an object that is met again counts by its number, so one row twice is not two equal rows.
"""

import functools
from collections.abc import Callable, Collection, Sequence

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.memory import in_memory, load
from outplay.compiler.codegen.words import bits_of
from outplay.compiler.hooks import salts
from outplay.compiler.hooks.salts import PERIOD
from outplay.compiler.operations import looping, sequences, views
from outplay.compiler.operations.fields import graphs
from outplay.compiler.operations.numbers import floats
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    SIGNED,
    Array,
    Closure,
    Dict,
    Float,
    Instance,
    Int,
    List,
    Owner,
    Product,
    Range,
    Record,
    Set,
    Span,
    Union,
    Value,
)
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.llvm import F64, I32, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import has_identity, within
from outplay.compiler.types.values import items_of, lift

_SMALL = -(2**15), 2**15 - 1
_I16 = type(I64)(16)


def default_key(code: Code, left_out: Collection[str] = ()) -> IR:
    positions, total = code.unit.layout, I64(0)
    if positions.boxed:
        graphs.begin(code)
    for name in sorted(positions.cells.keys() - positions.ignored):
        if name in left_out or ("." in name and name.rpartition(".")[2] in code.unit.concealed):
            continue
        code.place = code.unit.use.read[name]
        value = load(
            code,
            positions.cells[name].type,
            code.at(code.state, positions.offsets[name]),
            frozenset({Owner.of_field(name)}),
        )
        total = _plus(code, total, hash_of(code, value), I64(salts.of(name)))
    return salts.mixed(code, salts.mixed(code, total, I64(0)), I64(1))


def _plus(code: Code, total: IR, term: IR, factor: IR) -> IR:
    return code.builder.add(total, code.builder.mul(term, factor))


def _walk(code: Code) -> str:
    return "view" if code.unit.concealed else "key"


def _word(number: IR) -> Value:
    return Value(Int(*SIGNED), (number,))


def hash_of(code: Code, value: Value) -> IR:
    type_ = (value := in_memory(code, value)).type
    if isinstance(type_, Union):
        return cases(code, value, lambda form: _word(_of_variant(code, form))).ir
    if isinstance(type_, Int):
        return _of_integer(code, value)
    if isinstance(type_, Float):
        return _of_float(code, value.ir)
    if atoms_of(type_):
        return salts.of_atom(code, value)
    if isinstance(type_, Array):
        return _of_array(code, value)
    if not has_identity(type_):
        return _of_contents(code, value)
    is_met, number = graphs.meet(code, value.ir)
    again = functools.partial(salts.mixed, code, number, I64(salts.of("again")))
    return choose(code, is_met, lambda: _word(again()), lambda: _word(_of_contents(code, value))).ir


def _of_variant(code: Code, form: Value) -> IR:
    """Rules that ask for a number's class may tell 1 from True and from 1.0."""
    word, type_ = hash_of(code, form), form.type
    if code.inference.joiner.keeps_classes_apart and isinstance(type_, Int | Float):
        names = sorted(kind.__name__ for kind in type_.kinds - {int})
        return code.builder.add(word, I64(salts.of(" ".join(names)))) if names else word
    return word


def _of_integer(code: Code, number: Value) -> IR:
    """A small one is its own hash. The rest is mixed, since a sum would lose its highest bits."""
    builder, word = code.builder, bits_of(code, number)
    if number.type.within(_SMALL):
        return word
    low = builder.sext(builder.trunc(word, _I16), I64)
    total = builder.add(low, salts.folded(code, builder.sub(word, low), I64(salts.of("high"))))
    if number.type.within(SIGNED):
        return total
    wide = bits_of(code, number, 128)
    top = builder.sub(
        builder.trunc(builder.lshr(wide, wide.type(64)), I64), builder.ashr(word, I64(63))
    )
    return builder.add(total, salts.folded(code, top, I64(salts.of("top"))))


def _of_float(code: Code, number: IR) -> IR:
    """A whole number may be held as a float in one layout, and as an integer in another."""
    builder, bits = code.builder, code.builder.bitcast(number, I64)
    fits = builder.fcmp_ordered("<", floats.intrinsic(code, "fabs", number), F64(2.0**53))
    whole = builder.fptosi(builder.select(fits, number, F64(0.0)), I64)
    is_whole = builder.icmp_unsigned("==", builder.bitcast(builder.sitofp(whole, F64), I64), bits)
    fraction = salts.mixed(code, bits, I64(salts.of("float")))
    return builder.select(is_whole, _of_integer(code, _word(whole)), fraction)


def _of_contents(code: Code, value: Value) -> IR:
    type_ = value.type
    if isinstance(type_, Set | Dict):
        columns = items_of(value)[1 : 2 if isinstance(type_, Set) else 3]
        # Numbers are given in the order of meeting, which a sum would hide.
        if isinstance(type_, Set) and not any(map(has_identity, within(columns[0].type.cell.type))):
            return _of_set(code, type_.kind, sequences.stored_items(code, columns[0]))
        return _of_members(code, type_.kind, [_of_contents(code, each) for each in columns])
    if isinstance(type_, Closure):
        function = salts.of_atom(code, lift(type_.target.function))
        return _of_members(
            code, type_.kind, [function, *(hash_of(code, x) for x in items_of(value))]
        )
    if isinstance(type_, Range):
        return _of_members(code, range, [hash_of(code, bound) for bound in items_of(value)])
    if isinstance(type_, Product):
        names = type_.names if isinstance(type_, Record) else None
        hashes = [
            I64(0) if names and names[at] in code.unit.concealed else hash_of(code, item)
            for at, item in enumerate(items_of(value))
        ]
        return _of_members(code, type_.kind, hashes, names)
    if isinstance(type_, Instance):
        return graphs.through_function(code, _walk(code), value, _of_instance)
    if isinstance(type_, List):
        return graphs.through_function(code, _walk(code), value, _of_row)
    return _of_row(code, value) if isinstance(type_, Span) else I64(salts.of(type_.noun))


def _of_members(code: Code, kind: type, hashes: list[IR], names: Sequence[str] | None = None) -> IR:
    total = I64(0)
    for at, each in enumerate(hashes):
        total = _plus(
            code, total, each, I64(salts.of(names[at]) if names else salts.FACTORS[at % PERIOD])
        )
    return salts.mixed(code, total, I64(salts.of_class(code, kind) + len(hashes)))


def _of_instance(code: Code, instance: Value) -> IR:
    builder, flags, total = code.builder, code.read(I64, instance.ir), code.local(I64)
    code.write(I64(0), total)

    def add(name: str, slot: layout.Slot) -> None:
        if name in code.unit.concealed:
            return
        term = hash_of(code, load(code, slot.cell.type, code.at(instance.ir, slot.offset)))
        term = builder.add(term, I64(salts.of("is set")))
        code.write(_plus(code, code.read(I64, total), term, I64(salts.of(name))), total)

    for name, slot in sorted(layout.slots_of(instance.type).items()):
        is_set = builder.icmp_unsigned("!=", builder.and_(flags, I64(slot.flag)), I64(0))
        code.only_if(is_set, functools.partial(add, name, slot))
    return salts.mixed(code, code.read(I64, total), I64(salts.of_class(code, instance.type.kind)))


def _of_set(code: Code, kind: type, members: sequences.Items) -> IR:
    code.write(I64(0), total := code.local(I64))

    def add(member: Value) -> None:
        alone = salts.mixed(code, salts.mixed(code, hash_of(code, member), I64(0)), I64(1))
        code.write(code.builder.add(code.read(I64, total), alone), total)

    looping.each(code, members, add)
    return salts.mixed(code, code.read(I64, total), I64(salts.of_class(code, kind)))


def _of_row(code: Code, row: Value) -> IR:
    builder, kind, access = code.builder, row.type.kind, sequences.stored_items(code, row)
    salt = I64(salts.of_class(code, kind))
    if isinstance(row.type, List) and row.type.cell.has(Trait.UNORDERED):
        for word in (layout.DISORDER, layout.HAS_STRAY):
            is_marked = builder.icmp_unsigned("!=", code.read(I32, row.ir, word), I32(0))
            salt = _plus(code, salt, builder.zext(is_marked, I64), I64(salts.of(str(word))))
    return _summed(code, access, salts.of_letter if kind is str else hash_of, salt)


def _summed(
    code: Code, access: sequences.Items, of_item: Callable[[Code, Value], IR], salt: IR
) -> IR:
    builder, length, factors = code.builder, access.length(), code.constant_data(salts.TABLE)
    code.write(I64(0), total := code.local(I64))

    def add_period(start: IR) -> None:
        def add(at: IR) -> None:
            term = of_item(code, access.get(builder.add(start, at)))
            factor = code.read(I64, code.word_at(factors, at))
            code.write(_plus(code, code.read(I64, total), term, factor), total)

        code.repeat(
            code.call("llvm.smin.i64", I64, builder.sub(length.ir, start), I64(PERIOD)), add
        )
        code.write(salts.mixed(code, code.read(I64, total), builder.add(salt, length.ir)), total)

    if length.type.high < PERIOD:
        add_period(I64(0))
    else:
        code.count(lambda at: builder.icmp_signed("<=", at, length.ir), add_period, step=PERIOD)
    return code.read(I64, total)


def _of_array(code: Code, array: Value) -> IR:
    builder, salt = code.builder, I64(salts.of(array.type.kind.__name__))
    for length in views.shape_of(array):
        salt = _plus(code, length.ir, salt, I64(salts.of("axis")))
    if has_identity(array.type):
        is_met, way = graphs.meet_array(code, *graphs.extent_of(code, array))
        for _, stride in views.dimensions(array):
            way = _plus(code, stride.ir, way, I64(salts.of("axis")))
        salt = builder.select(is_met, salts.mixed(code, way, salt), salt)

    def of_part(_: Code, part: Value) -> IR:
        if not isinstance(part.type, Array):
            return hash_of(code, part)
        return _summed(code, sequences.stored_items(code, part), of_part, salt)

    return of_part(code, array)
