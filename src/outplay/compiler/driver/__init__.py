"""What to compile for a position: translating, caching, comparing with Python, or falling back."""
