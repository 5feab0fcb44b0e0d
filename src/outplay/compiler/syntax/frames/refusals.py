"""What to tell the author about constructs and functions that do not compile."""

import ast
from typing import Any

from outplay.compiler.reading import data
from outplay.compiler.types.catalog import name_of
from outplay.compiler.unsupported import USE_PLAIN_DATA, Randomness, Unsupported

_OUTER = "a change to an outer variable", "keep what changes in an attribute of the game"
_IMPORT = "an import inside a function", "move it to the top of the file"

_SYNTAX: dict[type[ast.AST], tuple[str, str]] = {
    ast.Global: _OUTER,
    ast.Nonlocal: _OUTER,
    ast.Import: _IMPORT,
    ast.ImportFrom: _IMPORT,
    ast.TryStar: ("`except*`", "use a plain `except`"),
    ast.With: (
        "this `with`",
        "move it out of the methods that a search calls",
    ),
    ast.Starred: ("`*` in this place", "index the items one by one"),
}
_FUNCTIONS = {
    "tee": "make a list, and loop over it twice",
}


def of_syntax(node: ast.AST) -> Unsupported:
    unknown = f"`{type(node).__name__}` syntax", "use plain loops, tests and assignments"
    return Unsupported(*_SYNTAX.get(type(node), unknown))


def of_call(callee: Any) -> Unsupported:
    name = getattr(callee, "__name__", type(callee).__name__)
    module = (
        getattr(callee, "__module__", None) or type(getattr(callee, "__self__", None)).__module__
    )
    if is_random(module):
        return of_randomness(f"a call to {name}()")
    if isinstance(callee, type) and not data.is_from_library(callee) and (odd := _oddity(callee)):
        return odd
    if isinstance(callee, type) and module not in ("builtins", "itertools"):
        advice = USE_PLAIN_DATA
    else:
        advice = _FUNCTIONS.get(name, "write it as a plain loop, or make a table at module level")
    return Unsupported(f"a call to {name}()", advice)


def _oddity(kind: type) -> Unsupported | None:
    """Of one of the rules' own classes, whose objects are more than their attributes."""
    for base in kind.__mro__[:-1]:
        if base.__module__ in ("builtins", "collections", "numpy"):
            construct = f"{kind.__name__}, which inherits from {base.__name__}"
            return Unsupported(construct, f"let it hold {name_of(base)} in an attribute instead")
    return None


def is_random(module: str) -> bool:
    return module in ("random", "_random", "secrets") or module.startswith("numpy.random")


def of_randomness(construct: str) -> Randomness:
    advice = "draw from a random.Random that the position holds; in playout_move, use its `rng`"
    return Randomness(construct, advice)
