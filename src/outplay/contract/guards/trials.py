"""Experiments that tell a fault from a cache, a counter, a shuffled list or a dead branch.

One line of moves is played twice, under conditions that must not matter. The rules are at fault
only if the game then goes another way.
"""

import contextlib
import random
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, islice
from typing import Any

from outplay.contract import hooks, notation
from outplay.contract.joint import some_of
from outplay.contract.values import contents, luck
from outplay.contract.values.copying import copy_position
from outplay.contract.values.fields import fields_of
from outplay.contract.values.parts import reach
from outplay.contract.values.snapshots import Snapshot
from outplay.errors import RulesError

MAX_LINES = 500
MAX_PLIES = 300
LEAST_PLIES = 10
"""So that one pause, as for the garbage collector, cannot take all of a trial's time."""
SIDE_LINES, SIDE_PLIES = 3, 4
LINES_SHOWN = 3
WAITING = 5
"""Rules that wait use no processor. They get this many times the budget, by the wall's clock."""


class Breach(RulesError):
    """A spot check's verdict, as opposed to an error that it happened to meet."""


def budget(seconds: float) -> Callable[[], bool]:
    """A test of whether it is spent. The processor's time makes a check as thorough under load."""
    work, wall = time.thread_time() + seconds, time.perf_counter() + WAITING * seconds
    return lambda: time.thread_time() > work or time.perf_counter() > wall


def line_from(
    game: Any,
    seed: int,
    opening: Sequence[Any] = (),
    prepare: Callable[[Any], Any] = lambda position: position,
    estimates: bool = False,
    copy: Callable[[Any], Any] = hooks.copy_of,
) -> Iterator[Any]:
    """What is seen along a seeded line, which does not depend on the order of `moves()`.

    `prepare` is given the position before each look and each move, and returns the one to use.
    """
    rng = random.Random(seed)
    try:
        position = copy(game)
        for ply in range(len(opening) + MAX_PLIES):
            position = prepare(position)
            if not (moves := hooks.legal_moves(position)):
                yield [_rounded(payoff) for payoff in hooks.payoffs_of(position)]
                return
            by_name = {contents.freeze(move): move for move in some_of(moves)}
            yield _outlook(position, by_name, estimates)
            move = opening[ply] if ply < len(opening) else by_name[rng.choice(sorted(by_name))]
            position = prepare(position)
            notation.play(position, move)
    except Exception as error:  # it is for a search to meet, and to report
        yield type(error)


def _outlook(position: Any, moves: dict[bytes, Any], estimates: bool) -> Any:
    turn, numbers = hooks.turn_of(position), []
    if turn == hooks.CHANCE and hooks.defines(position, "chance_weight"):
        numbers = [position.chance_weight(moves[name]) for name in sorted(moves)]
    if estimates and hooks.defines(position, "evaluate"):
        numbers.append(position.evaluate(0))
    return turn, set(moves), list(map(_rounded, numbers))


def _rounded(number: Any) -> str:
    """A sum of floats depends on their order."""
    return f"{round(float(number), 9) + 0.0:.9g}"


class Trial:
    """`before` holds all that copies of this position share, as it was before any move."""

    def __init__(self, game: Any, before: Snapshot, opening: Sequence[Any] = ()) -> None:
        self._game, self._before, self._opening = game, before, opening
        self._name = type(game).__name__

    def _lines(
        self, seconds: float, estimates: bool = False, least_plies: int = 1
    ) -> Iterator[tuple[Any, list[Any]]]:
        """For each seed, a function that plays its line, and what it shows when left in peace."""
        is_spent = budget(seconds)
        for seed in range(MAX_LINES):
            self._before.restore()
            line = partial(line_from, self._game, seed, self._opening, estimates=estimates)
            seen = []
            for outlook in line():
                seen.append(outlook)
                if len(seen) > len(self._opening) + least_plies and is_spent():
                    break
            yield line, seen
            if is_spent():
                return

    def play_once(self, seconds: float) -> None:
        next(self._lines(seconds, estimates=True))

    def of_luck(
        self,
        generators: luck.Generators,
        lines: Callable[[], list[str]],
        seconds: float,
        riggings: Sequence[luck.Pair],
    ) -> None:
        def rigged(pair: luck.Pair, position: Any) -> Any:
            generators.rig(pair)
            return position

        for line, seen in self._lines(seconds / 4, least_plies=LEAST_PLIES):
            for pair in riggings:
                self._before.restore()
                if _differs(line(partial(rigged, pair)), seen):
                    where = "".join(f"\n    {each}" for each in lines()[:LINES_SHOWN])
                    raise Breach(
                        f"The rules of {self._name} are random: the same moves can lead to "
                        f"different games.{where}\n  For dice, set `turn` to outplay.CHANCE, give "
                        "the outcomes as moves(), and let play() apply one. Or draw from a "
                        "generator that the position holds, such as `self.rng = random.Random()`."
                    )

    def of_sharing(self, after: Snapshot, seconds: float, estimates: bool) -> None:
        """Play each line again from the state `after` other play, and amid play on other copies."""
        for line, seen in self._lines(seconds / 4, estimates, LEAST_PLIES):
            after.restore()
            labels = self._before.changed()
            rng = random.Random(len(seen))
            if _differs(line(partial(_amid_other_play, rng)), seen):
                if labels := self._before.changed() or labels:
                    raise self._shares(" and ".join(labels))
                self._blame_copy(line)

    def of_repeating(self, suspects: Sequence[str], seconds: float) -> None:
        """For what cannot be watched: play each line again, amid play on other copies."""
        amid = partial(_amid_other_play, random.Random(1), copies=False)
        for line, seen in self._lines(seconds / 2, least_plies=LEAST_PLIES):
            if _differs(line(amid), seen) or _differs(line(amid), seen):
                raise Breach(
                    f"The same moves can lead to different games of {self._name}, so its copies "
                    f"share state, such as {' or '.join(dict.fromkeys(suspects))}. "
                    "Keep all that changes in attributes that __init__ sets."
                )

    def of_fidelity(self, lost: str, shared: dict[int, Any], seconds: float) -> None:
        """The game's own copy differs from it in these fields. See whether it plays the same."""
        faithful = partial(copy_position, shared=shared)
        try:
            faithful(self._game)
        except RulesError:  # which is why it has a copy() of its own
            return
        for line, seen in self._lines(seconds, least_plies=LEAST_PLIES):
            self._before.restore()
            if _differs(line(copy=faithful), seen):
                raise self._spoils(lost)

    def line_that_changes(self, label: str, seconds: float) -> list[Any]:
        """The moves of a random game that changes this shared part, if one is soon found."""
        is_spent, rng = budget(seconds), random.Random(0)
        while not is_spent():
            self._before.restore()
            line: list[Any] = []
            with contextlib.suppress(Exception):
                position = hooks.copy_of(self._game)
                while len(line) < MAX_PLIES and (moves := hooks.legal_moves(position)):
                    line.append(rng.choice(moves))
                    position.play(line[-1])
                    if is_spent():
                        break
            if label in self._before.changed():
                return line
        return []

    def of_identity(self, outer: dict[int, tuple[str, Any]], seconds: float) -> None:
        """See whether the game goes on as it would if these parts of it were never duplicated."""
        held: dict[str, str] = {}

        def note(position: Any) -> Any:
            for name, value in fields_of(position).items():
                for part in reach([value], barrier=position):
                    if id(part) in outer:
                        held.setdefault(name, outer[id(part)][0])
            return position

        faithful = partial(copy_position, shared={at: part for at, (_, part) in outer.items()})
        for line, seen in self._lines(seconds):
            self._before.restore()
            true = list(islice(line(note, copy=faithful), len(seen)))
            self._before.restore()
            if held and _differs(line(hooks.copy_of), true):
                name, label = next(iter(held.items()))
                raise Breach(
                    f"A copy of {self._name} plays on differently, since `self.{name}` holds what "
                    f"is also {label}, and a copy gets its own. Make that in __init__, "
                    "or use an Enum."
                )

    def _shares(self, what: str) -> Breach:
        is_field = "`self." in what and hooks.defines(self._game, "copy")
        return Breach(
            f"{self._name}'s copies share state: a move on one changes {what}, and so the others. "
            + (
                "Make copy() copy nested lists and objects too, or remove it."
                if is_field
                else "Keep all that changes in attributes that __init__ sets."
            )
        )

    def _spoils(self, lost: str) -> Breach:
        return Breach(f"{self._name}.copy() gives a position that differs in {lost}.")

    def _blame_copy(self, line: Any) -> None:
        """Name the field that the game's own `copy` shares or spoils."""
        found: list[Breach] = []

        def examine(position: Any) -> Any:
            before = field_keys(position)
            if lost := lost_in_copy(position):
                found.append(self._spoils(lost))
            _amid_other_play(random.Random(0), position, copies=False)
            if shared := differing(before, field_keys(position)):
                found.append(self._shares(shared))
            return position

        for _ in line(examine) if hooks.defines(self._game, "copy") else ():
            if found:
                raise found[-1]


def _differs(line: Iterator[Any], seen: list[Any]) -> bool:
    return list(islice(line, len(seen))) != seen


def _amid_other_play(rng: random.Random, position: Any, copies: bool = True) -> Any:
    """Do as a search does between two steps of a line. Returns a copy to go on with."""
    for _ in range(SIDE_LINES):
        with contextlib.suppress(Exception):
            side = hooks.copy_of(position)
            for _ in range(rng.randint(1, SIDE_PLIES)):
                side.play(rng.choice(hooks.legal_moves(side)))
    return hooks.copy_of(position) if copies else position


def lost_in_copy(game: Any) -> str:
    """The fields in which its own copy differs, or else two that are no longer tied together."""
    copy = hooks.copy_of(game)
    ours, theirs = fields_of(game), fields_of(copy)
    names = sorted(n for n in ours | theirs if ours.get(n, game) is not theirs.get(n, copy))

    def differ(chosen: list[str]) -> bool:
        mine, its = ([fields.get(name, ...) for name in chosen] for fields in (ours, theirs))
        return contents.exactly(mine, game) != contents.exactly(its, copy)

    if not differ(names):
        return ""
    if lost := [f"`self.{name}`" for name in names if differ([name])]:
        return " and ".join(lost)
    pairs = (pair for pair in combinations(names, 2) if differ([*pair]))
    tied = " and ".join(f"`self.{name}`" for name in next(pairs, names))
    return f"{tied}: one no longer shows the other"


def field_keys(game: Any) -> dict[str, bytes]:
    return {name: contents.exactly(value, game) for name, value in fields_of(game).items()}


def differing(before: dict[str, bytes], after: dict[str, bytes]) -> str:
    names = sorted(name for name in before | after if before.get(name) != after.get(name))
    return " and ".join(f"`self.{name}`" for name in names)
