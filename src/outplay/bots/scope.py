"""Which games a bot takes, and what it says of the others."""

from typing import Any, NamedTuple

from outplay.contract import hooks
from outplay.contract.hidden.declaration import Secrets
from outplay.engine.core.payoffs import Endings
from outplay.engine.expectimax.walk import MAX_CHAIN
from outplay.errors import LimitError, UnsupportedGameError
from outplay.native.rules import MAX_PLY


class Scope(NamedTuple):
    players: range
    chance: bool
    secrets: bool = False
    """Whether it takes secrets, and moves that are made at once."""

    def require(self, game: Any) -> None:
        """Refuse an unfinished game that is plainly of another kind. A search may find out more."""
        if not self.secrets and hooks.defines(game, "outplay_moves_of"):
            raise MovesAtOnce(game)
        if game.num_players not in self.players:
            raise WrongPlayers(game, self.players)
        if not self.chance and shows_chance(game):
            raise MetChance(game)


DUELS = Scope(players=range(2, 3), chance=False)
ANY_GAME = Scope(players=range(1, hooks.MAX_PLAYERS + 1), chance=True)
WITH_SECRETS = ANY_GAME._replace(secrets=True)


def shows_chance(game: Any) -> bool:
    """Whether an unfinished game is known to have chance, without playing it."""
    declared = getattr(game, "has_chance", False)
    return hooks.turn_of(game) == hooks.CHANCE or bool(not callable(declared) and declared)


class MovesAtOnce(UnsupportedGameError):
    def __init__(self, game: Any) -> None:
        super().__init__(
            f"{type(game).__name__} has turns of outplay.EVERYONE, and this search takes none. "
            "ISMCTS, the levels and best_move can play this game."
        )


class WouldPeek(UnsupportedGameError):
    def __init__(self, game: Any, secrets: Secrets) -> None:
        names = " and ".join(f"`{place.name}`" for place in secrets.places)
        what = names or ("what its generator will draw" if secrets.draws else "them")
        super().__init__(
            f"{type(game).__name__} has secrets, and this search would need to see {what}. "
            "ISMCTS, the levels and best_move play it fairly. To let this one look, give it "
            "peek=True, or --peek for the command solve."
        )


class WrongPlayers(UnsupportedGameError):
    def __init__(self, game: Any, players: range) -> None:
        suited = "Expectimax" if game.num_players == 1 else "MaxN, Paranoid, BestReply"
        super().__init__(
            f"{type(game).__name__} has num_players = {game.num_players}, and this bot takes "
            f"{' or '.join(map(str, players))}. {suited}, UCT and best_move can play this game."
        )


class MetChance(UnsupportedGameError):
    def __init__(self, game: Any) -> None:
        super().__init__(
            f"{type(game).__name__} has chance nodes, where `turn` is outplay.CHANCE (-1), and "
            "this bot takes none. Expectimax, UCT and best_move can play this game. "
            "If -1 is your second player: players count from 0, so make it 1."
        )


class SumVaries(UnsupportedGameError):
    def __init__(self, game: Any, endings: Endings) -> None:
        self.endings = Endings.from_buffer_copy(endings)
        super().__init__(
            f"The payoffs of {type(game).__name__} add up to {endings.lowest_sum:g} in one ending "
            f"and to {endings.highest_sum:g} in another. This bot needs a constant sum, such as 1 "
            "and -1, or a score's margin. MaxN, UCT and best_move can play this game."
        )


class TooLong(LimitError):
    def __init__(self, game: Any) -> None:
        super().__init__(
            f"{type(game).__name__} has lines of play longer than {MAX_PLY:,} moves, the limit "
            "of a search. If it can go on for ever, end it by a rule, such as a move count, or "
            "define repetition_key()."
        )


class EndlessChance(LimitError):
    def __init__(self, game: Any) -> None:
        super().__init__(
            f"{type(game).__name__} has more than {MAX_CHAIN} chance nodes in a row, the "
            "limit of this search. If some outcomes are rolled again, leave them out of moves(). "
            "UCT and best_move can play this game."
        )
