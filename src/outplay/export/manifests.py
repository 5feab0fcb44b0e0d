"""All that an export's native code is told of the game and its bots."""

import math
import os
import struct
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from outplay.bots import probing
from outplay.bots.built_in import auto, levels
from outplay.bots.searchers.plan import USUAL_SAMPLES
from outplay.bots.searchers.two_players import (
    LOGARITHMS,
    SelectiveSearcher,
    SolverSearcher,
    margin_for,
)
from outplay.compiler.codegen.unit import Check, Unit
from outplay.compiler.driver.payoff_range import PayoffRange, payoff_range
from outplay.compiler.types.packing import Misfit
from outplay.compiler.types.position import settings
from outplay.contract import hooks
from outplay.contract.hidden import declaration
from outplay.contract.hidden.declaration import MAX_ITEMS
from outplay.engine.standalone import depth_first, information_sets, manifest, session
from outplay.engine.standalone.manifest import HISTORY_ROOM, MAX_PLY, NONE
from outplay.engine.standalone.position import POSITION_BYTES, Position
from outplay.engine.standalone.seeds import ROUNDS, STATE_WORDS
from outplay.errors import CompileError
from outplay.export import fields, lineup, network
from outplay.export.data import Data, movable
from outplay.export.forms import FormTable
from outplay.export.rules import DESCRIBE, DRAWINGS, LABEL, Rules
from outplay.native import rules as abi
from outplay.native.forms import OPTIONAL
from outplay.networks.network import TREE

MOVE_ROOM = 12
"""The move stack holds so many of the longest lists that the rules may make."""
WORK_BYTES = 2**19
"""For the tokens of a request, with eight times the room for its text."""
USUAL_BYTES = 29 * 2**20
"""By default, for a game that searches and another that does not, as a page has them."""
LEAST_TABLE_BYTES = 12 * 2**20
STARTS_BYTES = 2**20
"""Once its deals have filled this, an export takes no more."""


class Program(NamedTuple):
    """The game's rules, or those of a model."""

    rules: Rules
    kind: probing.Kind
    samples: list[Any]
    """Positions of the game. For a model, each is paired with its model."""
    players: list[lineup.Player]
    starts: list[Any]


class Contents(NamedTuple):
    data: bytes
    manifest_at: int
    searches: list[int]
    text_room: int
    least_memory: int
    """For all but a search."""
    search_memory: int
    """The least for a search."""

    @property
    def usual_memory(self) -> int:
        return max(USUAL_BYTES - self.least_memory, self.search_memory + LEAST_TABLE_BYTES)


def contents(
    programs: list[Program], order: list[lineup.Player], text_room: int, pointer_size: int
) -> Contents:
    data, first_hook, described, bots = Data(), manifest.FIRST_HOOK, [], {}
    searches = {manifest.PERFT}
    for index, program in enumerate(programs):
        described.append(_describe(data, program, first_hook, is_model=index > 0))
        first_hook += len(program.rules.wishes.hooks)
        for player in program.players:
            searches.update(lineup.searches(player, program.rules.unit.game, program.kind))
            bots[player.name] = _bot(data, player, program.rules, index)
    whole = manifest.Manifest(
        pointer_size=pointer_size,
        text_room=text_room,
        programs=data.array(described),
        program_count=len(described),
        bots=data.array([bots[player.name] for player in order]),
        bot_count=len(order),
        level_names=data.text(_no_such("level", [x.name for x in order if x.is_level])),
        bot_names=data.text(_no_such("bot", [x.name for x in order if not x.is_level])),
        hash_constants=data.words(_hash_constants()),
        logarithms=data.add(LOGARITHMS) if manifest.SELECTIVE in searches else 0,
        solver_share=auto.SOLVER_SHARE,
        informed_solver_share=auto.INFORMED_SOLVER_SHARE,
        forced_move_share=auto.FORCED_MOVE_SHARE,
        simulations_a_move=levels.SIMULATIONS_A_MOVE,
        usual_samples=USUAL_SAMPLES,
        probe_games=probing.GAMES,
        probe_state=probing.RANDOM_STATE,
    )
    at = data.add(whole)
    tables = (abi.Rules.from_buffer_copy(data.bytes, each.rules) for each in described)
    own = sum(
        POSITION_BYTES + Position(*each).bytes_needed()
        for each in zip(tables, described, strict=True)
    )
    lists = max(each.most_moves for each in described) * 64
    least = _whole_pages(session.SESSION_BYTES + own + 9 * text_room + lists + WORK_BYTES)
    search = _whole_pages(max(each.search_bytes for each in described) + session.LEAST_TABLE)
    return Contents(bytes(data.bytes), at, sorted(searches), text_room, least, least + search)


def _whole_pages(size: int) -> int:
    return size + -size % 2**16


def _no_such(sort: str, names: list[str]) -> str:
    return f" is no {sort} of this export. It has {', '.join(names)}."


def _hash_constants() -> list[int]:
    """Of SHA-256: the first 32 bits of the fractions of the primes' square roots and cube roots."""
    primes = [n for n in range(2, 312) if all(n % d for d in range(2, n))]
    roots = [*map(math.sqrt, primes[:STATE_WORDS]), *map(math.cbrt, primes[:ROUNDS])]
    return [int(root % 1 * 2**32) for root in roots]


def _bot(data: Data, player: lineup.Player, rules: Rules, index: int) -> manifest.Bot:
    bot = lineup.as_native(player, rules.unit.game)
    bot.name, bot.program, bot.shortlist = data.text(player.name), index, NONE
    if player.shortlist:
        bot.shortlist = manifest.FIRST_SHORTLIST + rules.wishes.shortlists.index(player.shortlist)
    return bot


def message_of(check: Check) -> str:
    """It names no folder of this machine."""
    place = check.place and f"{os.path.basename(check.place.file)}, line {check.place.line}: "
    verb = "an export cannot run" if check.refusal else "the rules stopped at"
    return f"{place or ''}{verb} {check.what}."


def _describe(data: Data, program: Program, first_hook: int, is_model: bool) -> manifest.Program:
    unit, answers = program.rules.unit, program.rules.answers
    game, layout, room = unit.game, unit.layout, unit.room
    known = payoff_range(game) or PayoffRange(-math.inf, math.inf, False)
    declared = getattr(game, "has_chance", False)
    starts, secrets = [data.add(each) for each in _starts(unit, program.starts)], unit.secrets
    most_slots = MAX_ITEMS + 1 if secrets else 0
    is_open = declaration.is_open(game)
    move_room = max(MOVE_ROOM * room.moves, 2**13)
    table = abi.Rules(
        **{hook.flag: hooks.defines(game, hook.method) for hook in OPTIONAL.values()},
        num_players=game.num_players,
        has_moves_of=hooks.defines(game, "outplay_moves_of"),
        has_secrets=bool(secrets),
        has_redeal=secrets.redeals,
        has_could_hold=bool(secrets.pools) and hooks.defines(game, "outplay_could_hold"),
        max_ply=MAX_PLY,
        last_start=move_room - room.moves,
        history_room=HISTORY_ROOM,
    )
    of_fields = fields.of_model if is_model else fields.of_game
    trees = FormTable(data, False, marks_dicts=True)
    described = manifest.Program(
        rules=data.add(table),
        first_hook=first_hook,
        checks=data.words([data.text(message_of(check)) for check in unit.checks]),
        pool=data.add(unit.pool, 64),
        pool_size=len(unit.pool),
        settings_size=fields.settings_size(unit),
        size=layout.size,
        history_at=layout.offsets[layout.history] if layout.history else NONE,
        arena_at=layout.arena_header if layout.boxed else NONE,
        heap=room.heap,
        loaded=room.loaded,
        saved_arenas=room.saved,
        scratch_size=room.scratch if layout.boxed else room.saved,
        most_moves=room.moves,
        move_room=move_room,
        search_bytes=depth_first.bytes_needed(room.moves, move_room)
        if is_open
        else information_sets.bytes_needed(room.moves, move_room, len(secrets.pools), most_slots),
        starts=data.words(starts),
        start_count=len(starts),
        pools=len(secrets.pools),
        most_slots=most_slots,
        is_open=is_open,
        fields_form=of_fields(FormTable(data, True), unit, program.samples),
        move_form=trees.of(answers[DESCRIBE]),
        label_form=trees.of(answers[LABEL]) if LABEL in answers else 0,
        drawing_forms=data.words([trees.of(answers[x]) if x in answers else 0 for x in DRAWINGS]),
        lowest=known.lowest,
        highest=known.highest,
        has_plain_payoffs=known.is_plain,
        margin=hooks.futility_margin(game),
        declares_chance=bool(not callable(declared) and declared),
        counts_draws=probing.counts_draws(game),
        is_selective=SelectiveSearcher.suits(game),
        suits_solver=SolverSearcher.suits(game),
        has_history=hasattr(game, "outplay_history"),
        counts_past_the_end=bool(getattr(game, "outplay_perft_ignores_is_over", False)),
    )
    if learned := next((each.network for each in program.players if each.network), None):
        image, described.network_bytes = network.image(learned, unit)
        described.network, described.prefers_tree = data.add(image), learned.search == TREE
        described.learned_margin = margin_for(game, learned)
    return described


def saved(unit: Unit, game: Any, base: int) -> bytes:
    """As `Position.save` leaves it. Raises `Misfit` for a game that needs other rules."""
    pool, packed = bytearray(unit.pool), unit.layout.pack(game, base)
    for (_, at), value in zip(
        unit.settings.values(), settings.pack(unit.settings, game), strict=True
    ):
        pool[at : at + len(value)] = value
    whole = bytes(8) + pool[len(pool) - fields.settings_size(unit) :]
    whole += packed.fixed + packed.history + packed.arena
    return struct.pack("q", len(whole)) + whole


def _starts(unit: Unit, games: list[Any]) -> Iterator[bytes]:
    room = STARTS_BYTES
    for game in games:
        try:
            if not unit.assumptions.hold_for(game):
                raise Misfit("a constant")
            yield (start := movable(partial(saved, unit, game)))
        except Misfit as misfit:
            raise CompileError(
                f"The deals of {type(game).__name__} differ too much in {misfit.args[0]} for one "
                "export. Give the GAME a seed, to export one deal."
            ) from None
        if (room := room - len(start)) < 0:
            return
