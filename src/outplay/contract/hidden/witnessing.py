"""How a move is told to a player who did not make it.

A move is face down if another would have left that player seeing the same: another in this
position that leaves other secrets, or one in a position that they could not tell from this.
"""

import contextlib
import random
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from outplay.contract import hooks, notation
from outplay.contract.hidden import declaration, worlds
from outplay.contract.hidden.masking import FACE_DOWN, common_text
from outplay.contract.hidden.observations import EVERYBODY, Observer
from outplay.contract.values import contents

MOVES_TRIED = 64
WORLDS_TRIED = 6


def seen_text(game: Any, move: Any, viewer: int | None) -> str:
    """Of a move that is about to be played. A viewer of None is an onlooker."""
    secrets = declaration.secrets_of(game)
    if not secrets:
        return notation.text_of(game, move)
    if viewer is None and hasattr(game, "_outplay_observation"):
        return common_text([seen_text(game, move, seat) for seat in range(game.num_players)])
    witness = _Witness(game, move, viewer, secrets)
    if not hooks.is_simultaneous(game):
        return witness.text(hooks.turn_of(game), move)
    return notation.BETWEEN_CHOICES.join(map(witness.text, range(len(move)), move))


class _Witness:
    def __init__(self, game: Any, move: Any, viewer: int | None, secrets: Any) -> None:
        self._game, self._move, self._viewer, self._secrets = game, move, viewer, secrets
        self._is_joint, self._observer = hooks.is_simultaneous(game), Observer(secrets)

    def text(self, mover: int, choice: Any) -> str:
        game, viewer = self._game, self._viewer
        text = str(game.format_move(choice))
        if mover == viewer:
            return text
        if hooks.defines(game, "outplay_view_move"):
            seats = range(game.num_players) if viewer is None else [viewer]
            told = {str(game.outplay_view_move(seat, choice)) for seat in seats if seat != mover}
            return told.pop() if len(told) == 1 else FACE_DOWN
        return FACE_DOWN if self._is_face_down(mover, text) else text

    def _after(self, world: Any, mover: int, choice: Any) -> tuple[Any, Any]:
        """What the viewer then sees, and the position."""
        move, viewer = choice, EVERYBODY if self._viewer is None else self._viewer
        if self._is_joint:
            move = (*self._move[:mover], choice, *self._move[mover + 1 :])
        notation.play(position := hooks.copy_of(world), move)
        return (self._observer.whole(position, viewer), self._in_pools(position)), position

    def _in_pools(self, game: Any) -> list[list[bytes]]:
        """Everyone knows what a pool holds, so the last card of a trick is seen as it leaves."""
        return [
            sorted(contents.freeze(slot.item) for slot in worlds.slots_of(game, pool))
            for pool in self._secrets.pools
        ]

    @cached_property
    def _truth(self) -> tuple[Any, Any]:
        return self._after(self._game, 0, self._move[0] if self._is_joint else self._move)

    def _choices(self, world: Any, mover: int) -> dict[str, Any]:
        moves = hooks.legal_moves(world, mover if self._is_joint else None)
        return {str(world.format_move(move)): move for move in moves}

    def _alike(self, world: Any, mover: int, choices: dict[str, Any]) -> Iterator[Any]:
        tried = list(choices.values())
        for choice in random.Random(0).sample(tried, min(len(tried), MOVES_TRIED)):
            seen, position = self._after(world, mover, choice)
            if seen == self._truth[0]:
                yield position

    def _is_face_down(self, mover: int, text: str) -> bool:
        choices, whole = self._choices(self._game, mover), _key(self._truth[1])
        choices.pop(text, None)
        if any(_key(each) != whole for each in self._alike(self._game, mover, choices)):
            return True
        rng = random.Random(0)
        for _ in range(WORLDS_TRIED):
            with contextlib.suppress(Exception):  # the rules may not allow for this world
                world = self._nearby(mover, rng)
                choices = self._choices(world, mover)
                if text not in choices and any(True for _ in self._alike(world, mover, choices)):
                    return True
        return False

    def _nearby(self, mover: int, rng: random.Random) -> Any:
        """The mover's items change places with others, and little else is disturbed."""
        world = worlds.own_copy(self._game, worlds.shared_fields(self._game, self._secrets))
        holder = None if mover == hooks.CHANCE else mover
        for pool in self._secrets.pools:
            slots = worlds.slots_of(world, pool)
            items = [slot.item for slot in slots]
            unseen = [
                at for at, x in enumerate(slots) if x.holder is None or x.holder != self._viewer
            ]
            for at in (at for at in unseen if slots[at].holder == holder):
                other = rng.choice(unseen)
                items[at], items[other] = items[other], items[at]
            worlds.fill(world, pool, items)
        if self._secrets.redeals:
            viewer = (mover + 1) % world.num_players if self._viewer is None else self._viewer
            world.outplay_redeal(viewer, rng)
        return world


def _key(game: Any) -> bytes:
    return contents.freeze(game.position_key())
