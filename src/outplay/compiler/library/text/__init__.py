"""Strings, formats and regular expressions."""
