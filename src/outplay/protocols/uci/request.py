"""What a `go` command asks for."""

import itertools
from dataclasses import dataclass

from outplay.protocols.uci.options import whole_number

MAX_NUMBER = 10**12
_FLAGS = ("infinite", "ponder", "searchmoves")
_TIMES = ("wtime", "btime", "winc", "binc", "movetime")
_COUNTS = ("movestogo", "depth", "nodes", "mate")


@dataclass(frozen=True)
class Request:
    """Times are in seconds, and those of the clock are the mover's."""

    searchmoves: tuple[str, ...]
    infinite: bool
    ponder: bool
    time: float | None
    increment: float
    movetime: float | None
    movestogo: int | None
    depth: int | None
    nodes: int | None
    mate: int | None

    @property
    def is_endless(self) -> bool:
        limits = self.time, self.movetime, self.depth, self.nodes, self.mate
        return self.infinite or all(limit is None for limit in limits)


def read_request(words: list[str], turn: int) -> Request:
    """What cannot be read is passed over, as the protocol asks."""
    numbers = {
        name: min(max(number, 0), MAX_NUMBER)
        for name, text in itertools.pairwise(words)
        if (number := whole_number(text.partition(".")[0])) is not None
    }
    seconds = {name: numbers[name] / 1000 for name in _TIMES if name in numbers}
    counts = {name: max(numbers[name], 1) for name in _COUNTS if name in numbers}
    rest = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
    keywords, side = (*_FLAGS, *_TIMES, *_COUNTS), "wb"[turn]
    return Request(
        searchmoves=tuple(itertools.takewhile(lambda word: word not in keywords, rest)),
        infinite="infinite" in words,
        ponder="ponder" in words,
        time=seconds.get(f"{side}time"),
        increment=seconds.get(f"{side}inc", 0.0),
        movetime=seconds.get("movetime"),
        movestogo=numbers.get("movestogo") or None,
        depth=counts.get("depth"),
        nodes=counts.get("nodes"),
        mate=counts.get("mate"),
    )
