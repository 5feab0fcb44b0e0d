"""The Python side of the searches that take chance, and any number of players."""
