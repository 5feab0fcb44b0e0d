"""The entry points of compiled rules: the table's hooks, the codes of moves, and keys."""
