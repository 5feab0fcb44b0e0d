"""Memory shared with a worker, on which it keeps the state of its game.

It outlives a crash, so we know whose move it was; and unlike a message, writing to it wakes no one.
"""

import ctypes
import mmap
import os
from contextlib import suppress

NOBODY = -1
SIZE = 4 * 2**20


class _State(ctypes.Structure):
    _fields_ = (
        ("step", ctypes.c_int64),  # grows whenever the worker gets on
        ("seat", ctypes.c_int64),
        ("patience", ctypes.c_double),
        ("is_compiling", ctypes.c_int64),
        ("length", ctypes.c_int64),
    )


_START = ctypes.sizeof(_State)


class SharedState:
    def __init__(self, path: str) -> None:
        with open(path, "r+b") as file:
            self._memory = mmap.mmap(file.fileno(), SIZE)
        self.state = _State.from_buffer(self._memory)

    def note(self, seat: int, patience: float) -> None:
        self.state.seat, self.state.patience = seat, patience
        self.state.step += 1

    def add_move(self, text: str) -> None:
        data, at = text.encode(errors="replace") + b"\0", _START + self.state.length
        if at + len(data) <= SIZE:
            self._memory[at : at + len(data)] = data
            self.state.length += len(data)

    def moves(self) -> list[str]:
        return self._memory[_START : _START + self.state.length].decode().split("\0")[:-1]

    def close(self) -> None:
        del self.state
        self._memory.close()


def remove(path: str) -> None:
    """Both ends try: POSIX allows it as soon as both have the file mapped, Windows only after."""
    with suppress(OSError):
        os.unlink(path)
