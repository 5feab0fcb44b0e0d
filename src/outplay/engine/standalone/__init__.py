"""What an export has in place of Python: it reads requests, sets up the searches, and writes JSON.

It knows a game only from a `Manifest`, and a search only by the address of its entry. So it is
compiled once, and an export holds just the searches that its game can use. Addresses are integers.
"""
