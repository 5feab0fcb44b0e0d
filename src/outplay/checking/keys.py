"""Finds two positions that share a key but not a future."""

from typing import Any

from outplay.checking.visit import Finding, Visit, changed_fields, snapshot
from outplay.contract import chance, hooks
from outplay.contract.joint import some_of
from outplay.contract.notation import play
from outplay.contract.values import contents

LOOK_AHEAD = 8
POSITIONS_PER_PAIR = 400
POSITIONS_IN_ALL = 20_000
ODDS_DIGITS = 9


class _TooFar(Exception):
    pass


class KeyCheck:
    """Positions that mirror each other may share a key, so the names of moves are not compared."""

    def __init__(self, game: Any) -> None:
        self.is_needed = hooks.defines(game, "position_key") or bool(game.ignore_fields)
        self._first: dict[Any, Visit] = {}
        self._compared: set[int] = set()
        self._allowance = 0
        self._spent = 0

    def add(self, visit: Visit) -> None:
        first = self._first.setdefault(contents.freeze(visit.game.position_key()), visit)
        fields = snapshot(visit.game)
        if first is visit or contents.digest(fields) in self._compared:
            return
        self._compared.add(contents.digest(fields))
        differing = changed_fields(snapshot(first.game), fields)
        if differing and self._futures_differ(first.game, visit.game):
            is_own = hooks.defines(visit.game, "position_key")
            raise Finding(
                f"{'position_key()' if is_own else 'The key, without the ignore_fields,'} confuses "
                f"two positions that play on differently. They differ in {differing}. One is "
                + (f"after the moves {' '.join(first.path)}" if first.path else "the start")
                + ", and the other is below.",
                visit,
            )

    def _futures_differ(self, a: Any, b: Any) -> bool:
        # Once the allowance is spent, what shows at once is still compared.
        self._allowance = min(self._spent + POSITIONS_PER_PAIR, POSITIONS_IN_ALL)
        if self._future(a, 0) != self._future(b, 0):
            return True
        if self._allowance <= self._spent or self._next_keys(a) == self._next_keys(b):
            return False
        try:
            return any(self._future(a, n) != self._future(b, n) for n in range(1, LOOK_AHEAD))
        except _TooFar:
            return False

    def _children(self, game: Any) -> list[Any]:
        children = []
        for move in some_of(hooks.legal_moves(game)):
            children.append(hooks.copy_of(game))
            play(children[-1], move)
        self._spent += len(children)
        return children

    def _next_keys(self, game: Any) -> set[Any]:
        return {
            (contents.freeze(child.position_key()), self._future(child, 0))
            for child in self._children(game)
        }

    def _future(self, game: Any, depth: int) -> Any:
        """The tree to this depth, without the names, the order or the repeats of its moves."""
        moves = hooks.legal_moves(game)
        if not moves:
            return tuple(hooks.payoffs_of(game))
        if depth == 0:
            return hooks.turn_of(game)
        if self._spent > self._allowance:
            raise _TooFar
        futures = [self._future(child, depth - 1) for child in self._children(game)]
        if hooks.turn_of(game) == hooks.CHANCE:
            return hooks.CHANCE, _odds(futures, chance.weights_of(game, moves))
        return hooks.turn_of(game), frozenset(futures)


def _odds(futures: list[Any], weights: list[float]) -> frozenset[tuple[Any, float]]:
    shares, total = dict.fromkeys(futures, 0.0), sum(weights)
    for future, weight in zip(futures, weights, strict=True):
        shares[future] += weight / total
    return frozenset((future, round(share, ODDS_DIGITS)) for future, share in shares.items())
