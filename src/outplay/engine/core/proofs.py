"""Proof flags: the reasons why a score may not be the game's true value. Every score has them."""

PROVEN = 0
HORIZON = 1
"""It rests on an estimate, so a deeper search may change it."""
REPETITION = 2
"""It rests on a draw by repetition, which depends on the path."""
PRUNED = 4
"""Some line was left out, or not searched to the full depth."""
SAMPLED = 8
"""Only some outcomes of chance were searched."""
HEURISTIC = HORIZON | PRUNED
