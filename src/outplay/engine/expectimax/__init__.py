"""Depth-first searches for any game: with chance, 1 to 8 players, and payoffs of any sum.

Chance averages values, so here a value is a plain float, where alpha-beta has ranked scores.
"""
