"""From LLVM's WebAssembly object to a module that stands alone.

One object needs no relocation: its data lies at address zero, and its functions are numbered. It
only expects a memory, a table and a stack pointer from a linker, which are defined here.
"""

import io
from typing import NamedTuple

from outplay.errors import CompileError

PAGE = 2**16
STACK_BYTES = 2**19
HEADER = b"\0asm\1\0\0\0"
CUSTOM, IMPORT, TABLE, MEMORY, GLOBAL, EXPORT = 0, 2, 4, 5, 6, 7
ORDER = (1, IMPORT, 3, TABLE, MEMORY, GLOBAL, EXPORT, 9, 12, 10, 11)
FUNCTION_KIND, TABLE_KIND, MEMORY_KIND, GLOBAL_KIND = range(4)
I32, FUNCREF, MUTABLE, I32_CONST, END = 0x7F, 0x70, 1, 0x41, 0x0B

MATH = (
    *("log", "log2", "log10", "log1p", "exp", "exp2", "exp10", "expm1", "pow", "cbrt", "hypot"),
    *("sin", "cos", "tan", "asin", "acos", "atan", "atan2", "fmod", "fmin", "fmax", "round"),
    *("sinh", "cosh", "tanh", "asinh", "acosh", "atanh", "ldexp"),
)
"""What `instance.js` supplies, beside the host's own two functions."""


class Module(NamedTuple):
    code: bytes
    free: int
    """The first address after the data and the stack."""


def link(object_code: bytes) -> Module:
    sections = _sections(object_code)
    functions, minimum = _imports(sections[IMPORT])
    free = minimum[MEMORY_KIND] * PAGE + STACK_BYTES
    exports = io.BytesIO(sections[EXPORT])
    count = _read_number(exports)
    own = _sized(b"memory") + bytes([MEMORY_KIND, 0]), _sized(b"stack") + bytes([GLOBAL_KIND, 0])
    sections |= {
        IMPORT: _number(len(functions)) + b"".join(functions),
        # The table's first place stays empty, for a null pointer.
        TABLE: bytes([1, FUNCREF, 1]) + 2 * _number(1 + minimum[TABLE_KIND]),
        MEMORY: bytes([1, 0]) + _number(free // PAGE),
        GLOBAL: bytes([1, I32, MUTABLE, I32_CONST]) + _number(free, is_signed=True) + bytes([END]),
        EXPORT: _number(count + len(own)) + exports.read() + b"".join(own),
    }
    body = (bytes([kind]) + _sized(sections[kind]) for kind in ORDER if kind in sections)
    return Module(HEADER + b"".join(body), free)


def _sections(code: bytes) -> dict[int, bytes]:
    stream, sections = io.BytesIO(code.removeprefix(HEADER)), {}
    while kind := stream.read(1):
        sections[kind[0]] = stream.read(_read_number(stream))
    return sections


def _imports(section: bytes) -> tuple[list[bytes], dict[int, int]]:
    """The functions, and the least size of the memory and of the table."""
    stream, functions, minimum = io.BytesIO(section), [], {}
    for _ in range(_read_number(stream)):
        start = stream.tell()
        _, name = (stream.read(_read_number(stream)).decode() for _ in range(2))
        kind = stream.read(1)[0]
        if kind == FUNCTION_KIND and name in (*MATH, "host_now", "host_report"):
            _read_number(stream)
            functions.append(section[start : stream.tell()])
        elif kind in (TABLE_KIND, MEMORY_KIND):
            stream.read(1 + (kind == TABLE_KIND))
            minimum[kind] = _read_number(stream)
        elif name == "__stack_pointer":
            stream.read(2)
        else:
            raise CompileError(f"The rules call {name}, which a browser does not have.")
    return functions, minimum


def _read_number(stream: io.BytesIO) -> int:
    """LEB128."""
    number = shift = 0
    while (byte := stream.read(1)[0]) & 0x80:
        number, shift = number | (byte & 0x7F) << shift, shift + 7
    return number | byte << shift


def _number(number: int, is_signed: bool = False) -> bytes:
    if number < (0x40 if is_signed else 0x80):
        return bytes([number])
    return bytes([number & 0x7F | 0x80]) + _number(number >> 7, is_signed)


def _sized(content: bytes) -> bytes:
    return _number(len(content)) + content
