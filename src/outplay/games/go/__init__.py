"""Go. Read `board`, `rules` and `game` for the rules; `playouts` and `priors` for the knowledge."""

from outplay.games.go.game import Go

__all__ = ["Go"]
