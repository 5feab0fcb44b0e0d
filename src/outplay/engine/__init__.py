"""The searches. They are compiled once, and see a game only through its table of `Rules`.

Each is a struct whose method `run` is the whole search. Start reading at `core/search.py`.
"""
