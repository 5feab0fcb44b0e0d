"""The built-in games. They use nothing that a user's game cannot."""

BUILT_IN = {
    "checkers": "outplay.games.checkers:Checkers",
    "chess": "outplay.games.chess:Chess",
    "connect4": "outplay.games.connect4:ConnectFour",
    "go": "outplay.games.go:Go",
    "pinpoint": "outplay.games.pinpoint:Pinpoint",
    "tictactoe": "outplay.games.tictactoe:TicTacToe",
}
TITLES = {
    "chess": "Chess",
    "checkers": "Checkers",
    "go": "Go",
    "pinpoint": "Pinpoint",
    "connect4": "Connect Four",
    "tictactoe": "Tic-tac-toe",
}
"""In the order that the page offers them."""
SERVED_OPTIONS: dict[str, dict[str, tuple[float, ...]]] = {
    "go": {"size": (19, 2, 19), "komi": (7.5, -361, 361, 0.5), "handicap": (0, 0, 9)},
    "pinpoint": {"players": (2, 2, 4)},
}
"""Those that a request may choose: the default, the least, the most, and any step but 1."""
USUAL_STARTS = {"go": [{"size": 9}, {"size": 19}]}
"""The options to compile ahead with, for a game that is compiled anew for each."""
