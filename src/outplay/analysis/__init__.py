"""Going through a saved game with a bot: `judging` values the moves, on the game's own `scale`."""
