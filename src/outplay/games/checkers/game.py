"""The rules of checkers, and what a search may know about it."""

from collections.abc import Iterator
from typing import Any, Self

from outplay.bits import popcount, wrapping_multiply
from outplay.game import Game
from outplay.games.checkers import board, evaluation, notation
from outplay.games.checkers.board import BLACK, BOARD, CROWNING_ROWS, ROWS
from outplay.games.checkers.drawing import drawing

REPEATS_TO_DRAW = 3
PLIES_TO_DRAW = 80
"""Forty moves each with no capture and no move by a man."""
_MIXER = 0x9E3779B97F4A7C15


class Checkers(Game):
    outplay_file_format = "pdn"
    outplay_history = "history"
    outplay_perft_ignores_is_over = True
    outplay_futility_margin = 0.5

    def __init__(self) -> None:
        self.mover = ROWS[0] | ROWS[1] | ROWS[2]  # the pieces of the player to move
        self.waiter = ROWS[5] | ROWS[6] | ROWS[7]
        self.kings = 0
        self.turn = BLACK
        self.clock = 0  # plies since a capture or a move by a man
        self.repeats = 1  # how often this position has stood
        self.repeated = 0  # a digest of the positions that have stood twice, and can again
        self.history: list[int] = []  # where the kings stood before each ply that the clock counted

    def moves(self) -> Iterator[int]:
        return self._moves_to(BOARD)

    def noisy_moves(self) -> Iterator[int]:
        """Captures, or else the steps that crown a man."""
        return self._moves_to(CROWNING_ROWS[self.turn], ~self.kings)

    def _moves_to(self, targets: int, pieces: int = BOARD) -> Iterator[int]:
        """All the captures. If there is none, the steps of these pieces to these squares."""
        down, up = board.headings(self.mover, self.kings, self.turn)
        if self.outplay_must_respond():
            yield from board.jumps(down, up, self.waiter, self._empty())
        else:
            yield from board.steps(down & pieces, up & pieces, targets & self._empty())

    def play(self, move: int) -> None:
        start, captured = board.trace(move)
        target, is_king = board.target_of(move), self.kings & start
        if is_king and not captured:
            self.history.append(self._placing_of_kings())
            self.clock += 1
        else:
            self.clock = self.repeated = 0
        crowned = target if is_king else target & CROWNING_ROWS[self.turn]
        self.kings = self.kings & ~(start | captured) | crowned
        self.mover, self.waiter = self.waiter & ~captured, self.mover & ~start | target
        self.turn = 1 - self.turn
        self.repeats = self._count_repeats()
        if self.repeats == 2:
            self.repeated ^= wrapping_multiply(self._placing_of_kings(), _MIXER) >> 11 + self.turn

    def _placing_of_kings(self) -> int:
        """While the clock runs nothing else moves, so this tells positions apart exactly."""
        mine, theirs = self.mover & self.kings, self.waiter & self.kings
        return board.without_spares(mine) << 32 | board.without_spares(theirs)

    def _count_repeats(self) -> int:
        repeats = 1
        for plies_back in range(4, self.clock + 1, 2):
            repeats += self.history[-plies_back] == self._placing_of_kings()
        return repeats

    def is_over(self) -> bool:
        return self.clock >= PLIES_TO_DRAW or self.repeats >= REPEATS_TO_DRAW or self._is_stuck()

    def play_on(self) -> None:
        """Lift a draw by rule, in place, as a record may go past one that nobody claimed."""
        if self.clock >= PLIES_TO_DRAW:
            self.clock = 0
        self.repeats = 1

    def payoff(self, player: int) -> int:
        if not self._is_stuck():
            return 0
        return -1 if player == self.turn else 1

    def _empty(self) -> int:
        return BOARD & ~(self.mover | self.waiter)

    def _is_stuck(self) -> bool:
        down, up = board.headings(self.mover, self.kings, self.turn)
        return not board.steppers(down, up, self._empty()) and not self.outplay_must_respond()

    def position_key(self) -> tuple[int, ...]:
        past = self.repeated << 10 | self.clock << 3 | self.repeats << 1
        return self.mover, self.waiter, self.kings, past | self.turn

    def repetition_key(self) -> tuple[int, ...]:
        return self.mover, self.waiter, self.kings << 1 | self.turn

    def evaluate(self, player: int) -> float:
        """In men."""
        lead = evaluation.lead(self.mover, self.waiter, self.kings, self.turn)
        return (lead if player == self.turn else -lead) / evaluation.MAN

    def move_priority(self, move: int) -> int:
        """The most material first."""
        start, captured = board.trace(move)
        return 2 * popcount(captured) + popcount(captured & self.kings) + self._crowns(start, move)

    def _crowns(self, start: int, move: int) -> bool:
        return bool(board.target_of(move) & CROWNING_ROWS[self.turn] and not start & self.kings)

    def outplay_must_respond(self) -> bool:
        """Whether a capture is forced."""
        down, up = board.headings(self.mover, self.kings, self.turn)
        return board.jumpers(down, up, self.waiter, self._empty()) != 0

    def outplay_is_quiet(self, move: int) -> bool:
        """A step that forces a capture is not quiet: combinations begin so."""
        start, captured = board.trace(move)
        if captured or self._crowns(start, move):
            return False
        moved = start | board.target_of(move)
        down, up = board.headings(self.waiter, self.kings, 1 - self.turn)
        return not board.jumpers(down, up, self.mover ^ moved, self._empty() ^ moved)

    def format_move(self, move: int) -> str:
        return notation.write_move(move)

    def parse_move(self, text: str) -> int:
        return notation.read_move(text, [] if self.is_over() else list(self.moves()))

    def to_text(self) -> str:
        """The FEN of Portable Draughts Notation."""
        return notation.write_fen(self._setup())

    @classmethod
    def from_text(cls, text: str) -> Self:
        game = cls()
        game.set_up(text)
        return game

    def set_up(self, text: str) -> None:
        """Become this position, as a record may ask in the middle of a game."""
        setup = notation.read_fen(text)
        sides = setup.black, setup.white
        self.mover, self.waiter = sides[setup.turn], sides[1 - setup.turn]
        self.kings, self.turn = setup.kings, setup.turn
        self.clock, self.repeats = min(setup.clock, PLIES_TO_DRAW), 1
        self.repeated = 0
        self.history = [0] * self.clock  # positions that are not known match none

    def assumed_in(self, text: str) -> list[str]:
        """What had to be assumed, to read this position from that text."""
        assumed: list[str] = []
        notation.read_fen(text, assumed.append)
        return assumed

    def outplay_picture(self) -> dict[str, Any]:
        return drawing(self._setup(), list(self.moves()), self._note())

    def _note(self) -> str:
        if self._is_stuck():
            return "No move is left."
        if self.repeats >= REPEATS_TO_DRAW:
            return "The position has stood three times."
        if self.clock >= PLIES_TO_DRAW:
            return "Forty moves have passed with no capture and no move by a man."
        return "A capture must be made." if self.outplay_must_respond() else ""

    def __str__(self) -> str:
        return notation.diagram(self._setup())

    def _setup(self) -> notation.Setup:
        sides = self.mover, self.waiter
        return notation.Setup(self.turn, sides[self.turn], sides[1 - self.turn], self.kings)
