"""Tests a game's declaration of its secrets, in each position that `check` examines."""

import random
from typing import Any

from outplay.checking.visit import Finding, Visit, changed_fields, snapshot
from outplay.contract import hooks, notation
from outplay.contract.display import board
from outplay.contract.guards import isolation
from outplay.contract.hidden import declaration, places, worlds
from outplay.contract.hidden.observations import EVERYBODY, Observer
from outplay.contract.hidden.sight import Sight
from outplay.contract.hidden.witnessing import seen_text
from outplay.contract.joint import some_of
from outplay.contract.values import contents
from outplay.contract.values.fields import fields_of

VIEWS_DRAWN = 12
MOVES_COMPARED = 6


class SecrecyCheck:
    def __init__(self, game: Any, rng: random.Random) -> None:
        self._secrets, self._rng, self._drawn = declaration.validate(game), rng, 0
        self._observer = Observer(self._secrets, worlds.SEED_NAMES)
        unread = fields_of(game).keys() - isolation.surroundings_of(game).read_names - {"turn"}
        self._logs = (unread | set(game.ignore_fields)) - {x.path[0] for x in self._secrets.places}

    def examine(self, visit: Visit, move: Any) -> None:
        """In an unfinished game. `move` is the one to be played."""
        game = visit.game
        if not self._secrets:
            return
        declaration.validate(game)
        self._require_truth_allowed(visit)
        for viewer in {*hooks.movers_of(game), self._rng.randrange(game.num_players)}:
            world = worlds.redealt(game, viewer, self._rng)
            self._require_same_view(visit, world, viewer)
            self._require_same_knowledge(visit, world, viewer)
        self._require_discreet_logs(visit)
        if self._drawn < VIEWS_DRAWN:
            self._drawn += 1
            board.view_text(game, viewer), Sight(game, viewer).picture()
            seen_text(game, move, viewer)

    def _unseen(self, game: Any, viewer: int) -> list[list[worlds.Slot]]:
        pools = self._secrets.pools if hooks.defines(game, "outplay_could_hold") else ()
        return [[x for x in worlds.slots_of(game, pool) if x.holder != viewer] for pool in pools]

    def _require_truth_allowed(self, visit: Visit) -> None:
        game = visit.game
        for viewer in range(game.num_players):
            for holder, item in (slot for pool in self._unseen(game, viewer) for slot in pool):
                if not game.outplay_could_hold(viewer, holder, item):
                    raise Finding(
                        f"outplay_could_hold({viewer}, {holder}, {item!r}) is false, but that is "
                        "where the item lies. It must never rule out the truth.",
                        visit,
                    )

    def _require_same_knowledge(self, visit: Visit, world: Any, viewer: int) -> None:
        for pool in self._unseen(visit.game, viewer):
            for holder in {slot.holder for slot in pool}:
                for _, item in pool:
                    answers = (
                        x.outplay_could_hold(viewer, holder, item) for x in (visit.game, world)
                    )
                    if len(set(map(bool, answers))) > 1:
                        raise self._peeking(visit, viewer)
        holders = [(slot.holder, slot.item) for x in self._unseen(world, viewer) for slot in x]
        if not all(visit.game.outplay_could_hold(viewer, *each) for each in holders):
            raise self._peeking(visit, viewer)

    def _peeking(self, visit: Visit, viewer: int) -> Finding:
        return Finding(
            f"outplay_could_hold() reads what player {viewer} cannot see: its answers change when "
            "that is dealt afresh. Keep what has been learnt in an attribute of its own.",
            visit,
        )

    def _require_same_view(self, visit: Visit, world: Any, viewer: int) -> None:
        game, start = visit.game, f"A redeal for player {viewer} changes"
        if self._observer.of(game, viewer) != self._observer.of(world, viewer):
            raise Finding(f"{start} their own secrets. It must keep all that they can see.", visit)
        if self._observer.of(game, EVERYBODY) != self._observer.of(world, EVERYBODY):
            hidden = {place.path[0] for place in self._secrets.places} | worlds.SEED_NAMES
            changed = changed_fields(snapshot(game), snapshot(world), but=hidden)
            raise Finding(
                f"{start} {changed or 'how many items are hidden, or what lies beside them'}, "
                "which everyone sees. Leave that as it is, or name it in outplay_hidden.",
                visit,
            )
        if _choices(game, viewer) != _choices(world, viewer):
            raise Finding(
                f"{start} the turn or their own moves, so these depend on what they cannot see. "
                "Name a hidden item by its place, and keep what has been shown in an attribute of "
                "its own.",
                visit,
            )

    def _require_discreet_logs(self, visit: Visit) -> None:
        """Two moves that put different items away may look alike but for a record of them."""
        game, observer = visit.game, Observer(self._secrets, self._logs)
        if not self._logs or hooks.turn_of(game) == hooks.EVERYONE:
            return
        seen: dict[bytes, Any] = {}
        for move in hooks.legal_moves(game)[:MOVES_COMPARED]:
            notation.play(after := hooks.copy_of(game), move)
            other = seen.setdefault(observer.of(after, EVERYBODY), after)
            is_put_away = self._items(after) != self._items(other)
            if is_put_away and sorted(self._items(after)) == sorted(self._items(other)):
                rest = fields_of(after).keys() - self._logs
                if changed := changed_fields(snapshot(after), snapshot(other), but=rest):
                    raise Finding(
                        f"{changed} gives a secret away: it tells which item a move has put face "
                        "down. Leave that out of it, or name it in outplay_hidden.",
                        visit,
                    )

    def _items(self, game: Any) -> list[bytes]:
        entries = (x for place in self._secrets.places for _, x in places.entries_of(game, place))
        return [contents.freeze(item) for entry in entries for item in places.items_in(entry)]


def _choices(game: Any, viewer: int) -> Any:
    if not hooks.legal_moves(game):
        return None
    moves = hooks.legal_moves(game, viewer) if viewer in hooks.movers_of(game) else []
    return hooks.turn_of(game), sorted(map(contents.freeze, some_of(moves)))
