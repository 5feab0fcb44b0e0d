"""The build's one step of its own: it compiles the engine and the built-in games to LLVM bitcode.

Run as a script, it brings a clone's bitcode up to date: all of it, or the part that is named.
"""

import argparse
import importlib
import os
import pkgutil
import runpy
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCE = Path(__file__).parent / "src"
PARTS = ["engine", *runpy.run_path(str(SOURCE / "outplay/games/__init__.py"))["BUILT_IN"]]
STARTS = {"go": ["go:size=9", "go"]}
"""For a game that is compiled anew for each of its options."""


def entries():
    """Each of the engine's structs that Python can run."""
    from outplay import engine
    from outplay.native.structs import Struct

    for found in pkgutil.walk_packages(engine.__path__, "outplay.engine."):
        for item in vars(importlib.import_module(found.name)).values():
            is_struct = isinstance(item, type) and issubclass(item, Struct)
            if is_struct and item.__module__ == found.name and hasattr(item, "run"):
                yield item


def compile_part(part, folder):
    import outplay
    from outplay.compiler.driver import shipped
    from outplay.native import bitcode

    if part == "engine":
        for entry in entries():
            bitcode.build(entry, folder)
    else:
        shipped.build(map(outplay.load_game, STARTS.get(part, [part])), folder)


def compile_all(*options):
    """Each part in a process of its own, since LLVM's bindings hold one lock."""

    def run(part):
        subprocess.run([sys.executable, __file__, part, *options], check=True)

    with ThreadPoolExecutor(os.cpu_count()) as pool:
        list(pool.map(run, PARTS))


class BitcodeHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            compile_all()
            # Its engine is compiled again after each change, so it keeps the build's Numba.
            requires = self.metadata.build.requires_complex
            build_data["dependencies"] += [str(each) for each in requires if each.name == "numba"]
        else:
            compile_all("--folder", self._scratch.name)
            build_data["force_include"][self._scratch.name] = "outplay/native/ir"

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", nargs="?", choices=PARTS)
    parser.add_argument("--folder", type=Path, default=SOURCE / "outplay/native/ir")
    options = parser.parse_args()
    sys.path.insert(0, str(SOURCE))
    if options.part:
        compile_part(options.part, options.folder)
    else:
        compile_all("--folder", options.folder)
