"""The Python side of the depth-first searches: their memory, their options and their results."""
