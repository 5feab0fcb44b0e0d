"""A table of rules with the memory behind it: what each way of running a game provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from itertools import islice
from typing import Any

from outplay.contract import hooks, notation
from outplay.contract.hidden import worlds
from outplay.contract.hidden.declaration import Secrets
from outplay.contract.values import equality
from outplay.native.forms import OPTIONAL
from outplay.native.memory import Memory, small_array
from outplay.native.rules import MAX_PLAYOUT, MAX_PLY, MAX_REDEALS, MOVE_STACK, Rules
from outplay.native.structs import Int8, Int32

POLL_SECONDS = 0.001
TRAIL = MAX_PLY + MAX_PLAYOUT + 1


class Binding(ABC):
    """One game's rules, ready for one thread to search."""

    compiled: bool

    def __init__(self, game: Any) -> None:
        self.memory = Memory()
        self.rules = Rules(
            **{hook.flag: hooks.defines(game, hook.method) for hook in OPTIONAL.values()},
            num_players=game.num_players,
            max_ply=MAX_PLY,
            last_start=MOVE_STACK - hooks.MAX_MOVES,
            move_stack=self.memory.array(int, MOVE_STACK),
            priorities=self.memory.array(float, MOVE_STACK),
            trail=self.memory.array(int, TRAIL),
            movers=self.memory.array(Int8, TRAIL),
        )
        if self.rules.has_features:
            self.rules.features = self.memory.array(Int32, 1 + hooks.MAX_FEATURES)
        if self.rules.has_priors:
            self.rules.prior_visits = self.memory.array(float, MOVE_STACK)
        if hooks.defines(game, "outplay_moves_of"):
            self.rules.has_moves_of = True
            self.rules.choices = self.memory.array(int, TRAIL * hooks.MAX_PLAYERS)
        self.poll: Callable[[], None] | None = None
        """Rules that run as Python call this every POLL_SECONDS. It may set `rules.stop`."""

    def hide(self, game: Any, secrets: Secrets) -> None:
        """Make ready to `deal`. From then on the position's generators draw from `luck_state`."""
        rules = self.rules
        rules.has_secrets, rules.has_redeal = True, secrets.redeals
        rules.has_could_hold = bool(secrets.pools) and hooks.defines(game, "outplay_could_hold")
        self.hidden_slots = sum(len(worlds.slots_of(game, pool)) for pool in secrets.pools)
        slots = self.hidden_slots + 1
        rules.arrangement = small_array(int, range(slots))
        rules.holders, rules.allowed = (small_array(int, count=slots) for _ in range(2))
        rules.redealt_for = small_array(int, count=MAX_REDEALS)

    def embed_in(self, search: Any) -> None:
        """Move the table into a search's own field `rules`."""
        search.rules = self.rules
        self.rules = search.rules

    def close(self) -> None:
        """Let go of all that a search left behind."""
        self.memory.release()

    @abstractmethod
    def set_root(self, game: Any) -> None:
        """Put this position at ply 0."""

    @abstractmethod
    def code_of(self, move: Any) -> int | None:
        """The engine's name for a move. None if the rules, as compiled, have no name for it."""

    def follow(self, game: Any, codes: Iterable[int]) -> tuple[list[Any], Any]:
        """Play these codes on a copy, while they are legal: the moves, and where they lead."""
        position, moves = hooks.copy_of(game), []
        for code in codes:
            alike = (move for move in hooks.legal_moves(position) if self.code_of(move) == code)
            if not (found := list(islice(alike, 1))):
                break
            moves.append(found[0])
            if not equality.compares_by_value(found[0]):
                position = hooks.copy_of(position)  # playing might change the move itself
            notation.play(position, found[0])
        return moves, position
