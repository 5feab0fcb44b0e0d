"""The machines that an export can be for."""

import platform
import sys
from typing import Any, NamedTuple

import llvmlite.binding as llvm

from outplay.errors import InputError
from outplay.text import shown

_PROCESSORS = {"x86_64": "x86_64", "amd64": "x86_64", "aarch64": "aarch64", "arm64": "aarch64"}
_SYSTEMS = {
    "android": "linux-android21",
    "simulator": "apple-ios13.0-simulator",
    "ios": "apple-ios13.0",
    "macos": "apple-macosx11.0",
    "darwin": "apple-macosx11.0",
    "mingw": "pc-windows-gnu",
    "windows-gnu": "pc-windows-gnu",
    "win": "pc-windows-msvc",
    "musl": "unknown-linux-musl",
    "linux": "unknown-linux-gnu",
}
"""By a word of the triple. The first that is found decides."""


class Target(NamedTuple):
    triple: str
    cpu: str = ""
    features: str = ""

    @property
    def is_web(self) -> bool:
        return self.triple.startswith("wasm")

    @property
    def is_windows(self) -> bool:
        return "windows" in self.triple

    @property
    def is_apple(self) -> bool:
        return "apple" in self.triple

    @property
    def pointer_size(self) -> int:
        return 4 if self.is_web else 8

    def machine(self) -> Any:
        llvm.initialize_all_targets()
        llvm.initialize_all_asmprinters()
        # llvmlite's own default for Windows is ELF, which only its JIT can use.
        return llvm.Target.from_triple(self.triple).create_target_machine(
            self.cpu, self.features, 3, "static" if self.is_web else "pic", "small"
        )


WEB = Target("wasm32-unknown-unknown", "generic", "+simd128")
LEVELS = ("x86-64", "x86-64-v2", "x86-64-v3", "x86-64-v4")


def for_this_process() -> Target:
    """On Windows as ELF, since LLVM's loader may abort on the unwind tables of a COFF object."""
    target = for_c()
    return target._replace(triple=f"{target.triple}-elf") if target.is_windows else target


def for_c(triple: str | None = None, cpu: str | None = None) -> Target:
    """By default this machine's system, on any processor of its kind."""
    given = (triple or f"{platform.machine()}-{sys.platform}").lower()
    processor = _PROCESSORS.get(given.partition("-")[0])
    system = next((name for word, name in _SYSTEMS.items() if word in given), None)
    if not processor or not system:
        raise InputError(
            f"There is no target {shown(given)}. Give x86_64 or aarch64, and then linux, macos, "
            "windows, windows-gnu, android, ios or ios-simulator, as in aarch64-linux-android."
        )
    if cpu is not None and (processor != "x86_64" or cpu not in LEVELS):
        raise InputError(f"--cpu is for x86_64, and must be one of {', '.join(LEVELS)}.")
    return Target(
        f"{processor}-{system}", cpu or ("x86-64" if processor == "x86_64" else "generic")
    )
