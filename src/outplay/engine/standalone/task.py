"""One search: its position, its clock, its memory, and what kind of game this is.

It follows `bots/task.py` and `bots/probing.py`.
"""

import ctypes
from collections.abc import Callable

from outplay.contract.hooks import CHANCE, MAX_PLAYERS
from outplay.engine.core.evaluator import Evaluator
from outplay.engine.core.limits import Limits
from outplay.engine.core.payoffs import Endings
from outplay.engine.network.evaluator import NetworkEvaluator
from outplay.engine.probe import Probe
from outplay.engine.standalone import seeds
from outplay.engine.standalone.findings import Findings
from outplay.engine.standalone.json.writer import Writer
from outplay.engine.standalone.manifest import NETWORK, PROBE, REPORT, Manifest
from outplay.engine.standalone.memory import WORD, Memory, words_at
from outplay.engine.standalone.position import Position
from outplay.native.rules import STOPPED, Rules
from outplay.native.structs import (
    Address,
    Array,
    Struct,
    address_of,
    copy_struct,
    native,
    pointer_to,
    struct,
)
from outplay.native.vectors import as_number

PROBE_BYTES = ctypes.sizeof(Probe)
FIRST_REPORT = 0.002
REPORT_GROWTH = 1.1


@native
def probe_at(address: int) -> Probe:
    return pointer_to(address)


@native
def network_at(address: int) -> NetworkEvaluator:
    return pointer_to(address)


@native
def entry_at(address: int) -> Callable[[Address], Address]:
    return pointer_to(address)


@native
def listener_at(address: int) -> Callable[[int, int], int]:
    return pointer_to(address)


@struct
class Task(Struct):
    manifest: Manifest
    game: Array[Position]
    memory: Array[Memory]
    writer: Array[Writer]
    limits: Array[Limits]
    findings: Findings
    turn: int
    player: int
    seed: int
    is_watched: bool
    next_report: float
    bottom: int
    """Each phase of the search has all the memory from here on."""
    fault: int

    has_network: bool
    has_chance: bool
    endings: Endings
    has_signature: bool
    signature: int

    def is_rivalry(self) -> bool:
        return self.game[0].rules.num_players == 2 and not self.endings.sum_varies()

    def is_duel(self) -> bool:
        return self.is_rivalry() and not self.has_chance

    def has_estimates(self) -> bool:
        game = self.game[0]
        return game.program.prefers_tree if self.has_network else game.rules.has_evaluate

    def lend_network(self, evaluator: Evaluator, rules: Rules, is_duel: bool) -> None:
        if self.has_network:
            game = self.game[0]
            network = network_at(game.network)
            network.inputs.rules, network.is_ready = pointer_to(as_number(address_of(rules))), False
            network.is_in_own_units = is_duel and network.evaluate_gain != 0
            evaluator.is_present = evaluator.is_learned = True
            evaluator.function = pointer_to(game.function(NETWORK))
            evaluator.context = pointer_to(game.network)

    def has(self, search: int) -> bool:
        return self.game[0].function(search) != 0

    def begin_phase(self, size: int) -> int:
        """The address of a new search of this size."""
        self.game[0].restore()
        self.memory[0].top, self.fault = self.bottom, 0
        return self.memory[0].zeros(size)

    def zeros(self, count: int, size: int) -> int:
        return self.memory[0].zeros(count * size)

    def array(self, count: int, size: int) -> int:
        return self.memory[0].take(count * size)

    def call(self, search: int, address: int, rules: Rules) -> None:
        rules.stop = rules.fault = 0
        entry_at(self.game[0].function(search))(pointer_to(address))
        self.fault = rules.fault if rules.fault > STOPPED else 0

    def report(self) -> None:
        """Hand the result so far to the host, unless it has had one just now."""
        game, text, now = self.game[0], self.writer[0].text[0], self.limits[0].elapsed()
        if now >= self.next_report:
            self.next_report = FIRST_REPORT + REPORT_GROWTH * now
            self.findings.write(game, self.writer[0], 1, now)
            if text.top < text.end and not game.rules.fault:
                listener_at(game.function(REPORT))(text.start, text.top - text.start)
            text.top = text.start

    def first_state(self, seed: int, stream: int) -> int:
        constants = words_at(self.game[0].data + self.manifest.hash_constants)
        return seeds.first_state(self.writer[0].text[0], self.memory[0], constants, seed, stream)

    def guess_kind(self) -> None:
        self.has_chance = self.turn == CHANCE or self.game[0].program.declares_chance
        self.endings.count, self.has_signature = 0, False

    def play_games(self, games: int) -> Probe:
        address = self.begin_phase(PROBE_BYTES)
        probe = probe_at(address)
        copy_struct(probe.rules, self.game[0].rules)
        probe.games, probe.payoffs = games, pointer_to(self.zeros(MAX_PLAYERS, WORD))
        probe.rules.random_state = self.manifest.probe_state
        self.call(PROBE, address, probe.rules)
        self.has_signature, self.signature = True, probe.signature
        return probe

    def probe(self, games: int) -> None:
        probe = self.play_games(games)
        self.has_chance |= probe.rules.met_chance
        copy_struct(self.endings, probe.endings)

    def state_for_position(self) -> int:
        if not self.has_signature:
            self.play_games(self.manifest.probe_games)
        return self.first_state(self.seed, self.signature)
