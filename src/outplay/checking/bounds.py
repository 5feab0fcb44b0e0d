"""Holds one game's values to the bounds that its earlier positions have stated."""

from functools import partial

from outplay.checking.independence import reading
from outplay.checking.visit import Finding, Visit
from outplay.contract import hooks
from outplay.engine.expectimax.walk import SLACK

HOOK = "outplay_value_bounds"


class BoundsCheck:
    def __init__(self) -> None:
        # For each player, the tightest bound so far and the moves before it was stated.
        self._lowest: dict[int, tuple[float, int]] = {}
        self._highest: dict[int, tuple[float, int]] = {}
        self._ply = 0

    def add(self, visit: Visit, is_over: bool) -> None:
        """Take the game's next position."""
        game, source = visit.game, "payoff" if is_over else "evaluate"
        for player in range(game.num_players if hooks.defines(game, HOOK) else 0):
            if not is_over:
                low, high = reading(visit, f"{HOOK}()", partial(hooks.value_bounds, game, player))
                if player not in self._lowest or low > self._lowest[player][0]:
                    self._lowest[player] = low, self._ply
                if player not in self._highest or high < self._highest[player][0]:
                    self._highest[player] = high, self._ply
            if player in self._lowest and hooks.defines(game, source):
                self._require_within(visit, source, player)
        self._ply += 1

    def _require_within(self, visit: Visit, source: str, player: int) -> None:
        value = hooks.number(visit.game, source, getattr(visit.game, source)(player))
        for side, sign, known in (("below", -1, self._lowest), ("above", 1, self._highest)):
            bound, ply = known[player]
            if sign * (value - bound) > SLACK * max(abs(bound), 1):
                raise Finding(
                    f"{source}({player}) is {value:g} here, but {HOOK}({player}) promised nothing "
                    f"{side} {bound:g}, {f'after move {ply}' if ply else 'at the start'}.",
                    visit,
                )
