"""Expectiminimax, max-n and best-reply search in plain Python and exact fractions, unpruned."""

from fractions import Fraction
from functools import cache

from outplay import CHANCE
from tests.support.oracles.reference import after, legal

FAR = 10**6


class Textbook:
    """Each method gives the value of every root move, for the root's player."""

    def __init__(self, game, draw=0):
        self.game, self.draw = game, draw
        self.me = max(game.turn, 0)
        self.players = range(game.num_players)
        self.known = {}

    def options(self, position):
        moves = legal(position)
        is_chance = moves and position.turn == CHANCE and hasattr(position, "chance_weight")
        return [move for move in moves if not is_chance or position.chance_weight(move)]

    def odds(self, position):
        weigh = getattr(position, "chance_weight", lambda move: 1)
        moves = self.options(position)
        return [(Fraction(weigh(m)) / sum(map(weigh, moves)), after(position, m)) for m in moves]

    def leaf(self, position, player):
        if not legal(position):
            return Fraction(position.payoff(player))
        return Fraction(position.evaluate(player) if hasattr(position, "evaluate") else self.draw)

    def by_root_move(self, value, depth):
        """`value(position, *arguments)` may call `again`, which remembers."""
        positions = {}

        @cache
        def remembered(key, *arguments):
            return value(again, positions[key], *arguments)

        def again(position, *arguments):
            positions[key := position.position_key()] = position
            return remembered(key, *arguments)

        left = depth if self.game.turn == CHANCE else depth - 1
        return {move: again(after(self.game, move), left) for move in self.options(self.game)}

    def paranoid(self, depth=FAR, quiescence=False):
        def value(again, position, depth):
            moves = self.options(position)
            if not moves or (depth == 0 and position.turn == CHANCE):
                return self.leaf(position, self.me)
            if position.turn == CHANCE:
                return sum(share * again(child, depth) for share, child in self.odds(position))
            values = []
            if depth == 0:
                values = [self.leaf(position, self.me)]
                moves = position.noisy_moves() if quiescence else []
            values += [again(after(position, move), max(depth - 1, 0)) for move in moves]
            return max(values) if position.turn == self.me else min(values)

        return self.by_root_move(value, depth)

    def max_n(self, depth=FAR):
        def value(again, position, depth):
            moves = self.options(position)
            if not moves or depth == 0:
                return [self.leaf(position, player) for player in self.players]
            if position.turn == CHANCE:
                rows = [(share, again(child, depth)) for share, child in self.odds(position)]
                return [sum(share * row[p] for share, row in rows) for p in self.players]
            rows = [again(after(position, move), depth - 1) for move in moves]
            return max(rows, key=lambda row: row[position.turn])

        return {move: row[self.me] for move, row in self.by_root_move(value, depth).items()}

    def best_reply(self, depth):
        """A round is a run of moves by different opponents. It costs one, and has one reply."""
        everyone = frozenset(self.players) - {self.me}

        def value(again, position, depth, moved=frozenset(), has_replied=False):
            moves = self.options(position)
            if not moves:
                return self.leaf(position, self.me)
            turn = position.turn
            if turn == self.me or turn in moved or moved == everyone:
                moved, has_replied = frozenset(), False
            if depth == 0 and (not moved or has_replied):
                return self.leaf(position, self.me)
            if turn == CHANCE:
                odds = self.odds(position)
                return sum(p * again(child, depth, moved, has_replied) for p, child in odds)
            if turn == self.me:
                return max(again(after(position, move), depth - 1) for move in moves)
            usual = max(moves, key=getattr(position, "move_priority", lambda move: 0))
            left = depth if moved else depth - 1
            return min(
                again(after(position, move), left, moved | {turn}, has_replied or move != usual)
                for move in ([usual] if has_replied else moves)
            )

        return self.by_root_move(value, depth)

    def at_root(self, values):
        if self.game.turn != CHANCE:
            return max(values.values())
        shares = (share for share, _ in self.odds(self.game))
        return sum(share * value for share, value in zip(shares, values.values(), strict=True))
