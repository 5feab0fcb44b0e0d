"""The Python side of UCT. Start reading at `forest.py`."""
