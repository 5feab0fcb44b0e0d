"""Importing this fills the tables of syntax and of library functions."""

# ruff: noqa: F401

from outplay.compiler.library import (
    copying,
    function_tools,
    intrinsics,
    object_functions,
    operator_calls,
)
from outplay.compiler.library.chance import draws, shuffling
from outplay.compiler.library.containers import (
    buffer_methods,
    counters,
    deques,
    dict_methods,
    hashes,
    heaps,
    list_methods,
    queues,
    set_methods,
)
from outplay.compiler.library.iterators import folds, iteration, iterator_tools, slicing, sorting
from outplay.compiler.library.numeric import averages
from outplay.compiler.library.text import (
    conversions,
    formatting,
    regular_expressions,
    string_methods,
)
from outplay.compiler.numpy import dtype_queries, plain_data
from outplay.compiler.numpy.computing import (
    derived,
    extremes,
    neighbourhoods,
    products,
    reductions,
    searching,
    statistics,
    ufuncs,
)
from outplay.compiler.numpy.computing import sorting as array_sorting
from outplay.compiler.numpy.making import creation, joining, padding, repeating, shapes
from outplay.compiler.syntax.statements import control, exceptions, imports, patterns
