"""Monte Carlo tree search. Start reading at `search.py`.

Its machine code is cached by the sources of this folder and of `native`, so it may use no other.
"""
