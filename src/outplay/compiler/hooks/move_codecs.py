"""How each part of a move lies in its code: a number, an atom, fields, a choice or a run."""

import contextlib
import itertools
from typing import Any

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.conversion import convert
from outplay.compiler.codegen.flow import Exits
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations import atoms, sequences
from outplay.compiler.operations.containers import lists
from outplay.compiler.reading import data
from outplay.compiler.types import packing
from outplay.compiler.types.catalog import (
    NEVER,
    UNSIGNED,
    Int,
    List,
    Record,
    Symbol,
    Tuple,
    Union,
    Value,
)
from outplay.compiler.types.llvm import I64, I128, IR
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.values import assemble, items_of
from outplay.compiler.unsupported import Unsupported

TOO_WIDE = "a move that needs more than 64 bits"


ITEM_BITS = (4, 6, 8, 16)
"""For each number in a tuple of any length. The next is tried when a number does not fit."""
ITEM_LENGTHS = (2, 3, 4)
"""The same for a tuple within such a tuple, as each square of a path is."""


def wider_items(bits: int) -> str:
    """As `Check.widens`."""
    return f"the items of a move > {bits} bits"


def longer_items(length: int) -> str:
    """As `Check.widens`."""
    return f"the tuples in a move > {length} items"


def codec_for(type_: Any, wide: frozenset[str], is_item: bool = False) -> "_Codec":
    match type_:
        case Int():
            bits = next((n for n in ITEM_BITS if wider_items(n) not in wide), ITEM_BITS[-1])
            return _Number(type_, bits if is_item else None)
        case Symbol():
            return _Atom(type_)
        case Tuple(items) | Record(items):
            return _Fields(type_, [codec_for(item, wide, is_item) for item in items])
        case Union(variants):
            return _Choice(type_, [codec_for(each, wide, is_item) for each in variants])
        case List():
            length = next((n for n in ITEM_LENGTHS if longer_items(n) not in wide), None)
            item = codec_for(type_.cell.type, wide, is_item=True)
            return _Run(type_, item, length if is_item else None)
    return _Codec(type_)


class _Codec:
    """Of a constant, which needs no bits."""

    bits = 0

    def __init__(self, type_: Any) -> None:
        self.type = type_

    def fit(self, bits: int) -> None:
        """Make do with at most these."""

    def pack(self, code: Code, value: Value) -> IR:
        return I64(0)

    def unpack(self, code: Code, packed: IR) -> Value:
        """Any higher bits are zero."""
        return Value(self.type)

    def encode(self, move: Any) -> int:
        packing.pack(self.type, move)
        return 0


class _Number(_Codec):
    def __init__(self, type_: Int, most_bits: int | None) -> None:
        super().__init__(type_)
        self.range, self._widens = type_, [] if most_bits is None else [wider_items(most_bits)]
        self.bits = (type_.high - type_.low).bit_length()
        if most_bits is not None:
            self.fit(most_bits, below_zero=2)

    def fit(self, bits: int, below_zero: int | None = None) -> None:
        """The part of its range that is nearest to zero."""
        if self.bits > bits:
            whole, count = self.range, 1 << bits
            low = max(whole.low, min(-(below_zero or (count + 1) // 2), whole.high + 1 - count))
            self.range, self.bits = Int(low, min(whole.high, low + count - 1), whole.kinds), bits

    def pack(self, code: Code, value: Value) -> IR:
        value = narrow(code, value, (self.range.low, self.range.high), TOO_WIDE, self._widens)
        return code.builder.sub(bits_of(code, value), I64(self.range.low))

    def unpack(self, code: Code, packed: IR) -> Value:
        wide = code.builder.add(code.builder.zext(packed, I128), I128(self.range.low))
        return integer(code, wide, self.range)

    def encode(self, move: Any) -> int:
        if type(move) not in self.type.kinds or not self.range.low <= int(move) <= self.range.high:
            raise Misfit
        return int(move) - self.range.low


class _Atom(_Codec):
    def __init__(self, type_: Symbol) -> None:
        super().__init__(type_)
        self.bits = (len(type_.atoms) - 1).bit_length()
        self._ranks = {data.atom_key(atom): at for at, atom in enumerate(type_.atoms.values())}

    def fit(self, bits: int) -> None:
        if self.bits > bits:
            raise Unsupported(TOO_WIDE, "give each move fewer parts")

    def pack(self, code: Code, value: Value) -> IR:
        return atoms.rank(code, value)

    def unpack(self, code: Code, packed: IR) -> Value:
        return atoms.look_up(code, tuple(self.type.atoms.values()), packed)

    def encode(self, move: Any) -> int:
        if not data.is_atom(move) or data.atom_key(move) not in self._ranks:
            raise Misfit
        return self._ranks[data.atom_key(move)]


def _low_bits(code: Code, packed: IR, shift: int, bits: int) -> IR:
    return code.builder.and_(code.builder.lshr(packed, I64(shift % 64)), I64((1 << bits) - 1))


class _Fields(_Codec):
    def __init__(self, type_: Any, fields: list[_Codec]) -> None:
        super().__init__(type_)
        self._fields = fields

    @property
    def bits(self) -> int:  # type: ignore[override]
        return sum(field.bits for field in self._fields)

    def _leaves(self) -> list[_Codec]:
        nested = (each._leaves() if isinstance(each, _Fields) else [each] for each in self._fields)
        return [leaf for leaves in nested for leaf in leaves]

    def fit(self, bits: int) -> None:
        leaves = sorted(self._leaves(), key=lambda leaf: (isinstance(leaf, _Run), leaf.bits))
        has_run = any(isinstance(leaf, _Run) for leaf in leaves)
        for done, leaf in enumerate(leaves):
            share = bits // (len(leaves) - done)
            leaf.fit(min(share, 8) if has_run and isinstance(leaf, _Number) else share)
            bits -= leaf.bits

    def _shifts(self) -> list[tuple[_Codec, int]]:
        shifts = itertools.accumulate((field.bits for field in self._fields), initial=0)
        return list(zip(self._fields, shifts, strict=False))

    def pack(self, code: Code, value: Value) -> IR:
        packed = I64(0)
        for item, (field, shift) in zip(items_of(value), self._shifts(), strict=True):
            shifted = code.builder.shl(field.pack(code, item), I64(shift % 64))
            packed = code.builder.or_(packed, shifted)
        return packed

    def unpack(self, code: Code, packed: IR) -> Value:
        parts = [(field, _low_bits(code, packed, at, field.bits)) for field, at in self._shifts()]
        return assemble(self.type, [field.unpack(code, part) for field, part in parts])

    def encode(self, move: Any) -> int:
        if type(move) is not self.type.kind:
            raise Misfit
        pairs = zip(packing.members_of(self.type, move), self._shifts(), strict=True)
        return sum(field.encode(item) << shift for item, (field, shift) in pairs)


class _Choice(_Codec):
    def __init__(self, type_: Union, variants: list[_Codec]) -> None:
        super().__init__(type_)
        self._variants, self._tag_bits = variants, (len(variants) - 1).bit_length()

    @property
    def bits(self) -> int:  # type: ignore[override]
        return self._tag_bits + max(variant.bits for variant in self._variants)

    def fit(self, bits: int) -> None:
        if bits < self._tag_bits:
            raise Unsupported(TOO_WIDE, "give each move fewer parts")
        for variant in self._variants:
            variant.fit(bits - self._tag_bits)

    def pack(self, code: Code, value: Value) -> IR:
        def tagged(form: Value) -> Value:
            at = self.type.variants.index(form.type)
            shifted = code.builder.shl(self._variants[at].pack(code, form), I64(self._tag_bits))
            return Value(Int(*UNSIGNED), (code.builder.or_(shifted, I64(at)),))

        return cases(code, value, tagged).ir

    def unpack(self, code: Code, packed: IR) -> Value:
        tag, exits = _low_bits(code, packed, 0, self._tag_bits), Exits(code)
        rest = code.builder.lshr(packed, I64(self._tag_bits))
        for at, variant in enumerate(self._variants[:-1]):
            chosen, other = code.split(code.builder.icmp_unsigned("==", tag, I64(at)))
            code.resume(chosen)
            with contextlib.suppress(DeadEnd):
                exits.add(variant.unpack(code, rest))
            code.resume(other)
        return exits.finish(lambda: self._variants[-1].unpack(code, rest))

    def encode(self, move: Any) -> int:
        for at, variant in enumerate(self._variants):
            with contextlib.suppress(Misfit):
                return variant.encode(move) << self._tag_bits | at
        raise Misfit


class _Run(_Codec):
    bits = 64

    def __init__(self, type_: List, item: _Codec, most_items: int | None) -> None:
        super().__init__(type_)
        self._item = item
        item.fit(ITEM_BITS[-1] * 2)
        self._step = max(item.bits, 1)
        self._widens: list[str] = []
        if most_items is not None:
            self.fit(most_items * self._step + 1)
            self._widens = [longer_items(most_items)]

    def fit(self, bits: int) -> None:
        self.bits = min(self.bits, bits)

    def pack(self, code: Code, value: Value) -> IR:
        builder, access, packed = code.builder, sequences.items(code, value), code.local(I64)
        length = narrow(
            code, access.length(), (0, (self.bits - 1) // self._step), TOO_WIDE, self._widens
        )
        code.write(builder.shl(I64(1), builder.mul(length.ir, I64(self._step))), packed)

        def add(at: IR) -> None:
            item = self._item.pack(code, convert(code, access.get(at), self._item.type))
            shifted = builder.shl(item, builder.mul(at, I64(self._step)))
            code.write(builder.or_(code.read(I64, packed), shifted), packed)

        code.repeat(length.ir, add)
        return code.read(I64, packed)

    def unpack(self, code: Code, packed: IR) -> Value:
        builder, result = code.builder, lists.empty(code, self.type)

        def rest(at: IR) -> IR:
            return builder.lshr(packed, builder.mul(at, I64(self._step)))

        def add(at: IR) -> None:
            if self._item.type is NEVER:
                code.fail("a move in a game that has none")
            lists.push(
                code, result, self._item.unpack(code, _low_bits(code, rest(at), 0, self._step))
            )

        code.count(lambda at: builder.icmp_unsigned(">", rest(at), I64(1)), add)
        return result

    def encode(self, move: Any) -> int:
        if type(move) is not self.type.kind or len(move) * self._step >= self.bits:
            raise Misfit
        items = (self._item.encode(item) << at * self._step for at, item in enumerate(move))
        return sum(items) | 1 << len(move) * self._step
