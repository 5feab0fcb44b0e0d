"""Perft: the number of move sequences of one length."""

from outplay.native.rules import OVER, Rules
from outplay.native.structs import Struct, struct


@struct
class Perft(Struct):
    rules: Rules
    depth: int
    count: int

    def run(self) -> None:
        self.visit(0, 0)

    def visit(self, ply: int, top: int) -> None:
        if not self.rules.lists_finished_games and self.rules.turn(ply) == OVER:
            return
        end = self.rules.moves(ply, top)
        if ply + 1 == self.depth:
            self.count += end - top
        else:
            self.visit_children(ply, top, end)

    def visit_children(self, ply: int, start: int, end: int) -> None:
        for place in range(start, end):
            if self.rules.halted():
                return
            self.rules.play(ply, self.rules.move_stack[place])
            self.visit(ply + 1, end)
