"""A value as an element of an array of strings, of objects, or of numbers of several dtypes."""

from functools import partial
from typing import Any

import numpy as np

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.words import narrow
from outplay.compiler.operations import atoms, sequences, special
from outplay.compiler.operations.fields import storing
from outplay.compiler.types import dtypes, layout
from outplay.compiler.types.catalog import EXACT_IN_FLOAT, Int, Value, limits_of
from outplay.compiler.types.dtypes import Elements, Mixed, Stored
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import is_number
from outplay.compiler.unsupported import Unsupported


def cast(code: Code, value: Value, kind: Elements) -> Value:
    """For a mixed array, the number must have one of its dtypes, or be `fit_for_all`."""
    if not isinstance(kind, Stored):
        if not is_number(value):
            raise Unsupported(f"{value.type.noun} as an element of an array", "store numbers")
        return convert(code, value, kind.item)
    if not dtypes.holds_objects(kind):
        value = cases(code, value, partial(_as_text, code, kind))
    value = storing.fitted(code, kind.cell, value)
    layout.require_slot(kind)
    return value


def _as_text(code: Code, kind: Stored, value: Value) -> Value:
    def cut_to_width(item: Any) -> Any:
        line = np.empty(1, kind.real)
        line[0] = item
        return line[0]

    is_plain = not any(special.defines(code, value, name) for name in ("__str__", "__repr__"))
    if is_plain and (atoms_of(value.type) or is_number(value)):
        return atoms.tabulate(code, cut_to_width, value)
    noun = "a string that the rules built" if sequences.kind_of(value) is str else value.type.noun
    raise Unsupported(f"{noun}, in an array of strings", "use a list")


def fit_for_all(code: Code, value: Value, kind: Mixed) -> Value:
    """A number that a store leaves as it is, whichever dtype the array has."""
    if not isinstance(value.type, Int):
        raise dtypes.depends_on_path()
    limits = [EXACT_IN_FLOAT if each is np.float64 else limits_of(each) for each in kind.kinds]
    common = max(low for low, _ in limits), min(high for _, high in limits)
    return narrow(code, value, common, "a store that depends on the array's dtype")


def require_unchanged(code: Code, value: Value, kind: Any) -> None:
    """Of what fills many elements. NumPy first makes it an array, which changes some values."""

    def check(form: Value) -> Value:
        is_numpy = is_number(form) and not form.type.kinds <= {int, bool, float}
        is_derived = any(
            isinstance(x, int | float | str) and type(x) is not str for x in atoms_of(form.type)
        )
        is_row = sequences.kind_of(form) not in (None, str) or special.defines(
            code, form, "__getitem__"
        )
        if is_numpy or is_derived or is_row:
            raise Unsupported(f"{form.type.noun} in many elements at once", "store it in a loop")
        return form

    if dtypes.holds_objects(kind):
        cases(code, value, check)
