"""Hands out a node's moves, best first.

They are kept in a heap, since a cut often comes after the first few of some hundreds.
"""

from outplay.native.structs import Array, Struct, copy_struct, struct


@struct
class Ranked(Struct):
    priority: float
    history: int
    place: int
    """Where the move lies in the move stack."""


@struct
class Ranking(Struct):
    items: Array[Ranked]
    """Parallel to the move stack."""
    held: Ranked

    def put(self, place: int, priority: float, history: int) -> None:
        item = self.items[place]
        item.priority, item.history, item.place = priority, history, place

    def arrange(self, start: int, end: int) -> None:
        for at in range((end - start) // 2 - 1, -1, -1):
            copy_struct(self.held, self.items[start + at])
            self.sink(start, at, end - start)

    def pop(self, start: int, end: int) -> int:
        """The best move's place. The rest then lie from `start` to `end - 1`."""
        place = self.items[start].place
        copy_struct(self.held, self.items[end - 1])
        self.sink(start, 0, end - 1 - start)
        return place

    def sink(self, start: int, gap: int, count: int) -> None:
        """Put the held item into the gap, or as far below it as it belongs."""
        while 2 * gap + 1 < count:
            child = 2 * gap + 1
            if child + 1 < count and self.beats(start + child + 1, self.items[start + child]):
                child += 1
            if not self.beats(start + child, self.held):
                break
            copy_struct(self.items[start + gap], self.items[start + child])
            gap = child
        copy_struct(self.items[start + gap], self.held)

    def beats(self, at: int, other: Ranked) -> bool:
        item = self.items[at]
        if item.priority != other.priority:
            return item.priority > other.priority
        if item.history != other.history:
            return item.history > other.history
        return item.place < other.place
