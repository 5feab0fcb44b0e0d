"""Loops that give Python's answer in any order of a set's items, if their checks hold."""
