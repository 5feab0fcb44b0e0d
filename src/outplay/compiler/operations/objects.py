"""The attributes of the rules' own objects, in each form that those can take."""

from collections.abc import Callable
from functools import partial
from types import SimpleNamespace
from typing import Any

from outplay.compiler.codegen.accesses import How
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.memory import load, store
from outplay.compiler.codegen.words import bits_of, narrow
from outplay.compiler.operations import (
    arithmetic,
    comparison,
    lists,
    overloading,
    sequences,
    special,
    state,
    storing,
)
from outplay.compiler.operations.arithmetic import boolean
from outplay.compiler.reading import key_hash, probes
from outplay.compiler.reading.probes import field_value
from outplay.compiler.reading.source import MISSING
from outplay.compiler.types import layout
from outplay.compiler.types.catalog import (
    GAME,
    NEVER,
    NONE,
    Instance,
    Member,
    Owner,
    Part,
    Product,
    Record,
    Static,
    Union,
    Value,
)
from outplay.compiler.types.cells import Cell
from outplay.compiler.types.fields import POOL_SIZE, is_column
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.values import items_of, lift, make_record, make_tuple
from outplay.compiler.unsupported import Unsupported

# An instance begins with a word of flags: that it has not moved into the position, then one for
# each attribute that has been set. Once it has moved, its number there takes the place of those.
_IS_HERE = 1
_MAX_ATTRIBUTES = 62
_MOVED = "a new object that is used by its old name after it was put in the position"
_MAX_SELF_NESTING = 3


def new(code: Code, kind: type) -> Value:
    cells = code.inference.attribute_cells.setdefault(kind, {})
    instance = Value(Instance(kind, cells), (code.allocate(I64(_offset(cells, None))),))
    code.write(I64(_IS_HERE), instance.ir)
    code.note(instance.type)
    return instance


def _offset(cells: dict[str, Cell], name: str | None) -> int:
    before = list(cells)[: list(cells).index(name)] if name else cells
    return 8 + sum(layout.size_of(cells[each].type) for each in before)


def _flag(instance: Value, name: str) -> int:
    return 2 << list(instance.type.cells).index(name)


def _has(code: Code, instance: Value, flag: int) -> IR:
    flags = code.builder.and_(code.read(I64, instance.ir), I64(flag))
    return code.builder.icmp_unsigned("!=", flags, I64(0))


def _wherever(
    code: Code, instance: Value, here: Callable[[], Value], there: Callable[[Value], Value]
) -> Value:
    """Its old name is not used after it has moved, until a check shows that it is."""
    kind, is_here = instance.type.kind, _has(code, instance, _IS_HERE)
    guess = f"old names for {instance.type.noun}"
    if guess not in code.unit.wide or kind not in code.inference.objects.pooled:
        code.check(is_here, _MOVED, [guess])
        return here()
    number = code.builder.lshr(code.read(I64, instance.ir), I64(1))
    return choose(code, is_here, here, lambda: there(Value(Member(kind), (number,))))


def require_new(code: Code, instance: Value) -> None:
    code.check(_has(code, instance, _IS_HERE), _MOVED)


def _column(code: Code, member: Value, name: str) -> str:
    return f"{code.inference.objects.pooled[member.type.kind]}.{name}"


def get(code: Code, holder: Value, name: str) -> Value:
    """An attribute that is data: its own, or else its class's."""
    type_ = holder.type
    if isinstance(type_, Part):
        return state.read_field(code, f"{type_.path}.{name}")
    if isinstance(type_, Member):
        column = state.read_field(code, _column(code, holder, name))
        value = sequences.stored_items(code, column).get(holder.ir)
        return state.require_set(code, value, _column(code, holder, name))
    if isinstance(type_, Static):
        return _of_constant(code, type_, name)
    if isinstance(type_, Record) and name in type_.names:
        return items_of(holder)[type_.names.index(name)]
    if isinstance(type_, Record):
        return _default(code, holder, name)
    own = partial(_of_instance, code, holder, name)
    return _wherever(code, holder, own, lambda member: get(code, member, name))


def has(code: Code, holder: Value, name: str) -> Value:
    """Whether the object itself holds this attribute. Its class does not count."""
    type_ = holder.type
    if type_ is GAME or isinstance(type_, Part):
        return state.has_field(code, name if type_ is GAME else f"{type_.path}.{name}")
    if isinstance(type_, Record):
        return lift(name in type_.names)
    if isinstance(type_, Static):
        return lift(code.unit.assumptions.read(probes.holds, type_.value, name))
    if isinstance(type_, Member) and not hasattr(type_.kind, name):
        column = state.read_field(code, _column(code, holder, name))
        return state.is_a_value(code, sequences.stored_items(code, column).get(holder.ir))
    if not isinstance(type_, Instance):
        raise Unsupported(f"a test for `.{name}` on {type_.noun}", "set it in __init__")

    def own() -> Value:
        is_ever_set = _cell(code, holder, name).type is not NEVER
        return boolean(is_ever_set and _has(code, holder, _flag(holder, name)))

    return _wherever(code, holder, own, lambda member: has(code, member, name))


def _default(code: Code, holder: Value, name: str) -> Value:
    value = special.member(code, holder.type.kind, name)
    if value is MISSING or hasattr(type(value), "__get__"):
        code.fail(f"the attribute `{name}`, which does not exist")
    return lift(value, Owner(f"the class's `{name}`", is_field=False))


def _of_instance(code: Code, instance: Value, name: str) -> Value:
    cell, default = _cell(code, instance, name), partial(_default, code, instance, name)
    if cell.type is NEVER:
        return default()
    place = code.at(instance.ir, _offset(instance.type.cells, name))
    is_set = _has(code, instance, _flag(instance, name))
    return choose(code, is_set, lambda: load(code, cell.type, place), default)


def _of_constant(code: Code, constant: Static, name: str) -> Value:
    if constant.owner.is_field:  # all that it holds is assumed already
        code.inference.objects.copy_constant(constant)
        value, owner = field_value(constant.value, name), constant.owner
    else:
        value = code.unit.assumptions.read(probes.attribute, constant.value, name)
        owner = Owner(name, is_field=False)
    if value is MISSING:
        code.fail(f"the attribute `{name}`, which does not exist")
    return lift(value, owner)


def _cell(code: Code, instance: Value, name: str) -> Cell:
    cells: dict[str, Cell] = instance.type.cells
    if name not in cells:
        if len(cells) == _MAX_ATTRIBUTES:
            raise Unsupported(
                f"{instance.type.noun} with so many attributes", "keep them in a list"
            )
        cells[name] = code.inference.new_cell()
        code.inference.is_stale = True
    return cells[name]


def put(code: Code, holder: Value, name: str, value: Value) -> Value:
    type_, objects = holder.type, code.inference.objects
    if isinstance(type_, Part):
        objects.change(type_.kind)
        state.write_field(code, f"{type_.path}.{name}", value)
    elif isinstance(type_, Member):
        code.unit.use.written.add(field := _column(code, holder, name))
        if field in code.unit.layout.offsets:
            lists.put(code, state.read_field(code, field), holder.ir, value)
    elif isinstance(type_, Instance):
        own = partial(_put_in_instance, code, holder, name, value)
        _wherever(code, holder, own, lambda member: put(code, member, name, value))
    else:
        _give_identity(code, holder)
    return NONE


def _put_in_instance(code: Code, instance: Value, name: str, value: Value) -> Value:
    storing.require_storable(code, value)
    cell = _cell(code, instance, name)
    cell.admit(value.type)
    code.note(cell, How.WRITE)
    place = code.at(instance.ir, _offset(instance.type.cells, name))
    store(code, convert(code, value, cell.type), place)
    flags = code.builder.or_(code.read(I64, instance.ir), I64(_flag(instance, name)))
    code.write(flags, instance.ir)
    return NONE


def _give_identity(code: Code, holder: Value) -> None:
    """A copy will not do for this object after all."""
    (kind,) = special.classes_of(code, holder)
    objects, is_part = code.inference.objects, isinstance(holder.type, Part)
    is_outside = isinstance(holder.type, Static) and not holder.type.owner.is_field
    if is_outside or (kind in objects.changed and not is_part):
        raise Unsupported(
            f"a change to {holder.type.noun} that all positions share, or a test of its identity",
            "make it in __init__; or make its class a frozen dataclass, and compare with ==",
        )
    (objects.pool if is_part else objects.change)(kind)
    code.fail(VOID)


def finished(code: Code, instance: Value) -> Value:
    """A new object, as a record if the rules will never change it."""
    kind, cells = instance.type.kind, instance.type.cells
    if kind in code.inference.objects.changed:
        return instance
    names = [name for name, cell in cells.items() if cell.type is not NEVER]
    flags = I64(sum(_flag(instance, name) for name in names) | _IS_HERE)
    has_all = code.builder.icmp_unsigned("==", code.read(I64, instance.ir), flags)
    code.check(has_all, "an object that lacks an attribute", advice="set them all in __init__")
    return record(
        code,
        kind,
        {
            name: load(code, cells[name].type, code.at(instance.ir, _offset(cells, name)))
            for name in names
        },
    )


def record(code: Code, kind: type, attributes: dict[str, Value]) -> Value:
    for value in attributes.values():
        storing.require_storable(code, value)
    made = make_record(kind, attributes)
    if _nesting(made.type, kind) > _MAX_SELF_NESTING:  # a chain, which no copy could hold
        code.inference.objects.change(kind)
        code.fail(VOID)
    code.inference.objects.copied.add(kind)
    return made


def _nesting(type_: Any, kind: type) -> int:
    inner = type_.items if isinstance(type_, Product) else ()
    inner = type_.variants if isinstance(type_, Union) else inner
    is_one = isinstance(type_, Record) and type_.kind is kind
    return is_one + max((_nesting(each, kind) for each in inner), default=0)


def _adopt(code: Code, instance: Value) -> Value:
    return _wherever(code, instance, partial(_move_in, code, instance), lambda member: member)


def _move_in(code: Code, instance: Value) -> Value:
    """Copy it to the end of its class's pool."""
    member = Value(Member(instance.type.kind))
    size = state.read_field(code, counter := _column(code, member, POOL_SIZE))
    prefix = _column(code, member, "")
    for field in filter(is_column, sorted(code.unit.layout.offsets)):
        if field.startswith(prefix):
            value = _of_instance(code, instance, field.removeprefix(prefix))
            lists.appender(code, state.read_field(code, field))(value)
    state.write_field(code, counter, arithmetic.calculate(code, arithmetic.ADD, size, lift(1)))
    number = bits_of(code, narrow(code, size, (0, layout.MEMBER_NUMBER.high), "too many objects"))
    code.write(code.builder.shl(number, I64(1)), instance.ir)
    return Value(member.type, (number,))


def _are_same(code: Code, a: Value, b: Value) -> Value:
    if special.classes_of(code, a) != special.classes_of(code, b):
        return lift(False)
    if a.type == b.type and isinstance(a.type, Part):
        return lift(True)
    if all(isinstance(x.type, Static) and not x.type.owner.is_field for x in (a, b)):
        return lift(a.type == b.type)
    for each in (a, b):
        if not isinstance(each.type, Member | Instance):
            _give_identity(code, each)
    if a.type == b.type:
        return boolean(code.builder.icmp_unsigned("==", a.ir, b.ir))
    new, old = (a, b) if isinstance(a.type, Instance) else (b, a)
    return _wherever(code, new, lambda: lift(False), partial(_are_same, code, old))


def _compare(code: Code, sign: str, a: Value, b: Value) -> Value:
    """Where neither class has a method of its own for it."""
    (kind,), (other,) = special.classes_of(code, a), special.classes_of(code, b)
    is_equality = sign in ("==", "!=")
    method = "__eq__" if is_equality else overloading.METHODS.get(sign, "__eq__")
    special.member(code, kind, method)
    names = key_hash.compared_names(kind, method) if sign != "is" and kind is other else None
    if names is not None:
        rows = [make_tuple(get(code, each, name) for name in names) for each in (a, b)]
        return comparison.compare(code, sign, *rows)
    if sign != "is" and (not is_equality or kind is SimpleNamespace):
        raise Unsupported(f"`{sign}` between {a.type.noun} and {b.type.noun}", "compare attributes")
    are_same = _are_same(code, a, b)
    return comparison.negation(code, are_same) if sign == "!=" else are_same


storing.ADOPT.append(_adopt)
comparison.COMPARERS["object"] = _compare
