"""The list that a game names in `outplay_history`.

A position holds only its length. The items lie in one stack that all positions share: those on one
line of play agree on the items that they have in common, and a sibling overwrites the rest.
"""

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import bits_of, narrow
from outplay.compiler.types.catalog import UNSIGNED, History, Int, Value
from outplay.compiler.types.llvm import I32, I64, IR, POINTER
from outplay.compiler.types.position.fields import HISTORY_ITEM, HISTORY_LENGTH, no_history
from outplay.compiler.unsupported import Unsupported


def _length_address(code: Code, history: History) -> IR:
    return code.at(code.state, code.unit.layout.offsets[history.name])


def _item_address(code: Code, index: IR) -> IR:
    stack = code.read(POINTER, code.rules_field("history"))
    return code.word_at(stack, index)


def length(code: Code, history: History) -> Value:
    word = code.read(I32, _length_address(code, history))
    return Value(HISTORY_LENGTH, (code.builder.zext(word, I64),))


def item(code: Code, index: IR) -> Value:
    return Value(HISTORY_ITEM, (code.read(I64, _item_address(code, index)),))


def append(code: Code, history: History, value: Value) -> None:
    if not isinstance(value.type, Int) or value.type.kinds != HISTORY_ITEM.kinds:
        raise Unsupported(f"{value.type.noun} in the history", "append plain integers")
    what = "a number in the history that is negative or has more than 64 bits"
    value = narrow(code, value, UNSIGNED, what, [no_history(history.name)])
    builder, count = code.builder, length(code, history).ir
    room = code.read(I64, code.rules_field("history_room"))
    code.check(builder.icmp_signed("<", count, room), "a history that grows this fast")
    code.write(bits_of(code, value), _item_address(code, count))
    code.write(builder.trunc(builder.add(count, I64(1)), I32), _length_address(code, history))
    code.writes_state = True


def refusal() -> Unsupported:
    return Unsupported("this change to the history", "only append to it")
