"""The 64-bit key for what a game's own `position_key`, or another such hook, gives."""

import hashlib
from functools import partial

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.variants import alternatives
from outplay.compiler.codegen.words import bits_of
from outplay.compiler.hooks import salts
from outplay.compiler.operations import looping, sequences
from outplay.compiler.reading.buffer_kinds import BYTES
from outplay.compiler.types.catalog import (
    GAME,
    Dict,
    Float,
    Int,
    Record,
    Set,
    Tuple,
    Union,
    Value,
)
from outplay.compiler.types.llvm import I64, I128, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import items_of
from outplay.compiler.unsupported import Unsupported

_SALTS = [I64(int.from_bytes(hashlib.sha256(bytes([n])).digest()[:8]) | 1) for n in range(3)]


class Hasher:
    def __init__(self, code: Code) -> None:
        self._code = code
        self._tells_forms_apart = False
        self._state = code.local(I64)
        code.write(_SALTS[0], self._state)

    def _mix(self, first: IR, second: IR) -> None:
        code, builder = self._code, self._code.builder
        factors = builder.xor(first, _SALTS[1]), builder.xor(second, code.read(I64, self._state))
        code.write(salts.folded(code, *factors), self._state)

    def result(self) -> IR:
        self._mix(_SALTS[2], _SALTS[0])
        return self._code.read(I64, self._state)

    def add(self, value: Value) -> None:
        code = self._code
        type_ = (value := in_memory(code, value)).type
        if isinstance(type_, Int):
            wide = bits_of(code, value, 128)
            self._mix(
                bits_of(code, value), code.builder.trunc(code.builder.lshr(wide, I128(64)), I64)
            )
        elif isinstance(type_, Float):
            self._mix(code.builder.bitcast(value.ir, I64), I64(1))
        elif sequences.kind_of(value) in BYTES:
            self._add_by_words(sequences.items(code, value))
        elif atoms_of(type_):
            self._mix(salts.of_atom(code, value), I64(2))
        elif isinstance(type_, Union):
            self._tells_forms_apart = True
            for condition, form in alternatives(code, value):
                code.only_if(condition, partial(self.add, form))
        elif isinstance(type_, Set):
            self._add_in_any_order(value)
        elif isinstance(type_, Dict):
            self.add(items_of(value)[1])
            self.add(items_of(value)[2])
        elif isinstance(type_, Tuple | Record):
            if self._tells_forms_apart:
                self._mix(I64(salts.of_class(code, type_.kind)), I64(len(type_.items)))
            for item in items_of(value):
                self.add(item)
        elif kind := sequences.kind_of(value):
            self._mix(sequences.length_of(code, value).ir, I64(3 + 3 * (kind is str)))
            looping.iterate(code, value, self.add)
        elif type_ is not GAME:
            raise Unsupported(f"{type_.noun} as a key", "return a tuple of what it holds")

    def _add_by_words(self, row: sequences.Items) -> None:
        """Bytes, eight at a time and then the rest."""
        code, builder, length = self._code, self._code.builder, row.length().ir
        words, rest = builder.udiv(length, I64(8)), builder.urem(length, I64(8))

        def add_word(index: IR) -> None:
            word = I64(0)
            for place in range(8):
                byte = row.get(builder.add(builder.mul(index, I64(8)), I64(place)))
                word = builder.or_(word, builder.shl(bits_of(code, byte), I64(8 * place)))
            self._mix(word, I64(7))

        self._mix(length, I64(8))
        code.repeat(words, add_word)
        code.repeat(rest, lambda at: self.add(row.get(builder.add(builder.sub(length, rest), at))))

    def _add_in_any_order(self, members: Value) -> None:
        code, total = self._code, self._code.local(I64)
        code.write(I64(0), total)

        def add(member: Value) -> None:
            alone = Hasher(code)
            alone.add(member)
            code.write(code.builder.add(code.read(I64, total), alone.result()), total)

        looping.each(code, sequences.stored_items(code, members), add)
        self._mix(code.read(I64, total), I64(5))
