"""Every error that outplay raises. An exception in a game's own rules is never wrapped."""


class OutplayError(Exception):
    """The base of all of outplay's errors."""


class InputError(OutplayError, ValueError):
    """An option, a name, a file or a piece of text that cannot be used."""


class UnreadableMoveError(InputError):
    """The text is not in the game's notation."""


class IllegalMoveError(InputError):
    """The move is not legal in this position."""


class AmbiguousMoveError(InputError):
    """The text fits more than one legal move."""


class GameOver(OutplayError):
    """A move was asked for in a finished game."""


class RulesError(OutplayError):
    """A game class breaks the contract of `outplay.Game`."""


class UnsupportedGameError(OutplayError):
    """The game is valid, but this search cannot play its kind."""


class CompileError(OutplayError):
    """`compile=True` was asked for, and the rules cannot run as native code."""


class EngineError(OutplayError):
    """Another engine has crashed, fallen silent, refused a command or moved illegally."""


class LimitError(OutplayError):
    """The work would go past one of outplay's stated limits."""
