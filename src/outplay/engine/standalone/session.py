"""One game in a block of the caller's memory, and the requests that a host makes of it."""

import ctypes
from collections.abc import Callable

from outplay.contract.hooks import CHANCE, EVERYONE
from outplay.engine.core.limits import Limits
from outplay.engine.perft import Perft
from outplay.engine.standalone import manifest, phrases
from outplay.engine.standalone.bots import Thinker
from outplay.engine.standalone.json import text
from outplay.engine.standalone.json.decimals import LIMBS
from outplay.engine.standalone.manifest import (
    NONE,
    PROGRAM_BYTES,
    Manifest,
    Program,
)
from outplay.engine.standalone.memory import WORD, floats_at, store, words_at
from outplay.engine.standalone.options import Options, Result, is_too_deep, options_at, result_at
from outplay.engine.standalone.position import POSITION_BYTES, Position
from outplay.engine.standalone.referee import Referee
from outplay.native.rules import OVER
from outplay.native.structs import (
    Array,
    copy_struct,
    native,
    pointer_to,
    struct,
)

OPEN, NEW_GAME, FROM_FIELDS, FIELDS, COPY, MOVES, MOVE_COUNT, MOVE, PLAY = range(9)
TURN, IS_OVER, PAYOFF, PERFT, SEARCH, LABELS, SAVED, MOVES_OF, SCRAMBLE = range(9, 18)
PICTURE, VIEW_PICTURE, TEXT, VIEW = range(18, 22)
"""The drawings, in the order of their hooks."""
LEAST_TABLE = 2**19


PERFT_BYTES = ctypes.sizeof(Perft)


@native
def perft_at(address: int) -> Perft:
    return pointer_to(address)


@native
def manifest_at(address: int) -> Manifest:
    return pointer_to(address)


@native
def program_at(address: int) -> Program:
    return pointer_to(address)


@struct
class Session(Referee):
    """The host clears it, and fills in the fields up to `request`. The text's room follows it."""

    IS_SMALL = True

    address: int
    end: int
    data: int
    manifest_address: int
    function: Callable[[int], int]
    request: int
    first: int
    second: int
    """A request's arguments. An answer is a word at the address in the last of them."""

    fault: int
    program: int
    """The latest request's fault, and in which program it was."""
    bottom: int
    first_program: int
    programs: Array[Position]
    limits: Limits
    thinker: Thinker
    options: Options
    no_options: Options
    """It stays all zeros, and stands for a null pointer."""

    def run(self) -> None:
        if self.request == OPEN:
            self.open()
        out, game = self.text, self.programs[0]
        self.memory.top, self.thinker.task.game = self.bottom, self.programs
        self.fault = self.program = 0
        self.writer.depth = self.writer.met = 0
        given = self.parse(self.first) if self.request == FROM_FIELDS or self.request == PLAY else 0
        out.top, out.status = out.start, text.OK
        if self.request == NEW_GAME:
            game.begin(self.first)
        game.restore()
        self.serve(game, given)
        game = self.thinker.task.game[0]
        self.fault = self.fault if self.fault else game.rules.fault
        if not out.status:
            game.explain(self.fault, out)
        if not out.status and out.top == out.end:
            out.fail(text.LIMIT, phrases.TOO_LONG)
        store(out.top, 1, 0)

    def open(self) -> None:
        memory, task, parser = self.memory, self.thinker.task, self.reader.parser
        copy_struct(task.manifest, manifest_at(self.manifest_address))
        memory.top, memory.end = self.address + SESSION_BYTES, self.end
        self.text.start = memory.take(task.manifest.text_room + WORD)
        self.text.end = self.text.start + task.manifest.text_room
        self.text.decimals.limbs = parser.decimals.limbs = pointer_to(memory.take(LIMBS * WORD))
        self.text.data = parser.data = self.writer.forms.data = self.data
        self.writer.forms.pointer_size = task.manifest.pointer_size
        copy_struct(self.reader.forms, self.writer.forms)
        self.writer.memory = parser.memory = task.memory = pointer_to(self.address + MEMORY_AT)
        self.writer.text = pointer_to(self.address + TEXT_AT)
        task.writer = pointer_to(self.address + WRITER_AT)
        task.limits = pointer_to(self.address + LIMITS_AT)
        self.limits.target.read_clock = pointer_to(self.function(manifest.CLOCK))
        self.first_program = memory.zeros(task.manifest.program_count * POSITION_BYTES)
        self.programs = pointer_to(self.first_program)
        for index in range(task.manifest.program_count):
            game = self.programs[index]
            address = self.data + task.manifest.programs + index * PROGRAM_BYTES
            copy_struct(game.program, program_at(address))
            game.data, game.function = self.data, self.function
            game.open(memory)
            game.begin(0)
        self.bottom = memory.top

    def serve(self, game: Position, given: int) -> None:
        request = self.request
        if request == FROM_FIELDS:
            self.from_fields(game, given)
        elif request == PLAY:
            self.play(game, given)
        elif request == COPY:
            self.copy(game, session_at(self.first).programs[0])
        elif request == SCRAMBLE:
            if game.rules.has_secrets:
                game.scramble(self.first, self.second)
        elif request == SEARCH:
            copy_struct(self.options, options_at(self.first) if self.first else self.no_options)
            self.options.drop_empty_names()
            self.search(self.options, result_at(self.second))
        elif request == PAYOFF:
            if 0 <= self.first < game.rules.num_players:
                floats_at(self.second)[0] = game.rules.payoff(0, self.first)
            else:
                self.text.fail(text.BAD_ARGUMENT, phrases.NO_SUCH_PLAYER)
        elif request > NEW_GAME:
            has_argument = request in (MOVE, PERFT, MOVES_OF, LABELS) or request >= PICTURE
            words_at(self.second if has_argument else self.first)[0] = self.answer(game)

    def answer(self, game: Position) -> int:
        request, rules, program = self.request, game.rules, game.program
        if request in (MOVES, MOVE_COUNT, MOVE) and rules.turn(0) == EVERYONE:
            self.text.fail(text.BAD_ARGUMENT, phrases.AT_ONCE)
            return 0
        if request == MOVE_COUNT:
            return game.legal_moves(0)
        if request == IS_OVER:
            return rules.turn(0) == OVER
        if request == TURN:
            return self.turn(game)
        if request == PERFT:
            return self.perft(game, self.first)
        if request == SAVED:
            return game.saved
        if request == FIELDS:
            game.write_fields(self.writer)
        elif request == MOVES:
            self.write_moves(game, 0, manifest.DESCRIBE, program.move_form)
        elif request == MOVES_OF:
            if self.is_to_move(game, self.first):
                self.write_moves(game, self.first, manifest.DESCRIBE, program.move_form)
        elif request == LABELS and program.label_form:
            self.write_moves(game, self.first, manifest.LABEL, program.label_form)
        elif request >= PICTURE and game.drawing_form(request - PICTURE):
            form = game.drawing_form(request - PICTURE)
            game.write_answer(self.writer, manifest.PICTURE + request - PICTURE, self.first, form)
        elif request != MOVE:
            self.text.add(phrases.NULL)
        elif 0 <= self.first < game.legal_moves(0):
            game.write_move(self.writer, rules.move_stack[self.first])
        else:
            self.text.fail(text.BAD_ARGUMENT, phrases.NO_SUCH_MOVE)
        return self.text.start

    def turn(self, game: Position) -> int:
        """A finished game need not have one."""
        turn = game.rules.turn(0)
        if turn == OVER and not game.rules.fault:
            turn, game.rules.fault = game.call(manifest.MOVER, 0), 0
        return turn

    def perft(self, game: Position, depth: int) -> int:
        if is_too_deep(depth, self.text) or not depth:
            return 1
        task = self.thinker.task
        task.bottom = self.memory.top
        address = task.begin_phase(PERFT_BYTES)
        search = perft_at(address)
        copy_struct(search.rules, game.rules)
        search.depth, search.rules.lists_finished_games = depth, game.program.counts_past_the_end
        task.call(manifest.PERFT, address, search.rules)
        self.fault = task.fault
        return search.count

    def search(self, options: Options, result: Result) -> None:
        thinker, task, game = self.thinker, self.thinker.task, self.programs[0]
        if not options.choose_bot(thinker, self.data, self.text):
            return
        options.set_limits(thinker, self.limits, self.text)
        bot, found, task.turn = thinker.bot, task.findings, game.rules.turn(0)
        if task.turn == OVER and not game.rules.fault:
            self.text.fail(text.GAME_OVER, phrases.GAME_OVER)
        task.player = options.player if task.turn == EVERYONE else max(task.turn, 0)
        if not self.text.status:
            self.is_to_move(game, task.player)
        if task.turn == CHANCE and (bot.program or bot.shortlist != NONE):
            bot.kind, bot.program = manifest.RANDOM, 0
        if bot.program and not self.text.status:
            task.game = pointer_to(self.first_program + bot.program * POSITION_BYTES)
            self.program = bot.program
            self.copy(task.game[0], game)
            game, self.memory.top = task.game[0], self.bottom
        needed = 0 if bot.kind == manifest.RANDOM else game.program.search_bytes + LEAST_TABLE
        if not self.memory.has(needed):
            self.text.fail(text.LIMIT, phrases.NO_MEMORY)
        if self.text.status:
            return
        found.open(game, self.memory, task.player)
        task.seed = options.seed if options.has_seed else self.limits.target.nanoseconds
        task.bottom, task.fault, task.next_report = self.memory.top, game.rules.fault, 0.0
        task.is_watched = task.has(manifest.REPORT)
        thinker.think()
        self.fault, self.memory.top = task.fault, task.bottom
        if not self.fault and not self.text.status:
            self.conclude(game, result)

    def conclude(self, game: Position, result: Result) -> None:
        found, out, seconds = self.thinker.task.findings, self.text, self.limits.elapsed()
        if self.thinker.bot.program or self.thinker.bot.shortlist != NONE:
            found.is_proven, found.plies_to_end, found.line_length = False, 0, 0
        game.restore()
        found.check_line(game)
        result.move = out.start
        game.write_move(self.writer, found.candidates[found.best].move)
        out.put(0)
        result.json = out.top
        found.write(game, self.writer, found.line_length, seconds)
        result.value, result.is_proven = found.value, found.is_proven
        result.plies_to_end, result.depth = found.plies_to_end, found.depth
        result.nodes, result.simulations, result.seconds = found.nodes, found.simulations, seconds


SESSION_BYTES = ctypes.sizeof(Session)
MEMORY_AT, TEXT_AT = Session.memory.offset, Session.text.offset
WRITER_AT, LIMITS_AT = Session.writer.offset, Session.limits.offset


@native
def session_at(address: int) -> Session:
    return pointer_to(address)
