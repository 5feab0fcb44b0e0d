"""What a `go` command asks for."""

import itertools
import math
from collections.abc import Callable
from dataclasses import dataclass

from outplay.text import nearest, plain_typography

MAX_NUMBER = 10**12
_FLAGS = ("infinite", "ponder", "searchmoves")
_CLOCKS = ("wtime", "btime")
_LEAST = {
    **dict.fromkeys((*_CLOCKS, "winc", "binc", "movetime", "movestogo"), 0),
    **dict.fromkeys(("depth", "nodes", "mate"), 1),
}
_OF_CLOCKS = {*_CLOCKS, "winc", "binc", "movestogo"}
_KEYWORDS = (*_FLAGS, *_LEAST)
_WORDS_COMPARED = 20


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


def read_request(words: list[str], turn: int, complain: Callable[[str], None]) -> Request:
    """Unknown words are passed over, as the protocol asks. So that each `go` gets its `bestmove`,
    a limit that is refused is taken to be the nearest that is allowed."""
    given = {name: text for name, text in itertools.pairwise([*words, ""]) if name in _LEAST}
    numbers = {name: _number(name, text, complain) for name, text in given.items()}
    for word in words[:_WORDS_COMPARED]:
        is_known = word in _KEYWORDS or word in given.values()
        if not is_known and (meant := nearest(word, _KEYWORDS, 0.75)):
            complain(f"{word[:40]!r} is passed over. Did you mean {meant!r}?")

    def seconds(name: str) -> float | None:
        return numbers[name] / 1000 if name in numbers else None

    rest = words[words.index("searchmoves") + 1 :] if "searchmoves" in words else []
    side, other = "wb"[turn], "bw"[turn]
    time = seconds(f"{side}time")
    if time is None and numbers and numbers.keys() <= _OF_CLOCKS and "infinite" not in words:
        # A game on the clock is meant, and not an endless search.
        time = next(
            each
            for each in (*map(seconds, (f"{other}time", f"{side}inc")), 1.0)
            if each is not None
        )
        complain(f"{side}time is missing. It is taken to be {round(1000 * time)}.")
    return Request(
        searchmoves=tuple(itertools.takewhile(lambda word: word not in _KEYWORDS, rest)),
        infinite="infinite" in words,
        ponder="ponder" in words,
        time=time,
        increment=seconds(f"{side}inc") or 0.0,
        movetime=seconds("movetime"),
        movestogo=numbers.get("movestogo") or None,
        depth=numbers.get("depth"),
        nodes=numbers.get("nodes"),
        mate=numbers.get("mate"),
    )


def _number(name: str, text: str, complain: Callable[[str], None]) -> int:
    try:
        number = float(plain_typography(text))
    except ValueError:
        number = math.nan
    least = _LEAST[name]
    taken = least if math.isnan(number) else int(min(max(number, least), MAX_NUMBER))
    has_run_over = name in _CLOCKS and number < 0
    if not (least <= number <= MAX_NUMBER or has_run_over):
        complain(
            f"{name} must be a number from {least} to {MAX_NUMBER}, but is {text[:40]!r}. "
            f"It is taken to be {taken}."
        )
    return taken
