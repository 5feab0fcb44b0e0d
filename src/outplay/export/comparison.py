"""Plays the survey's games and some seeded searches with the exported code, beside Python."""

import copy
import math
import random
from typing import Any

from outplay.compiler.codegen.unit import Unit
from outplay.contract import hooks
from outplay.contract.hidden.worlds import redealt
from outplay.engine.standalone import manifest
from outplay.engine.standalone.json import text
from outplay.errors import CompileError, OutplayError
from outplay.export.data import json_text, plain
from outplay.export.hosts import Failure, Host
from outplay.export.lineup import Player
from outplay.export.rules import DRAWINGS, LABEL, VIEWS, Rules
from outplay.export.survey import Step, Survey

SEED = 1
STRIDE = 5
"""At every fifth step, the position is made anew from its fields."""
SEARCHED = 3
EXPLORED = 16
DRAWN_ENDS = 4
SIMULATIONS = 250
NODES = 2000
STRONGEST = 0.75
"""A stronger level takes long, and runs the same code."""


class CannotShow(Exception):
    """The export can do without this hook."""

    def __init__(self, hook: str, failure: Failure | None = None) -> None:
        super().__init__(str(failure or "its native code and Python gave different answers"))
        self.hook, self.failure = hook, failure


def compare(host: Host, rules: Rules, survey: Survey, players: list[Player]) -> None:
    """Raises `Failure` or `CannotShow` for what another translation may mend."""
    searched, explored = (set(map(id, survey.spread(n))) for n in (SEARCHED, EXPLORED))
    unit = rules.unit
    is_ordered = not unit.lists_in_any_order
    for number, game in enumerate(survey.games):
        host.ask("new_game", number)
        for ply, step in enumerate(game):
            position, is_sampled = step.position, ply % STRIDE == 1 or not step.choices
            if unit.secrets.draws:  # from other numbers than Python's
                host.set_position(unit, position)
            if is_sampled:
                _read_back(host, step)
            if id(position) in explored or (number < DRAWN_ENDS and not step.choices):
                _compare_showing(host, rules, step, is_ordered)
            _compare_step(host, step, is_ordered)
            if id(position) in explored:
                host.search("uct", False, SEED + ply, simulations=SIMULATIONS)
            for player in players if id(position) in searched else ():
                _compare_search(host, player, position, is_ordered and not unit.secrets)
            if unit.secrets and id(position) in explored:
                _require_no_peeking(host, unit, position)
            if step.choices:
                host.give("play", plain(step.move))


def _require(agree: bool, what: str, position: Any) -> None:
    if not agree:
        raise CompileError(
            f"The export of {type(position).__name__} and Python differ in {what}, so nothing was "
            "written. Run `outplay check`, and if that finds no fault in the rules, please report "
            f"this. The position:\n{position}"
        )


def _require_no_peeking(host: Host, unit: Unit, position: Any) -> None:
    """The true position comes last, and so is left in place."""
    viewer, results = max(hooks.turn_of(position), 0), []
    for world in (redealt(position, viewer, random.Random(SEED)), position):
        host.set_position(unit, world)
        results.append(host.search("uct", False, SEED, simulations=SIMULATIONS) | {"seconds": 0})
    _require(results[0] == results[1], "two deals that a player cannot tell apart", position)


def _read_back(host: Host, step: Step) -> None:
    fields = host.json("fields")
    host.give("from_fields", fields)
    _require(
        host.json("fields") == fields, "a position that is made from its fields", step.position
    )


def _compare_step(host: Host, step: Step, is_ordered: bool) -> None:
    position = step.position
    _require(host.number("is_over") == (not step.choices), "whether the game is over", position)
    for player in range(0 if step.choices else position.num_players):
        is_close = math.isclose(host.payoff(player), position.payoff(player), abs_tol=1e-12)
        _require(is_close, "a payoff", position)
    for player, moves in enumerate(step.choices):
        _require(host.number("turn") == (turn := hooks.turn_of(position)), "the turn", position)
        ours, theirs = host.json("moves_of", max(turn, player)), plain(moves)
        if not is_ordered:
            ours, theirs = (sorted(each, key=json_text) for each in (ours, theirs))
        _require(ours == theirs, "the legal moves", position)
        if len(set(map(type, moves))) > 1:
            _require_distinct(moves)


def _require_distinct(moves: list[Any]) -> None:
    known: dict[str, Any] = {}
    for move in moves:
        first = known.setdefault(name := json_text(plain(move)), move)
        if type(first) is not type(move) and first != move:
            raise CompileError(
                f"The moves {first!r} and {move!r} are both {name} in JSON, so an export cannot "
                "tell them apart. Give them different names."
            )


def _compare_showing(host: Host, rules: Rules, step: Step, is_ordered: bool) -> None:
    position = hooks.copy_of(step.position)
    viewer = max(hooks.turn_of(position), 0) if step.choices else 0
    for hook in rules.wishes.showing:
        if hook in VIEWS and not step.choices:
            continue
        try:
            ours = host.json("labels", 0) if hook == LABEL else host.json(DRAWINGS[hook], viewer)
        except Failure as failure:
            raise CannotShow(hook, failure) from None
        if hook == LABEL:
            theirs = plain(
                [position.format_move(move) for moves in step.choices[:1] for move in moves]
            )
        else:
            given = [viewer] if hook in VIEWS else []
            theirs = plain(getattr(position, hook)(*given), marks_dicts=True)
        if _unordered(ours) != _unordered(theirs) or (
            is_ordered and hook == LABEL and ours != theirs
        ):
            raise CannotShow(hook)


def _unordered(value: Any) -> Any:
    """What comes from a set may be in any order."""
    if isinstance(value, dict):
        return {key: _unordered(item) for key, item in value.items()}
    if isinstance(value, list):
        return sorted(map(_unordered, value), key=repr)
    return float(value) if isinstance(value, int) else value


def _limits(player: Player) -> dict[str, int] | None:
    """None for a search that would not give the same answer twice."""
    bot = player.bot
    if not player.is_level:
        if player.kind == manifest.RANDOM:
            return None
        return {"simulations": SIMULATIONS} if player.kind == manifest.SAMPLE else {"nodes": NODES}
    if player.kind == manifest.RANDOM:
        return {} if player.shortlist else None
    if player.kind == manifest.LEVEL:
        return {} if bot.strength <= STRONGEST else None
    is_counted = any(getattr(bot, name, None) for name in ("depth", "nodes", "simulations"))
    return {} if is_counted and bot.seconds is None and getattr(bot, "threads", 1) == 1 else None


def _compare_search(host: Host, player: Player, position: Any, is_repeatable: bool) -> None:
    if (limits := _limits(player)) is None:
        return
    bot = copy.copy(player.original)
    vars(bot).update(limits, seed=SEED)
    try:
        is_joint = hooks.turn_of(position) == hooks.EVERYONE
        theirs = (
            bot.search(position, **({"player": 0} if is_joint else {})) if is_repeatable else None
        )
    except OutplayError:
        theirs = None
    try:
        ours = host.search(player.name, player.is_level, SEED, **limits)
    except Failure as failure:
        is_refusal = failure.status == text.LIMIT or (
            failure.status == text.UNSUPPORTED and not theirs
        )
        if failure.is_too_long or not is_refusal:
            raise
        return
    # A search that met the export's lower limit of depth may go another way.
    if theirs and max(theirs.depth, ours["depth"]) < manifest.MAX_PLY // 4:
        what = f"the move of {player.name} with seed={SEED}"
        _require(ours["move"] == plain(theirs.move), what, position)
