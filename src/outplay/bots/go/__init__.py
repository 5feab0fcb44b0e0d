"""What a Go player needs beside a search: who owns what, and when to pass or resign."""

from outplay.bots.go.manners import choose
from outplay.bots.go.territory import dead_stones, ownership

__all__ = ["choose", "dead_stones", "ownership"]
