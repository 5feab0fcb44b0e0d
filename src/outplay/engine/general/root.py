"""The root of a search: what Python asks for, and what it reads after each iteration."""

from outplay.native.structs import Array, Struct, struct


@struct
class RootMove(Struct):
    move: int
    value: float
    """For the root's player."""
    probability: float
    """At a chance root."""
    doubt: int
    nodes: int
    is_exact: bool
    """If not, the value is an upper bound."""
    iteration: int
    """The latest in which it was searched to the end."""


@struct
class Root(Struct):
    moves: Array[RootMove]
    count: int
    depth: int
    iteration: int
    """Counted from 1."""
    prunes: bool
    """If not, every move gets its exact value."""
    favourite: int
    """The best move so far, which is searched first."""

    best: int
    """An index into `moves`, or -1 while none has been searched to the end."""
    value: float
    is_complete: bool
    line: Array[int]
    line_length: int
    line_ends_game: bool

    def record(self, index: int, value: float, doubt: int, is_exact: bool) -> None:
        move = self.moves[index]
        move.value, move.doubt, move.is_exact = value, doubt, is_exact
        move.iteration = self.iteration

    def choose(self, index: int) -> None:
        self.best, self.value = index, self.moves[index].value
