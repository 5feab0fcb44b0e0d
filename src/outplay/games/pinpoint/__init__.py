"""Pinpoint: an independent implementation of Oliver Cockell's game of coloured pins."""

from outplay.games.pinpoint.game import Pinpoint

__all__ = ["Pinpoint"]
