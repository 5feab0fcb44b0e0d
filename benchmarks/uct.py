"""UCT: Pig beside OpenSpiel's C++; threads on quick games; a full tree; its choice of rules."""

import argparse
import random

import pyspiel

import outplay
from benchmarks.measuring import heading, in_turns, rate, read_command, row

ROLL, STOP = 0, 1


class Pig(outplay.Game):
    """OpenSpiel's rules: one may stop with nothing, and must stop with enough to win."""

    GOAL = 100
    HORIZON = 1000

    def __init__(self):
        self.scores = [0, 0]
        self.pot = self.decisions = 0
        self.roller = self.turn = 0

    def moves(self):
        if self.turn == outplay.CHANCE:
            return range(6)
        return range(STOP if self.scores[self.turn] + self.pot >= self.GOAL else ROLL, STOP + 1)

    def play(self, move):
        if self.turn != outplay.CHANCE:
            self.decisions += 1
            if move == ROLL:
                self.turn = outplay.CHANCE
                return
            self.scores[self.roller] += self.pot
        elif move > 0:
            self.pot += move + 1
            self.turn = self.roller
            return
        self.pot = 0
        self.roller = self.turn = 1 - self.roller

    def is_over(self):
        return self.decisions >= self.HORIZON or max(self.scores) >= self.GOAL

    def payoff(self, player):
        if max(self.scores) < self.GOAL:
            return 0
        return 1 if self.scores[player] >= self.GOAL else -1


def require_same_rules(rules, games=100):
    """Random games in step. Some always roll, so as to reach the horizon."""
    rng = random.Random(1)
    for number in range(games):
        ours, theirs = Pig(), rules.new_initial_state()
        while not theirs.is_terminal():
            assert not ours.is_over()
            assert (ours.turn, [*ours.moves()]) == (theirs.current_player(), theirs.legal_actions())
            is_rash = number % 10 == 0 and ours.turn != outplay.CHANCE
            move = ours.moves()[0] if is_rash else rng.choice(ours.moves())
            ours.play(move)
            theirs.apply_action(move)
        assert ours.is_over()
        assert [ours.payoff(0), ours.payoff(1)] == theirs.returns()


def pig(options):
    rules, simulations = pyspiel.load_game("pig"), options.simulations or 50_000
    require_same_rules(rules)
    # The same search: UCB1 with c = 1.4 on payoffs of -1 to 1, and one random playout a simulation.
    ours = outplay.UCT(simulations=simulations, exploration=0.7, compile=True)
    playouts = pyspiel.RandomRolloutEvaluator(1, 1)
    theirs = pyspiel.MCTSBot(rules, playouts, 1.4, simulations, 1000, False, 1, False)
    ours.search(Pig())
    a, b, ratio = in_turns(
        lambda: rate(lambda: ours.search(Pig()).simulations),
        lambda: rate(lambda: theirs.mcts_search(rules.new_initial_state()).explore_count),
        rounds=3,
    )
    heading("Pig to 100: UCT simulations a second", "outplay", "OpenSpiel", "ratio", "target")
    row(f"{a:,.0f}", f"{b:,.0f}", f"{ratio:.1f}x", "at least 3x")


def _speeds(game, first, second):
    first.search(game)
    return in_turns(
        lambda: rate(lambda: first.search(game).simulations),
        lambda: rate(lambda: second.search(game).simulations),
    )


def threads(options):
    heading("UCT simulations a second", "game", "trees", "two threads", "one", "ratio")
    size = {"simulations": options.simulations or 300_000, "compile": True}
    for name, game in (("Connect Four", outplay.load_game("connect4")), ("Pig", Pig())):
        for trees, is_shared in (("one", True), ("one each", False)):
            two = outplay.UCT(threads=2, shared_tree=is_shared, **size)
            a, b, ratio = _speeds(game, two, outplay.UCT(**size))
            row(name, trees, f"{a:,.0f}", f"{b:,.0f}", f"{ratio:.2f}x")


def threads_match(options):
    """At equal time, and one game at a time, so it needs two idle cores."""
    games, bots = options.games or 200, ["uct:threads=2", "uct"]
    heading(f"Connect Four: two threads against one, 0.01 s a move, {games} games", "score", "Elo")
    [pairing] = outplay.match("connect4", bots, games, seconds=0.01, seed=1, jobs=1).pairings
    row(f"{pairing.score:.0%}", f"{pairing.elo:+.0f} ± {pairing.elo_error:.0f}")


def strength(options):
    simulations, games = options.simulations or 5000, options.games or 400
    heading(
        f"Connect Four: against `uct:simulations={simulations}`, {games} games",
        *("with", "score", "Elo"),
    )
    for change in (
        f"simulations={simulations},threads=2",
        f"simulations={simulations},threads=2,shared_tree=false",
        f"simulations={simulations},selection=tuned",
        f"simulations={simulations},final_move=lcb",
        f"simulations={simulations},reuse=true",
        f"simulations={10 * simulations},memory_mb=0.25",
    ):
        bots = [f"uct:{change}", f"uct:simulations={simulations}"]
        jobs = 1 if "threads" in change else 2
        [pairing] = outplay.match("connect4", bots, games, seed=1, jobs=jobs).pairings
        row(f"`{change}`", f"{pairing.score:.0%}", f"{pairing.elo:+.0f} ± {pairing.elo_error:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, help="in each match")
    parser.add_argument("--simulations", type=int, help="for each search")
    options, parts = read_command(parser, [pig, threads, threads_match, strength])
    for part in parts:
        part(options)


if __name__ == "__main__":
    main()
