"""GAME strings: `SOURCE[:Class][:key=value,...]`."""

import inspect
import os
import re
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from outplay.adapters.easyai import scripts as easyai
from outplay.adapters.easyai.game import is_easyai_class
from outplay.adapters.openspiel import names as openspiel
from outplay.adapters.python_chess import names as python_chess
from outplay.contract import hooks
from outplay.contract.hidden.deals import Dealing, new_deal
from outplay.errors import InputError
from outplay.game import Game
from outplay.games import BUILT_IN
from outplay.loading.modules import import_file, import_named
from outplay.loading.options import parse_options
from outplay.text import construct, shown, suggestion
from outplay.text.files import file_suggestion
from outplay.text.typography import ONE_FOR_ONE, unquoted, visible

# A path may hold colons of its own, as in C:\games\nim.py, and may have quotes round it.
_FILE = re.compile(r"""(.*?\.py["']?)\s*+(?::|$)""", re.IGNORECASE | re.DOTALL)
_OTHER_SOURCE = re.compile(r"((?:[A-Za-z]:[\\/])?[^:]*):?")
_OPTION = re.compile(r":\s*+[\w-]++\s*+=")

LIBRARIES = {"openspiel": openspiel.start, "python-chess": python_chess.start}
"""Sources whose games go by name, in the place of a class."""
_LIBRARY = re.compile(r"(open[_-]?spiel|python[_-]?chess)\s*(?::|$)", re.IGNORECASE)
_NAME = re.compile(r"([^:=(]*)(?:\((.*)\)\s*(?::|$)|:|$)", re.DOTALL)


def load_game(spec: str | os.PathLike[str]) -> Game:
    """The starting position of a built-in game, of a class in a file, or of one in a module.

    For example "connect4", "nim.py", "nim.py:heaps=(1,2,3)" or "pkg.mod:Nim". The class may be
    an easyAI game or a python-chess board; "openspiel:hex" and "python-chess:atomic" go by name.
    """
    return load_variant(spec, {})


def load_variant(spec: str | os.PathLike[str], changes: dict[str, Any]) -> Game:
    """As `load_game`, with these options in the place of the GAME string's own."""
    return _maker(spec, changes)[1]


def load_dealing(spec: str | os.PathLike[str], changes: dict[str, Any] | None = None) -> Dealing:
    """As `load_variant`, for a game that may need a fresh deal each time."""
    make, game = _maker(spec, changes or {})
    return Dealing.of_maker(make, game) if make else Dealing(game)


def _maker(spec: str | os.PathLike[str], changes: dict[str, Any]) -> tuple[Any, Game]:
    """What builds a class of the user's own again, and the game."""
    source, class_name, written = split_spec(os.fspath(spec))
    given = parse_options(written).items()
    options = {k: v for k, v in given if k.replace("-", "_") not in changes} | changes
    if source in LIBRARIES:
        return None, LIBRARIES[source](class_name, options)
    if built_in := BUILT_IN.get(source.lower()):
        source, built_in_class = built_in.split(":")
        class_name = class_name or built_in_class
    cls = _find_class(_import(source), source, class_name)
    game = _start(cls, options)
    hooks.validate(game)
    return with_options(cls, options) if issubclass(cls, Game) else None, game


def with_options(make: Any, options: dict[str, Any]) -> "partial[Game]":
    return partial(make, **{key.replace("-", "_"): value for key, value in options.items()})


def build(make: Any, options: dict[str, Any]) -> Game:
    """A game that is dealt gets the `seed` that it needs, if it was given none."""
    if getattr(make, "outplay_hidden", None) is not None and "seed" not in options:
        seed = inspect.signature(make).parameters.get("seed")
        if seed and seed.default is seed.empty:
            options = options | {"seed": new_deal() % 2**32}
    game: Game = construct(make, getattr(make, "__name__", "The game"), options)
    return game


def _start(cls: type, options: dict[str, Any]) -> Game:
    if issubclass(cls, Game):
        return build(cls, options)
    return (easyai.start if is_easyai_class(cls) else python_chess.start_class)(cls, options)


def split_spec(spec: str) -> tuple[str, str, str]:
    """The source, the class's name and the options. The last two may be empty."""
    spec = unquoted(visible(spec)).strip()
    if library := _LIBRARY.match(spec):
        source = "openspiel" if library[1].lower().endswith("spiel") else "python-chess"
        return source, *_split_name(spec[library.end() :])
    match = _FILE.match(spec.translate(ONE_FOR_ONE))
    if not match or (_OPTION.search(match[1]) and not os.path.isfile(spec[: match.end(1)])):
        match = _OTHER_SOURCE.match(spec)  # any .py is in an option's value
    assert match
    source, rest = unquoted(spec[: match.end(1)]).strip(), spec[match.end() :]
    class_name, _, options = rest.partition(":")
    if class_name.strip().isidentifier():
        return source, class_name.strip(), options
    return source, "", rest


def _split_name(text: str) -> tuple[str, str]:
    """`hex:swap=true`, or as OpenSpiel writes it, `hex(swap=true)`."""
    if match := _NAME.match(text):
        options = (match[2], text[match.end() :])
        return match[1].strip(), ",".join(part for part in options if part and part.strip())
    if "(" in text.partition("=")[0]:
        raise InputError(f"Cannot read {text!r:.80}: write it as NAME(key=value,...).")
    return "", text


def _import(source: str) -> ModuleType:
    path = Path(os.path.expanduser(source))
    if source.lower().endswith(".py"):
        if os.path.isfile(path):
            return import_file(path)
        raise InputError(f"There is no file {source}. {file_suggestion(source)}".rstrip())
    if module := import_named(source):
        return module
    if os.path.isfile(f"{path}.py"):
        raise InputError(f"Unknown game {shown(source)}. Did you mean {source}.py?")
    raise InputError(
        f"Unknown game {shown(source)}. {suggestion(source, [*BUILT_IN, *LIBRARIES])} "
        "A game of your own is a file such as nim.py, or a module such as pkg.mod:Nim."
    )


def _find_class(module: ModuleType, source: str, name: str) -> type:
    found = {key: value for key, value in vars(module).items() if isinstance(value, type)}
    ours = {key: cls for key, cls in found.items() if issubclass(cls, Game) and cls is not Game}
    named = ours | {key: cls for key, cls in found.items() if _is_adaptable(cls)}
    if name in named:
        return named[name]
    if name and named:
        raise InputError(f"{source} has no game class {name!r}. {suggestion(name, named)}")
    # A file may import `chess.Board` for its own ends.
    games = ours or {key: cls for key, cls in named.items() if cls.__module__ != "chess"}
    if not games:
        raise InputError(
            f"{source} has no class that extends outplay.Game, easyAI's TwoPlayerGame "
            "or chess.Board."
        )
    own = {cls for cls in games.values() if cls.__module__ == module.__name__}
    classes = own or set(games.values())
    leaves = [cls for cls in classes if not any(cls in other.__mro__[1:] for other in classes)]
    if len(leaves) > 1:
        choices = " or ".join(sorted(f"{source}:{cls.__name__}" for cls in leaves))
        raise InputError(f"{source} has several games. Which one? Write {choices}.")
    return leaves[0]


def _is_adaptable(cls: type) -> bool:
    return is_easyai_class(cls) or python_chess.is_board_class(cls)
