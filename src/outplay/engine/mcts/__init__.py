"""Monte Carlo tree search. `simulation.py` has its four phases."""
