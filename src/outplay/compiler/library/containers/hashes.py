"""A class's own `__hash__`. Python finds a key only if its hash agrees, whatever `__eq__` says."""

import functools
from collections.abc import Iterable

from outplay.compiler.codegen.cases import by_cases, cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import bits_of
from outplay.compiler.operations import sequences, special
from outplay.compiler.operations.containers import lookup, steady_hashes
from outplay.compiler.reading import key_hash
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements, takes_unions
from outplay.compiler.types.catalog import SIGNED, Int, Record, Value
from outplay.compiler.types.llvm import I64, IR
from outplay.compiler.types.values import is_tuple, items_of


@implements(hash)
@takes_unions
def _hash(code: Code, value: Value, /) -> Value:
    return _like_hash(code, value) if code.compares_hashes else steady_hashes.of(code, value)


@by_cases()
def _like_hash(code: Code, key: Value) -> Value:
    """Not Python's number, but equal for two keys just where that is."""

    def of_class(key: Value) -> Value:
        kind, *_ = *special.classes_of(code, key), object
        if method := special.own_method(code, kind, "__hash__"):
            return _word(bits_of(code, sequences.as_index(code, standing_in(method)(code, key))))
        if isinstance(key.type, Record) and (names := key_hash.compared_names(kind, "__hash__")):
            return _folded(code, (attributes.get(code, key, name) for name in names))
        if is_tuple(key):
            return _folded(code, items_of(key))
        return _word(lookup.hash_of(code, key).ir)

    return cases(code, key, of_class, type)


def _word(number: IR) -> Value:
    return Value(Int(*SIGNED), (number,))


def _folded(code: Code, items: Iterable[Value]) -> Value:
    def add(total: IR, item: Value) -> IR:
        so_far = code.builder.mul(total, I64(key_hash.STEP))
        return code.builder.add(so_far, _like_hash(code, item).ir)

    return _word(functools.reduce(add, items, I64(0)))


def _have_one_hash(code: Code, a: Value, b: Value) -> IR:
    outer, code.compares_hashes = code.compares_hashes, True
    try:
        return code.builder.icmp_signed("==", *(_like_hash(code, key).ir for key in (a, b)))
    finally:
        code.compares_hashes = outer


lookup.HAVE_ONE_HASH.append(_have_one_hash)
