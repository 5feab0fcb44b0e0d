"""Importing a user's file, or a module by its name."""

import hashlib
import importlib
import linecache
import os
import sys
import tokenize
from pathlib import Path
from types import ModuleType

from outplay import forking
from outplay.adapters.easyai.scripts import without_play
from outplay.adapters.libraries import explain_import_error
from outplay.errors import InputError
from outplay.text import read_text

_loaded: dict[Path, tuple[str, ModuleType]] = {}
_lock = forking.lock()


def import_file(path: Path) -> ModuleType:
    """Run a file as a proper module that can import its neighbours. Again only if it changed."""
    path = path.resolve()
    source = _read_source(path)
    with _lock:
        if path in _loaded and _loaded[path][0] == source:
            return _loaded[path][1]
        module = _execute(path, source)
        _loaded[path] = source, module
        return module


def _read_source(path: Path) -> str:
    try:
        with tokenize.open(path) as file:  # honours a coding line
            source = file.read()
    except (SyntaxError, UnicodeError, OSError):
        return read_text(path)
    return read_text(path) if "\0" in source else source


def _execute(path: Path, source: str) -> ModuleType:
    try:
        source = without_play(source)
        code = compile(source, str(path), "exec", dont_inherit=True)
    except SyntaxError as error:
        raise InputError(f"{path}, line {error.lineno}: {error.msg}.") from error
    # The compiler and tracebacks must see the text that ran, whatever the file's encoding.
    lines = [line + "\n" for line in source.split("\n")]
    linecache.cache[str(path)] = (len(source), None, lines, str(path))

    # The file's own name may be a standard module's, such as `random` or `code`.
    name = f"{path.stem.replace('.', '_')}_{hashlib.sha256(bytes(path)).hexdigest()[:8]}"
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    folder = str(path.parent)
    _forget_other_neighbours(path.parent)
    sys.path.insert(0, folder)
    importlib.invalidate_caches()
    try:
        exec(code, vars(module))
    except BaseException as error:
        del sys.modules[name]
        if isinstance(error, ImportError):
            explain_import_error(error, str(path))
        raise
    finally:
        # Imports inside methods still need the folder, but it must shadow nothing.
        sys.path.remove(folder)
        if folder not in sys.path:
            sys.path.append(folder)
    return module


def _forget_other_neighbours(folder: Path) -> None:
    """Two games in two folders may each have a `helpers.py`: neither must get the other's."""
    others = {path.parent for path in _loaded} - {folder}
    for neighbour in folder.glob("*.py"):
        file = getattr(sys.modules.get(neighbour.stem), "__file__", None)
        if file and Path(file).parent in others:
            del sys.modules[neighbour.stem]


def import_named(name: str) -> ModuleType | None:
    """The module with this dotted name, from the current folder too; None if there is none."""
    if not all(part.isidentifier() for part in name.split(".")):
        return None
    if os.getcwd() not in sys.path:
        sys.path.append(os.getcwd())
    try:
        return importlib.import_module(name)
    except ImportError as error:
        explain_import_error(error, name)
        if isinstance(error, ModuleNotFoundError) and f"{name}.".startswith(f"{error.name}."):
            return None
        raise
