"""Python's side of a game: its source, its data, and what the compiler assumed of them."""
