"""The engine as LLVM bitcode, optimised for no processor in particular.

The build puts it in the wheel, in `ir/`. In a clone that folder fills itself, as `__pycache__`
does, whenever the engine's source has changed. Only that needs Numba.
"""

import functools
import json
import logging
import sys
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from outplay.errors import CompileError
from outplay.native import cache, machine_code
from outplay.native.routines import Dependencies, Routine, name_of, of_method

SYMBOL = "outplay_entry"
"""The one function that an entry's module exports."""

_LOWERING = ("native/lowering/*.py", "native/structs.py")
_LINKING = ("native/bitcode.py", "native/machine_code.py")
_LLVM = llvm.llvm_version_info[0]


def bitcode_of(entry: type) -> bytes:
    """A module in which SYMBOL is this struct's method `run`."""
    saved, bitcode = _read(name_of(entry), cache.SHIPPED)
    # LLVM reads its earlier versions' bitcode. A frozen application has no source to differ from.
    is_readable = saved and saved["llvm"] <= _LLVM
    is_current = is_readable and _source_digest() in (saved["source"], None)
    return bitcode if is_current else build(entry, cache.SHIPPED)


def build(entry: type, folder: Path) -> bytes:
    """Compile an entry from its source, and save it in this folder if that can be written."""
    pieces = _pieces(of_method(entry, "run"))
    recipe = cache.digest(*cache.sources(*_LINKING), *pieces)
    saved, bitcode = _read(name_of(entry), cache.SHIPPED)
    if saved.get("recipe") != recipe:
        bitcode = _link(pieces, of_method(entry, "run").symbol, hasattr(entry, "IS_SMALL"))
    if entry.__module__.startswith("outplay.engine."):  # no other source is watched
        header = {"source": _source_digest(), "llvm": _LLVM, "recipe": recipe}
        _write(name_of(entry), header, bitcode, folder)
    return bitcode


def _link(pieces: list[bytes], root: str, is_small: bool) -> bytes:
    module = llvm.parse_bitcode(pieces[0])
    for piece in pieces[1:]:
        module.link_in(llvm.parse_bitcode(piece))
    module.get_function(root).name = SYMBOL
    return machine_code.portable_bitcode(module, [SYMBOL], is_small)


def _pieces(root: Routine) -> list[bytes]:
    """The bitcode of a routine, and of all that it calls."""
    routines, pieces = [root], []
    for routine in routines:
        piece, callees = _piece(routine)
        pieces.append(piece)
        routines += [callee for callee in callees if callee not in routines]
    return pieces


@functools.cache
def _piece(routine: Routine) -> tuple[bytes, list[Routine]]:
    dependencies, folder = Dependencies(routine), cache.SHIPPED / "routines"
    key = cache.digest(_toolchain_digest(), dependencies.fingerprint)
    saved, piece = _read(key, folder)
    if not saved:
        _announce()
        from outplay.native.lowering.routine import lower

        piece, calls = lower(routine)
        _write(key, saved := {"calls": calls}, piece, folder)
    return piece, [dependencies.callees[symbol] for symbol in saved["calls"]]


def _read(key: str, folder: Path) -> tuple[dict[str, Any], bytes]:
    header, _, bitcode = (cache.read(key, folder) or b"{}").partition(b"\n")
    return json.loads(header), bitcode


def _write(key: str, header: dict[str, Any], bitcode: bytes, folder: Path) -> None:
    cache.write(key, json.dumps(header).encode() + b"\n" + bitcode, folder)


@functools.cache
def _source_digest() -> str | None:
    """Of all that the engine can draw on."""
    files = cache.sources("*.py", "contract/**/*.py", "native/**/*.py", "engine/**/*.py")
    return cache.digest(*files) if files else None


@functools.cache
def _toolchain_digest() -> str:
    from importlib import metadata

    try:
        versions = [metadata.version("numba"), metadata.version("llvmlite"), sys.version]
    except metadata.PackageNotFoundError:
        raise CompileError(
            f"The search engine in {cache.SHIPPED} is missing, or does not match its source or "
            "this llvmlite. Install outplay again. To change the engine, use `pip install -e`."
        ) from None
    return cache.digest(*versions, *cache.sources(*_LOWERING))


@functools.cache
def _announce() -> None:
    logging.getLogger("outplay").warning("outplay: compiling the search engine from its source.")
