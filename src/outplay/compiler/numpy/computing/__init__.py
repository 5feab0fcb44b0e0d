"""Functions of an array's values: arithmetic, reductions, sorting and searching."""
