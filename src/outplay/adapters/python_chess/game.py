"""A python-chess board as one of our positions."""

import math
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import Any, ClassVar, Self

from outplay.adapters import libraries
from outplay.adapters.adapted import MAX_CLASSES, Adapted, described, new_class, optional_function
from outplay.adapters.python_chess import text as texts
from outplay.adapters.python_chess.evaluation import PAWN, WORTH, is_stock, strength_for
from outplay.contract import fingerprints, hooks
from outplay.errors import InputError
from outplay.game import Game

Evaluate = Callable[[Any, bool], float]

FIVEFOLD = 5
FIFTY_MOVES = 100
CLOCK_IN_SIGHT = 60
"""From this many plies without a capture or a pawn's move, the count is a part of the key."""


def from_python_chess(board: Any, evaluate: Evaluate | None = None) -> Game:
    """The position of a `chess.Board` or of a variant's board, which is copied.

    `evaluate(board, color)` estimates how well that colour stands in an unfinished game.
    """
    if not isinstance(board, libraries.require("chess").Board):
        raise InputError(f"from_python_chess takes a chess.Board, but got {described(board)}.")
    board_class: type = type(board)
    cls = _class_for(board_class, bool(board.chess960), optional_function("evaluate", evaluate))
    position: Game = cls(board)
    return position


class PythonChessGame(Adapted):
    """A move is a `chess.Move`. White is player 0."""

    _outplay_library = "python-chess"
    outplay_history = "_seen"
    outplay_perft_ignores_is_over = True

    chess960: ClassVar[bool]
    _board_class: ClassVar[Any]
    _keeps_stack: ClassVar[bool]
    """Copying the move stack is slow, but a user's own variant may look at it."""
    _estimate: ClassVar[Any]
    _strength: ClassVar[Any]

    def __init__(self, board: Any) -> None:
        earlier, keys = board.copy(), [_key_of(board)]
        while earlier.move_stack:
            earlier.pop()
            keys.append(_key_of(earlier))
        self._board = board.copy(stack=self._keeps_stack)
        self._seen: list[int] = []
        self._repeated = 0  # a digest of the positions that have stood more than once
        for key in reversed(keys):
            repeats = self._note(key)
        self._claims_draws = not self._can_claim(repeats)
        """Players who have let one chance to claim a draw go by are taken to play on."""
        self._judge(repeats)

    def _note(self, key: int) -> int:
        """How often this position has now stood."""
        self._seen.append(key)
        if (repeats := self._seen.count(key)) > 1:
            self._repeated ^= fingerprints.digest((key, repeats))
        return repeats

    def _can_claim(self, repeats: int) -> bool:
        return repeats >= hooks.REPEATS_TO_DRAW or bool(self._board.is_fifty_moves())

    def _judge(self, repeats: int) -> None:
        outcome = self._board.outcome()
        self._winner = outcome and outcome.winner
        is_claimed = self._claims_draws and self._can_claim(repeats)
        self._is_over = outcome is not None or is_claimed or repeats >= FIVEFOLD

    @property
    def turn(self) -> int:
        return 0 if self._board.turn else 1

    def moves(self) -> list[Any]:
        return list(self._board.generate_legal_moves())

    def play(self, move: Any) -> None:
        self._board.push(move)
        if not self._keeps_stack:
            self._board.clear_stack()
        self._judge(self._note(_key_of(self._board)))

    def is_over(self) -> bool:
        return self._is_over

    def payoff(self, player: int) -> int:
        if self._winner is None:
            return 0
        return 1 if self._winner == (player == 0) else -1

    def copy(self) -> Self:
        return self._twin(_board=self._board.copy(stack=self._keeps_stack), _seen=self._seen.copy())

    # What a search asks.

    def position_key(self) -> Hashable:
        board = self._board
        clock = board.halfmove_clock if board.halfmove_clock >= CLOCK_IN_SIGHT else 0
        key = self._seen[-1], self._repeated, clock, self._claims_draws
        # What a variant of the user's keeps beside the pieces is unknown, but follows from these.
        return (*key, *self._seen) if self._keeps_stack else key

    def outplay_key_horizon(self, player: int) -> float:
        clock = self._board.halfmove_clock
        return FIFTY_MOVES - clock if clock < CLOCK_IN_SIGHT else math.inf

    def repetition_key(self) -> int:
        return self._seen[-1]

    def _own_evaluate(self, player: int) -> Any:
        return self._estimate(self._board, player == 0)

    def _simple_evaluate(self, player: int) -> Any:
        return self._strength(self._board, player == 0) - self._strength(self._board, player != 0)

    def move_priority(self, move: Any) -> int:
        """The greatest victim first, by the least attacker. Quiet moves get 0."""
        gain = self._victim(move) + WORTH[move.promotion or 0]
        return gain and 10 * gain - WORTH[self._board.piece_type_at(move.from_square)]

    def _victim(self, move: Any) -> int:
        board = self._board
        return WORTH[board.piece_type_at(move.to_square) or PAWN] if board.is_capture(move) else 0

    def noisy_moves(self) -> list[Any]:
        """Captures, but for those of a lesser piece that is guarded."""
        board = self._board
        can_retake = board.uci_variant != "atomic"
        return [
            move
            for move in board.generate_legal_captures()
            if self._victim(move) >= WORTH[board.piece_type_at(move.from_square)]
            or not (can_retake and board.is_attacked_by(not board.turn, move.to_square))
        ]

    def outplay_must_respond(self) -> bool:
        board = self._board
        return bool(
            any(board.generate_legal_captures()) if board.captures_compulsory else board.is_check()
        )

    # Text.

    def format_move(self, move: Any) -> str:
        return str(self._board.san(move))

    def parse_move(self, text: str) -> Any:
        return texts.read_move(self, self._board, text)

    def to_text(self) -> str:
        return str(self._board.fen())

    @classmethod
    def from_text(cls, text: str) -> Self:
        return cls(texts.read_board(cls._board_class, text, cls.chess960))

    def __str__(self) -> str:
        return texts.diagram(self._board)


def _key_of(board: Any) -> int:
    """python-chess has no public key that knows of pockets and checks. This is its own."""
    return fingerprints.digest(board._transposition_key())


@lru_cache(MAX_CLASSES)
def _class_for(board_class: type, chess960: bool, evaluate: Evaluate | None) -> Any:
    strength = strength_for(board_class)
    simple = PythonChessGame._simple_evaluate if strength else None
    return new_class(
        board_class.__name__ + "960" * chess960,
        PythonChessGame,
        (_class_for, (board_class, chess960, evaluate)),
        evaluate=PythonChessGame._own_evaluate if evaluate else simple,
        chess960=chess960,
        _board_class=board_class,
        _keeps_stack=not is_stock(board_class),
        _estimate=staticmethod(evaluate) if evaluate else None,
        _strength=staticmethod(strength) if strength else None,
    )
