"""Sends a game and bots to a process that may have none of the user's files.

The user's modules travel as source text, and are imported from it. A module that is running now,
such as the script that called us, must not run again: its classes travel whole, by cloudpickle.
The compiler reads a game's source, so the lines of those go along too.
"""

import importlib.abc
import importlib.util
import io
import linecache
import marshal
import os
import pickle
import site
import sys
import sysconfig
import threading
import traceback
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

import outplay
from outplay.errors import InputError


class _Source(NamedTuple):
    file: str
    package_path: list[str] | None


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.files: set[str] = set()

    def reducer_override(self, value: Any) -> Any:
        if not isinstance(value, CodeType):
            return super().reducer_override(value)
        # cloudpickle would drop the file's name, by which the compiler and tracebacks find lines.
        self.files.add(value.co_filename)
        return marshal.loads, (marshal.dumps(value),)


class Unsendable(Exception):
    """Something in a payload cannot be pickled."""


def _versions() -> str:
    return f"outplay {outplay.__version__} on Python {sys.version_info[0]}.{sys.version_info[1]}"


def pack(value: Any) -> bytes:
    own = _users_modules()
    running = {frame.f_globals.get("__name__") for frame, _ in traceback.walk_stack(None)}
    pickler = _Pickler(data := io.BytesIO())
    with _by_value([module for name, module in own.items() if name in running]):
        try:
            pickler.dump(value)
        except (pickle.PicklingError, TypeError, AttributeError, ValueError, RuntimeError) as error:
            raise Unsendable(str(error)) from error
    sources = {
        name: (str(module.__file__), list(vars(module).get("__path__", ())) or None)
        for name, module in own.items()
    }
    files = pickler.files | {file for file, _ in sources.values()}
    lines = {file: list(linecache.getlines(file)) for file in files}
    return zlib.compress(pickle.dumps((_versions(), sources, lines, data.getvalue())), 1)


def _users_modules() -> dict[str, ModuleType]:
    """Those that are loaded, and are neither Python's, nor installed, nor ours."""
    homes = [*map(sysconfig.get_path, ("stdlib", "purelib", "platlib")), *site.getsitepackages()]
    homes += [site.getusersitepackages(), os.path.dirname(outplay.__file__)]
    installed = tuple(os.path.join(os.path.realpath(home), "") for home in homes)
    found = {}
    for name, module in list(sys.modules.items()):
        file = vars(module).get("__file__") if type(module) is ModuleType else None
        is_source = isinstance(file, str) and file.lower().endswith(".py")
        if is_source and name not in ("__main__", "__mp_main__"):
            # The first test is the cheap one, and settles nearly all.
            is_installed = str(file).startswith(installed)
            if not is_installed and not os.path.realpath(str(file)).startswith(installed):
                found[name] = module
    return found


_registering = threading.Lock()


@contextmanager
def _by_value(modules: list[ModuleType]) -> Iterator[None]:
    with _registering:
        already = cloudpickle.list_registry_pickle_by_value()
        added = [module for module in modules if module.__name__ not in already]
        for module in added:
            cloudpickle.register_pickle_by_value(module)
        try:
            yield
        finally:
            for module in added:
                cloudpickle.unregister_pickle_by_value(module)


class _Shipped(importlib.abc.MetaPathFinder, importlib.abc.Loader):
    """Imports the modules that came as text."""

    def __init__(self) -> None:
        self.sources: dict[str, _Source] = {}

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        if source := self.sources.get(name):
            return importlib.util.spec_from_file_location(
                name, source.file, loader=self, submodule_search_locations=source.package_path
            )
        return None

    def exec_module(self, module: ModuleType) -> None:
        file = self.sources[module.__name__].file
        code = compile("".join(linecache.getlines(file)), file, "exec", dont_inherit=True)
        exec(code, vars(module))


class _Folders(importlib.abc.MetaPathFinder):
    """As a last resort, stands in for a package that is only a folder above a shipped module."""

    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        is_above = any(each.startswith(f"{name}.") for each in _shipped.sources)
        return ModuleSpec(name, None, is_package=True) if is_above else None


_shipped = _Shipped()


def unpack(payload: bytes) -> Any:
    versions, sources, lines, data = pickle.loads(zlib.decompress(payload))
    if versions != _versions():
        raise InputError(f"A worker has {_versions()}, but the work was sent by {versions}.")
    for file, text in lines.items():
        if text:
            linecache.cache[file] = (sum(map(len, text)), None, text, file)
    found = {name: _Source(*source) for name, source in sources.items() if lines[source[0]]}
    _shipped.sources.update(found)
    if _shipped not in sys.meta_path:
        sys.meta_path[:] = [_shipped, *sys.meta_path, _Folders()]
    return pickle.loads(data)


class Failure(NamedTuple):
    """An exception on its way from a worker to the caller."""

    pickled: bytes
    trace: str

    @classmethod
    def of(cls, error: BaseException) -> "Failure":
        trace = "".join(traceback.format_exception(error))
        try:
            return cls(cloudpickle.dumps(error), trace)
        except Exception:
            return cls(b"", trace)

    def exception(self) -> BaseException:
        error: BaseException
        try:
            error = pickle.loads(self.pickled)
        except Exception:
            error = RuntimeError(self.trace.splitlines()[-1])
        error.add_note(f"In the process that ran the game:\n{self.trace.rstrip()}")
        return error
