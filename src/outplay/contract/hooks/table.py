"""The hooks that a game may define, and the limits on what they give."""

from collections.abc import Callable
from typing import Any, TypeVar

from outplay.errors import RulesError

F = TypeVar("F", bound=Callable[..., Any])

CHANCE = -1
EVERYONE = -2
MAX_PLAYERS = 8
REPEATS_TO_DRAW = 3
"""A real game ends when a `repetition_key` stands this many times."""
MAX_MOVES = 100_000
"""The most moves that one position may have."""
MOVE_INDEXES = 4096
"""`outplay_move_index` stays below this."""
MAX_FEATURES = 2048
FEATURE_RANGE = -(2**31), 2**31 - 1

# Each hook, with the arguments that it takes after `self`.
REQUIRED = {"moves": (), "play": ("move",), "payoff": ("player",)}
HOOKS: dict[str, tuple[str, ...]] = {
    **REQUIRED,
    "is_over": (),
    "evaluate": ("player",),
    "chance_weight": ("move",),
    "move_priority": ("move",),
    "noisy_moves": (),
    "playout_move": ("rng",),
    "position_key": (),
    "repetition_key": (),
    "copy": (),
    "format_move": ("move",),
    "parse_move": ("text",),
    "to_text": (),
    "from_text": ("text",),
    "outplay_must_respond": (),
    "outplay_null_move": (),
    "outplay_is_quiet": ("move",),
    "outplay_value_bounds": ("player",),
    "outplay_soonest_win": ("player",),
    "outplay_key_horizon": ("player",),
    "outplay_safe_moves": (),
    "outplay_symmetry_key": (),
    "outplay_move_index": ("move",),
    "outplay_prior": ("move",),
    "outplay_moves_of": ("player",),
    "outplay_could_hold": ("viewer", "holder", "item"),
    "outplay_redeal": ("viewer", "rng"),
    "outplay_view": ("viewer",),
    "outplay_view_picture": ("viewer",),
    "outplay_view_move": ("viewer", "move"),
    "outplay_features": ("player",),
    "outplay_choose": ("moves", "search"),
    "outplay_count": (),
    "outplay_recount": ("dead", "cell"),
}
DEFAULTS: set[object] = set()


def default(method: F) -> F:
    """Mark a method of `Game` as what a game gets by not defining it."""
    DEFAULTS.add(method)
    return method


def defines(game: object, hook: str) -> bool:
    """Whether the game has its own version of this hook."""
    method = getattr(type(game), hook, None)
    return callable(method) and method not in DEFAULTS


def missing(game: object, hook: str) -> RulesError:
    return RulesError(f"{type(game).__name__} needs a method {signature(hook)}.")


def signature(hook: str) -> str:
    return f"{hook}({', '.join(('cls' if hook == 'from_text' else 'self', *HOOKS[hook]))})"
