"""The constants of keys, and their mixing: by multiplying and folding, after Wang Yi's wyhash."""

import hashlib
import struct
from collections.abc import Callable
from enum import Enum
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.reading import data
from outplay.compiler.types.catalog import Symbol, Value
from outplay.compiler.types.llvm import I64, I128, IR

PERIOD = 512
"""After so many items of a row, the factors repeat."""
_MASK = 2**64 - 1


def of(name: str) -> int:
    """An odd number that looks random, and is the same in every process."""
    return int.from_bytes(hashlib.sha256(name.encode(errors="surrogatepass")).digest()[:8]) >> 1 | 1


FACTORS = [of(f"place {at}") for at in range(PERIOD)]
TABLE = struct.pack(f"{PERIOD}Q", *FACTORS)
_FIRST, _SECOND = of("first"), of("second")


def folded(code: Code, first: IR, second: IR) -> IR:
    builder = code.builder
    product = builder.mul(builder.zext(first, I128), builder.zext(second, I128))
    return builder.xor(*(builder.trunc(x, I64) for x in (product, builder.lshr(product, I128(64)))))


def mixed(code: Code, first: IR, second: IR) -> IR:
    return folded(
        code, code.builder.xor(first, I64(_FIRST)), code.builder.xor(second, I64(_SECOND))
    )


def of_class(code: Code, kind: type) -> int:
    return _of_constant(code, kind)


def of_atom(code: Code, atom: Value) -> IR:
    return _looked_up(code, atom, lambda each: _of_constant(code, each))


def of_letter(code: Code, letter: Value) -> IR:
    """Its type may allow the empty string too, which no letter is."""
    return _looked_up(code, letter, lambda each: ord(each) if len(each) == 1 else 0)


def _looked_up(code: Code, atom: Value, number_of: Callable[[Any], int]) -> IR:
    if not isinstance(atom.type, Symbol):
        return I64(number_of(atom.type.value))
    atoms, lowest = atom.type.atoms, min(atom.type.numbers)
    numbers = range(lowest, max(atoms) + 1)
    table = struct.pack(
        f"{len(numbers)}Q", *(number_of(atoms[n]) if n in atoms else 0 for n in numbers)
    )
    index = code.builder.sub(atom.ir, I64(lowest))
    return code.read(I64, code.word_at(code.constant_data(table), index))


def _of_constant(code: Code, atom: Any) -> int:
    if type(atom) is str:
        return _of_text(atom, _of_constant(code, str))
    named = type(atom) if isinstance(atom, Enum) or atom is None else atom
    name = f"{getattr(named, '__qualname__', '')} {getattr(atom, '_name_', '')}"
    # Two lambdas have one name.
    namesakes = code.inference.symbols.namesakes.setdefault(name, [])
    if (key := data.atom_key(atom)) not in namesakes:
        namesakes.append(key)
    return of(f"{name} {namesakes.index(key)}")


def _of_text(text: str, salt: int) -> int:
    """As the code of `position_keys.py` hashes a string that the rules made."""
    total = 0
    for start in range(0, len(text) + 1, PERIOD):
        letters = map(ord, text[start : start + PERIOD])
        total += sum(letter * factor for letter, factor in zip(letters, FACTORS, strict=False))
        product = (total & _MASK ^ _FIRST) * ((salt + len(text)) ^ _SECOND)
        total = product & _MASK ^ product >> 64
    return total
