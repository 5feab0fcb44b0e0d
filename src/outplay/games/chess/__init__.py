"""Chess, in Python that compiles.

To read it, start at `game.py`, which holds every hook. `position.py` plays a move, `movegen.py`
lists the legal ones, and `evaluation.py` says who stands better.
"""

from outplay.games.chess.game import Chess

__all__ = ["Chess"]
