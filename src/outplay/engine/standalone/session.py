"""One game in a block of the caller's memory, and the requests that a host makes of it."""

import ctypes
import math
from collections.abc import Callable

from outplay.contract.hooks import CHANCE, EVERYONE
from outplay.engine.core.hashing import mixed
from outplay.engine.core.limits import Limits
from outplay.engine.perft import Perft
from outplay.engine.standalone import manifest, phrases, text
from outplay.engine.standalone.bots import Thinker
from outplay.engine.standalone.decimals import LIMBS
from outplay.engine.standalone.manifest import (
    BOT_BYTES,
    MAX_PLY,
    NONE,
    PROGRAM_BYTES,
    Bot,
    Manifest,
    Program,
)
from outplay.engine.standalone.memory import (
    WORD,
    Memory,
    byte_at,
    floats_at,
    store,
    text_length,
    words_at,
)
from outplay.engine.standalone.position import POSITION_BYTES, Position
from outplay.engine.standalone.reader import Reader
from outplay.engine.standalone.text import Text
from outplay.engine.standalone.tokens import ARRAY, token_at
from outplay.engine.standalone.writer import Writer
from outplay.native.rules import OVER
from outplay.native.structs import (
    Array,
    Struct,
    copy_bytes,
    copy_struct,
    native,
    pointer_to,
    struct,
)

OPEN, NEW_GAME, FROM_FIELDS, FIELDS, COPY, MOVES, MOVE_COUNT, MOVE, PLAY = range(9)
TURN, IS_OVER, PAYOFF, PERFT, SEARCH, PICTURE, LABELS, SAVED, MOVES_OF = range(9, 18)
DEFAULT_SECONDS = 1.0
LEAST_TABLE = 2**19


@struct
class Options(Struct):
    """As in the C header. Zero stands for what is not given."""

    level: int
    bot: int
    seconds: float
    depth: int
    nodes: int
    simulations: int
    has_seed: int
    seed: int
    player: int
    stop: int


@struct
class Result(Struct):
    """As in the C header."""

    move: int
    json: int
    value: float
    is_proven: int
    plies_to_end: int
    depth: int
    nodes: int
    simulations: int
    seconds: float


@struct
class Workspace(Struct):
    """What the parts of a session point to."""

    memory: Memory
    text: Text
    writer: Writer
    limits: Limits


MEMORY_AT, TEXT_AT = Workspace.memory.offset, Workspace.text.offset
WRITER_AT, LIMITS_AT = Workspace.writer.offset, Workspace.limits.offset
PERFT_BYTES = ctypes.sizeof(Perft)


@native
def options_at(address: int) -> Options:
    return pointer_to(address)


@native
def result_at(address: int) -> Result:
    return pointer_to(address)


@native
def perft_at(address: int) -> Perft:
    return pointer_to(address)


@native
def manifest_at(address: int) -> Manifest:
    return pointer_to(address)


@native
def program_at(address: int) -> Program:
    return pointer_to(address)


@native
def bot_at(address: int) -> Bot:
    return pointer_to(address)


@native
def are_same(one: int, other: int) -> bool:
    while byte_at(one) and byte_at(one) == byte_at(other):
        one, other = one + 1, other + 1
    return byte_at(one) == byte_at(other)


@struct
class Session(Workspace):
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
    reader: Reader
    thinker: Thinker

    def run(self) -> None:
        if self.request == OPEN:
            self.open()
        out, game = self.text, self.programs[0]
        self.memory.top, self.thinker.task.game = self.bottom, self.programs
        self.fault = self.program = 0
        self.writer.depth = self.writer.met = 0
        given = self.parse() if self.request == FROM_FIELDS or self.request == PLAY else 0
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
        elif request == SEARCH:
            self.search(options_at(self.first), result_at(self.second))
        elif request == PAYOFF:
            if 0 <= self.first < game.rules.num_players:
                floats_at(self.second)[0] = game.rules.payoff(0, self.first)
            else:
                self.text.fail(text.BAD_ARGUMENT, phrases.NO_SUCH_PLAYER)
        elif request > NEW_GAME:
            answer = self.answer(game)
            words_at(self.second if request in (MOVE, PERFT, MOVES_OF, LABELS) else self.first)[
                0
            ] = answer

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
        elif request == PICTURE and program.picture_form:
            game.write_answer(self.writer, manifest.PICTURE, 0, program.picture_form)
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

    def is_to_move(self, game: Position, player: int) -> bool:
        turn = game.rules.turn(0)
        if not 0 <= player < game.rules.num_players:
            self.text.fail(text.BAD_ARGUMENT, phrases.NO_SUCH_PLAYER)
        elif turn >= 0 and turn != player:
            self.text.fail(text.BAD_ARGUMENT, phrases.NOT_TO_MOVE)
        return self.text.status == text.OK

    def write_moves(self, game: Position, player: int, hook: int, form: int) -> None:
        self.text.put(text.OPEN_ARRAY)
        for place in range(game.legal_moves(player)):
            self.text.separate(place)
            game.write_answer(self.writer, hook, game.rules.move_stack[place], form)
        self.text.put(text.CLOSE_ARRAY)

    # What the host gives

    def parse(self) -> int:
        """The text at `first` may be an earlier answer, so it is copied. Zero if it is no JSON."""
        size = text_length(self.first) + 1
        if not self.memory.has(size):
            return 0
        copy_bytes(self.memory.top, self.first, size)
        self.first = self.memory.take(size)
        return self.reader.parser.parse(self.first)

    def quote_given(self) -> None:
        self.text.quote(self.first, self.first + text_length(self.first))

    def from_fields(self, game: Position, token: int) -> None:
        if not token:
            self.text.fail(text.BAD_FIELDS, phrases.NOT_JSON)
            self.quote_given()
            return
        size = WORD + words_at(game.saved)[0]
        if not self.memory.has(size):
            self.text.fail(text.LIMIT, phrases.TOO_LONG)
            return
        earlier = self.memory.take(size)
        copy_bytes(earlier, game.saved, size)
        game.begin(mixed(words_at(game.saved)[1], 1))
        game.restore()
        if game.read_fields(self.reader, token):
            game.save(0)
            game.legal_moves(0)
        else:
            self.reader.explain(self.text)
        if game.rules.fault:
            game.explain(game.rules.fault, self.text)
            self.text.status = text.BAD_FIELDS
            self.text.add(phrases.NO_POSITION)
        if self.text.status:
            copy_bytes(game.saved, earlier, size)

    def copy(self, target: Position, source: Position) -> None:
        """By way of JSON, since an arena holds addresses."""
        source.write_fields(self.writer)
        luck = source.rules.luck_state
        if self.text.top < self.text.end:
            store(self.text.top, 1, 0)
            self.first = self.text.start
            token = self.parse()
            self.text.top = self.text.start
            self.from_fields(target, token)
            if not self.text.status:
                words_at(target.saved)[1] = luck

    def play(self, game: Position, token: int) -> None:
        rules = game.rules
        if rules.turn(0) != EVERYONE:
            move = self.legal_move(game, token, 0)
            if not rules.fault and not self.text.status:
                rules.play(0, move)
        elif token and token_at(token).kind == ARRAY and token_at(token).count == rules.num_players:
            choice = token_at(token).first
            for player in range(rules.num_players):
                rules.choose(0, player, self.legal_move(game, choice, player))
                if self.text.status:
                    return
                choice = token_at(choice).next
            rules.play_all(0, True)
        else:
            self.text.status = text.ILLEGAL_MOVE
            self.quote_given()
            self.text.add(phrases.ONE_FOR_EACH)
        if not rules.fault and not self.text.status:
            game.save(1)

    def legal_move(self, game: Position, token: int, player: int) -> int:
        out, count = self.text, game.legal_moves(player)
        for place in range(count if token else 0):
            game.write_move(self.writer, game.rules.move_stack[place])
            store(out.top, 1, 0)
            out.top = out.start
            if game.rules.fault or self.reader.parser.equals(token_at(token), out.start):
                return game.rules.move_stack[place]
        if count:
            self.refuse_move(game, token, player)
        elif not game.rules.fault:
            out.fail(text.GAME_OVER, phrases.GAME_OVER)
        return 0

    def refuse_move(self, game: Position, token: int, player: int) -> None:
        out = self.text
        out.status = text.ILLEGAL_MOVE
        if token:
            out.quote(token_at(token).start, token_at(token).end)
        else:
            self.quote_given()
        out.add(phrases.ILLEGAL)
        start = out.top
        self.write_moves(game, player, manifest.DESCRIBE, game.program.move_form)
        end, out.top = out.top, start
        out.quote(start, end)
        out.put(text.POINT)

    # Searches

    def is_too_deep(self, depth: int) -> bool:
        if not 0 <= depth <= MAX_PLY:
            self.text.fail(text.BAD_ARGUMENT, phrases.BAD_DEPTH)
            self.text.integer(MAX_PLY)
            self.text.put(text.POINT)
        return self.text.status != text.OK

    def perft(self, game: Position, depth: int) -> int:
        if self.is_too_deep(depth) or not depth:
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

    def choose_bot(self, options: Options) -> bool:
        known, is_level = self.thinker.task.manifest, options.level != 0
        name = options.level if is_level else options.bot
        for index in range(known.bot_count):
            bot = bot_at(self.data + known.bots + index * BOT_BYTES)
            if not name or (bot.is_level == is_level and are_same(name, self.data + bot.name)):
                copy_struct(self.thinker.bot, bot)
                return True
        self.text.status = text.BAD_ARGUMENT
        self.text.quote(name, name + text_length(name))
        self.text.add(known.level_names if is_level else known.bot_names)
        return False

    def set_limits(self, options: Options) -> None:
        bot, limits = self.thinker.bot, self.limits
        counts_nodes = bot.kind != manifest.SAMPLE and bot.kind != manifest.RANDOM
        counts_simulations = bot.kind == manifest.SAMPLE or bot.kind == manifest.AUTO
        if options.level and options.bot:
            self.text.fail(text.BAD_ARGUMENT, phrases.LEVEL_AND_BOT)
        elif not options.seconds >= 0 or options.nodes < 0 or options.simulations < 0:
            self.text.fail(text.BAD_ARGUMENT, phrases.BAD_LIMIT)
        elif (
            (options.depth and (bot.is_level or not counts_nodes or bot.kind == manifest.SOLVE))
            or (options.nodes and (bot.is_level or not counts_nodes))
            or (options.simulations and (bot.is_level or not counts_simulations))
        ):
            self.text.fail(text.BAD_ARGUMENT, phrases.NO_SUCH_LIMIT)
        elif not self.is_too_deep(options.depth) and not bot.is_level:
            bot.depth, bot.nodes, bot.simulations = (
                options.depth,
                options.nodes,
                options.simulations,
            )
        bot.seconds = options.seconds if options.seconds else bot.seconds
        has_end = self.thinker.has_count_limit() or bot.kind == manifest.SOLVE
        limits.seconds = (
            bot.seconds if bot.seconds >= 0 else math.inf if has_end else DEFAULT_SECONDS
        )
        limits.target.stop, limits.target.clock_context = 0, pointer_to(options.stop)
        limits.phase_seconds, limits.started = math.inf, limits.target.now()

    def search(self, options: Options, result: Result) -> None:
        thinker, task, game = self.thinker, self.thinker.task, self.programs[0]
        if not self.choose_bot(options):
            return
        self.set_limits(options)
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


@native
def session_at(address: int) -> Session:
    return pointer_to(address)
