"""Plays seeded random games with new native rules and with Python, and compares each answer.

It then goes through those games again, and tries every move of each position.
"""

import contextlib
import ctypes
import random
import time
from collections import Counter
from itertools import product
from typing import Any

from outplay.compiler.fallback.callbacks import CallbackRules
from outplay.compiler.hooks.program import NativeRules, Program
from outplay.compiler.reading import source
from outplay.compiler.types.packing import Misfit
from outplay.compiler.unsupported import Unsupported
from outplay.contract.guards import quiet
from outplay.contract.hidden import declaration
from outplay.contract.hooks import CHANCE, EVERYONE, MAX_PLAYERS
from outplay.native.forms import FLOAT_HOOKS, FORMS, OPTIONAL, Form
from outplay.native.rules import NO_VIEWER, OVER, POOL

GAMES = 12
PLIES = 300
SECONDS = 0.25
SHARE_OF_GAMES = 0.6
"""Of that time. The rest is for the moves that the games passed by."""
LEAST_PLIES = 40
"""So many of either sort are compared however slow the rules or the machine are."""

_METHODS = {"moves_of": "outplay_moves_of", "deal": "outplay_hidden"}
_SIGNATURES = {
    is_float: ctypes.CFUNCTYPE(result, ctypes.c_void_p, *[ctypes.c_int64] * 3)
    for is_float, result in ((False, ctypes.c_int64), (True, ctypes.c_double))
}


class Fault(Exception):
    """A check failed in compiled rules, where Python went on."""

    def __init__(self, code: int, hook: str) -> None:
        super().__init__(code)
        self.code, self.hook = code, hook


class _RulesRaised(Exception):
    """The rules have a bug here. It is for a search to report, if one ever comes this way."""


@quiet.silenced()
def compare(game: Any, program: Program, in_any_order: bool = False) -> None:
    """Raises `Fault`, or `Unsupported` if the answers differ."""
    referee, start = _Referee(game, program, in_any_order), time.perf_counter()
    for tries_all, share in ((False, SHARE_OF_GAMES), (True, 1)):
        referee.begin_round(start + share * SECONDS)
        for seed in range(GAMES):
            with contextlib.suppress(_RulesRaised):
                referee.play_game(seed, tries_all)
            if referee.is_late():
                break


def _applies(hook: str, turn: int) -> bool:
    """Whether a search may call this hook when it is this player's turn, or chance's."""
    if turn == CHANCE:
        return hook in ("weigh_chance", "describe", "evaluate", "lowest_value", "highest_value")
    return hook != "weigh_chance"


class _Referee:
    def __init__(self, game: Any, program: Program, in_any_order: bool) -> None:
        self.game = game
        self._in_any_order = in_any_order
        self.program = program
        self.native = NativeRules(game, program)
        self.python = CallbackRules(game)
        self._secrets = declaration.secrets_of(game)
        for side in (self.native, self.python) if self._secrets else ():
            side.hide(game, self._secrets)
        self._tried: set[tuple[int, ...]] = set()
        """The lines after which every move has been tried."""

    def begin_round(self, deadline: float) -> None:
        self._plies, self._deadline = 0, deadline

    def is_late(self) -> bool:
        return self._plies >= LEAST_PLIES and time.perf_counter() > self._deadline

    def play_game(self, seed: int, tries_all: bool) -> None:
        rng = random.Random(seed)
        line: tuple[int, ...] = ()
        for side in (self.native, self.python):
            side.set_root(self.game)
        if self._secrets:
            self._compare_deals(rng)
        for ply in range(bool(self._secrets), PLIES):
            if (turn := self._compare_turn(ply)) == OVER or self.is_late():
                return
            for viewer in (NO_VIEWER, max(turn, 0)) if self._secrets else ():
                self._both("view", ply, (viewer,), (viewer,))
            if turn == EVERYONE:
                line += self._play_all(ply, rng)
                continue
            moves = self._listed("moves", ply)
            choice = rng.randrange(len(moves))
            if not tries_all:
                self._compare_unfinished(ply, turn, moves, moves[choice])
            elif line not in self._tried:
                self._tried.add(line)
                self._try_each(ply, turn, random.Random(ply).sample(moves, len(moves)))
            self._play(ply, moves[choice])
            line += (choice,)

    def _compare_deals(self, rng: random.Random) -> None:
        """It leaves at ply 1 a position that one of the players takes to be possible."""
        ours, theirs = sides = self.native.rules, self.python.rules
        theirs.luck_state, viewer = rng.getrandbits(63), rng.randrange(ours.num_players)
        slots = range(self._same("deal", 0, NO_VIEWER))
        holders = theirs.holders[: len(slots)]
        self._require(ours.holders[: len(slots)] == holders, "outplay_hidden")
        shuffled = sorted(slots, key=lambda slot: (holders[slot] // POOL, rng.random()))
        for arrangement, asker in ((shuffled, NO_VIEWER), (slots, viewer)):
            for rules, (slot, origin) in product(sides, enumerate(arrangement)):
                rules.arrangement[slot], rules.allowed[slot] = origin, 0
            self._same("deal", 0, asker)
            self._require_same_position(1, "outplay_hidden")
        self._require(
            ours.allowed[: len(slots)] == theirs.allowed[: len(slots)], "outplay_could_hold"
        )
        if self._secrets.redeals:
            self._same("redeal", 1, viewer)
            self._require_same_position(1, "outplay_redeal")

    def _play_all(self, ply: int, rng: random.Random) -> tuple[int, ...]:
        picks = []
        for player in range(self.native.rules.num_players):
            choices = self._listed("moves_of", ply, player)
            picks.append(rng.randrange(len(choices)))
            for side in (self.native, self.python):
                code: Any = side.code_of(choices[picks[-1]])
                side.rules.choices[ply * MAX_PLAYERS + player] = code
        self._plies += 1
        self._same("play_all", ply, ply, 1)
        self._require_same_position(ply + 1, "play")
        return tuple(picks)

    def _try_each(self, ply: int, turn: int, moves: list[Any]) -> None:
        """With what a search asks of a move, and of the leaf that it leads to."""
        for move in moves:
            if self.is_late():
                return
            with contextlib.suppress(_RulesRaised):
                for hook in self._optional_hooks(turn):
                    if FORMS[hook] in (Form.MOVE_TRUTH, Form.MOVE_INDEX):
                        self._compare_hook(hook, ply, moves, move)
                self._play(ply, move)
                if (after := self._compare_turn(ply + 1)) not in (OVER, EVERYONE):
                    self._listed("moves", ply + 1)
                    if "evaluate" in self._optional_hooks(after):
                        self._compare_hook("evaluate", ply + 1, moves, move)

    def _compare_turn(self, ply: int) -> int:
        turn: int = self._same("turn", ply)
        for player in range(self.native.rules.num_players if turn == OVER else 0):
            self._same("payoff", ply, player)
        return turn

    def _optional_hooks(self, turn: int) -> list[str]:
        defined = (hook for hook, each in OPTIONAL.items() if getattr(self.native.rules, each.flag))
        return [hook for hook in defined if _applies(hook, turn)]

    def _compare_unfinished(self, ply: int, turn: int, moves: list[Any], move: Any) -> None:
        self._both("key", ply, (), ())
        for hook in self._optional_hooks(turn):
            self._compare_hook(hook, ply, moves, move)

    def _compare_hook(self, hook: str, ply: int, moves: list[Any], move: Any) -> None:
        sides = self.native, self.python
        match FORMS[hook]:
            case Form.LIST:
                self._listed(hook, ply)
            case Form.KEY:
                self._both(hook, ply, (), ())
            case Form.FEATURES:  # those of a set may come in any order
                count = self._same(hook, ply, ply % self.native.rules.num_players)
                ours, theirs = (sorted(side.rules.features[1 : count + 1]) for side in sides)
                self._require(ours == theirs, hook)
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

    def _listed(self, hook: str, ply: int, *more: int) -> list[Any]:
        count, position = self._same(hook, ply, 0, *more), self.python.positions[ply]
        moves = [
            self.python.decode(position, code) for code in self.python.rules.move_stack[:count]
        ]
        codes: list[Any] = list(map(self.native.code_of, moves))
        listed = self.native.rules.move_stack[:count]
        self._require(Counter(codes) == Counter(listed), hook)
        self._require(self._in_any_order or codes == listed, hook)
        if self._in_any_order:
            theirs = self.python.rules.move_stack
            rows = sorted(zip(codes, theirs[:count], moves, strict=True), key=lambda row: row[0])
            for at, row in enumerate(rows):
                self.native.rules.move_stack[at], theirs[at], moves[at] = row
        return moves

    def _play(self, ply: int, move: Any) -> None:
        self._plies += 1
        self._both("play", ply, (self.native.code_of(move),), (self.python.code_of(move),))
        self._require_same_position(ply + 1, "play")

    def _require_same_position(self, ply: int, hook: str) -> None:
        layout, found = self.program.layout, self.native.position_at(ply)
        try:
            expected = self.native.pack(self.python.positions[ply])
        except Misfit:
            self._require(False, hook)
        self._require(found == expected or layout.meaning(found) == layout.meaning(expected), hook)

    def _same(self, hook: str, ply: int, *arguments: int) -> Any:
        ours, theirs = self._both(hook, ply, arguments, arguments)
        self._require(ours == theirs, hook)
        return ours

    def _both(self, hook: str, ply: int, native: Any, python: Any) -> tuple[Any, Any]:
        """Python goes first: if the rules loop for ever, Ctrl-C can stop it there."""
        self.native.rules.luck_state = self.python.rules.luck_state
        try:
            theirs = getattr(self.python, hook)(ply, *python)
        except Exception:
            raise _RulesRaised from None
        rules = self.native.rules
        function = _SIGNATURES[hook in FLOAT_HOOKS](self.program.hooks[hook])
        ours = function(ctypes.addressof(rules), ply, *(*native, 0, 0)[:2])
        if rules.fault:
            raise Fault(rules.fault, hook)
        return ours, theirs

    def _require(self, agree: bool, hook: str) -> None:
        if not agree:
            hook = OPTIONAL[hook].method if hook in OPTIONAL else _METHODS.get(hook, hook)
            method = source.users_method(type(self.game), hook)
            raise Unsupported(
                f"{hook}, as its native code and Python gave different answers in a random game",
                "run `outplay check`, and if that finds no fault in the rules, please report this",
                source.place_of(method) if hasattr(method, "__code__") else None,
            )
