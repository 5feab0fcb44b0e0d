"""Each hook of the table of rules: the game's method behind it, and the form of the call."""

from enum import Enum, auto
from typing import NamedTuple


class Form(Enum):
    """What a hook does with its two integers, and what it gives."""

    PLAY = auto()
    """Takes a move."""
    SKIP = auto()
    """Changes a copy of the position, and says whether it did."""
    POSITION = auto()
    """Takes nothing, and gives an integer."""
    KEY = auto()
    TRUTH = auto()
    MOVE_TRUTH = auto()
    MOVE_INDEX = auto()
    NUMBER = auto()
    """Takes a player."""
    LOWEST = auto()
    """Takes a player, and gives the first of a pair of numbers."""
    HIGHEST = auto()
    LIST = auto()
    """Writes moves to the move stack from a place, and gives their count."""
    RATING = auto()
    """Writes to `priorities` a number for each move between two places."""
    PAIR_RATING = auto()
    """The same with a pair of numbers, of which the second goes to `prior_visits`."""
    FEATURES = auto()
    """Takes a player. Writes to `features` their count, which it gives, and then the integers."""
    PLAYOUT = auto()
    """Plays on in place, for at most as many moves as its second integer, and gives the turn."""
    CHOICES = auto()
    """As LIST, for the player in its second integer."""
    PLAY_ALL = auto()
    """Takes a place in `choices`, and whether the position before the move must be kept."""
    DEAL = auto()
    """Rearranges the hidden items of a copy of the position. Takes who asks about them."""
    VIEWER = auto()
    """Takes a player, and gives an integer."""

    @property
    def arguments(self) -> int:
        if self in (Form.SKIP, Form.POSITION, Form.KEY, Form.TRUTH):
            return 0
        takes_two = Form.RATING, Form.PAIR_RATING, Form.PLAYOUT, Form.CHOICES, Form.PLAY_ALL
        return 2 if self in takes_two else 1

    @property
    def makes_child(self) -> bool:
        return self in (Form.PLAY, Form.SKIP, Form.PLAY_ALL, Form.DEAL)


class OptionalHook(NamedTuple):
    method: str
    form: Form
    flag: str
    """The field of `Rules` that says whether the game has it."""


OPTIONAL = {
    "noisy_moves": OptionalHook("noisy_moves", Form.LIST, "has_noisy_moves"),
    "safe_moves": OptionalHook("outplay_safe_moves", Form.LIST, "has_safe_moves"),
    "prioritise": OptionalHook("move_priority", Form.RATING, "has_priorities"),
    "weigh_chance": OptionalHook("chance_weight", Form.RATING, "has_chance_weights"),
    "priors": OptionalHook("outplay_prior", Form.PAIR_RATING, "has_priors"),
    "evaluate": OptionalHook("evaluate", Form.NUMBER, "has_evaluate"),
    "soonest_win": OptionalHook("outplay_soonest_win", Form.NUMBER, "has_soonest_win"),
    "key_horizon": OptionalHook("outplay_key_horizon", Form.NUMBER, "has_key_horizon"),
    "lowest_value": OptionalHook("outplay_value_bounds", Form.LOWEST, "has_value_bounds"),
    "highest_value": OptionalHook("outplay_value_bounds", Form.HIGHEST, "has_value_bounds"),
    "repetition_key": OptionalHook("repetition_key", Form.KEY, "has_repetition"),
    "symmetry_key": OptionalHook("outplay_symmetry_key", Form.KEY, "has_symmetry"),
    "must_respond": OptionalHook("outplay_must_respond", Form.TRUTH, "has_must_respond"),
    "is_quiet": OptionalHook("outplay_is_quiet", Form.MOVE_TRUTH, "has_quiet_moves"),
    "move_index": OptionalHook("outplay_move_index", Form.MOVE_INDEX, "has_move_index"),
    "describe": OptionalHook("outplay_features", Form.FEATURES, "has_features"),
    "null_move": OptionalHook("outplay_null_move", Form.SKIP, "has_null_move"),
}
FORMS = {
    "play": Form.PLAY,
    "play_once": Form.PLAY,
    "turn": Form.POSITION,
    "moves": Form.LIST,
    "payoff": Form.NUMBER,
    "key": Form.KEY,
    "playout": Form.PLAYOUT,
    "moves_of": Form.CHOICES,
    "play_all": Form.PLAY_ALL,
    "deal": Form.DEAL,
    "redeal": Form.VIEWER,
    "view": Form.VIEWER,
    **{hook: optional.form for hook, optional in OPTIONAL.items()},
}
HOOKS = tuple(FORMS)
FLOAT_HOOKS = tuple(
    hook for hook, form in FORMS.items() if form in (Form.NUMBER, Form.LOWEST, Form.HIGHEST)
)
