"""Game-tree search for games written as ordinary Python classes."""

TYPE_CHECKING = False  # importing `typing` would leave Ctrl-C unhandled for milliseconds
if TYPE_CHECKING:
    from outplay import bits, explain
    from outplay.analysis.review import analyse
    from outplay.arena.matches import match
    from outplay.arena.optimising.calibrating import calibrate
    from outplay.arena.optimising.tuning import tune
    from outplay.bots.bot import Bot
    from outplay.bots.built_in.auto import best_move
    from outplay.bots.built_in.depth_first import (
        AlphaBeta,
        BestReply,
        Expectimax,
        MaxN,
        Minimax,
        Paranoid,
    )
    from outplay.bots.built_in.ismcts import ISMCTS
    from outplay.bots.built_in.uct import UCT
    from outplay.bots.clock import Clock
    from outplay.bots.context import SearchContext
    from outplay.bots.queries.counting import perft
    from outplay.bots.queries.playouts import playouts
    from outplay.bots.queries.preparing import prepare
    from outplay.bots.queries.solving import solve
    from outplay.checking.checker import check
    from outplay.contract.chance import sample_chance
    from outplay.contract.hidden.worlds import redeal
    from outplay.errors import (
        AmbiguousMoveError,
        CompileError,
        EngineError,
        GameOver,
        IllegalMoveError,
        InputError,
        LimitError,
        OutplayError,
        RulesError,
        UnreadableMoveError,
        UnsupportedGameError,
    )
    from outplay.explain.algorithms.ucb1 import UCB1
    from outplay.game import CHANCE, EVERYONE, NOBODY, OWNER, Game
    from outplay.loading.bots import load_bot
    from outplay.loading.games import load_game
    from outplay.networks.network import Network
    from outplay.playtesting.study import balance
    from outplay.result import Candidate, Result
    from outplay.training.training import train

__version__ = "0.2.0"

__all__ = [
    "CHANCE",
    "EVERYONE",
    "ISMCTS",
    "NOBODY",
    "OWNER",
    "UCB1",
    "UCT",
    "AlphaBeta",
    "AmbiguousMoveError",
    "BestReply",
    "Bot",
    "Candidate",
    "Clock",
    "CompileError",
    "EngineError",
    "Expectimax",
    "Game",
    "GameOver",
    "IllegalMoveError",
    "InputError",
    "LimitError",
    "MaxN",
    "Minimax",
    "Network",
    "OutplayError",
    "Paranoid",
    "Result",
    "RulesError",
    "SearchContext",
    "UnreadableMoveError",
    "UnsupportedGameError",
    "analyse",
    "balance",
    "best_move",
    "bits",
    "calibrate",
    "check",
    "explain",
    "load_bot",
    "load_game",
    "match",
    "perft",
    "playouts",
    "prepare",
    "redeal",
    "sample_chance",
    "solve",
    "train",
    "tune",
]

# Loaded on first use, so that `import outplay` and `outplay --help` stay quick.
_HOMES = {
    **{name: "outplay.errors" for name in __all__ if name.endswith("Error") or name == "GameOver"},
    **dict.fromkeys(("CHANCE", "EVERYONE", "NOBODY", "OWNER"), "outplay.game"),
    "ISMCTS": "outplay.bots.built_in.ismcts",
    "Game": "outplay.game",
    "Candidate": "outplay.result",
    "Result": "outplay.result",
    "redeal": "outplay.contract.hidden.worlds",
    "sample_chance": "outplay.contract.chance",
    "UCB1": "outplay.explain.algorithms.ucb1",
    "UCT": "outplay.bots.built_in.uct",
    "AlphaBeta": "outplay.bots.built_in.depth_first",
    "Bot": "outplay.bots.bot",
    "Clock": "outplay.bots.clock",
    "SearchContext": "outplay.bots.context",
    "Minimax": "outplay.bots.built_in.depth_first",
    "BestReply": "outplay.bots.built_in.depth_first",
    "Expectimax": "outplay.bots.built_in.depth_first",
    "MaxN": "outplay.bots.built_in.depth_first",
    "Paranoid": "outplay.bots.built_in.depth_first",
    "balance": "outplay.playtesting.study",
    "prepare": "outplay.bots.queries.preparing",
    "analyse": "outplay.analysis.review",
    "calibrate": "outplay.arena.optimising.calibrating",
    "tune": "outplay.arena.optimising.tuning",
    "best_move": "outplay.bots.built_in.auto",
    "check": "outplay.checking.checker",
    "load_bot": "outplay.loading.bots",
    "load_game": "outplay.loading.games",
    "match": "outplay.arena.matches",
    "perft": "outplay.bots.queries.counting",
    "playouts": "outplay.bots.queries.playouts",
    "solve": "outplay.bots.queries.solving",
    "train": "outplay.training.training",
    "Network": "outplay.networks.network",
}

if not TYPE_CHECKING:

    def __getattr__(name):
        if name not in __all__:
            raise AttributeError(f"module 'outplay' has no attribute {name!r}")
        from importlib import import_module

        if name not in _HOMES:
            return import_module(f"outplay.{name}")
        with import_module("outplay.forking").IMPORTING:
            globals()[name] = value = getattr(import_module(_HOMES[name]), name)
        return value


def __dir__() -> list[str]:
    return sorted(__all__)
