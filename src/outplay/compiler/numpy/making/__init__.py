"""Functions that make an array, or give it another shape."""
