"""Positions and results as people see them, in a terminal or a notebook."""
