"""What an adapter's methods may say to the compiler, which knows these functions by identity."""

from collections.abc import Callable
from typing import Any, TypeVar

F = TypeVar("F", bound=Callable[..., Any])


def is_compiled() -> bool:
    """True in native code. The branch that it rules out is not compiled."""
    return False


def require_of_moves(condition: bool, construct: str) -> None:
    """Native code stops unless this holds, with a notice at the method that lists the moves."""


def python_only(hook: F) -> F:
    """Native code uses the default of this hook in its place, which must serve as well."""
    hook.outplay_python_only = True  # type: ignore[attr-defined]
    return hook
