"""The board of `outplay gtp`, and the commands that change it or score it."""

import itertools
from typing import cast

from outplay.errors import InputError
from outplay.formats import files, sgf
from outplay.formats.saved import Edit
from outplay.games.go import Go, grid, rulesets, text
from outplay.games.go.position import MAX_KOMI
from outplay.protocols.gtp import board, framing
from outplay.protocols.gtp.board import Point, stones_of, vertex
from outplay.protocols.gtp.framing import Colour, Refusal, Vertex

STATUSES = ("alive", "dead", "seki")
CHECKPOINT_MOVES = 16


class Table:
    """A command that fails changes nothing."""

    def __init__(self, rules: str = rulesets.DEFAULT) -> None:
        self._begin(Go(rules=rules))
        self._verdict: tuple[object, set[Point]] | None = None

    def _begin(self, start: Go) -> None:
        self.game = start.copy()
        self._history: list[tuple[Edit, ...]] = []
        """For each move, the calls that made it."""
        self._checkpoints = [start]
        """A position for each `CHECKPOINT_MOVES`. One for each move would take far more room."""

    def _advance(self, *edits: Edit) -> None:
        for edit in edits:
            edit.apply(self.game)
        self._history.append(edits)
        if len(self._history) % CHECKPOINT_MOVES == 0:
            self._checkpoints.append(self.game.copy())

    def boardsize(self, size: int) -> None:
        if not grid.MIN_SIZE <= size <= grid.MAX_SIZE:
            raise Refusal("unacceptable size")
        self._begin(Go(size=size, komi=self.game.komi, rules=self.game.rules))

    def komi(self, komi: float) -> None:
        """Any komi must be accepted. One beyond the limit is far more than the board can give."""
        self.game.komi = min(max(komi, -MAX_KOMI), MAX_KOMI)

    def kgs_rules(self, rules: str) -> None:
        """The game so far is played through again, since ko rules differ in what they remember."""
        if not rulesets.named(rules):
            raise Refusal("unknown rules")
        start, history = self._checkpoints[0], self._history
        start.rules, start.komi = rules, self.game.komi
        self._begin(start)
        for edits in history:
            self._advance(*edits)

    def position_for(self, colour: int) -> Go:
        """Either side may move at any time, even after two passes."""
        game = self.game.copy()
        game.give_turn(colour)
        return game

    def play(self, colour: Colour, point: Vertex) -> None:
        try:
            move = self.position_for(colour).parse_move(point)
        except InputError:
            raise Refusal("illegal move") from None
        self._advance(Edit("give_turn", (colour,)), Edit("play", (move,)))

    def undo(self) -> None:
        if not self._history:
            raise Refusal("cannot undo")
        self._history.pop()
        last = len(self._history) // CHECKPOINT_MOVES
        del self._checkpoints[last + 1 :]
        komi, self.game = self.game.komi, self._checkpoints[last].copy()
        for edit in itertools.chain(*self._history[last * CHECKPOINT_MOVES :]):
            edit.apply(self.game)
        self.game.komi = komi

    def showboard(self) -> str:
        return f"\n{self.game}"

    def loadsgf(self, path: str, move_number: int | None) -> None:
        """The position before that move."""
        try:
            transcript = files.chosen(path, "sgf", None, "GTP cannot name another.")
            saved = sgf.replayed(
                transcript, move_number - 1 if move_number else None, self.game.rules
            )
        except InputError as error:
            raise Refusal("cannot load file") from error
        self._begin(cast(Go, saved.start))
        for ply, move in enumerate(saved.moves, 1):
            self._advance(Edit("play", (move,)), *saved.edits.get(ply, ()))

    def fixed_handicap(self, count: int) -> str:
        if not 2 <= count <= grid.most_handicap(self.game.size):
            raise Refusal("invalid number of stones")
        return self._place(grid.handicap_places(self.game.size, count))

    def place_free_handicap(self, count: int) -> str:
        if not 2 <= count < self.game.size**2:
            raise Refusal("invalid number of stones")
        return self._place(board.free_handicap(self.game.size, count))

    def set_free_handicap(self, *vertices: Vertex) -> None:
        size = self.game.size
        named = set(map(grid.named_place, vertices))
        points = [point for point in board.points_of(size) if point in named]
        if not 2 <= len(points) == len(vertices) < size**2:
            raise Refusal("bad vertex list")
        self._place(points)

    def _place(self, points: list[Point]) -> str:
        if stones_of(self.game):
            raise Refusal("board not empty")
        start = Go(size=self.game.size, komi=self.game.komi, rules=self.game.rules)
        start.give_turn(grid.WHITE)
        start.set_up(black=points)
        start.count_handicap(len(points))
        self._begin(start)
        return " ".join(map(vertex, points))

    def dead_stones(self) -> set[Point]:
        """Playouts judge them, so the verdict is kept: the score and the lists must agree."""
        stones = stones_of(self.game)
        if not stones:
            return set()
        if self._verdict is None or self._verdict[0] != (stones, self.game.size):
            self._verdict = (stones, self.game.size), set(self.game.dead_stones())
        return self._verdict[1]

    def final_score(self) -> str:
        return text.result(self.game.score(self.dead_stones()))

    def final_status_list(self, status: str) -> str:
        """A line for each chain."""
        status = framing.choice("status", status, STATUSES)
        size, stones, dead = self.game.size, stones_of(self.game), self.dead_stones()
        living = {point: owner for point, owner in stones.items() if point not in dead}

        def status_of(chain: set[Point]) -> str:
            if chain & dead:
                return "dead"
            return "seki" if board.is_in_seki(chain, living, size) else "alive"

        chains = [c for c in board.chains_of(stones, size) if status_of(c) == status]
        return "\n".join(" ".join(map(vertex, sorted(chain))) for chain in chains)
