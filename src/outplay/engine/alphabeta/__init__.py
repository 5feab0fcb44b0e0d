"""Alpha-beta, in three layers, each of which extends the one before.

`pvs.py` is the recursion, `search.py` its root and its iterations, and `selective.py` the pruning,
reductions and extensions that a game's hooks allow. `lazy_smp.py` is what threads share.
"""
