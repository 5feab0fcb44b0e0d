"""Tunes the chess evaluation from self-play. See docs/chess.md."""
