"""A copy of an easyAI game that holds its position, and nothing that its players think with.

An easyAI game holds its players. It may keep pieces and scores on them, so they must be copied and
keyed with each position. But they also hold an AI, with its table or its model, which must not be.
"""

import copy
from functools import lru_cache
from typing import Any

from outplay.adapters.adapted import MAX_CLASSES
from outplay.adapters.easyai import source_names
from outplay.contract.values.fields import fields_of
from outplay.errors import RulesError

_SMALL = (str, int, float, type(None))
_THINKERS = ("easyAI.AI.", "outplay.bots.", "outplay.loading.", "outplay.protocols.")

_assigned_by = lru_cache(MAX_CLASSES)(source_names.assigned_by)


def detached(game: Any, mentioned: set[str]) -> Any:
    """`mentioned` holds the names that the rules use."""
    players = list(getattr(game, "players", None) or ())
    stand_ins = {id(each): object.__new__(type(each)) for each in players if _has_fields(each)}
    memo: dict[int, Any] = {id(each): None for each in fields_of(game).values() if _thinks(each)}
    memo |= stand_ins
    try:
        clone = copy.deepcopy(game, memo)
        for player in players:
            for name, value in fields_of(player).items() if id(player) in stand_ins else ():
                if _is_state(player, name, value, mentioned):
                    kept = copy.deepcopy(value, memo)
                    object.__setattr__(stand_ins[id(player)], name, kept)
    except TypeError as error:
        raise RulesError(
            f"{type(game).__name__} holds something that cannot be copied ({error}). "
            "Keep it outside the game and its players."
        ) from error
    if stand_ins and clone.players is game.players:  # its own __deepcopy__ shares them
        clone.players = [stand_ins.get(id(each), each) for each in players]
    vars(clone).pop("ai_move", None)  # easyAI's searches leave their answer there
    return clone


def _has_fields(player: Any) -> bool:
    """A game that is only searched may have None, names or marks for its players."""
    return hasattr(player, "ask_move") and not isinstance(player, type)


def _is_state(player: Any, name: str, value: Any, mentioned: set[str]) -> bool:
    """All is, but an AI and what the player's class set for itself and the rules never read."""
    if name == "AI_algo" or _thinks(value):
        return False
    cls: type = type(player)
    return name in mentioned or isinstance(value, _SMALL) or name not in _assigned_by(cls)


def _thinks(value: Any) -> bool:
    return any(base.__module__.startswith(_THINKERS) for base in type(value).__mro__)
