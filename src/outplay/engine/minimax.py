"""Plain minimax: every move, to a fixed depth."""

from outplay.engine.judge import SURE, Judge
from outplay.engine.root import Root
from outplay.engine.scores import INFINITY, Score
from outplay.native.rules import OVER
from outplay.native.structs import Struct, struct


@struct
class Minimax(Struct):
    judge: Judge
    root: Root

    def run(self) -> None:
        root = self.root
        root.begin()
        self.judge.repeats(0)
        for place in range(root.count):
            index = root.order[place]
            candidate = root.moves[index]
            before = root.nodes
            score = self.score_move(0, self.judge.root_player, candidate.move, root.depth - 1, 0)
            candidate.nodes += root.nodes - before
            if self.judge.rules.halted():
                return
            root.record(index, score, self.judge.doubt, True)

    def score_move(self, ply: int, player: int, move: int, depth: int, top: int) -> Score:
        """What a move is worth to the player who makes it. `top` is the free end of the stack."""
        judge, rules = self.judge, self.judge.rules
        if not self.root.visit(rules, ply + 1):
            return 0
        rules.play(ply, move)
        mover = rules.player(ply + 1)
        if mover == OVER:
            return judge.ending(ply + 1, player)
        if judge.repeats(ply + 1):
            return judge.repetition(player)
        if depth == 0:
            return judge.horizon(ply + 1, player)
        score = self.search(ply + 1, mover, depth, top)
        return score if mover == player else -score

    def search(self, ply: int, player: int, depth: int, top: int) -> Score:
        """The score of an unfinished position for its player to move."""
        rules = self.judge.rules
        best = -INFINITY
        doubt = SURE
        end = rules.moves(ply, top)
        for place in range(top, end):
            move = rules.move_stack[place]
            score = self.score_move(ply, player, move, depth - 1, end)
            if rules.halted():
                break
            doubt |= self.judge.doubt
            if score > best:
                best = score
                self.root.lines.extend(ply, move)
        self.judge.doubt = doubt
        return best
