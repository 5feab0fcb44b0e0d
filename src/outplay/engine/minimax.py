"""Plain minimax, in the negamax form: every move, to a fixed depth."""

from outplay.engine.core.negamax import Negamax
from outplay.engine.core.proofs import HORIZON, PROVEN
from outplay.engine.core.scores import INFINITY, Score, estimate
from outplay.native.rules import OVER
from outplay.native.structs import struct


@struct
class Minimax(Negamax):
    def run(self) -> None:
        self.deepen()

    def begin(self) -> None:
        self.uses_evaluator = self.evaluator.is_present
        if self.rules.has_repetition:
            self.repeats(0)

    def search_root(self) -> None:
        root = self.root
        for index in range(root.count):
            move, before = root.moves[index], self.nodes
            score = self.score_move(0, self.player, move.move, root.depth - 1, 0)
            move.nodes += self.nodes - before
            if self.rules.halted():
                return
            self.record(index, score, True)
        root.is_complete = True

    def score_move(self, ply: int, player: int, move: int, depth: int, top: int) -> Score:
        """What a move is worth to the player who makes it. `top` is the free end of the stack."""
        if not self.enter(ply + 1):
            return 0
        self.rules.play(ply, move)
        mover = self.rules.player(ply + 1)
        if mover == OVER:
            return self.terminal_score(ply + 1, player)
        if self.rules.is_threefold(ply + 1):
            return self.threefold_score(player)
        if self.rules.has_repetition and self.repeats(ply + 1):
            return self.repetition_score(player)
        if depth == 0:
            self.flags = HORIZON
            value = self.evaluate(ply + 1, mover)
            return estimate(value if mover == player else -value)
        score = self.search(ply + 1, mover, depth, top)
        return score if mover == player else -score

    def search(self, ply: int, player: int, depth: int, top: int) -> Score:
        """The score of an unfinished position for its player to move."""
        best, flags = -INFINITY, PROVEN
        end = self.rules.moves(ply, top)
        for place in range(top, end):
            move = self.rules.move_stack[place]
            score = self.score_move(ply, player, move, depth - 1, end)
            if self.rules.halted():
                break
            flags |= self.flags
            if score > best:
                best = score
                self.pv.update(ply, move)
        self.flags = flags
        return best
