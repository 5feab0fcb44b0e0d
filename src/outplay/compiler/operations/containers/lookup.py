"""Finding a key in a set or a dict: scan a byte of each hash, then compare the keys that match."""

import itertools
import math
import operator
from collections.abc import Callable, Iterable
from enum import Enum
from typing import Any

from llvmlite import ir

from outplay.compiler.codegen.accesses import How
from outplay.compiler.codegen.cases import attempt, by_cases
from outplay.compiler.codegen.code import VOID, Code, DeadEnd
from outplay.compiler.codegen.flow import Exits, choose
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import bits_of
from outplay.compiler.operations import atoms, comparison, likeness, looping, sequences, special
from outplay.compiler.operations.containers import lists, resizing, steady_hashes
from outplay.compiler.operations.fields import objects
from outplay.compiler.operations.numbers import floats
from outplay.compiler.operations.numbers.arithmetic import boolean
from outplay.compiler.operations.ordering import meddling, order, set_order
from outplay.compiler.reading import data, key_hash, set_tables
from outplay.compiler.reading.key_hash import STEP, TAG_SHIFT
from outplay.compiler.types.catalog import (
    SIGNED,
    UNSIGNED,
    Dict,
    Float,
    Instance,
    Int,
    List,
    Object,
    Record,
    Set,
    Static,
    Symbol,
    Tuple,
    Value,
    View,
)
from outplay.compiler.types.cells import Trait
from outplay.compiler.types.inferring.discovery import TAG
from outplay.compiler.types.llvm import F64, I1, I8, I32, I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, assemble, is_tuple, items_of, known, lift
from outplay.compiler.unsupported import Unsupported

ABSENT = -1
_MAX_GRID = 2**14

HAVE_ONE_HASH: list[Callable[[Code, Value, Value], IR]] = []
"""By the keys' own `__hash__`. A module that is built on this one supplies it."""


def kind_of(value: Value) -> type | None:
    """The class of a set, a dict or a dict's keys. None for any other value."""
    type_ = value.type
    kind = type(type_.value) if isinstance(type_, Static) else getattr(type_, "kind", None)
    return kind if kind in (*data.SETS, *data.DICTS, sequences.KEYS) else None


def columns(code: Code, container: Value) -> list[Value]:
    """Its tags, its keys and any values."""
    is_view = isinstance(container.type, View)
    whole = in_memory(code, items_of(container)[0] if is_view else container)
    return items_of(whole)[: 2 if isinstance(whole.type, Set) else 3]


def new(code: Code, form: Set | Dict, role: Any = None) -> Value:
    kind = tuple if form.kind is frozenset else list
    names = ("tags", "keys", "values")[: 2 if isinstance(form, Set) else 3]
    rows = [lists.new(code, kind, (role, form.kind, name)) for name in names]
    if isinstance(form, Set) and set_order.is_on(code):
        code.inference.cell((*code.path[1:], place := (role, form.kind, "table"))).admit(
            set_order.WORD
        )
        rows.append(lists.new(code, kind, place))
    return assemble(form, rows)


def _word(number: IR) -> Value:
    return Value(Int(*UNSIGNED), (number,))


@by_cases()
def hash_of(code: Code, key: Value) -> Value:
    """As `key_hash.key_hash`."""
    type_, builder = key.type, code.builder
    if isinstance(type_, Int):
        return _word(bits_of(code, key))
    if isinstance(type_, Float):
        floats.require_not_nan(code, key.ir, "NaN as a key")
        fits = builder.fcmp_ordered("<", floats.intrinsic(code, "fabs", key.ir), F64(2.0**63))
        return _word(builder.select(fits, builder.fptosi(key.ir, I64), I64(0)))
    for kind in special.classes_of(code, key):
        _require_hashable(code, kind)
    if atoms_of(type_):
        return _word(bits_of(code, atoms.tabulate(code, key_hash.key_hash, key)))
    if is_tuple(key):
        return _folded(code, items_of(key))
    if sequences.kind_of(key) in (tuple, str, bytes) or kind_of(key) is frozenset:
        return _of_many(code, key)
    if comparison.family(code, key) != "object":
        code.fail("a key that cannot be hashed")
    return _of_object(code, in_memory(code, key))


def _require_hashable(code: Code, kind: type) -> None:
    if kind is slice:
        code.fail("a slice as a key")
    if not data.is_from_library(kind) and special.member(code, kind, "__hash__") is None:
        code.fail("a key that cannot be hashed")
    if issubclass(kind, tuple | Enum) and special.own_method(code, kind, "__eq__"):
        raise Unsupported(f"a key of the class {kind.__name__}, with its own __eq__", "remove that")


def _folded(code: Code, items: Iterable[Value]) -> Value:
    total = I64(0)
    for item in items:
        total = code.builder.add(code.builder.mul(total, I64(STEP)), hash_of(code, item).ir)
    return _word(total)


def _of_many(code: Code, key: Value) -> Value:
    builder, total = code.builder, code.local(I64)
    code.write(I64(0), total)

    def add(item: Value) -> None:
        if kind_of(key):
            code.write(builder.add(code.read(I64, total), bits_of(code, item)), total)
        else:
            so_far = builder.mul(code.read(I64, total), I64(STEP))
            with code.opening(key.type):
                code.write(builder.add(so_far, hash_of(code, item).ir), total)

    looping.iterate(code, columns(code, key)[0] if kind_of(key) else key, add)
    return _word(code.read(I64, total))


def _of_object(code: Code, key: Value) -> Value:
    type_, use = key.type, code.inference.objects
    if key_hash.compares_by_identity(type_.kind):
        if isinstance(type_, Instance):
            return _word(I64(0))
        if type_.kind not in use.boxed:
            use.box(type_.kind)
            code.fail(VOID)
    elif isinstance(type_, Record) and not _hashes_identity(code, type_.kind):
        attributes = dict(zip(type_.names, items_of(key), strict=True))
        return _folded(code, map(attributes.__getitem__, key_hash.compared_names(type_.kind) or ()))
    elif isinstance(type_, Object) and not _hashes_identity(code, type_.kind):
        objects.fix_hash(code, key := objects.as_instance(code, key))
        names = key_hash.compared_names(type_.kind) or ()
        return _folded(code, (objects.get(code, key, name) for name in names))
    raise Unsupported(f"{type_.noun} as a key", "make its class a frozen dataclass")


def _hashes_identity(code: Code, kind: type) -> bool:
    method = special.member(code, kind, "__hash__")
    return not hasattr(method, "__code__") or bool({"id", "__hash__"} & {*method.__code__.co_names})


def _require_one_hash(code: Code, kept: Value, key: Value) -> None:
    """Of equal keys. Their class may have a `__hash__` that tells more of them apart."""

    def check() -> None:
        what, advice = "equal keys whose hashes differ", "make __hash__ agree with __eq__"
        code.check(HAVE_ONE_HASH[0](code, kept, key), what, advice=advice)

    differ = comparison.negation(code, likeness.are_alike(code, kept, key))
    code.only_if(differ.ir, lambda: _unless_refused(code, check))


def _unless_refused(code: Code, write: Callable[[], None]) -> None:
    if attempt(code, write):
        raise DeadEnd


def tag_of(code: Code, key: Value) -> Value:
    mixed = code.builder.mul(hash_of(code, key).ir, I64(STEP))
    if isinstance(key.type, Symbol):  # one look in a table, and the hash is dead code
        return Value(TAG, (bits_of(code, atoms.tabulate(code, key_hash.tag, key)),))
    return Value(TAG, (code.builder.lshr(mixed, I64(TAG_SHIFT)),))


def find(code: Code, container: Value, key: Value, tag: Value | None = None) -> IR:
    """The place of a key, or ABSENT."""
    container = items_of(container)[0] if isinstance(container.type, View) else container
    if isinstance(container.type, Static) and (place := _in_constant(code, container, key)):
        return bits_of(code, place)
    tags, keys, *_ = columns(code, container)
    _require_comparable(code, keys.type.cell.type, key.type)
    mask = ir.IntType(lanes := code.unit.room.lanes)
    builder, exits, matches = code.builder, Exits(code), code.local(mask)
    wanted = builder.trunc((tag or tag_of(code, key)).ir, I8)
    first, length = sequences.item_address(code, tags, I64(0)), sequences.length_of(code, tags).ir

    def first_match() -> Value:
        found = code.call(f"llvm.cttz.i{lanes}", mask, _equal_bytes(code, first, wanted), I1(0))
        place = builder.zext(found, I64)
        is_inside = builder.icmp_signed("<", place, length)
        return Value(Int(*SIGNED), (code.toss_up(is_inside, place, I64(ABSENT)),))

    if _have_perfect_tags(code, keys.type.cell.type, key.type):
        if isinstance(tags.type, List):  # even an empty one can be read
            return first_match().ir
        has_keys = builder.icmp_signed(">", length, I64(0))
        return bits_of(code, choose(code, has_keys, first_match, lambda: lift(ABSENT)))

    def examine(start: IR) -> None:
        left = code.read(mask, matches)
        code.write(builder.and_(left, builder.sub(left, mask(1))), matches)
        offset = code.call(f"llvm.cttz.i{lanes}", mask, left, I1(1))
        place = builder.add(start, builder.zext(offset, I64))
        exits.add_if(builder.icmp_signed(">=", place, length), lift(ABSENT))
        kept = sequences.stored_items(code, keys).get(place)
        is_equal = comparison.items_equal(code, kept, key)
        if any(likeness.hash_may_decide(code, each.type) for each in (kept, key)):
            code.only_if(is_equal.ir, lambda: _require_one_hash(code, kept, key))
        comparison.exit_if(code, exits, is_equal, Value(Int(*SIGNED), (place,)))

    def scan_block(start: IR) -> None:
        code.write(_equal_bytes(code, code.at(first, start), wanted), matches)
        code.count(
            lambda _: builder.icmp_unsigned("!=", code.read(mask, matches), mask(0)),
            lambda _: examine(start),
        )

    def scan() -> Value:
        code.count(lambda start: builder.icmp_signed("<", start, length), scan_block, step=lanes)
        return lift(ABSENT)

    return bits_of(code, exits.finish(scan))


def _have_perfect_tags(code: Code, stored: Any, sought: Any) -> bool:
    """Whether the keys fit in one block of tags, and equal tags always mean equal keys."""
    domains = [_few_values(each, code.unit.room.lanes) for each in (stored, sought)]
    methods = itertools.product((stored, sought), ("__eq__", "__hash__"))
    if not all(domains) or any(likeness.has_own(code, *each) for each in methods):
        return False
    tagged = ([(key_hash.tag(each), each) for each in domain] for domain in domains)
    return all(x == y or a != b for (a, x), (b, y) in itertools.product(*tagged))


def _few_values(type_: Any, most: int) -> list[Any]:
    if isinstance(type_, Int):
        return list(range(type_.low, type_.high + 1)) if type_.high - type_.low < most else []
    return found if len(found := atoms_of(type_)) <= most else []


def _require_comparable(code: Code, stored: Any, sought: Any) -> None:
    """An `__eq__` may accept a value of another class, whose hash here is not its own."""
    plain, own = sorted((stored, sought), key=lambda each: likeness.has_own(code, each, "__eq__"))
    is_mixed = likeness.has_own(code, own, "__eq__") and not likeness.has_own(code, plain, "__eq__")
    if is_mixed and likeness.classes_within(code, plain) - {type(None)}:
        raise Unsupported("keys with their own __eq__ beside keys without", "use one class of key")


def require_alike(code: Code, container: Value, place: IR, key: Value) -> None:
    """Of equal keys the first stays, and in a loop over a set that may be another."""
    if code.disorder is None or likeness.equality_tells_all(code, key.type):
        return

    def check() -> None:
        kept = sequences.stored_items(code, columns(code, container)[1]).get(place)
        order.require_order(code, code.disorder, unless=likeness.are_alike(code, kept, key).ir)

    code.only_if(code.builder.and_(order.holds(code, code.disorder), is_found(code, place)), check)


def _equal_bytes(code: Code, address: IR, byte: IR) -> IR:
    """A bit for each of the next few bytes, even those past the end of their list."""
    builder, block = code.builder, ir.VectorType(I8, code.unit.room.lanes)
    lanes = ir.Constant(ir.VectorType(I32, block.count), None)
    alone = builder.insert_element(ir.Constant(block, None), byte, I32(0))
    found = code.read(block, address)
    same = builder.icmp_unsigned("==", found, builder.shuffle_vector(alone, alone, lanes))
    return builder.bitcast(same, ir.IntType(block.count))


def _in_constant(code: Code, container: Value, key: Value) -> Value | None:
    """By a table that an atom or a few small integers index."""
    places = {each: at for at, each in enumerate(key_hash.keys_of(known(container)))}
    if is_plain_key(code, key):
        return atoms.tabulate_few(code, lambda each: places.get(each, ABSENT), key)
    is_point = isinstance(key.type, Tuple)
    numbers = items_of(key) if is_point else [key]
    points = [each if is_point else (each,) for each in places]
    if not places or not all(isinstance(n.type, Int) and n.type.within(SIGNED) for n in numbers):
        return None
    if any(not isinstance(p, tuple) or [*map(type, p)] != [int] * len(numbers) for p in points):
        return None
    sides = [range(min(column), max(column) + 1) for column in zip(*points, strict=True)]
    sizes = [side.stop - side.start for side in sides]
    if math.prod(sizes) > _MAX_GRID or any(abs(side.start) > 2**62 for side in sides):
        return None
    builder, index, is_inside = code.builder, I64(0), lift(True).ir
    for number, side in zip(numbers, sides, strict=True):
        offset = builder.sub(bits_of(code, number), I64(side.start))
        is_inside = builder.and_(is_inside, builder.icmp_unsigned("<", offset, I64(len(side))))
        index = builder.add(builder.mul(index, I64(len(side))), offset)
    by_point = dict(zip(points, places.values(), strict=True))
    grid = tuple(by_point.get(point, ABSENT) for point in itertools.product(*sides))
    return choose(code, is_inside, lambda: atoms.look_up(code, grid, index), lambda: lift(ABSENT))


def is_plain_key(code: Code, key: Value) -> bool:
    """Whether Python can look it up while the rules compile, with none of their code."""
    is_known = isinstance(key.type, Int | Tuple) and known(key) is not UNKNOWN
    is_own = any(special.defines(code, key, name) for name in ("__eq__", "__hash__"))
    return (is_known or bool(atoms_of(key.type))) and not is_own


def is_found(code: Code, place: IR) -> IR:
    return code.builder.icmp_signed("!=", place, I64(ABSENT))


def contains(code: Code, container: Value, key: Value) -> Value:
    folds = isinstance(container.type, Static) and is_plain_key(code, key)
    if folds and (folded := atoms.tabulate_few(code, operator.contains, container, key)):
        return folded
    return boolean(is_found(code, find(code, container, key)))


def append(code: Code, container: Value, *row: Value) -> None:
    """A tag, a key that is not there yet, and any value."""
    _add_to_table(code, container, row[1])
    first = len(code.accesses)
    for column, item in zip(columns(code, container), row, strict=True):
        lists.appender(code, column)(item)
    meddling.note_addition(code, columns(code, container)[0].type)
    is_ordered = isinstance(container.type, Dict)
    tags = columns(code, container)[0].type
    is_new = isinstance(tags, List) and not tags.cell.has(Trait.IN_ARENA)
    if is_ordered and not is_new:
        order.note_insertion(code)
    # The order of a set counts for nothing, and that of a dict in the position was just checked.
    code.accesses[first:] = [
        each._replace(
            how=How.WRITE if each.how is How.APPEND and not (is_ordered and is_new) else each.how,
            node=each.node and code.path[-1],
        )
        for each in code.accesses[first:]
    ]


def _add_to_table(code: Code, container: Value, key: Value) -> None:
    if (table := set_order.table_of(code, container)) is None:
        return
    if not set_order.has_known_hash(code, in_memory(code, key).type):
        set_order.forget(code, container)
        return
    if code.disorder is not None:
        code.only_if(order.holds(code, code.disorder), lambda: set_order.forget(code, container))
    count = sequences.length_of(code, container)
    word = Value(Int(*UNSIGNED), steady_hashes.of(code, key).parts)
    set_order.call(code, set_tables.add, table, count, word)


def remove(code: Code, container: Value, place: IR) -> None:
    if table := set_order.table_of(code, container):
        set_order.call(code, set_tables.remove, table, Value(sequences.ANY_LENGTH, (place,)))
    meddling.note_removal(code, columns(code, container)[0].type)
    for column in columns(code, container):
        is_new = isinstance(column.type, List)  # so is a frozenset that is still being made
        row = column if is_new else lists.resizable(code, column)
        resizing.resize(code, row, place, I64(1), I64(0))


def clear(code: Code, container: Value) -> None:
    set_order.forget(code, container)
    meddling.note_removal(code, columns(code, container)[0].type)
    for column in columns(code, container):
        target = lists.resizable(code, column)
        resizing.resize(code, target, I64(0), sequences.length_of(code, target).ir, I64(0))


def copy(code: Code, container: Value, form: Set | Dict, role: Any = None) -> Value:
    """Of a set as a set, or of a dict as a dict, so that no key needs a look."""
    result = new(code, form, role)
    for target, column in zip(items_of(result), columns(code, container), strict=False):
        looping.iterate(code, column, lists.appender(code, target))
    return result
