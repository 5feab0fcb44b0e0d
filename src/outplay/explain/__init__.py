"""Textbook search algorithms that show each step. They never load Numba.

`outplay.explain(tree)` is short for `outplay.explain.search(tree)`.
"""

import sys
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from outplay.explain.algorithms.steps import Step
    from outplay.explain.explanation import Explanation
    from outplay.explain.ismcts_search import ismcts
    from outplay.explain.lessons.exercises import practice
    from outplay.explain.lessons.ordering import move_order
    from outplay.explain.lessons.slot_machines import bandit
    from outplay.explain.tree_search import search
    from outplay.explain.uct_search import uct

__all__ = ["Explanation", "Step", "bandit", "ismcts", "move_order", "practice", "search", "uct"]

# A small tree is answered in less time than it takes to load all of this, so each part is loaded
# on first use, here and in the functions that draw and mark.
_HOMES = {
    "Explanation": "explanation",
    "Step": "algorithms.steps",
    "bandit": "lessons.slot_machines",
    "ismcts": "ismcts_search",
    "move_order": "lessons.ordering",
    "practice": "lessons.exercises",
    "search": "tree_search",
    "uct": "uct_search",
}


class _Package(ModuleType):
    def __call__(self, tree: Any, **options: Any) -> Any:
        return self.search(tree, **options)

    def __getattr__(self, name: str) -> Any:
        if name not in _HOMES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

    def __dir__(self) -> list[str]:
        return __all__


sys.modules[__name__].__class__ = _Package
