"""Random games, played to find out what kind of game this is."""

from outplay.abi.rules import MET_CHANCE, OVER, SUM_VARIES, Rules
from outplay.abi.structs import Struct, struct
from outplay.engine.judge import PayoffSum


@struct
class Probe(Struct):
    """Faults if it meets chance, or payoffs whose sum varies."""

    rules: Rules
    games: int
    payoff_sum: PayoffSum

    def run(self) -> None:
        for _ in range(self.games):
            if not self.rules.halted():
                self.play_game()

    def play_game(self) -> None:
        rules = self.rules
        count = rules.moves(0, 0)
        if rules.fault:
            return
        rules.play(0, rules.move_stack[rules.random_below(count)])
        if rules.player(1) == OVER or rules.playout(1) == OVER:
            first, second = rules.payoff(1, 0), rules.payoff(1, 1)
            if not rules.fault and not self.payoff_sum.agrees(first, second):
                rules.fail(SUM_VARIES)
        rules.playout_length = 0
        if rules.met_chance:
            rules.fail(MET_CHANCE)
