"""Arithmetic on integers and floats."""
