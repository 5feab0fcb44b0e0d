"""Perft: the number of move sequences of one length."""

from outplay.contract.hooks import EVERYONE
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
        rules = self.rules
        if rules.has_moves_of or not rules.lists_finished_games:
            turn = rules.turn(ply)
            if turn == EVERYONE:
                self.visit_choices(ply, top, 0)
            if turn in (EVERYONE, OVER):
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

    def visit_choices(self, ply: int, top: int, player: int) -> None:
        """Each combination of the choices of this player and the later ones."""
        rules = self.rules
        end, is_last = rules.moves_of(ply, top, player), player + 1 == rules.num_players
        if is_last and ply + 1 == self.depth:
            self.count += end - top
            return
        for place in range(top, end):
            if rules.halted():
                return
            rules.choose(ply, player, rules.move_stack[place])
            if is_last:
                rules.play_all(ply, True)
                self.visit(ply + 1, end)
            else:
                self.visit_choices(ply, end, player + 1)
