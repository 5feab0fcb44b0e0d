"""The build's one step of its own: it compiles the engine to LLVM bitcode for the wheel.

Run as a script, it brings a clone's bitcode up to date.
"""

import importlib
import pkgutil
import sys
import tempfile
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

SOURCE = Path(__file__).parent / "src"


def entries():
    """Each of the engine's structs that Python can run."""
    from outplay import engine
    from outplay.native.structs import Struct

    for found in pkgutil.walk_packages(engine.__path__, "outplay.engine."):
        for item in vars(importlib.import_module(found.name)).values():
            is_struct = isinstance(item, type) and issubclass(item, Struct)
            if is_struct and item.__module__ == found.name and hasattr(item, "run"):
                yield item


def compile_engine(folder=None):
    sys.path.insert(0, str(SOURCE))
    from outplay.native import bitcode

    for entry in entries():
        bitcode.build(entry, folder or bitcode.FOLDER)


class EngineHook(BuildHookInterface):
    def initialize(self, version, build_data):
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable":
            compile_engine()
            # Its engine is compiled again after each change, so it keeps the build's Numba.
            requires = self.metadata.build.requires_complex
            build_data["dependencies"] += [str(each) for each in requires if each.name == "numba"]
        else:
            compile_engine(Path(self._scratch.name))
            build_data["force_include"][self._scratch.name] = "outplay/native/ir"

    def finalize(self, version, build_data, artifact_path):
        self._scratch.cleanup()


if __name__ == "__main__":
    compile_engine()
