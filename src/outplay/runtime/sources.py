"""A user's code for a class, by which an edit to it is noticed."""

import ast
import inspect
import sys
import textwrap
from contextlib import suppress


def source_of(cls: type) -> list[str]:
    """A user's code for this class, without its comments, so far as it can be found.

    Of a script only the methods count, since the rest of it may well change between runs.
    """
    texts = []
    for base in cls.__mro__:
        if base.__module__.partition(".")[0] not in ("outplay", "builtins"):
            parts = [member for member in vars(base).values() if inspect.isfunction(member)]
            module = None if base.__module__ == "__main__" else sys.modules.get(base.__module__)
            for part in (module, *parts):
                with suppress(OSError, SyntaxError, TypeError):
                    source = textwrap.dedent(inspect.getsource(part))  # type: ignore[arg-type]
                    texts.append(ast.unparse(ast.parse(source)))
    return texts
