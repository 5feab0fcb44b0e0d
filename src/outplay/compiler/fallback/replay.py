"""After a check has failed in compiled rules: the same call again, in Python."""

from itertools import groupby
from typing import Any

from outplay.compiler.fallback.callbacks import CallbackRules
from outplay.compiler.hooks.program import NativeRules
from outplay.contract import hooks
from outplay.contract.hidden import declaration
from outplay.contract.hooks import CHANCE, EVERYONE, MAX_PLAYERS
from outplay.errors import RulesError
from outplay.native.forms import FLOAT_HOOKS, FORMS, HOOKS, Form
from outplay.native.random import MASK, Random
from outplay.native.rules import DEAL, JOINT_MOVE, NO_VIEWER, NULL_MOVE, OVER

_MARKS = {mark: mark for mark in (NULL_MOVE, JOINT_MOVE)}


def replay(game: Any, binding: NativeRules) -> None:
    """Raises whatever Python raises there. If it returns, the rules themselves are sound."""
    rules = binding.rules
    python, hook = CallbackRules(game), HOOKS[rules.fault_hook]
    trail, start = rules.trail[: rules.fault_ply], game
    if is_dealt := trail[:1] == [DEAL]:
        start = _dealt(game, rules, python, rules.fault_argument if hook == "deal" else NO_VIEWER)
    position = _position_after(start, binding, trail, first=int(is_dealt))
    if position is None or FORMS[hook] in (Form.DEAL, Form.VIEWER):
        return
    python.set_root(position)
    form, call = FORMS[hook], getattr(python, hook)
    if hook in FLOAT_HOOKS or form is Form.FEATURES:
        call(0, rules.fault_argument)
    elif form is Form.KEY:
        call(0)
    elif (turn := python.turn(0)) == OVER or hook in ("play", "play_all", "null_move", "turn"):
        return
    elif turn == EVERYONE:
        hooks.legal_moves(position)
    elif form is Form.TRUTH:
        call(0)
    elif form is Form.LIST:
        call(0, 0)
    elif form in (Form.RATING, Form.PAIR_RATING):
        call(0, 0, python.moves(0, 0))
    elif form in (Form.MOVE_TRUTH, Form.MOVE_INDEX):
        for code in python.rules.move_stack[: python.moves(0, 0)]:
            call(0, code)
    elif python.moves(0, 0) and turn != CHANCE and hooks.defines(game, "playout_move"):
        position.playout_move(Random(rules.fault_argument & MASK))


def _dealt(game: Any, rules: Any, python: CallbackRules, asker: int) -> Any:
    python.hide(game, declaration.secrets_of(game))
    python.set_root(game)
    for slot in range(python.deal(0, NO_VIEWER)):
        python.rules.arrangement[slot] = rules.arrangement[slot]
    python.rules.luck_state = rules.first_luck_state
    python.deal(0, asker)
    for viewer in rules.redealt_for[: rules.redeals]:
        python.redeal(1, viewer)
    return python.positions[1]


def _position_after(game: Any, binding: NativeRules, trail: list[int], first: int) -> Any:
    """None if Python's rules do not allow these moves."""
    position = game
    for mark, run in groupby(range(first, len(trail)), lambda at: _MARKS.get(trail[at])):
        places = list(run)
        codes = [] if mark else [trail[at] for at in places]
        moves, position = binding.follow(position, codes)
        for at in places if mark else ():
            if mark == NULL_MOVE:
                position.outplay_null_move()
            elif not _play_all(position, binding, at):
                return None
        if len(moves) < len(codes):
            if not binding.rules.playout_length or not hooks.defines(game, "playout_move"):
                return None
            raise RulesError(f"{type(game).__name__}.playout_move() gave a move that is not legal.")
    return hooks.copy_of(position)


def _play_all(position: Any, binding: NativeRules, place: int) -> bool:
    move = []
    for player in range(position.num_players):
        code = binding.rules.choices[place * MAX_PLAYERS + player]
        move += [x for x in hooks.legal_moves(position, player) if binding.code_of(x) == code][:1]
    if is_legal := len(move) == position.num_players:
        position.play(tuple(move))
    return bool(is_legal)
