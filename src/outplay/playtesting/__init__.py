"""`outplay balance`: many games of self-play, and what they show about the rules."""
