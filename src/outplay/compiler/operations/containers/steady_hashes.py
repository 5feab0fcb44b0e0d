"""CPython's own `hash` of integers and of tuples of them, which is the same in every process.

Rules that follow the order of sets also get that of strings, None, Enums and objects that never
change. Their code then holds for this process alone.
"""

import sys
from typing import Any

from outplay.compiler.codegen.cases import by_cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.memory import in_memory
from outplay.compiler.codegen.words import bits_of, narrow
from outplay.compiler.operations import atoms, looping, sequences, special
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import set_order
from outplay.compiler.reading import key_hash, probes
from outplay.compiler.types.catalog import SIGNED, Int, Tuple, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import items_of, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

# A tuple's hash is a round of Yann Collet's xxHash for each item.
_PRIME_1, _PRIME_2, _PRIME_5 = 11400714785074694791, 14029467366897019727, 2870177450012600261
_LENGTH_SALT = _PRIME_5 ^ 3527539
_IN_PLACE_OF_ERROR = 1546275796


@by_cases()
def of(code: Code, value: Value) -> Value:
    if isinstance(value.type, Int):
        word = _of_integer(code, arithmetic.to_int(code, value))
    elif sequences.kind_of(value) is tuple and not special.defines(code, value, "__hash__"):
        word = _of_tuple(code, in_memory(code, value))
    elif set_order.is_on(code) and set_order.has_known_hash(code, in_memory(code, value).type):
        word = _of_atom(code, value) if atoms_of(value.type) else _of_record(code, value)
    else:
        raise Unsupported(f"hash() of {value.type.noun}", "return the tuple itself")
    return Value(Int(*SIGNED), (word,))


def _of_atom(code: Code, atom: Value) -> IR:
    for each in atoms_of(atom.type):
        code.unit.assumptions.read(probes.hash_of_none if each is None else probes.hash_of_text)
    return bits_of(code, atoms.tabulate(code, hash, atom))


def _of_record(code: Code, record: Value) -> IR:
    record = in_memory(code, record)
    if own := special.call(code, "__hash__", record):
        number = special.require_kind(code, own, int, "__hash__")
        number = narrow(code, number, SIGNED, "a __hash__ of more than 64 bits")
        return _unless_error(code, bits_of(code, number), -2)
    held = dict(zip(record.type.names, items_of(record), strict=True))
    names = key_hash.compared_names(record.type.kind, "__hash__") or ()
    return _of_tuple(code, make_tuple(held[name] for name in names))


def _unless_error(code: Code, word: IR, other: int) -> IR:
    """-1 is no hash."""
    return code.builder.select(code.builder.icmp_signed("==", word, I64(-1)), I64(other), word)


def _of_integer(code: Code, number: Value) -> IR:
    modulus = sys.hash_info.modulus
    if not number.type.within((1 - modulus, modulus - 1)):
        size = arithmetic.calculate(
            code, arithmetic.MODULO, arithmetic.absolute(code, number), lift(modulus)
        )
        is_negative = arithmetic.compare(code, "<", number, lift(0))
        number = arithmetic.select(code, is_negative, arithmetic.negate(code, size), size)
    return _unless_error(code, bits_of(code, number), -2)


def _of_tuple(code: Code, row: Value) -> IR:
    builder, total = code.builder, code.local(I64)
    code.write(I64(_PRIME_5), total)

    def add(item: Any) -> None:
        with code.opening(row.type):
            term = builder.mul(of(code, item).ir, I64(_PRIME_2))
        mixed = builder.add(code.read(I64, total), term)
        rotated = code.call("llvm.fshl.i64", I64, mixed, mixed, I64(31))
        code.write(builder.mul(rotated, I64(_PRIME_1)), total)

    for item in items_of(row) if isinstance(row.type, Tuple) else ():
        add(item)
    if not isinstance(row.type, Tuple):
        looping.iterate(code, row, add)
    length = builder.xor(sequences.length_of(code, row).ir, I64(_LENGTH_SALT))
    return _unless_error(code, builder.add(code.read(I64, total), length), _IN_PLACE_OF_ERROR)
