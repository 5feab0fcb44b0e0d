"""Secrets: what a game declares to be face down, how it is dealt afresh, and what a player sees."""
