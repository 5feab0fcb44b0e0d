"""Keeps what rules do outside a position out of a search, or names the fault."""
