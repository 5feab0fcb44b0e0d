"""Parts of the hooks, written in the Python that compiles."""

from typing import Any

from outplay.contract.hooks import EVERYONE


def is_simultaneous(game: Any) -> Any:
    return game.turn == EVERYONE


def has_no_choice(game: Any, players: int) -> bool:
    for player in range(players):
        for _ in game.outplay_moves_of(player):
            return False
    return True


def refill_set(members: Any, take: Any) -> None:
    count = len(members)
    members.clear()
    for _ in range(count):
        members.add(take())


def new_frozenset(members: Any, take: Any) -> Any:
    return frozenset([take() for _ in range(len(members))])
