"""Plays random games with compiled hooks and with the class itself, side by side.

It leaves out the compiler's own comparison, which would turn a wrong translation into a refusal.
"""

import copy
import ctypes
import random
import warnings
from collections import Counter, deque
from enum import Enum

from outplay.compiler.driver.translation import Translation
from outplay.compiler.hooks.program import EXPORTS, NativeRules, Program
from outplay.compiler.types.catalog import Instance, Record
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.traversal import within
from outplay.contract import hooks
from outplay.contract.values.fields import fields_of
from outplay.native import machine_code
from outplay.native.forms import FLOAT_HOOKS
from outplay.native.rules import OVER

MAX_PLIES = 30


class _Stopped(Exception):
    def __init__(self, check):
        self.check = check


class _BothFailed(Exception):
    pass


def compiled(game, wide=frozenset()):
    unit = Translation(game, wide).run()
    code = machine_code.build(machine_code.parse(str(unit.module)), EXPORTS)
    return Program.of(unit, code, ""), unit.lists_in_any_order


def outline(value, met, is_read=lambda kind, name: True):
    """Equal only for data that Python's rules could not tell apart, but by a number's class."""
    if isinstance(value, Enum | str | type) or value is None or callable(value):
        return type(value), value
    if hasattr(value, "tolist"):
        return repr(value.tolist())
    if isinstance(value, int | float):
        return value
    if isinstance(value, set | frozenset):
        return frozenset(Counter(outline(item, dict(met), is_read) for item in value).items())
    if isinstance(value, list | tuple | deque | dict):
        items = value.items() if isinstance(value, dict) else value
        return type(value), *(outline(item, met, is_read) for item in items)
    if id(value) in met:
        return "again", type(value)
    met = met | {id(value): None}
    own = sorted(each for each in fields_of(value).items() if is_read(type(value), each[0]))
    return type(value), *((name, outline(x, met, is_read)) for name, x in own)


class SideBySide:
    def __init__(self, game):
        self.game, self.calls = game, 0
        self.stops = []
        """The checks that failed where Python went on."""
        self.unsuited = 0
        """The positions that compiled rules reached, but would be compiled again for."""
        self._use(*compiled(game))

    def _use(self, program, in_any_order):
        self._arranged = Counter if in_any_order else list
        self.program, self._keys = program, {}
        self._native = NativeRules(self.game, program)

    def play_games(self, count):
        """Asserts the promise on each call of a hook."""
        seed = 0
        while seed < count:
            try:
                with warnings.catch_warnings(action="ignore"):
                    self._play_game(random.Random(seed))
            except _BothFailed:
                pass
            except _Stopped as stop:
                if not stop.check.widens <= self.program.wide:
                    self._native.close()
                    self._use(*compiled(self.game, self.program.wide | stop.check.widens))
                    continue
                self.stops.append(stop.check)
            seed += 1
        self._native.close()
        return self

    def _play_game(self, rng):
        position, self._ply, self._line = copy.deepcopy(self.game), 0, []
        self._native.set_root(position)
        while len(self._line) < MAX_PLIES:
            if self._same("turn", lambda: OVER if position.is_over() else position.turn) == OVER:
                self._compare_values("payoff", position)
                return
            if hooks.defines(position, "evaluate"):
                self._compare_values("evaluate", position)
            self._compare_key(position)
            move, code = rng.choice(self._moves(position))
            self._line.append(move)
            self._both("play", lambda: position.play(move), code)  # noqa: B023
            self._ply += 1
            self._compare_position(position)
            if not self.program.suits(hooks.copy_of(position)):
                self.unsuited += 1
            elif rng.random() < 0.2:  # as the next search would begin
                self._native.set_root(position)
                self._ply = 0

    def _compare_values(self, hook, position):
        for player in range(position.num_players):
            self._same(hook, lambda: float(getattr(position, hook)(player)), player)  # noqa: B023

    def _moves(self, position):
        count, moves = self._both("moves", lambda: list(position.moves()), 0)
        listed, codes = self._native.rules.move_stack[:count], [*map(self._native.code_of, moves)]
        self._require(self._arranged(listed) == self._arranged(codes), "moves", listed, moves)
        different = {outline(move, {}) for move in moves}
        self._require(len(set(codes)) >= len(different), "the codes of moves", codes, moves)
        return list(zip(moves, codes, strict=True))

    def _compare_key(self, position):
        if hooks.defines(position, "position_key"):
            key, meaning = self._both("key", lambda: outline(position.position_key(), {}))
        else:
            names = {name.partition(".")[0] for name in self.program.layout.offsets}
            names = sorted(names & fields_of(position).keys() - set(position.ignore_fields))
            values = [getattr(position, name) for name in names]
            key, meaning = self._both(
                "key", lambda: outline(values, {id(position): None}, self._is_read)
            )
        earlier = self._keys.setdefault(key, meaning)
        self._require(earlier == meaning, "one key for two positions", earlier, meaning)

    def _is_read(self, kind, name):
        """An attribute that no rule reads is no part of the position."""
        held = within(*(cell.type for cell in self.program.layout.cells.values()))
        forms = [each for each in held if isinstance(each, Instance | Record) and each.kind is kind]
        names = [getattr(each, "names", None) or getattr(each, "cells", ()) for each in forms]
        names += [[path.rpartition(".")[2] for path in self.program.layout.cells if "." in path]]
        return any(name in each for each in names)

    def _compare_position(self, position):
        layout = self.program.layout
        ours = layout.meaning(self._native.position_at(self._ply))
        try:
            theirs = layout.meaning(layout.pack(position))
        except Misfit:
            theirs = "what fits no such layout"
        self._require(ours == theirs, "the position", ours, (theirs, fields_of(position)))

    def _same(self, hook, in_python, argument=0):
        ours, theirs = self._both(hook, in_python, argument)
        self._require(ours == theirs, hook, ours, theirs)
        return ours

    def _both(self, hook, in_python, argument=0):
        theirs, error, rules = None, None, self._native.rules
        try:
            theirs = in_python()
        except Exception as raised:
            error = raised
        result = ctypes.c_double if hook in FLOAT_HOOKS else ctypes.c_int64
        function = ctypes.CFUNCTYPE(result, *[ctypes.c_int64] * 4)(self.program.hooks[hook])
        rules.fault = rules.stop = 0
        ours = function(ctypes.addressof(rules), self._ply, argument, 0)
        self.calls += 1
        if rules.fault:
            raise _BothFailed if error else _Stopped(self.program.checks[rules.fault])
        self._require(not error, hook, ours, error)
        return ours, theirs

    def _require(self, agree, what, ours, theirs):
        assert agree, f"{what}, after {self._line}: native code gave {ours!r}, Python {theirs!r}"
