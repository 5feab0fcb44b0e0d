"""The results of a cached function that is recursive, from small integers to a small integer.

They lie in a hash table beside the machine code, and last as long as it does. An entry is one word
that holds both key and result, so threads that share the table can lose one, but never tear one.
"""

from collections.abc import Callable, Hashable

from llvmlite import ir

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import RESULT, Edge, merge
from outplay.compiler.codegen.words import bits_of, integer, narrow
from outplay.compiler.operations.fields import copies
from outplay.compiler.types.catalog import Int, Tuple, Value
from outplay.compiler.types.llvm import I64, IR, POINTER
from outplay.compiler.types.values import items_of

_KEY_BITS, _RESULT_BITS, _INDEX_BITS = 40, 23, 18
_MAX_NUMBERS = 5
_MAX_PROBES = 256
_GOLDEN_RATIO = 0x9E3779B97F4A7C15
_TOO_MUCH = "a cached recursion with numbers this large, or this many results"


def numbers_in(arguments: list[Value]) -> list[Value] | None:
    """What makes the key. None if these arguments do not fit in one."""
    numbers = []
    for value in arguments:
        members = (
            items_of(value)
            if isinstance(value.type, Tuple) and value.type.kind is tuple
            else [value]
        )
        numbers += [each for each in members if not copies.is_game(each)]
    are_plain = all(isinstance(each.type, Int) and each.type.kinds == {int} for each in numbers)
    return numbers if are_plain and 0 < len(numbers) <= _MAX_NUMBERS else None


def remembered(
    code: Code, name: Hashable, numbers: list[Value], compute: Callable[[], Value]
) -> Value:
    """`compute` must give an integer of one class."""
    builder, table, key = code.builder, _table(code, name), _key(code, numbers)
    home = builder.lshr(builder.mul(key, I64(_GOLDEN_RATIO)), I64(64 - _INDEX_BITS))

    def find() -> tuple[IR, IR]:
        """The place of this key's entry, or else of a free one, and the word that is there."""
        place, word = code.local(POINTER), code.local(I64)

        def is_taken(step: IR) -> IR:
            code.check(builder.icmp_signed("<", step, I64(_MAX_PROBES)), _TOO_MUCH)
            address = code.word_at(table, builder.add(home, step))
            code.write(address, place)
            code.write(entry := builder.load_atomic(address, "monotonic", 8, typ=I64), word)
            is_other = builder.icmp_unsigned("!=", builder.lshr(entry, I64(_RESULT_BITS)), key)
            return builder.and_(is_other, builder.icmp_unsigned("!=", entry, I64(0)))

        code.count(is_taken, lambda step: None)
        return code.read(POINTER, place), code.read(I64, word)

    _, entry = find()
    is_known, is_new = code.split(builder.icmp_unsigned("!=", entry, I64(0)))
    code.resume(is_new)
    try:
        result = compute()
        packed = builder.or_(
            builder.shl(key, I64(_RESULT_BITS)), _biased(code, result, _RESULT_BITS)
        )
    except BaseException:
        ir.IRBuilder(is_known).branch(is_new)  # what never returns has no type to be read as
        raise
    builder.atomic_rmw("xchg", find()[0], packed, "monotonic")  # the call has filled other entries
    computed = Edge(builder.block, {RESULT: result})
    code.resume(is_known)
    word = builder.sub(builder.and_(entry, I64(2**_RESULT_BITS - 1)), I64(2 ** (_RESULT_BITS - 1)))
    recalled = Edge(builder.block, {RESULT: integer(code, word, result.type)})
    return merge(code, [computed, recalled])[RESULT]


def _biased(code: Code, number: Value, bits: int) -> IR:
    half = 2 ** (bits - 1)
    return code.builder.add(
        bits_of(code, narrow(code, number, (-half, half - 1), _TOO_MUCH)), I64(half)
    )


def _key(code: Code, numbers: list[Value]) -> IR:
    """It begins with a set bit, so that no entry is zero."""
    key, bits = I64(1), _KEY_BITS // len(numbers)
    for number in numbers:
        key = code.builder.or_(code.builder.shl(key, I64(bits)), _biased(code, number, bits))
    return key


def _table(code: Code, name: Hashable) -> IR:
    memos = code.unit.memos
    if name not in memos:
        words = ir.ArrayType(I64, 2**_INDEX_BITS + _MAX_PROBES)
        memos[name] = table = ir.GlobalVariable(code.unit.module, words, f"memo.{len(memos)}")
        table.initializer, table.align, table.type = words(None), 8, POINTER
    return memos[name]
