"""Connect Four on one thread, beside OpenSpiel's C++ and easyAI."""

import easyAI
import easyAI.games
import pyspiel

import outplay
from benchmarks.measuring import heading, in_turns, rate, row, seconds

SIMULATIONS = 100_000
DEPTH = 8


class EasyConnectFour(easyAI.games.ConnectFour):
    """easyAI's own game, with the key that its table asks for."""

    def ttentry(self):
        return self.board.tobytes()


def compare_uct(game):
    # The same search: UCB1 with c = 1.4 on payoffs of -1 to 1, and one random playout a simulation.
    ours = outplay.UCT(
        simulations=SIMULATIONS, exploration=0.7, expand_after=1, leaf="playout", compile=True
    )
    rules = pyspiel.load_game("connect_four")
    playouts = pyspiel.RandomRolloutEvaluator(1, 1)
    theirs = pyspiel.MCTSBot(rules, playouts, 1.4, SIMULATIONS, 1000, False, 1, False)
    ours.search(game)
    a, b, ratio = in_turns(
        lambda: rate(lambda: ours.search(game).simulations),
        lambda: rate(lambda: theirs.mcts_search(rules.new_initial_state()).explore_count),
    )
    row("UCT, simulations a second", f"{a:,.0f}", f"OpenSpiel {b:,.0f}", f"{ratio:.1f}x")


def compare_alpha_beta(game):
    def theirs():
        easyAI.Negamax(DEPTH, tt=easyAI.TranspositionTable())(EasyConnectFour([None, None]))

    ours = outplay.AlphaBeta(depth=DEPTH, compile=True)
    ours.search(game)
    b, a, ratio = in_turns(
        lambda: seconds(theirs), lambda: seconds(lambda: ours.search(game)), rounds=3
    )
    row(f"time to depth {DEPTH}", f"{a * 1000:.1f} ms", f"easyAI {b:.1f} s", f"{ratio:,.0f}x")


if __name__ == "__main__":
    heading("Connect Four beside the peers", "measure", "outplay", "peer", "ratio")
    compare_uct(outplay.load_game("connect4"))
    compare_alpha_beta(outplay.load_game("connect4"))
