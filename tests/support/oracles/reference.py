"""Minimax as the contract describes it, in plain Python. It shares no code with the engine."""

from typing import NamedTuple


class Verdict(NamedTuple):
    """Ordered as the root's player ranks results."""

    outcome: int
    value: float
    haste: int

    @property
    def plies(self):
        return abs(self.haste) if self.outcome else None


def legal(game):
    return [] if game.is_over() else list(game.moves())


def after(game, move):
    child = game.copy()
    child.play(move)
    return child


def verdicts(game, depth=10**6, draw=0.0, quiescence=False):
    """The verdict on each root move. `draw` stands in for a missing `evaluate`."""
    me, known = game.turn, {}

    def judge(position, ply):
        key = position.position_key(), ply
        if key not in known:
            known[key] = work_out(position, ply)
        return known[key]

    def work_out(position, ply):
        moves = legal(position)
        if not moves:
            mine, theirs = position.payoff(me), position.payoff(1 - me)
            outcome = (mine > theirs) - (mine < theirs)
            return Verdict(outcome, mine, -outcome * ply)
        options = []
        if ply >= depth:
            options = [Verdict(0, position.evaluate(me) if hasattr(game, "evaluate") else draw, 0)]
            moves = list(position.noisy_moves()) if quiescence else []
        options += [judge(after(position, move), ply + 1) for move in moves]
        return max(options) if position.turn == me else min(options)

    return {move: judge(after(game, move), 1) for move in legal(game)}


def perft(game, depth):
    return sum(perft(after(game, move), depth - 1) for move in legal(game)) if depth else 1
