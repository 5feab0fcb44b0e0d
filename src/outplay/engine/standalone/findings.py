"""What a search has found, and that as the JSON of a `Result`."""

import ctypes
import math

from outplay.contract.hooks import EVERYONE
from outplay.engine.core.table import EXACT, LOWER_BOUND, UPPER_BOUND
from outplay.engine.standalone import phrases
from outplay.engine.standalone.json.text import CLOSE_ARRAY, CLOSE_OBJECT, COMMA, OPEN_ARRAY
from outplay.engine.standalone.json.writer import Writer
from outplay.engine.standalone.manifest import MAX_PLY
from outplay.engine.standalone.memory import WORD, Memory
from outplay.engine.standalone.position import Position
from outplay.native.rules import OVER
from outplay.native.structs import Array, Struct, pointer_to, struct


@struct
class Candidate(Struct):
    move: int
    value: float
    bound: int
    visits: int
    probability: float
    """Negative unless it is from ISMCTS."""

    def set(self, value: float, bound: int, visits: int) -> None:
        self.value, self.bound, self.visits, self.probability = value, bound, visits, -1.0


CANDIDATE_BYTES = ctypes.sizeof(Candidate)


@struct
class Findings(Struct):
    candidates: Array[Candidate]
    count: int
    """One for each legal move."""
    chosen: Array[int]
    chosen_count: int
    """The places of those that the search is to choose among, in the order to give them to it."""

    best: int
    value: float
    is_proven: bool
    plies_to_end: int
    line: Array[int]
    line_length: int
    has_bounds: bool
    lowest: float
    highest: float
    depth: int
    nodes: int
    simulations: int
    earlier_nodes: int
    """Those of a tree search that came before UCT."""

    def open(self, game: Position, memory: Memory, player: int) -> None:
        self.count = game.legal_moves(player)
        self.candidates = pointer_to(memory.take(self.count * CANDIDATE_BYTES))
        self.chosen = pointer_to(memory.take(self.count * WORD))
        self.line = pointer_to(memory.take((MAX_PLY + 1) * WORD))
        for place in range(self.count):
            self.candidates[place].move = game.rules.move_stack[place]
            self.candidates[place].set(math.inf, UPPER_BOUND, 0)
        self.choose_all()
        self.value, self.is_proven, self.has_bounds = 0.0, False, False
        self.best = self.plies_to_end = self.line_length = self.depth = 0
        self.nodes = self.simulations = self.earlier_nodes = 0

    def choose_all(self) -> None:
        self.chosen_count = self.count
        for place in range(self.count):
            self.chosen[place] = place

    def candidate(self, index: int) -> Candidate:
        return self.candidates[self.chosen[index]]

    def check_line(self, game: Position) -> None:
        """A line from the table may end in a move that is not legal, if two keys were alike."""
        rules = game.rules
        for ply in range(self.line_length):
            place = 0 if rules.turn(ply) == OVER else rules.moves(ply, 0)
            while place and rules.move_stack[place - 1] != self.line[ply]:
                place -= 1
            if not place:
                self.line_length = ply
                return
            rules.play(ply, self.line[ply])

    def write(self, game: Position, writer: Writer, line_length: int, seconds: float) -> None:
        text = writer.text[0]
        text.add(phrases.MOVE)
        game.write_move(writer, self.candidates[self.best].move)
        text.add(phrases.VALUE)
        text.number(self.value)
        text.add(phrases.PROVEN)
        text.truth(self.is_proven)
        text.add(phrases.PLIES_TO_END)
        if self.plies_to_end:
            text.integer(self.plies_to_end)
        else:
            text.add(phrases.NULL)
        text.add(phrases.LINE)
        if game.rules.turn(0) != EVERYONE:  # one player's choice begins no line
            game.write_move(writer, self.candidates[self.best].move)
        for ply in range(1, line_length):
            text.put(COMMA)
            game.write_move(writer, self.line[ply])
        text.add(phrases.CANDIDATES)
        for place in range(self.count):
            text.separate(place)
            self.write_candidate(game, writer, self.candidates[place])
        text.add(phrases.BOUNDS)
        if self.has_bounds:
            text.put(OPEN_ARRAY)
            text.number(self.lowest)
            text.put(COMMA)
            text.number(self.highest)
            text.put(CLOSE_ARRAY)
        else:
            text.add(phrases.NULL)
        text.add(phrases.DEPTH)
        text.integer(self.depth)
        text.add(phrases.NODES)
        text.integer(self.nodes)
        text.add(phrases.SIMULATIONS)
        text.integer(self.simulations)
        text.add(phrases.SECONDS)
        text.number(seconds)
        text.put(CLOSE_OBJECT)

    def write_candidate(self, game: Position, writer: Writer, candidate: Candidate) -> None:
        text, bound = writer.text[0], candidate.bound
        text.add(phrases.MOVE)
        game.write_move(writer, candidate.move)
        text.add(phrases.VALUE)
        text.number(candidate.value)
        if bound == EXACT:
            text.add(phrases.EXACT)
        else:
            text.add(phrases.AT_LEAST if bound == LOWER_BOUND else phrases.AT_MOST)
        text.integer(candidate.visits)
        if candidate.probability >= 0:
            text.add(phrases.PROBABILITY)
            text.number(candidate.probability)
        text.put(CLOSE_OBJECT)
