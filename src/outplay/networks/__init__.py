"""A trained network: its inputs, its file, and how it is joined to compiled rules."""
