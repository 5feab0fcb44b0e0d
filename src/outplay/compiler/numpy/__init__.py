"""NumPy's functions, and the methods of its arrays. Importing these registers them."""

from outplay.compiler.numpy import (
    creation,  # noqa: F401
    derived,  # noqa: F401
    dtype_queries,  # noqa: F401
    extremes,  # noqa: F401
    joining,  # noqa: F401
    neighbourhoods,  # noqa: F401
    padding,  # noqa: F401
    plain_data,  # noqa: F401
    products,  # noqa: F401
    reductions,  # noqa: F401
    repeating,  # noqa: F401
    searching,  # noqa: F401
    shapes,  # noqa: F401
    sorting,  # noqa: F401
    statistics,  # noqa: F401
    ufuncs,  # noqa: F401
)
