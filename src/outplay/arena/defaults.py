"""Defaults that the command line shows, apart so that `--help` need not load the arena."""

TIMEOUT = 60.0
MAX_MOVES = 2_000
BALANCE_BOT = "medium"
BALANCE_GAMES = 1_000
