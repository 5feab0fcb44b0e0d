"""Chess as a game: its endings, its text, and all that it tells a search."""

import math
from collections.abc import Iterator
from typing import Any, Self

from outplay.errors import IllegalMoveError
from outplay.game import Game
from outplay.games.chess import fen as fens
from outplay.games.chess import san
from outplay.games.chess.bitboards import DARK_SQUARES, PAWN_ATTACKS, piece_attacks, squares
from outplay.games.chess.drawing import drawing
from outplay.games.chess.evaluation import evaluate
from outplay.games.chess.exchange import loses_material
from outplay.games.chess.movegen import has_move, legal_moves
from outplay.games.chess.pieces import BISHOP, EMPTY, KNIGHT, PAWN, QUEEN, WHITE, decode
from outplay.games.chess.position import Position
from outplay.games.chess.retracing import retrace

FIFTY_MOVES = 100
CLOCK_IN_SIGHT = 60
"""From this many plies on, the fifty-move rule is near enough to change a position's worth."""

_LOSING = -100


class Chess(Position, Game):
    """A move is an integer: `parse_move` and `format_move` turn text into one and back."""

    outplay_file_format = "pgn"
    outplay_history = "history"
    outplay_perft_ignores_is_over = True
    outplay_futility_margin = 0.9
    outplay_network = "chess.net"

    def __init__(self, fen: str = fens.START) -> None:
        super().__init__()
        fens.read(str(fen), self)
        self.history: list[int] = []  # the keys of earlier positions
        self.reversible = 0  # how many of the latest of those can still recur
        self.repeats = 0  # how often this position has stood before
        self.repeated_keys = 0  # a digest of those that have recurred, and can again
        self.plays_on = False

    def moves(self) -> Iterator[int]:
        return legal_moves(self)

    def play(self, move: int) -> None:
        self.history.append(self.key())
        self.make(move)
        self.reversible += 1
        self.repeats, self.plays_on = 0, False
        if self.clock == 0:
            self.reversible = self.repeated_keys = 0
        key = self.key()
        for back in range(4, self.reversible + 1, 2):
            self.repeats += self.history[len(self.history) - back] == key
        if self.repeats == 1:
            self.repeated_keys ^= key

    def is_over(self) -> bool:
        return (self._is_drawn_by_rule() and not self.plays_on) or not has_move(self)

    def payoff(self, player: int) -> int:
        if not self.checkers or has_move(self):
            return 0
        return -1 if player == self.turn else 1

    def _is_drawn_by_rule(self) -> bool:
        return self.repeats >= 2 or self.clock >= FIFTY_MOVES or self._lacks_material()

    def _lacks_material(self) -> bool:
        """No mate can be set up with one knight, or with bishops that all stand on one colour."""
        if self.kinds[PAWN] | self.straight_sliders():
            return False
        knights, bishops = self.kinds[KNIGHT], self.kinds[BISHOP]
        if knights:
            return not bishops and not knights & (knights - 1)
        return not bishops & DARK_SQUARES or not bishops & ~DARK_SQUARES

    def play_on(self) -> None:
        """Lift a draw by repetition, fifty moves or material, for this position only."""
        self.plays_on = self._is_drawn_by_rule()

    def skip_turn(self) -> None:
        """Play a null move, as some annotated games do."""
        if self.checkers:
            raise IllegalMoveError("A player who is in check cannot skip a turn.")
        self._skip()

    def _skip(self) -> None:
        self.hand_over()
        self.reversible = self.repeats = self.repeated_keys = 0
        self.plays_on = False

    # What a search asks.

    def position_key(self) -> tuple[int, int]:
        """Of the past, it holds what can bring a draw soon: a high clock, and repetitions."""
        clock = self.clock if self.clock >= CLOCK_IN_SIGHT else 0
        # Shifted, so that a first repetition does not cancel the position's own key.
        past = self.repeated_keys >> 1
        return self.key() ^ past, 4 * clock + 2 * (self.repeats >= 2) + self.plays_on

    def outplay_key_horizon(self, player: int) -> float:
        """The key leaves out a low clock, so a mate that outlasts this one's may not hold."""
        return FIFTY_MOVES - self.clock if self.clock < CLOCK_IN_SIGHT else math.inf

    def repetition_key(self) -> int:
        return self.key()

    def evaluate(self, player: int) -> float:
        lead = evaluate(self)
        if self.clock > CLOCK_IN_SIGHT:
            lead *= max(FIFTY_MOVES - self.clock, 0) / (FIFTY_MOVES - CLOCK_IN_SIGHT)
        return lead if player == WHITE else -lead

    def outplay_features(self, player: int) -> Iterator[int]:
        """Each piece on its square, as that player sees the board with their king on the left."""
        flip = 56 * player + (7 if self.king(player) & 4 else 0)
        for side in range(2):
            for square in squares(self.sides[side ^ player]):
                yield 64 * (2 * self.kind_at[square] + side) + (square ^ flip)

    def move_priority(self, move: int) -> int:
        """The greatest victim first, by the least attacker. Quiet moves get 0, blunders less."""
        origin, _, promotion = decode(move)
        victim = self.victim(move)
        if not victim and not promotion:
            return self._quiet_priority(move)
        order = 8 * (victim + promotion) - self.kind_at[origin]
        return order if self._is_sound(move) else order + _LOSING

    def _quiet_priority(self, move: int) -> int:
        """Before the rest comes a safe check; after them, a piece that steps before a pawn."""
        origin, target, _ = decode(move)
        kind, them = self.kind_at[origin], 1 - self.turn
        if kind == PAWN:
            return 0
        if PAWN_ATTACKS[self.turn][target] & self.pieces(them, PAWN):
            return _LOSING
        checks = piece_attacks(kind, self.king(them), self.occupied()) >> target & 1
        return 1 if checks and not loses_material(self, move) else 0

    def noisy_moves(self) -> Iterator[int]:
        for move in legal_moves(self, noisy_only=True):
            if self._is_sound(move):
                yield move

    def _is_sound(self, move: int) -> bool:
        return decode(move)[2] in (EMPTY, QUEEN) and not loses_material(self, move)

    def outplay_is_quiet(self, move: int) -> bool:
        return not self.victim(move) and not decode(move)[2]

    def outplay_must_respond(self) -> bool:
        return self.checkers != 0

    def outplay_null_move(self) -> bool:
        """Not with a king and pawns alone, where zugzwang is common."""
        if self.checkers or not self.officers(self.turn):
            return False
        self._skip()
        return True

    # Text.

    def format_move(self, move: int) -> str:
        return san.write(self, move)

    def coordinates(self, move: int) -> str:
        """The move as UCI writes it: `e2e4`, `e1g1`, `e7e8q`."""
        return san.coordinates(move)

    def recent_moves(self) -> tuple[str, list[str]]:
        """A FEN, and the moves from it as UCI writes them: all that bears on a repetition."""
        earlier, moves = retrace(self, self.history[len(self.history) - self.reversible :])
        return fens.write(earlier), moves

    def parse_move(self, text: str) -> int:
        return san.read(self, text)

    def to_text(self) -> str:
        return fens.write(self)

    @classmethod
    def from_text(cls, text: str) -> Self:
        """A position from its FEN, or from the word `startpos`."""
        return cls(text)

    def assumed_in(self, text: str) -> list[str]:
        """What had to be assumed, to read this position from that text."""
        return fens.assumptions(text, self)

    def outplay_picture(self) -> dict[str, Any]:
        return drawing(self, self._rule_that_draws() if self.is_over() else "")

    def _rule_that_draws(self) -> str:
        if self.repeats >= 2:
            return "The position has stood three times."
        if self.clock >= FIFTY_MOVES:
            return "Fifty moves have passed with no capture and no pawn's move."
        return "Neither side has enough to mate."

    def __str__(self) -> str:
        return fens.diagram(self)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.to_text()!r})"
