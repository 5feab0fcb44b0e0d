"""Information Set MCTS (Cowling, Powley and Whitehouse, 2012). Start reading at `simulation.py`."""
