"""The functions that need no bot: `perft`, `playouts`, `solve` and `prepare`."""
