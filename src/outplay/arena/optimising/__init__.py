"""Matches that look for better values: of a bot's or a game's options, and of its levels."""
