"""The files that an export writes, for each language."""
