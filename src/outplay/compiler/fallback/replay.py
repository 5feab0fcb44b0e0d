"""After a check has failed in compiled rules: the same call again, in Python."""

from itertools import groupby
from typing import Any

from outplay.compiler.fallback.callbacks import CallbackRules
from outplay.compiler.hooks.program import NativeRules
from outplay.contract import hooks
from outplay.contract.hooks import CHANCE
from outplay.errors import RulesError
from outplay.native.forms import FLOAT_HOOKS, FORMS, HOOKS, Form
from outplay.native.random import MASK, Random
from outplay.native.rules import NULL_MOVE, OVER


def replay(game: Any, binding: NativeRules) -> None:
    """Raises whatever Python raises there. If it returns, the rules themselves are sound."""
    rules = binding.rules
    position = _position_after(game, binding, rules.trail[: rules.fault_ply])
    if position is None:
        return
    python = CallbackRules(position)
    python.set_root(position)
    hook = HOOKS[rules.fault_hook]
    form, call = FORMS[hook], getattr(python, hook)
    if hook in FLOAT_HOOKS:
        call(0, rules.fault_argument)
    elif form is Form.KEY:
        call(0)
    elif (turn := python.turn(0)) == OVER or hook in ("play", "null_move", "turn"):
        return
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


def _position_after(game: Any, binding: NativeRules, trail: list[int]) -> Any:
    """None if Python's rules do not allow these moves."""
    position = game
    for is_null, run in groupby(trail, lambda code: code == NULL_MOVE):
        codes = list(run)
        moves, position = binding.follow(position, [] if is_null else codes)
        if is_null:
            for _ in codes:
                position.outplay_null_move()
        elif len(moves) < len(codes):
            if not binding.rules.playout_length or not hooks.defines(game, "playout_move"):
                return None
            raise RulesError(f"{type(game).__name__}.playout_move() gave a move that is not legal.")
    return hooks.copy_of(position)
