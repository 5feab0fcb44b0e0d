"""A match's log: writing it, reading it, and playing its games through again."""
