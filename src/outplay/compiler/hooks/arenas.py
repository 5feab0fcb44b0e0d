"""Moves the arena of a position to the start of the heap and back, and compacts it.

Its addresses are true only there. It is saved as a block of bytes, above those of the positions
that lead to it, and so a move copies only what the position uses.
"""

from outplay.compiler.codegen import heap
from outplay.compiler.codegen.code import Code, define_function, write_function
from outplay.compiler.operations.fields import graphs
from outplay.compiler.types.llvm import I32, I64, IR, POINTER
from outplay.compiler.types.position.fields import LIMIT, MAX_ARENA_BYTES, SLACK, START, USED

PLAYOUT_SLACK = 2**14
"""A playout copies no arena, so garbage costs it only the processor's cache."""
TOO_LARGE = f"a position of more than {MAX_ARENA_BYTES:,} bytes"
KEEP_LESS = "keep only what the rules need of earlier moves, such as a count or a key"


def _get(code: Code, position: IR, word: int) -> IR:
    return code.builder.zext(code.read(I32, position, code.unit.layout.arena_header + word), I64)


def _set(code: Code, position: IR, word: int, number: IR) -> None:
    code.write(code.builder.trunc(number, I32), position, code.unit.layout.arena_header + word)


def _saved(code: Code, start: IR) -> IR:
    return code.at(code.scratch(code.unit.room.saved), start)


def _end(code: Code, position: IR) -> IR:
    return code.builder.add(_get(code, position, START), _get(code, position, USED))


def load(code: Code, position: IR) -> None:
    builder, used = code.builder, _get(code, position, USED)
    with builder.if_then(
        builder.icmp_unsigned(
            "!=", code.read(POINTER, code.scratch(code.unit.room.loaded)), position
        )
    ):
        code.copy_bytes(code.scratch(), _saved(code, _get(code, position, START)), used)
        note_loaded(code, position)
    code.write(code.scratch(used), code.heap, heap.TOP)
    code.keep_heap()


def note_loaded(code: Code, position: IR) -> None:
    code.write(position, code.scratch(code.unit.room.loaded))


def begin_child(code: Code, parent: IR, child: IR) -> None:
    _set(code, child, START, _end(code, parent))
    code.write(child, code.scratch(code.unit.room.deepest))


def save(code: Code) -> None:
    """After a hook that may have changed the arena."""
    builder, position = code.builder, code.state
    tidy(code, 0)
    used = code.distance(code.scratch(), code.read(POINTER, code.heap, heap.KEPT))
    _set(code, position, USED, used)
    deepest = code.read(POINTER, code.scratch(code.unit.room.deepest))
    with builder.if_then(builder.icmp_unsigned(">", deepest, position), likely=False):
        _move_descendants(code, deepest)
    _require_room(code, _end(code, position))
    code.copy_bytes(_saved(code, _get(code, position, START)), code.scratch(), used)
    note_loaded(code, position)


def _require_room(code: Code, end: IR) -> None:
    fits = code.builder.icmp_signed("<=", end, I64(code.unit.room.arenas))
    code.check(fits, "so long a line of such large positions", advice=KEEP_LESS)


def _move_descendants(code: Code, deepest: IR) -> None:
    """Out of the way of an arena that has grown."""
    builder, size = code.builder, I64(code.unit.layout.size)
    child = code.at(code.state, size)
    start, end = _get(code, child, START), _end(code, deepest)
    shift = builder.sub(_end(code, code.state), start)

    def move(at: IR) -> None:
        position = code.at(child, builder.mul(at, size))
        _set(code, position, START, builder.add(_get(code, position, START), shift))

    with builder.if_then(builder.icmp_signed(">", shift, I64(0))):
        _require_room(code, builder.add(end, shift))
        code.copy_bytes(
            _saved(code, builder.add(start, shift)), _saved(code, start), builder.sub(end, start)
        )
        code.repeat(builder.sdiv(code.distance(code.state, deepest), size), move)


def tidy(code: Code, slack: int) -> None:
    """Compact the arena if it has grown enough. No variable may refer to the heap."""
    unit, builder = code.unit, code.builder
    if "compact" not in unit.functions:
        unit.functions["compact"] = function = define_function(unit, "compact", [])
        function.attributes.add("noinline")
        write_function(unit, function, "compact", _compact)
    used = code.distance(code.scratch(), code.read(POINTER, code.heap, heap.KEPT))
    limit = builder.add(_get(code, code.state, LIMIT), I64(slack))
    with builder.if_then(builder.icmp_signed(">", used, limit)):
        code.pass_on_fault(
            builder.call(unit.functions["compact"], [code.table, code.state, code.heap])
        )


def _compact(code: Code) -> None:
    """A copying collection: what the fields reach is copied above the rest, and then moved down."""
    builder, layout, base = code.builder, code.unit.layout, code.scratch()
    code.write(start := code.read(POINTER, code.heap, heap.KEPT), code.heap, heap.TOP)
    graphs.begin(code, bias=code.distance(start, base))
    for name in layout.boxed:
        code.place = code.unit.use.read[name]
        graphs.replace_by_copy(
            code, layout.cells[name].type, code.at(code.state, layout.offsets[name])
        )
        fits = builder.icmp_signed("<=", code.distance(start, code.top()), I64(MAX_ARENA_BYTES))
        code.check(fits, f"{TOO_LARGE}, with `self.{name}`", advice=KEEP_LESS)
    used = code.distance(start, code.top())
    code.copy_bytes(base, start, used)
    code.write(code.at(base, used), code.heap, heap.TOP)
    code.keep_heap()
    limit = builder.add(builder.add(used, builder.lshr(used, I64(1))), I64(SLACK))
    _set(code, code.state, LIMIT, limit)
