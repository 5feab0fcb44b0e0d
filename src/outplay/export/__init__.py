"""`outplay export`: a game's rules and the engine as one module that needs no Python."""
