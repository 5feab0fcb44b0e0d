"""What the searches share: limits, the root, the table, move ordering and the deepening loop."""
