"""The rules: ko, suicide, two passes end the game, and area is counted."""

from collections.abc import Iterator

from outplay.bits import wrapping_multiply
from outplay.games.go.board import EMPTY_BOARD_KEY, SIDES, STONE_KEYS, Board
from outplay.games.go.grid import BLACK, EMPTY, PASS, WHITE
from outplay.games.go.rulesets import POSITIONAL_SUPERKO, SIMPLE_KO, SITUATIONAL_SUPERKO

FILTER_WORDS = 128
WORD_BITS = 32
WHITE_TO_MOVE_KEY = STONE_KEYS[WHITE][PASS]
OWNER_BY_BORDER = (0, 1, -1, 0)
"""Of an empty region: 1 for Black, -1 for White. Each colour that borders it sets a bit."""


class Rules(Board):
    outplay_history = "seen"

    def __init__(self, size: int, komi: float) -> None:
        super().__init__(size)
        self.turn = BLACK
        self.passes = 0
        self.last_move = self.move_before_last = PASS
        # Black's stones, less White's and the komi. Compiled rules treat what play never changes
        # as a constant, so with the komi in here, one compilation serves every komi.
        self.lead = -komi
        self.ko_rule, self.allows_suicide = POSITIONAL_SUPERKO, False
        self.forget()

    def forget(self) -> None:
        self.previous_key = 0  # of the board before the last move, under the simple ko rule
        self.seen: list[int] = []  # the key of every situation so far
        self.seen_digest = 0
        # Two quick tests spare most scans of `seen`: a bit for each colour that a point has held,
        # and a Bloom filter of the keys.
        self.has_held = [0] * len(self.stones)
        self.seen_filter = [0] * FILTER_WORDS

    def moves(self) -> Iterator[int]:
        for point in self.points:
            if self.stones[point] == EMPTY and self.is_allowed(point):
                yield point
        yield PASS

    def is_allowed(self, point: int) -> bool:
        """Whether the player to move may play on this empty point."""
        if self.is_suicide(point, self.turn):
            return self.allows_suicide and self._is_new_after_suicide(point)
        return not self.breaks_ko(point)

    def is_legal(self, point: int) -> bool:
        """Whether it is so under any rules. Playouts keep to such moves, and so always end."""
        return not self.is_suicide(point, self.turn) and not self.repeats(point)

    def breaks_ko(self, point: int) -> bool:
        if self.ko_rule == SIMPLE_KO:
            return self.repeats(point) and self.key_after(point, self.turn) == self.previous_key
        return self.repeats(point)

    def situation(self, key: int, turn: int) -> int:
        """What superko compares, for this board with this player to move."""
        return key ^ WHITE_TO_MOVE_KEY if self.ko_rule == SITUATIONAL_SUPERKO and turn else key

    def repeats(self, point: int) -> bool:
        if not self.has_held[point] >> self.turn & 1:
            return False
        key = self.situation(self.key_after(point, self.turn), 1 - self.turn)
        if not self.seen_filter[key // WORD_BITS % FILTER_WORDS] >> key % WORD_BITS & 1:
            return False
        # A simple ko is by far the likeliest repeat.
        return (len(self.seen) > 1 and self.seen[-2] == key) or key in self.seen

    def _is_new_after_suicide(self, point: int) -> bool:
        key = self.key
        for chain in self.chains_around(point):
            if self.stones[chain] == self.turn:
                for stone in self.stones_of(chain):
                    key ^= STONE_KEYS[self.turn][stone]
        is_changed = key != self.key and key != EMPTY_BOARD_KEY
        return is_changed and self.situation(key, 1 - self.turn) not in self.seen

    def play(self, move: int) -> None:
        """It carries out a suicide or a retaken ko under any rules, as records hold them."""
        if self.ko_rule == SIMPLE_KO:
            self.previous_key = self.key
        if move == PASS:
            self.passes = 2 if self.passes else 1
        else:
            self.passes = 0
            gain = 1
            if self.add_stone(move, self.turn):
                gain += self.capture_around(move, 1 - self.turn)
            elif not self.liberties[self.chain[move]]:
                gain -= self.remove_chain(self.chain[move], self.turn)
            self.lead += gain * (1 - 2 * self.turn)
            self.has_held[move] |= 1 << self.turn
        self.move_before_last, self.last_move = self.last_move, move
        self.turn = 1 - self.turn
        if move != PASS:
            self.remember(self.situation(self.key, self.turn))
        elif self.ko_rule == SITUATIONAL_SUPERKO:
            self.remember_once(self.situation(self.key, self.turn))

    def remember_once(self, key: int) -> None:
        if key not in self.seen:
            self.remember(key)

    def remember(self, key: int) -> None:
        self.seen.append(key)
        self.seen_filter[key // WORD_BITS % FILTER_WORDS] |= 1 << key % WORD_BITS
        # The keys themselves would cancel out, stone by stone.
        self.seen_digest ^= wrapping_multiply(key, key >> 31 | 1) >> 1

    def position_key(self) -> tuple[int, int, int, int, float]:
        past = self.seen_digest ^ self.previous_key
        return self.key, past, self.turn, self.passes, self.lead

    def is_over(self) -> bool:
        return self.passes == 2

    def payoff(self, player: int) -> int:
        margin = self.margin()
        if margin == 0:
            return 0
        return 1 if (margin > 0) == (player == BLACK) else -1

    def margin(self) -> float:
        """Black's lead in area, after komi, with every stone taken to be alive."""
        margin = self.lead
        is_counted = [False] * len(self.stones)
        for index in range(self.empty_count):
            point = self.empties[index]
            if not self.empty_sides(point):  # as nearly all are after a playout
                margin += OWNER_BY_BORDER[self.border_of(point)]
            elif not is_counted[point]:
                region, owner = self.region_at(point, is_counted)
                margin += len(region) * owner
        return margin

    def border_of(self, point: int) -> int:
        black, white = self.stones_around(point, BLACK), self.stones_around(point, WHITE)
        return (black & SIDES != 0) << BLACK | (white & SIDES != 0) << WHITE

    def region_at(self, start: int, is_counted: list[bool]) -> tuple[list[int], int]:
        """The empty points that are connected to this one, and whose they are. It marks them."""
        region, done, border = [start], 0, 0
        is_counted[start] = True
        while done < len(region):
            border |= self.border_of(region[done])
            for neighbour in self.neighbours[region[done]]:
                if self.stones[neighbour] == EMPTY and not is_counted[neighbour]:
                    is_counted[neighbour] = True
                    region.append(neighbour)
            done += 1
        return region, OWNER_BY_BORDER[border]
