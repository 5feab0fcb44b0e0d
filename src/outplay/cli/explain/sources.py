"""Whether the argument is a tree, a file or a game."""

import os
import re
import sys
from pathlib import Path
from typing import Any

from outplay.cli.explain.options import ExplainOptions
from outplay.errors import InputError, LimitError
from outplay.explain.trees.drafts import Source
from outplay.explain.trees.reading import MAX_TEXT_LENGTH, is_notation
from outplay.explain.wording import printable, quoted
from outplay.loading.games import LIBRARIES, split_spec
from outplay.text import decode, plain_typography, suggestion

_OPTION = re.compile(r"--[^=\s]*|-(?!inf)[a-z]\w*", re.IGNORECASE)
_PYTHON_FILE = re.compile(r"[^\n]*?\.py(?::|$)", re.IGNORECASE)
_PATH = re.compile(r"[^:]*[/\\].*|.*\.(?:txt|tree|json|csv|md|ya?ml)", re.IGNORECASE)


def refuse_unknown_options(command: ExplainOptions) -> None:
    for word in command.source or ():
        if option := _OPTION.match(word):
            known = [
                name for parameter in command.context.command.params for name in parameter.opts
            ]
            hint = suggestion(option[0], (name for name in known if name.startswith("--")))
            raise InputError(f"There is no option {quoted(option[0])}. {hint}")


def load_source(command: ExplainOptions) -> Any:
    """Something that `outplay.explain.search` takes."""
    text = " ".join(command.source or ["-"])
    tree = None if is_surely_a_game(command) else _tree(text, is_implied=not command.source)
    if tree is None:
        from outplay.loading.positions import load_position

        return load_position(text, command.position, command.moves)
    if command.given("position", "moves"):
        raise InputError("--position and --moves are for a game, but this is a tree.")
    return tree


def is_surely_a_game(command: ExplainOptions) -> bool:
    """`2048.py` starts as a flat list does, and `openspiel:nim(...)` as a named node."""
    text = " ".join(command.source or ["-"])
    return bool(_PYTHON_FILE.match(text)) or split_spec(text)[0] in LIBRARIES


def _tree(text: str, is_implied: bool) -> str | Source | Path | None:
    if text == "-":
        return _standard_input(is_implied)
    if os.path.exists(text) and not os.path.isdir(text):
        return Path(text)
    if is_notation(text):
        return text
    if _PATH.fullmatch(text):
        raise InputError(f"There is no file {printable(text)}.")
    return None


def _standard_input(is_implied: bool) -> Source:
    has_pipe = sys.stdin is not None and not (is_implied and sys.stdin.isatty())
    data = sys.stdin.buffer.read(MAX_TEXT_LENGTH + 1) if has_pipe else b""
    if is_implied and not data:
        raise InputError("Give a tree, a file or a game, as in: outplay explain '[[3,5],[1,9]]'")
    if len(data) > MAX_TEXT_LENGTH:
        raise LimitError(f"Standard input is larger than {MAX_TEXT_LENGTH:,} bytes, the limit.")
    return Source("Standard input", decode(data, "Standard input"))


def read_branching(text: str | None) -> list[int] | None:
    if text is None:
        return None
    words = re.split(r"\s*[,x\s]\s*", plain_typography(text).strip())
    if not all(word.isdecimal() and len(word) < 10 for word in words):
        raise InputError(f"Cannot read --branching {quoted(text)}. Write it as 2, or as 2,3,2.")
    return [int(word) for word in words]
