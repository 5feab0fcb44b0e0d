"""Which attributes make up a position, and where each of them lies."""
