"""The files for C: a header, an object file, an example, and a shared library if Zig is there."""

import importlib.util
import logging
import subprocess
import sys
import tempfile
from importlib import resources
from pathlib import Path
from string import Template

from outplay.contract import hooks
from outplay.engine.standalone.manifest import MAX_PLY
from outplay.export.building import Build
from outplay.export.targets import Target

_ZIG_SYSTEMS = {
    "linux-gnu": "linux-gnu.2.17",
    "musl": "linux-musl",
    "android": "linux-android",
    "macos": "macos.11.0",
    "windows": "windows-gnu",
}
"""An app for iOS links the object file itself."""


def files(build: Build, name: str) -> dict[str, bytes]:
    target, contents = build.target, build.contents
    object_name = name + (".obj" if "msvc" in target.triple else ".o")
    words = {
        "name": name,
        "NAME": name.upper(),
        "object": object_name,
        "players": build.game.num_players,
        "chance": hooks.CHANCE,
        "everyone": hooks.EVERYONE,
        "max_depth": MAX_PLY,
        "least_memory": contents.least_memory,
        "search_memory": contents.search_memory,
        "usual_memory": contents.usual_memory,
        "levels": ", ".join(each.name for each in build.players if each.is_level),
        "bots": ", ".join(each.name for each in build.players if not each.is_level),
    }

    def filled(template: str) -> bytes:
        text = (resources.files(__package__) / "c_files" / template).read_text("utf-8")
        return Template(text).substitute(words).encode()

    found = {
        f"{name}.h": filled("game.h"),
        "example.c": filled("example.c"),
        object_name: build.code,
    }
    return found | _shared_library(build.code, name, target)


def _shared_library(code: bytes, name: str, target: Target) -> dict[str, bytes]:
    system = next((zig for word, zig in _ZIG_SYSTEMS.items() if word in target.triple), None)
    if not system or not importlib.util.find_spec("ziglang"):
        return {}
    file = (
        f"{name}.dll" if target.is_windows else f"lib{name}.{'dylib' if target.is_apple else 'so'}"
    )
    logging.getLogger("outplay").info(
        f"outplay: linking {file}. The first time for a system, Zig may take minutes."
    )
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, object_name := "game.obj" if target.is_windows else "game.o").write_bytes(code)
        command = [sys.executable, "-m", "ziglang", "build-lib", "-dynamic", object_name]
        command += ["-target", f"{target.triple.partition('-')[0]}-{system}", "--name", name]
        command += ["-OReleaseFast", "-fstrip", f"-femit-bin={file}"]
        if target.is_windows:
            # Code for Microsoft's C library names this mark, which MinGW's lacks.
            Path(folder, "mark.c").write_text("int _fltused;\n")
            command += ["mark.c"]
        else:
            command += ["-fno-compiler-rt"]  # only Windows needs one of its helpers, for the stack
        # Zig has no copy of Android's C library, which every app has loaded.
        command += [] if "android" in system else ["-lc"]
        done = subprocess.run(
            command, cwd=folder, capture_output=True, errors="replace", check=False
        )
        if done.returncode:
            logging.getLogger("outplay").warning(
                f"outplay: Zig could not link {file}.\n{done.stderr}"
            )
            return {}
        return {file: Path(folder, file).read_bytes()}
