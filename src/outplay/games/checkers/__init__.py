"""Checkers (English draughts)."""

from outplay.games.checkers.game import Checkers

__all__ = ["Checkers"]
