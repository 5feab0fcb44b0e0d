"""Plays seeded random games with new native rules and with Python, and compares each answer."""

import contextlib
import ctypes
import random
import time
from typing import Any

from outplay.compiler.fallback.callbacks import CallbackRules
from outplay.compiler.hooks.program import NativeRules, Program
from outplay.compiler.reading import source
from outplay.compiler.types.packing import Misfit
from outplay.compiler.unsupported import Unsupported
from outplay.contract.hooks import CHANCE
from outplay.native.forms import FLOAT_HOOKS, FORMS, OPTIONAL, Form
from outplay.native.rules import OVER

GAMES = 12
PLIES = 300
SECONDS = 0.25
LEAST_PLIES = 40
"""So many are compared however slow the rules or the machine are."""

_SIGNATURES = {
    is_float: ctypes.CFUNCTYPE(result, ctypes.c_void_p, *[ctypes.c_int64] * 3)
    for is_float, result in ((False, ctypes.c_int64), (True, ctypes.c_double))
}


class Fault(Exception):
    """A check failed in compiled rules, where Python went on."""

    def __init__(self, code: int) -> None:
        super().__init__(code)
        self.code = code


class _RulesRaised(Exception):
    """The rules have a bug here. It is for a search to report, if one ever comes this way."""


def compare(game: Any, program: Program) -> None:
    """Raises `Fault`, or `Unsupported` if the answers differ."""
    referee = _Referee(game, program)
    for seed in range(GAMES):
        with contextlib.suppress(_RulesRaised):
            referee.play_game(seed)
        if referee.is_late():
            break


def _applies(hook: str, turn: int) -> bool:
    """Whether a search may call this hook when it is this player's turn, or chance's."""
    if turn == CHANCE:
        return hook in ("weigh_chance", "evaluate", "lowest_value", "highest_value")
    return hook != "weigh_chance"


class _Referee:
    def __init__(self, game: Any, program: Program) -> None:
        self.game = game
        self.program = program
        self.native = NativeRules(game, program)
        self.python = CallbackRules(game)
        self._plies = 0
        self._deadline = time.perf_counter() + SECONDS

    def is_late(self) -> bool:
        return self._plies >= LEAST_PLIES and time.perf_counter() > self._deadline

    def play_game(self, seed: int) -> None:
        rng, rules = random.Random(seed), self.native.rules
        for side in (self.native, self.python):
            side.set_root(self.game)
        for ply in range(PLIES):
            if (turn := self._same("turn", ply)) == OVER:
                for player in range(rules.num_players):
                    self._same("payoff", ply, player)
                return
            moves = self._listed("moves", ply)
            move = rng.choice(moves)
            self._compare_unfinished(ply, turn, moves, move)
            self._play(ply, move)
            self._plies += 1
            if self.is_late():
                return

    def _compare_unfinished(self, ply: int, turn: int, moves: list[Any], move: Any) -> None:
        self._both("key", ply, (), ())
        for hook, optional in OPTIONAL.items():
            if getattr(self.native.rules, optional.flag) and _applies(hook, turn):
                self._compare_hook(hook, ply, moves, move)

    def _compare_hook(self, hook: str, ply: int, moves: list[Any], move: Any) -> None:
        sides = self.native, self.python
        match FORMS[hook]:
            case Form.LIST:
                self._listed(hook, ply)
            case Form.KEY:
                self._both(hook, ply, (), ())
            case Form.TRUTH:
                self._same(hook, ply)
            case Form.SKIP:
                if self._same(hook, ply):
                    self._require_same_position(ply + 1, hook)
            case Form.MOVE_TRUTH | Form.MOVE_INDEX:
                ours, theirs = self._both(hook, ply, *((side.code_of(move),) for side in sides))
                self._require(ours == theirs, hook)
            case Form.RATING | Form.PAIR_RATING:
                self._listed("moves", ply)
                self._both(hook, ply, (0, len(moves)), (0, len(moves)))
                for name in ("priorities", "prior_visits")[: 1 + (hook == "priors")]:
                    ours, theirs = (getattr(side.rules, name)[: len(moves)] for side in sides)
                    self._require(ours == theirs, hook)
            case _:
                for player in range(self.native.rules.num_players):
                    self._same(hook, ply, player)

    def _listed(self, hook: str, ply: int) -> list[Any]:
        count, position = self._same(hook, ply, 0), self.python.positions[ply]
        moves = [
            self.python.decode(position, code) for code in self.python.rules.move_stack[:count]
        ]
        self._require(
            list(map(self.native.code_of, moves)) == self.native.rules.move_stack[:count], hook
        )
        return moves

    def _play(self, ply: int, move: Any) -> None:
        self._both("play", ply, (self.native.code_of(move),), (self.python.code_of(move),))
        self._require_same_position(ply + 1, "play")

    def _require_same_position(self, ply: int, hook: str) -> None:
        layout, found = self.program.layout, self.native.position_at(ply)
        try:
            expected = layout.pack(self.python.positions[ply])
        except Misfit:
            self._require(False, hook)
        self._require(found == expected or layout.meaning(found) == layout.meaning(expected), hook)

    def _same(self, hook: str, ply: int, *arguments: int) -> Any:
        ours, theirs = self._both(hook, ply, arguments, arguments)
        self._require(ours == theirs, hook)
        return ours

    def _both(self, hook: str, ply: int, native: Any, python: Any) -> tuple[Any, Any]:
        """Python goes first: if the rules loop for ever, Ctrl-C can stop it there."""
        try:
            theirs = getattr(self.python, hook)(ply, *python)
        except Exception:
            raise _RulesRaised from None
        rules = self.native.rules
        function = _SIGNATURES[hook in FLOAT_HOOKS](self.program.hooks[hook])
        ours = function(ctypes.addressof(rules), ply, *(*native, 0, 0)[:2])
        if rules.fault:
            raise Fault(rules.fault)
        return ours, theirs

    def _require(self, agree: bool, hook: str) -> None:
        if not agree:
            hook = OPTIONAL[hook].method if hook in OPTIONAL else hook
            method = source.look_up_member(type(self.game).__mro__, hook)
            raise Unsupported(
                f"{hook}, as its native code and Python gave different answers in a random game",
                "run `outplay check`, and if that finds no fault in the rules, please report this",
                source.place_of(method) if hasattr(method, "__code__") else None,
            )
