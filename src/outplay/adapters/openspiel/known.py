"""What OpenSpiel's source shows about some of its games, and its interface does not."""

from typing import Any

PICTURED = frozenset(
    {
        *("breakthrough", "catch", "clobber", "connect_four", "dots_and_boxes", "gomoku"),
        *("havannah", "hex", "mancala", "mnk", "nim", "othello", "pentago", "pig", "quoridor"),
        *("tic_tac_toe", "y"),
    }
)
"""Here `str(state)`, with the turn and the count of moves, settles the future.

Elsewhere it may leave out a roll, a half-made move, earlier positions or rewards.
"""

WON_OR_LOST = frozenset(
    {
        *(PICTURED - {"catch"}),
        *("amazons", "antichess", "checkers", "chess", "crazyhouse", "cursor_go", "go", "hive"),
        *("einstein_wurfelt_nicht", "lines_of_action", "nine_mens_morris", "oware", "shogi"),
        *("backgammon", "twixt", "ultimate_tic_tac_toe", "xiangqi"),
    }
)
"""With two players and returns from -1 to 1, these have no return but -1, 0 and 1."""


RESAMPLES = frozenset(
    {
        *("bargaining", "blackjack", "bridge", "colored_trails", "euchre", "gin_rummy", "hearts"),
        *("kuhn_poker", "leduc_poker", "oh_hell", "universal_poker"),
    }
)
"""Those of hidden information that have `resample_from_infostate`. To ask any other is fatal."""


def resampled(rules: Any, state: Any, viewer: int, rng: Any) -> Any:
    """While cards are passed, Hearts resamples deals that cannot be played out.

    Nothing has been shown by then, so the other players' cards are simply renamed.
    """
    history = state.history()
    is_hearts = rules.get_type().short_name == "hearts"
    if not (is_hearts and history[0] and len(history) < 1 + 52 + 12):
        return state.resample_from_infostate(viewer, rng.random)
    direction, *cards = history
    unseen = sorted(set(range(52)) - set(cards[viewer:52:4]))
    rng.shuffle(others := list(unseen))
    renamed, state = dict(zip(unseen, others, strict=True)), rules.new_initial_state()
    for action in (direction, *(renamed.get(card, card) for card in cards)):
        state.apply_action(action)
    return state
