"""The bots that outplay has, each with its options."""
