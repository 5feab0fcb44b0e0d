"""Functions of numbers: the built-in ones, `math`, `statistics` and `outplay.bits`."""
