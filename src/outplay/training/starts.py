"""One thread's stock of fresh deals, among which the engine chooses for each game."""

from typing import Any

import numpy as np

from outplay.compiler.codegen.heap import ROOM
from outplay.compiler.hooks.program import NativeRules
from outplay.engine.network.self_play import Patch
from outplay.native.memory import shared_array, small_array
from outplay.native.structs import Array

STOCK = 4096


class Starts:
    def __init__(self, binding: NativeRules) -> None:
        self._binding, self._added = binding, 0
        self.patches = small_array(Array[Patch], count=STOCK)
        self.games: dict[int, Any] = {}

    def add(self, game: Any) -> bool:
        """In place of the oldest, once there is no more room. False if it needs other rules."""
        program, rules = self._binding.program, self._binding.rules
        if program.layout.history or not program.suits(game):
            return False
        packed, place = self._binding.pack(game), self._added % STOCK
        copies = {
            rules.positions: packed.fixed,
            rules.scratch + ROOM.saved: packed.arena,
            rules.scratch + ROOM.loaded: bytes(ROOM.sparse - ROOM.loaded),
        }
        patches = [
            Patch(target, shared_array(int, np.frombuffer(data, np.int64).copy()), len(data) // 8)
            for target, data in copies.items()
        ]
        self.patches[place], self.games[place] = small_array(Patch, patches), game
        self._added += 1
        return True
