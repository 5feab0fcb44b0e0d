"""The built-in games. They use nothing that a user's game cannot."""

BUILT_IN = {
    "checkers": "outplay.games.checkers:Checkers",
    "chess": "outplay.games.chess:Chess",
    "connect4": "outplay.games.connect4:ConnectFour",
    "go": "outplay.games.go:Go",
    "pinpoint": "outplay.games.pinpoint:Pinpoint",
    "tictactoe": "outplay.games.tictactoe:TicTacToe",
}
