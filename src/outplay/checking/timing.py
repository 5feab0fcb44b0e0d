"""The time that each of a game's methods takes, in Python and as native code."""

import contextlib
import random
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import fmean
from typing import Any

from outplay.checking.report import Timing
from outplay.compiler.driver import stopwatch
from outplay.compiler.hooks.program import NativeRules, Program
from outplay.contract import hooks
from outplay.contract.hooks import CHANCE
from outplay.native.forms import OPTIONAL, Form

POSITIONS = 40
GAMES = 4
PLIES = 300
SECONDS = 0.5

_Call = tuple[str, Callable[[Any], object], str, tuple[int, ...], int]
"""A method; what calls it on a position; its hook, with arguments; and the calls in each."""


def of_methods(game: Any, program: Program | None, seed: int) -> tuple[Timing, ...]:
    """Over positions of random games. Native `play` includes its copy, and `is_over` the turn."""
    rng, deadline = random.Random(seed), time.perf_counter() + SECONDS
    python: dict[str, list[float]] = defaultdict(list)
    native: dict[str, list[float]] = defaultdict(list)
    # A fault in the rules here is one that the games of `check` did not meet. A search reports it.
    with contextlib.suppress(Exception):
        for done, position in enumerate(_positions(game, rng, deadline)):
            rules = NativeRules(position, program) if program and program.suits(position) else None
            for method, call, hook, arguments, count in _calls(position, rules, rng):
                python[method].append(_seconds(position, call) / count)
                if (
                    rules
                    and hook
                    and (taken := stopwatch.seconds(rules, position, hook, *arguments))
                ):
                    native[method].append(taken / count)
            if rules:
                rules.close()
            if done >= GAMES and time.perf_counter() > deadline + SECONDS:
                break
    return tuple(
        Timing(name, fmean(python[name]), fmean(native[name]) if native[name] else None)
        for name in sorted(python, key=lambda name: -fmean(python[name]))
    )


def _positions(game: Any, rng: random.Random, deadline: float) -> list[Any]:
    """The finished ones first."""
    ends: list[Any] = []
    others: list[Any] = []
    for _ in range(GAMES):
        position = game
        while (moves := hooks.legal_moves(position)) and len(others) < PLIES * (len(ends) + 1):
            others.append(position)
            (position := hooks.copy_of(position)).play(rng.choice(moves))
            if time.perf_counter() > deadline:
                break
        ends += [] if hooks.legal_moves(position) else [position]
    return ends + rng.sample(others, min(len(others), POSITIONS))


def _seconds(position: Any, call: Callable[[Any], object]) -> float:
    times = []
    for _ in range(3):
        copy = hooks.copy_of(position)
        start = time.perf_counter()
        call(copy)
        times.append(time.perf_counter() - start)
    return min(times)


def _calls(position: Any, rules: NativeRules | None, rng: random.Random) -> Iterator[_Call]:
    moves = hooks.legal_moves(position)
    yield "is_over", lambda game: game.is_over(), "turn", (), 1
    if not moves:
        yield "payoff", lambda game: game.payoff(0), "payoff", (0,), 1
        return
    if hooks.is_simultaneous(position):
        yield from _joint_calls(rng.choice(moves))
        return
    move = rng.choice(moves)
    code = (rules.code_of(move) or 0) if rules else 0
    yield "moves", lambda game: hooks.drain(game, "moves"), "moves", (0,), 1
    yield "play", lambda game: game.play(move), "play", (code,), 1
    yield "copy", hooks.copy_of, "", (), 1
    yield "position_key", lambda game: game.position_key(), "key", (), 1
    is_chance = hooks.turn_of(position) == CHANCE
    for hook, (method, form, _) in OPTIONAL.items():
        applies = is_chance == (method == "chance_weight") and form is not Form.HIGHEST
        if applies and hooks.defines(position, method):
            yield _optional(method, form, hook, moves, move, code)


def _joint_calls(move: Any) -> Iterator[_Call]:
    yield "outplay_moves_of", lambda game: hooks.choices_of(game, 0), "moves_of", (0, 0), 1
    yield "play", lambda game: game.play(move), "", (), 1
    yield "copy", hooks.copy_of, "", (), 1


def _optional(method: str, form: Form, hook: str, moves: list[Any], move: Any, code: int) -> _Call:
    if form in (Form.RATING, Form.PAIR_RATING):
        rate_all = lambda game: list(map(getattr(game, method), moves))  # noqa: E731
        return method, rate_all, hook, (0, len(moves)), len(moves)
    if form is Form.LIST:
        return method, lambda game: hooks.drain(game, method), hook, (0,), 1
    takes_move = form in (Form.MOVE_TRUTH, Form.MOVE_INDEX)
    given = (move,) if takes_move else (0,) * form.arguments
    return method, lambda game: getattr(game, method)(*given), hook, (code * takes_move,), 1
