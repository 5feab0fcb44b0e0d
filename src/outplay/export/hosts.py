"""Runs an export's own code from Python: under wasmtime, or loaded into this process."""

import ctypes
import json
import math
import mmap
import struct
import time
from collections.abc import Callable
from typing import Any

from outplay.compiler.codegen.unit import Unit
from outplay.engine.standalone import phrases
from outplay.engine.standalone.options import Options, Result
from outplay.engine.standalone.position import POSITION_BYTES, Position
from outplay.export import interface, wasm
from outplay.export.data import json_text
from outplay.export.manifests import Contents, saved
from outplay.native import machine_code

TABLE_BYTES = 256 * 2**20
"""As much as Python's searches have, so that neither fills it first."""
MOST_TEXT = 2**22
_C_TYPES = {"ptr": ctypes.c_void_p, "i32": ctypes.c_int32, "i64": ctypes.c_int64}
_ANSWER, _OPTIONS, _NAME, _INPUT = 0, 128, 256, 320
_MATH: dict[str, Callable[..., float]] = {
    "exp10": lambda x: 10.0**x,
    "fmin": min,
    "fmax": max,
    "round": lambda x: math.copysign(math.floor(abs(x) + 0.5), x),
}


class Failure(Exception):
    def __init__(self, message: str, status: int, fault: int, program: int) -> None:
        super().__init__(message)
        self.status, self.fault, self.program = status, fault, program
        self.is_too_long = False


class Host:
    """One game. Its memory starts with the host's own room for arguments."""

    def __init__(self, contents: Contents) -> None:
        own, size = _INPUT + contents.text_room, contents.search_memory + TABLE_BYTES
        self._room, self.longest_text = contents.text_room, 0
        self._base = self._reserve(own + size)
        self._game = self._call("open", self._base + own, size)

    def _reserve(self, size: int) -> int:
        raise NotImplementedError

    def _call(self, name: str, *arguments: int) -> int:
        raise NotImplementedError

    def read(self, address: int, size: int) -> bytes:
        raise NotImplementedError

    def write(self, address: int, content: bytes) -> None:
        raise NotImplementedError

    def word(self, address: int) -> int:
        return int.from_bytes(self.read(address, 8), "little", signed=True)

    def field(self, *path: str) -> int:
        return self.word(self._game + interface.offset_of(*path))

    def _text(self, address: int) -> str:
        length = self.field("text", "top") - address
        self.longest_text = max(self.longest_text, length)
        return self.read(address, length).decode()

    def ask(self, name: str, *arguments: int) -> None:
        if status := self._call(name, self._game, *arguments):
            message = self._text(self._call("error", self._game))
            failure = Failure(message, status, self.field("fault"), self.field("program"))
            if message.encode() == phrases.TEXT[phrases.TOO_LONG :].partition(b"\0")[0]:
                failure.is_too_long, self.longest_text = self._room < MOST_TEXT, self._room
            raise failure

    def give(self, name: str, value: Any) -> None:
        self.give_text(name, json_text(value).encode())

    def give_text(self, name: str, text: bytes) -> None:
        self.write(self._base + _INPUT, text + b"\0")
        self.ask(name, self._base + _INPUT)

    def number(self, name: str, *arguments: int) -> int:
        self.ask(name, *arguments, self._base + _ANSWER)
        return self.word(self._base + _ANSWER)

    def json(self, name: str, *arguments: int) -> Any:
        return json.loads(self._text(self.number(name, *arguments)))

    def payoff(self, player: int) -> float:
        return float(struct.unpack("d", struct.pack("q", self.number("payoff", player)))[0])

    def search(self, name: str, is_level: bool, seed: int, **limits: Any) -> dict[str, Any]:
        named = {"level" if is_level else "bot": self._base + _NAME}
        self.write(self._base + _NAME, name.encode() + b"\0")
        options = Options(**named, has_seed=1, seed=seed, **limits)
        self.write(self._base + _OPTIONS, bytes(options))
        self.ask("search", self._base + _OPTIONS, self._base + _ANSWER)
        result = self.read(self._base + _ANSWER, ctypes.sizeof(Result))
        return dict(json.loads(self._text(Result.from_buffer_copy(result).json)))

    def _of_program(self, program: int, field: str) -> int:
        start = self.field("first_program") + program * POSITION_BYTES
        return self.word(start + getattr(Position, field).offset)

    def set_position(self, unit: Unit, position: Any) -> None:
        packed = saved(unit, position, self._of_program(0, "scratch"))
        self.write(self._of_program(0, "saved"), packed)

    def heap_used(self, program: int, size: int) -> int:
        """At most, so far. The memory was all zeros."""
        return len(self.read(self._of_program(program, "scratch"), size).rstrip(b"\0"))


class WasmHost(Host):
    def __init__(self, contents: Contents, module: wasm.Module) -> None:
        import wasmtime

        config = wasmtime.Config()
        config.parallel_compilation, config.cranelift_opt_level = False, "none"
        self._store, self._free = wasmtime.Store(wasmtime.Engine(config)), module.free
        compiled = wasmtime.Module(self._store.engine, module.code)
        own: dict[str, Any] = {
            "host_now": lambda: time.perf_counter() * 1000,
            "host_report": lambda *_: None,
        }
        imports: list[Any] = [
            wasmtime.Func(self._store, each.type, own.get(each.name) or _c_function(each.name))
            for each in list[Any](compiled.imports)
        ]
        exports: Any = wasmtime.Instance(self._store, compiled, imports).exports(self._store)
        self._exports, self._memory = exports, exports["memory"]
        super().__init__(contents)

    def _reserve(self, size: int) -> int:
        self._memory.grow(self._store, size // wasm.PAGE + 1)
        self._start = ctypes.addressof(self._memory.data_ptr(self._store).contents)
        return self._free

    def _call(self, name: str, *arguments: int) -> int:
        return int(self._exports[name](self._store, *arguments))

    def read(self, address: int, size: int) -> bytes:
        return ctypes.string_at(self._start + address, size)

    def write(self, address: int, content: bytes) -> None:
        ctypes.memmove(self._start + address, content, len(content))


def _c_function(name: str) -> Callable[..., float]:
    """NumPy's functions give NaN and infinities, as C's do, where those of `math` would raise."""
    exact = _MATH.get(name) or getattr(math, name)

    def call(*numbers: float) -> float:
        try:
            return float(exact(*numbers))
        except (ValueError, OverflowError):
            import numpy as np

            with np.errstate(all="ignore"):
                return float(getattr(np, name, exact)(*numbers))

    return call


class NativeHost(Host):
    def __init__(self, contents: Contents, object_code: bytes, prefix: str) -> None:
        library = machine_code.Library(object_code)
        shapes = {name: ("i32", "ptr", *kinds) for name, (_, *kinds) in interface.CALLS.items()}
        shapes |= {"open": ("ptr", "ptr", "i64"), "error": ("ptr", "ptr")}
        self._library, self._functions = (
            library,
            {
                name: ctypes.CFUNCTYPE(*(_C_TYPES[kind] for kind in kinds))(address)
                for name, kinds in shapes.items()
                if (address := library.address(prefix + name))
            },
        )
        super().__init__(contents)

    def _reserve(self, size: int) -> int:
        self._map = mmap.mmap(-1, size)
        return ctypes.addressof(ctypes.c_char.from_buffer(self._map))

    def _call(self, name: str, *arguments: int) -> int:
        return int(self._functions[name](*arguments))

    def read(self, address: int, size: int) -> bytes:
        return ctypes.string_at(address, size)

    def write(self, address: int, content: bytes) -> None:
        ctypes.memmove(address, content, len(content))
