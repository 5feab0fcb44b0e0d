"""Reading and writing the game's own fields."""

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import VOID, Code
from outplay.compiler.codegen.memory import load, store
from outplay.compiler.operations import history
from outplay.compiler.operations.fields import storing
from outplay.compiler.reading import data, probes
from outplay.compiler.reading.source import MISSING
from outplay.compiler.types.catalog import (
    GAME,
    GENERATOR,
    NUMPY_GENERATOR,
    History,
    Owner,
    Part,
    Unique,
    Value,
)
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.llvm import IR
from outplay.compiler.types.position import settings
from outplay.compiler.types.position.field_use import Absence
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.traversal import variants_of
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported
from outplay.contract.hidden import generators


def read_field(code: Code, name: str) -> Value:
    return require_set(code, _read_or_unset(code, name), name)


def require_set(code: Code, value: Value, name: str) -> Value:
    def keep(form: Value) -> Value:
        is_unset = known(form) is Absence.UNSET
        return code.fail(f"`self.{name}`, which is not set yet") if is_unset else form

    return cases(code, value, keep, _is_unset) if _may_be_unset(value) else value


def has_field(code: Code, name: str) -> Value:
    """Whether the instance holds it. One in the position may start as its class's default."""
    unit = code.unit
    unit.use.read.setdefault(name, code.place)
    if name not in unit.layout.offsets:
        return lift(unit.assumptions.read(probes.holds_field, name))
    if unit.assumptions.read(probes.has_default, name):
        raise Unsupported(f"a test for `self.{name}` in __dict__", "use hasattr()")
    value = _read_or_unset(code, name)
    return cases(code, value, lambda form: lift(known(form) is not Absence.UNSET), _is_unset)


def _is_unset(atom: object) -> bool:
    return atom is Absence.UNSET


def _may_be_unset(value: Value) -> bool:
    return any(_is_unset(atom) for each in variants_of(value.type) for atom in atoms_of(each))


def _read_or_unset(code: Code, name: str) -> Value:
    unit = code.unit
    unit.use.read.setdefault(name, code.place)
    code.note(Owner.of_field(name).name)
    if name == unit.layout.history:
        return Value(History(name))
    if name not in unit.layout.offsets:
        return _constant_field(code, name)
    type_, address = require(unit.layout.cells[name].type), _address(code, name)
    if name in unit.layout.boxed:
        code.note(type_)
    return load(code, type_, address, frozenset({Owner.of_field(name)}))


def _address(code: Code, name: str) -> IR:
    return code.at(code.state, code.unit.layout.offsets[name])


def _constant_field(code: Code, name: str) -> Value:
    unit, objects = code.unit, code.inference.objects
    value = probes.field_value(unit.game, name)
    kind = type(value)
    generator = _generator_type(kind)
    if generator and generators.is_generator(value) and unit.secrets.draws:
        unit.assumptions.read(probes.field_type, name)
        return Value(generator)
    is_object = value is not MISSING and data.is_object_class(kind)
    if is_object and not data.is_frozen(kind) and kind not in objects.boxed:
        unit.assumptions.read(probes.field_type, name)
        unit.use.parts.add(name)
        is_game = unit.assumptions.read(probes.is_the_game, name)
        return Value(GAME if is_game else Part(kind, name))
    held = data.reachable([value], barrier=unit.game)
    if any(type(each) in objects.changed or data.is_own_method(each) for each in held):
        unit.use.box([name])
        code.fail(VOID)
    if name in unit.use.varied and (cell := settings.cell_for(code.inference, name, value)):
        if settings.needs_arena(cell.type):
            unit.use.box([name])
            code.fail(VOID)
        address = code.in_pool(unit.setting(name, cell).offset)
        return load(code, require(cell.type), address, frozenset({Owner.of_field(name)}))
    return lift(unit.constant_field(name), Owner.of_field(name))


def _generator_type(kind: type) -> Unique | None:
    """A subclass may draw in its own way."""
    return dict(zip(generators.kinds(), (GENERATOR, NUMPY_GENERATOR), strict=False)).get(kind)


def write_field(code: Code, name: str, value: Value) -> None:
    unit, owners = code.unit, frozenset({Owner.of_field(name)})
    if name == unit.layout.history:
        raise history.refusal()
    if name in unit.layout.boxed:
        storing.note_change(code, owners)
        store(code, storing.fitted(code, unit.layout.cells[name], value), _address(code, name))
    elif name in unit.layout.offsets:
        storing.put(code, unit.layout.cells[name], owners, _address(code, name), value)
    else:
        unit.use.written.add(name)
        if storing.is_container(value.type):
            unit.use.box([name])
