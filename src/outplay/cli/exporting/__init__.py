"""`outplay export`."""
