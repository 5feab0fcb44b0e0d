"""What OpenSpiel's source shows about some of its games, and its interface does not."""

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
