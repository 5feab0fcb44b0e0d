"""`outplay.train`: from a game's rules to a network, by self-play."""
