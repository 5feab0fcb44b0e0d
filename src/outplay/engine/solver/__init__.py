"""The solver: null-window searches with no horizon, and MTD to choose their windows."""
