"""What is noted of one game of self-play, in the process that plays it."""

import logging
import math
from collections import Counter
from collections.abc import Iterator, Mapping
from numbers import Real
from typing import Any

import numpy as np

from outplay.analysis.judging import has_value, value_in
from outplay.analysis.scale import Scale, Value
from outplay.arena.logs.log_entries import Damage, field
from outplay.contract import hooks, move_text
from outplay.errors import RulesError
from outplay.game import Game
from outplay.result import Result
from outplay.text import shown

NOBODY = -1
LEAD_MARGIN = 0.1
"""On the scale from lost to won, which is 2 wide. A smaller lead is a search's noise."""
MAX_STATS = 1000

OFFERED, CHOSEN, FREE_OFFERED, FREE_CHOSEN, EXPECTED, OPEN_CHOSEN, OPEN_EXPECTED = range(7)
COUNTS = range(7)
"""For one player and one kind of move. A turn is free if it also offers another kind, and open if
its result is not yet proven either. What is expected is what a random player would choose."""


class Notetaker:
    def __init__(self, scale: Scale, players: int) -> None:
        self._scale = scale
        self._counts: list[dict[str, list[float]]] = [{} for _ in range(players)]
        self._length = self._turns = self._choices = 0
        self._first: tuple[int, str] | None = None
        self._standings: list[float | None] = [None] * players
        self._leads: list[tuple[int, int]] = []
        """Each change of the leader: after how many moves, and to whom."""

    def opening_move(self, game: Game, move: Any) -> None:
        for seat in hooks.movers_of(game):
            self._count_move(game, seat, move[seat] if hooks.is_simultaneous(game) else move)

    def _count_move(self, game: Game, seat: int, move: Any) -> None:
        self._length += 1
        if self._first is None and len(hooks.legal_moves(game, seat)) > 1:
            self._first = seat, str(game.format_move(move))

    def bot_move(self, game: Game, seat: int, move: Any, answer: Any) -> None:
        moves = hooks.legal_moves(game, seat)
        self._turns += 1
        self._choices += len(moves)
        kinds, chosen = Counter(kind_of(game, each) for each in moves), kind_of(game, move)
        is_proven = isinstance(answer, Result) and answer.proven
        for kind, copies in kinds.items():
            counts = self._counts[seat].setdefault(kind, [0] * len(COUNTS))
            counts[OFFERED] += 1
            counts[CHOSEN] += kind == chosen
            if len(kinds) > 1:
                counts[FREE_OFFERED] += 1
                counts[FREE_CHOSEN] += kind == chosen
                counts[EXPECTED] = round(counts[EXPECTED] + copies / len(moves), 6)
                if not is_proven:
                    counts[OPEN_CHOSEN] += kind == chosen
                    counts[OPEN_EXPECTED] = round(counts[OPEN_EXPECTED] + copies / len(moves), 6)
        if value := self._value(game, answer, is_forced=len(moves) == 1):
            self._standings[seat] = self._scale.unclipped(value)
            self._note_leader()
        self._count_move(game, seat, move)

    def _value(self, game: Game, answer: Any, is_forced: bool) -> Value | None:
        """None where the bot has not really looked, as when it has no choice."""
        if not isinstance(answer, Result) or not has_value(answer):
            return None
        is_estimate = answer.simulations or hooks.defines(game, "evaluate")
        if not answer.proven and (is_forced or not is_estimate):
            return None
        return value_in(answer, game, self._scale)

    def _note_leader(self) -> None:
        """Each player's latest opinion of their own game is compared, so optimism cancels out."""
        known = [each for each in self._standings if each is not None]
        if len(known) < max(len(self._standings), 2):
            return
        leader, best = self._leads[-1][1] if self._leads else NOBODY, known.index(max(known))
        to_beat = sorted(known)[-2] if leader == NOBODY else known[leader]
        if known[best] > to_beat + LEAD_MARGIN:
            self._leads.append((self._length, best))

    def notes(self, game: Game) -> dict[str, Any]:
        has_values = any(each is not None for each in self._standings)
        return {
            "length": self._length,
            "turns": self._turns,
            "choices": self._choices,
            "first": self._first and list(self._first),
            "counts": self._counts,
            "leads": list(map(list, self._leads)) if has_values else None,
            "stats": {} if hooks.legal_moves(game) else stats_of(game),
        }


def kind_of(game: Any, move: Any) -> str:
    if not hooks.defines(game, "outplay_move_kind"):
        return str(game.format_move(move))
    kind = game.outplay_move_kind(move)
    return kind if type(kind) is str else move_text.usual(kind)


def stats_of(game: Any) -> dict[str, float]:
    if not hooks.defines(game, "outplay_stats"):
        return {}
    stats, name = game.outplay_stats(), f"{type(game).__name__}.outplay_stats()"
    if not isinstance(stats, Mapping):
        raise RulesError(f"{name} must return a dict of numbers, but returned {shown(stats)}.")
    numbers = {}
    for key, value in _leaves(stats, ""):
        if isinstance(value, Real | np.bool_) and abs(value) < 1e150:  # type: ignore[operator]
            numbers[key] = float(value)
        elif value is not None:
            logging.getLogger("outplay").warning(
                f"outplay: {shown(key)} in {name} is left out where it is not a finite number."
            )
        if len(numbers) > MAX_STATS:
            raise RulesError(f"{name} has more than {MAX_STATS:,} numbers, the limit.")
    return numbers


def _leaves(value: Any, name: str) -> Iterator[tuple[str, Any]]:
    """`{"gold": [3, 4]}` has the numbers `gold[0]` and `gold[1]`."""
    if isinstance(value, Mapping):
        for key, inner in value.items():
            yield from _leaves(inner, f"{name}.{key}" if name else str(key))
    elif isinstance(value, list | tuple) or np.ndim(value):
        for at, inner in enumerate(value):
            yield from _leaves(inner, f"{name}[{at}]")
    else:
        yield name, value


def check_notes(notes: Any, players: int) -> None:
    """Raises `Damage` unless a `Notetaker` could have written them."""

    def are_numbers(values: Any, count: int) -> bool:
        is_list = isinstance(values, list) and len(values) == count
        return is_list and all(type(n) in (int, float) and abs(n) < 1e150 for n in values)

    def is_seat(value: Any) -> bool:
        return type(value) is int and 0 <= value < players

    counts, stats = field(notes, "counts", list), list(field(notes, "stats", dict).values())
    first, leads = (field(notes, key, list, type(None)) for key in ("first", "leads"))
    is_sound = {
        **{key: 0 <= field(notes, key, int) < math.inf for key in ("length", "turns", "choices")},
        "first": first is None or (len(first) == 2 and is_seat(first[0]) and type(first[1]) is str),
        "leads": all(are_numbers(each, 2) and is_seat(each[1]) for each in leads or ()),
        "stats": are_numbers(stats, len(stats)),
        "counts": len(counts) == players
        and all(
            isinstance(kinds, dict) and all(are_numbers(row, len(COUNTS)) for row in kinds.values())
            for kinds in counts
        ),
    }
    for key in (key for key, is_good in is_sound.items() if not is_good):
        raise Damage(f'"{key}" has {shown(notes[key])}')
