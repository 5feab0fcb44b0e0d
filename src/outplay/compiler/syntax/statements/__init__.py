"""Statements, and comprehensions, which are loops too."""
