"""The order of a set's items: where it may differ from Python's, and how to follow Python's."""
