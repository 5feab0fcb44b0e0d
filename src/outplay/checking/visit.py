"""A position under examination, with the moves that reached it."""

import functools
from dataclasses import dataclass, field
from typing import Any

from outplay.checking.report import Problem
from outplay.contract import chance, hooks, notation
from outplay.contract.joint import some_of
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of


class Finding(Exception):
    """An error in the rules. The examination ends, since all that follows would be suspect."""

    def __init__(self, message: str, visit: "Visit") -> None:
        super().__init__(message)
        self.problem = Problem("error", message, visit.path)


@dataclass(frozen=True)
class Visit:
    game: Any
    parent: "Visit | None" = field(default=None, repr=False)
    move: Any = None
    text: str = ""

    @property
    def path(self) -> tuple[str, ...]:
        texts, visit = [], self
        while visit.parent:
            texts.append(visit.text)
            visit = visit.parent
        return tuple(reversed(texts))

    def before(self, move: Any) -> "Visit":
        """A copy in which this move is still to be played."""
        return Visit(hooks.copy_of(self.game), self, move, notation.text_of(self.game, move))


def snapshot(game: Any) -> dict[str, Any]:
    """A digest of each field, the `ignore_fields` too."""
    return {
        name: contents.hash_of(contents.exactly(value, game))
        for name, value in fields_of(game).items()
        if not isinstance(getattr(type(game), name, None), functools.cached_property)
    }


def changed_fields(before: dict[str, Any], after: dict[str, Any], but: Any = ()) -> str:
    """Their names in a phrase, which is empty if there are none."""
    names = sorted(before.keys() | after.keys())
    changed = [n for n in names if n not in but and before.get(n, ...) != after.get(n, ...)]
    return " and ".join(f"`self.{name}`" for name in changed)


def outlook(game: Any) -> tuple[Any, ...]:
    """All that a search can see of a position."""
    moves = some_of(hooks.legal_moves(game))
    if not moves:
        return ("over", *hooks.payoffs_of(game))
    players = range(game.num_players) if hooks.defines(game, "evaluate") else ()
    estimates = [hooks.number(game, "evaluate", game.evaluate(player)) for player in players]
    turn = hooks.turn_of(game)
    weights = chance.weights_of(game, moves) if turn == hooks.CHANCE else [1] * len(moves)
    return turn, frozenset(zip(map(contents.freeze, moves), weights, strict=True)), *estimates
