"""One program's rules with their memory, and the position at the root."""

import ctypes
from collections.abc import Callable

from outplay.contract.hooks import EVERYONE, MAX_FEATURES, MAX_PLAYERS
from outplay.engine.core.hashing import mixed
from outplay.engine.standalone import phrases
from outplay.engine.standalone.json.forms import LENGTH_BYTES, MET_BYTES
from outplay.engine.standalone.json.reader import MAX_MET, Reader
from outplay.engine.standalone.json.text import LIMIT, RULES_FAILED, UNSUPPORTED, Text
from outplay.engine.standalone.json.writer import Writer
from outplay.engine.standalone.manifest import DESCRIBE, HISTORY_ROOM, MAX_PLY, NONE, Program
from outplay.engine.standalone.memory import (
    CACHE_LINE,
    WORD,
    Memory,
    clear,
    load,
    store,
    unpack,
    words_at,
)
from outplay.native import rules as abi
from outplay.native.forms import HOOKS
from outplay.native.rules import Hook, Rules
from outplay.native.structs import (
    Struct,
    address_of,
    copy_bytes,
    copy_struct,
    native,
    pointer_to,
    struct,
    words_of,
)

HOOK_COUNT = len(HOOKS)
TRAIL = MAX_PLY + abi.MAX_PLAYOUT + 1
FEATURE_BYTES = 4 * (1 + MAX_FEATURES)
SLACK = 256
"""As in the compiler's `types/position/fields.py`, which also lays out the header of an arena."""
START, USED, COMPACT_AT = 0, 4, 8


@native
def rules_at(address: int) -> Rules:
    return pointer_to(address)


@native
def hook_at(address: int) -> Hook:
    return pointer_to(address)


@struct
class Position(Struct):
    rules: Rules
    program: Program
    data: int
    function: Callable[[int], int]
    """Gives the address of one of the export's functions, or zero if it lacks that one."""
    positions: int
    scratch: int
    history: int
    move_stack: int
    network: int
    saved: int
    """A word with the size of the rest: luck, the settings, the root, its history and its arena.

    A search may leave anything at the root, and a failed request must leave the game as it was.
    """

    def open(self, memory: Memory) -> None:
        rules, program = self.rules, self.program
        copy_struct(rules, rules_at(self.data + program.rules))
        for hook in range(HOOK_COUNT):
            words_of(rules)[hook] = self.function(program.first_hook + hook)
        memory.align()
        pool = self.data + program.pool
        if program.settings_size:
            copy_bytes(memory.top, pool, program.pool_size)
            pool = memory.take(program.pool_size)
        rules.constants = pointer_to(pool)
        self.positions = memory.take(program.size * (MAX_PLY + 2) + CACHE_LINE)
        self.scratch = memory.take(program.scratch_size)
        self.history = memory.take(self.history_bytes())
        self.saved = memory.take(self.saved_bytes())
        self.move_stack = memory.take(program.move_room * WORD)
        rules.positions, rules.scratch = pointer_to(self.positions), pointer_to(self.scratch)
        rules.history, rules.move_stack = pointer_to(self.history), pointer_to(self.move_stack)
        rules.priorities = pointer_to(memory.take(program.move_room * WORD))
        rules.prior_visits = pointer_to(memory.take(program.move_room * WORD))
        rules.trail = pointer_to(memory.take(TRAIL * WORD))
        rules.movers = pointer_to(memory.take(TRAIL))
        rules.choices = pointer_to(memory.take(rules.has_moves_of * TRAIL * MAX_PLAYERS * WORD))
        rules.arrangement = pointer_to(memory.take(program.most_slots * WORD))
        rules.holders = pointer_to(memory.take(program.most_slots * WORD))
        rules.allowed = pointer_to(memory.take(program.most_slots * WORD))
        rules.redealt_for = pointer_to(memory.take(abi.MAX_REDEALS * WORD))
        rules.features = pointer_to(memory.take(rules.has_features * FEATURE_BYTES))
        if program.network:
            memory.align()
            image = memory.zeros(program.network_bytes)
            unpack(image, self.data + program.network, image)
            self.network = image + WORD

    def history_bytes(self) -> int:
        return 0 if self.program.history_at == NONE else HISTORY_ROOM * WORD

    def saved_bytes(self) -> int:
        program = self.program
        arena = 0 if program.arena_at == NONE else program.heap
        return 2 * WORD + program.settings_size + program.size + self.history_bytes() + arena

    def bytes_needed(self) -> int:
        """At least what `open` takes."""
        program = self.program
        pool = program.pool_size if program.settings_size else 0
        stacks = program.size * (MAX_PLY + 2) + (3 * program.move_room + 2 * TRAIL) * WORD
        stacks += (self.rules.has_moves_of * TRAIL * MAX_PLAYERS + 3 * program.most_slots) * WORD
        stacks += self.rules.has_features * FEATURE_BYTES + program.network_bytes
        return pool + stacks + program.scratch_size + self.history_bytes() + self.saved_bytes()

    # The root

    def history_used(self, position: int) -> int:
        at = self.program.history_at
        return 0 if at == NONE else load(position + at, LENGTH_BYTES) * WORD

    def arena_word(self, position: int, word: int) -> int:
        at = self.program.arena_at
        return 0 if at == NONE else load(position + at + word, 4)

    def begin(self, seed: int) -> None:
        """Make a first position the saved one."""
        program = self.program
        start = self.data + words_at(self.data + program.starts)[seed % program.start_count]
        unpack(self.saved, start, self.scratch)
        words_at(self.saved)[1] = mixed(seed, 0)

    def save(self, ply: int) -> None:
        program, position = self.program, self.positions + ply * self.program.size
        arena = self.scratch + program.saved_arenas + self.arena_word(position, START)
        words_at(self.saved)[1] = self.rules.luck_state
        top = self.append(
            self.saved + 2 * WORD, self.positions - program.settings_size, program.settings_size
        )
        top = self.append(top, position, program.size)
        top = self.append(top, self.history, self.history_used(position))
        top = self.append(top, arena, self.arena_word(position, USED))
        words_at(self.saved)[0] = top - self.saved - WORD

    def append(self, top: int, source: int, size: int) -> int:
        copy_bytes(top, source, size)
        return top + size

    def restore(self) -> None:
        """The arena is left on the heap too, where its addresses are true."""
        program, root, source = self.program, self.positions, self.saved + 2 * WORD
        self.rules.fault, self.rules.luck_state = 0, words_at(self.saved)[1]
        copy_bytes(root - program.settings_size, source, program.settings_size + program.size)
        source += program.settings_size + program.size
        copy_bytes(self.history, source, self.history_used(root))
        source += self.history_used(root)
        if program.arena_at != NONE:
            copy_bytes(self.scratch, source, self.arena_word(root, USED))
            self.keep_arena()

    def keep_arena(self) -> None:
        program, root = self.program, self.positions
        store(root + program.arena_at + START, 4, 0)
        copy_bytes(self.scratch + program.saved_arenas, self.scratch, self.arena_word(root, USED))
        clear(self.scratch + program.loaded, 2 * WORD)

    def call(self, hook: int, first: int) -> int:
        """One of those that only an export has, at the root."""
        function = hook_at(self.function(self.program.first_hook + HOOK_COUNT + hook))
        return 0 if self.rules.fault else function(address_of(self.rules), 0, first, 0)

    def legal_moves(self, player: int) -> int:
        """They are at the start of the move stack. The player matters only at EVERYONE."""
        turn = self.rules.turn(0)
        if turn == EVERYONE:
            return self.rules.moves_of(0, 0, player)
        return 0 if turn == abi.OVER else self.rules.moves(0, 0)

    def scramble(self, viewer: int, seed: int) -> None:
        """Save a world with any of a pool's items in each slot that the viewer cannot see.

        It is for drawing, as `Worlds.scrambled` is in Python. The viewer's own items are among
        them, or a hand that could be worked out would be drawn face up.
        """
        rules, first = self.rules, 0
        order, rules.luck_state = rules.arrangement, seed
        for slot in range(self.program.most_slots):
            order[slot] = slot
        slots = rules.deal(abi.NO_VIEWER)
        for slot in range(slots):
            if rules.holders[slot] // abi.POOL != rules.holders[first] // abi.POOL:
                first = slot
            other = first + (mixed(seed, slot) >> 16 & 0xFFFFFFFF) % (slot + 1 - first)
            order[slot], order[other] = order[other], slot
        for slot in range(slots):
            if rules.holders[slot] % abi.POOL == viewer:
                order[slot] = slot
        rules.deal(abi.NO_VIEWER)
        if rules.has_redeal:
            rules.redeal(viewer)
        if not rules.fault:
            self.save(1)

    def explain(self, fault: int, text: Text) -> None:
        if fault >= abi.FIRST_CHECK:
            checks = words_at(self.data + self.program.checks)
            text.fail(RULES_FAILED, checks[fault - abi.FIRST_CHECK])
        elif fault == abi.TOO_MANY_MOVES:
            text.fail(LIMIT, phrases.TOO_MANY_MOVES)
        elif fault >= abi.NO_DEAL:
            text.fail(
                RULES_FAILED, phrases.NO_DEAL if fault == abi.NO_DEAL else phrases.DEAL_CHANGES_TURN
            )
        elif fault > abi.STOPPED:
            text.fail(
                UNSUPPORTED, phrases.MET_CHANCE if fault == abi.MET_CHANCE else phrases.SUM_VARIES
            )

    # JSON

    def drawing_form(self, drawing: int) -> int:
        return words_at(self.data + self.program.drawing_forms)[drawing]

    def write_answer(self, writer: Writer, hook: int, first: int, form: int) -> None:
        address = self.call(hook, first)
        if not self.rules.fault:
            writer.write(form, address)

    def write_move(self, writer: Writer, move: int) -> None:
        self.write_answer(writer, DESCRIBE, move, self.program.move_form)

    def write_fields(self, writer: Writer) -> None:
        self.restore()
        writer.history, writer.met = self.history, writer.memory[0].top
        writer.write(self.program.fields_form, self.positions)
        writer.memory[0].top, writer.met = writer.met, 0

    def read_fields(self, reader: Reader, token: int) -> bool:
        """Over those at the root. Nothing is saved."""
        program, root, memory = self.program, self.positions, reader.parser.memory[0]
        reader.history, reader.met_count, reader.misfit = self.history, 0, 0
        if not memory.has(MAX_MET * MET_BYTES + 2**16):
            return reader.refuse(token, phrases.SMALLER)
        reader.met = memory.take(MAX_MET * MET_BYTES)
        reader.arena.top = self.scratch + self.arena_word(root, USED)
        reader.arena.end = self.scratch + (0 if program.arena_at == NONE else program.heap // 2)
        if not reader.read(program.fields_form, token, root):
            return False
        if program.arena_at != NONE:
            used = reader.arena.top - self.scratch
            store(root + program.arena_at + USED, 4, used)
            store(root + program.arena_at + COMPACT_AT, 4, used + used // 2 + SLACK)
            self.keep_arena()
        return True


POSITION_BYTES = ctypes.sizeof(Position)
