"""Questions about dtypes, as gym's spaces ask them. NumPy answers each while the rules compile."""

import functools
from typing import Any

import numpy as np

from outplay.compiler.codegen.code import Code
from outplay.compiler.numpy import arguments
from outplay.compiler.operations.arrays.building import dtype_of
from outplay.compiler.syntax.registry import attribute, implements
from outplay.compiler.types.catalog import Float, Value
from outplay.compiler.types.values import known, lift

_limits = functools.cache(np.iinfo)


def _ask(function: Any, code: Code, /, *given: Value) -> Value:
    try:
        return lift(function(*(arguments.constant(each, "a dtype") for each in given)))
    except (TypeError, ValueError):
        code.fail("a question that NumPy cannot answer")


for _function in (np.dtype, np.issubdtype, np.can_cast):
    implements(_function)(functools.partial(_ask, _function))
implements(np.iinfo)(functools.partial(_ask, _limits))


def _read(name: str, code: Code, holder: Value) -> Value:
    return lift(getattr(known(holder), name))


for _name in ("type", "kind", "name", "itemsize"):
    attribute(_name, np.dtype)(functools.partial(_read, _name))
for _name in ("min", "max", "bits"):
    attribute(_name, np.iinfo)(functools.partial(_read, _name))


@attribute("dtype", None, Float)
def _dtype(code: Code, number: Value) -> Value:
    if not number.type.kinds.isdisjoint((int, bool, float)):
        code.need_one_class("the dtype of what may be a Python number")
    return lift(np.dtype(dtype_of(number)))


@attribute("shape", None, Float)
def _shape(code: Code, number: Value) -> Value:
    _dtype(code, number)
    return lift(())
