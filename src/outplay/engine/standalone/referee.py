"""Changes a position as the host asks, by a move or by its fields, or says why it cannot."""

from outplay.contract.hooks import EVERYONE
from outplay.engine.core.hashing import mixed
from outplay.engine.standalone import manifest, phrases
from outplay.engine.standalone.json import text
from outplay.engine.standalone.json.reader import Reader
from outplay.engine.standalone.json.text import Text
from outplay.engine.standalone.json.tokens import ARRAY, token_at
from outplay.engine.standalone.json.writer import Writer
from outplay.engine.standalone.memory import WORD, Memory, store, text_length, words_at
from outplay.engine.standalone.position import Position
from outplay.native.structs import (
    Struct,
    copy_bytes,
    struct,
)
from outplay.native.vectors import byte_at

CONTEXT_BYTES = 40


@struct
class Referee(Struct):
    memory: Memory
    text: Text
    writer: Writer
    reader: Reader
    given: int
    """The address of the latest text that was parsed."""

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

    def parse(self, address: int) -> int:
        """The text may be an earlier answer, so it is copied. Zero if it is no JSON."""
        if address and byte_at(address) == 0xEF and byte_at(address + 1) == 0xBB:
            address += 3 * (byte_at(address + 2) == 0xBF)  # a byte order mark
        size = text_length(address) if address else 0
        self.given = self.reader.parser.at = address
        if not self.memory.has(size + 1):
            return 0
        copy_bytes(self.memory.top, address, size)
        self.given = self.memory.take(size + 1)
        store(self.given + size, 1, 0)
        return self.reader.parser.parse(self.given)

    def quote_given(self) -> None:
        self.quote_from(self.given)

    def quote_from(self, start: int) -> None:
        if start > self.given:
            self.text.add(phrases.MORE)
        self.text.quote(start, start + text_length(start))
        if not byte_at(self.given):
            self.text.put(text.QUOTE)
            self.text.put(text.QUOTE)

    def quote_fault(self) -> None:
        """From a little before where the text stopped being JSON."""
        start = max(self.given, self.reader.parser.at - CONTEXT_BYTES)
        while start > self.given and byte_at(start) >> 6 == 2:
            start -= 1
        self.quote_from(start)

    def from_fields(self, game: Position, token: int) -> None:
        if not token:
            self.text.fail(text.BAD_FIELDS, phrases.NOT_JSON)
            self.quote_fault()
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
            token = self.parse(self.text.start)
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
