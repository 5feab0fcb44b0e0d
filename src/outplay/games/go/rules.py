"""The rules: no suicide, positional superko, two passes end the game, and area is counted."""

from collections.abc import Iterator

from outplay.bits import wrapping_multiply
from outplay.games.go.board import SIDES, Board
from outplay.games.go.grid import BLACK, EMPTY, PASS, WHITE

FILTER_WORDS = 128
WORD_BITS = 32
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

        self.seen: list[int] = []  # the key of every board so far
        self.seen_digest = 0
        # Two quick tests spare most scans of `seen`: a bit for each colour that a point has held,
        # and a Bloom filter of the keys.
        self.has_held = [0] * len(self.stones)
        self.seen_filter = [0] * FILTER_WORDS

    def moves(self) -> Iterator[int]:
        for point in self.points:
            if self.stones[point] == EMPTY and self.is_legal(point):
                yield point
        yield PASS

    def is_legal(self, point: int) -> bool:
        """Whether the player to move may play on this empty point."""
        return not self.is_suicide(point, self.turn) and not self.repeats(point)

    def repeats(self, point: int) -> bool:
        if not self.has_held[point] >> self.turn & 1:
            return False
        key = self.key_after(point, self.turn)
        if not self.seen_filter[key // WORD_BITS % FILTER_WORDS] >> key % WORD_BITS & 1:
            return False
        # A simple ko is by far the likeliest repeat.
        return (len(self.seen) > 1 and self.seen[-2] == key) or key in self.seen

    def play(self, move: int) -> None:
        if move == PASS:
            self.passes = 2 if self.passes else 1
        else:
            self.passes = 0
            captures = self.add_stone(move, self.turn)
            gain = 1 + (self.capture_around(move, 1 - self.turn) if captures else 0)
            self.lead += gain * (1 - 2 * self.turn)
            self.has_held[move] |= 1 << self.turn
            self.remember(self.key)
        self.move_before_last, self.last_move = self.last_move, move
        self.turn = 1 - self.turn

    def remember(self, key: int) -> None:
        self.seen.append(key)
        self.seen_filter[key // WORD_BITS % FILTER_WORDS] |= 1 << key % WORD_BITS
        # The keys themselves would cancel out, stone by stone.
        self.seen_digest ^= wrapping_multiply(key, key >> 31 | 1) >> 1

    def position_key(self) -> tuple[int, int, int, int, float]:
        return self.key, self.seen_digest, self.turn, self.passes, self.lead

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
