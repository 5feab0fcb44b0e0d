"""The class that a game extends."""

from collections.abc import Hashable, Iterable
from typing import TYPE_CHECKING, Any, ClassVar, Self

from outplay.contract import hooks, move_text, notation
from outplay.contract.guards import isolation
from outplay.contract.hidden.places import NOBODY, OWNER
from outplay.contract.hooks import CHANCE, EVERYONE
from outplay.contract.values import contents

__all__ = ["CHANCE", "EVERYONE", "NOBODY", "OWNER", "Game"]


class Game:
    """A turn-based game. An instance is one position.

    A game needs `turn` (an attribute or a property), `moves`, `play` and `payoff`.

    It may also define any of these, which have no default:

    - `evaluate(player)`: an estimate of `payoff(player)` in an unfinished game.
    - `chance_weight(move)`: the relative probability of an outcome of chance.
    - `has_chance`: whether chance nodes occur, which is otherwise found by playing.
    - `move_priority(move)`: higher is tried sooner.
    - `noisy_moves()`: the moves that quiescence search follows.
    - `playout_move(rng)`: the next move of a playout; `rng` has `randrange(n)` and `random()`.
    - `repetition_key()`: opts in to draws by repetition.
    - `to_text()` and the classmethod `from_text(text)`: a position as text.

    The hooks for secrets, for moves made at once and for stronger play all start with `outplay_`.
    """

    __slots__ = ()

    if TYPE_CHECKING:
        turn: Any

    num_players: int = 2
    ignore_fields: ClassVar[tuple[str, ...]] = ()
    """Attributes, such as a move log, that are copied but left out of the position's key."""

    @hooks.default
    def moves(self) -> Iterable[Any]:
        """The legal moves: any hashable values, in any iterable. A pass is a move."""
        raise hooks.missing(self, "moves")

    @hooks.default
    def play(self, move: Any) -> None:
        """Change the position in place."""
        raise hooks.missing(self, "play")

    @hooks.default
    def payoff(self, player: int) -> float:
        """That player's result in a finished game. Higher is better."""
        raise hooks.missing(self, "payoff")

    @hooks.default
    def is_over(self) -> bool:
        """Whether the game has ended. By default: no move is left."""
        return not hooks.drain(self, "moves")

    @hooks.default
    def position_key(self) -> Hashable:
        """Any hashable. Equal keys promise equal futures. By default: the fields' contents."""
        return contents.of_position(self)

    @hooks.default
    def copy(self) -> Self:
        """An independent copy. By default: a deep copy, which keeps aliases."""
        return isolation.default_copy(self)

    @hooks.default
    def format_move(self, move: Any) -> str:
        """A move as text without spaces: `3`, `0,2`, an Enum's name, `Buy(0)` or `pass`."""
        return move_text.of_move(self, move)

    @hooks.default
    def parse_move(self, text: str) -> Any:
        """The legal move that `format_move` writes as this text."""
        return notation.match_text(self, text)

    def after(self, *moves: Any) -> Self:
        """A copy with these moves played, each checked. A move may also be given as its text."""
        isolation.vet(self)
        position: Self = hooks.copy_of(self)
        for move in moves:
            position.play(notation.checked_move(position, move))
        return position

    def _repr_html_(self) -> str:
        from outplay.contract.display import board

        return board.as_html(self)
