"""Monte Carlo tree search. `simulation.py` has its four phases, and `search.py` a whole search."""
