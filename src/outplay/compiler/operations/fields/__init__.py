"""The game's fields and its objects' attributes: reading, storing and copying them."""
