"""Reading and writing the game's own fields."""

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.memory import load
from outplay.compiler.operations import borrowing, history, storing
from outplay.compiler.reading import data, probes
from outplay.compiler.types.catalog import GAME, History, Part, Value
from outplay.compiler.types.fields import Absence, written_as
from outplay.compiler.types.joining import require
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import variants_of
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported


def read_field(code: Code, name: str) -> Value:
    return require_set(code, _read_or_unset(code, name), name)


def require_set(code: Code, value: Value, name: str) -> Value:
    def keep(form: Value) -> Value:
        is_unset = known(form) is Absence.UNSET
        return code.fail(f"`{written_as(name)}`, which is not set yet") if is_unset else form

    return cases(code, value, keep, _is_unset) if _may_be_unset(value) else value


def has_field(code: Code, name: str) -> Value:
    """Whether the instance holds it. One in the position may start as its class's default."""
    unit = code.unit
    unit.use.read.setdefault(name, code.place)
    if name not in unit.layout.offsets:
        return lift(unit.assumptions.read(probes.holds_field, name))
    if unit.assumptions.read(probes.has_default, name):
        raise Unsupported(f"a test for `{written_as(name)}` in __dict__", "use hasattr()")
    return is_a_value(code, _read_or_unset(code, name))


def is_a_value(code: Code, value: Value) -> Value:
    return cases(code, value, lambda form: lift(known(form) is not Absence.UNSET), _is_unset)


def _is_unset(atom: object) -> bool:
    return atom is Absence.UNSET


def _may_be_unset(value: Value) -> bool:
    return any(_is_unset(atom) for each in variants_of(value.type) for atom in atoms_of(each))


def _read_or_unset(code: Code, name: str) -> Value:
    unit = code.unit
    unit.use.read.setdefault(name, code.place)
    code.note(storing.owner_of(name).name)
    if name == unit.layout.history:
        return Value(History(name))
    if name in unit.borrowed:
        return borrowing.read(code, name)
    if name in unit.layout.offsets:
        address = code.at(code.state, unit.layout.offsets[name])
        return load(
            code,
            require(unit.layout.cells[name].type),
            address,
            frozenset({storing.owner_of(name)}),
        )
    if "#" in name:
        unit.use.written.add(name)
        code.fail(VOID)
    return _constant_field(code, name)


def _constant_field(code: Code, name: str) -> Value:
    unit, objects = code.unit, code.inference.objects
    value = probes.field_value(unit.game, name)
    kind = type(value)
    if data.is_object_class(kind) and not data.is_frozen(kind) and kind not in objects.pooled:
        unit.assumptions.read(probes.field_type, name)
        unit.use.parts.add(name)
        is_game = unit.assumptions.read(probes.is_the_game, name)
        return Value(GAME if is_game else Part(kind, name))
    unit.use.parts.discard(name)
    if objects.changed and any(
        type(each) in objects.changed for each in data.reachable([value], barrier=unit.game)
    ):
        unit.use.written.add(name)  # the numbers of its objects differ between positions
        code.fail(VOID)
    return lift(unit.constant_field(name), storing.owner_of(name))


def write_field(code: Code, name: str, value: Value) -> None:
    unit = code.unit
    unit.use.written.add(name)
    if name == unit.layout.history:
        raise history.refusal()
    if name in unit.borrowed:
        storing.require_storable(code, value)
        borrowing.write(code, name, value)
    elif name in unit.layout.offsets:
        unit.use.parts.discard(name)
        address = code.at(code.state, unit.layout.offsets[name])
        storing.put(
            code, unit.layout.cells[name], frozenset({storing.owner_of(name)}), address, value
        )


def skips_append(code: Code, name: str) -> bool:
    """Whether this field is a list that the rules only add to, so that no search can see it."""
    unit = code.unit
    is_list = unit.assumptions.read(probes.has_own_list, name)
    # A game's own copy() may share the list on purpose, to watch the search.
    if name in unit.use.read or not is_list or unit.assumptions.read(probes.defines, "copy"):
        return False
    unit.use.written.add(name)
    return True
