"""Go. Read `board`, `rules` and `position` for the rules, and `game` for its hooks."""

from outplay.games.go.game import Go

__all__ = ["Go"]
