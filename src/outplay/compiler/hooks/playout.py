"""Writes the hook that plays a game to its end, by lot or by the game's own policy."""

from typing import Protocol

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import choose
from outplay.compiler.hooks import arenas
from outplay.compiler.library.numeric.bitboards import random_below, random_fraction
from outplay.compiler.syntax.calling.game_calls import call_hook
from outplay.compiler.types.catalog import RNG, SIGNED, Int, Value
from outplay.compiler.types.llvm import F64, I8, I32, I64, IR, POINTER
from outplay.contract.hooks import CHANCE, EVERYONE, MAX_PLAYERS
from outplay.native.rules import JOINT_MOVE, OVER


class Jobs(Protocol):
    """The hooks that have been written, which a playout calls."""

    players: int
    has_joint_moves: bool

    def defines(self, hook: str) -> bool: ...

    def run(self, code: Code, hook: str, stack: IR, argument: IR, second: IR = None) -> IR: ...

    def pack(self, code: Code, move: Value) -> IR: ...

    def mover(self, code: Code) -> Value: ...


def write_playout(hooks: Jobs, code: Code, stack: IR, ply: IR, most_moves: IR) -> IR:
    builder, out, turn = code.builder, code.function.args[3], code.local(I64)
    trail = code.word_at(code.read(POINTER, code.rules_field("trail")), ply)
    movers = code.at(code.read(POINTER, code.rules_field("movers")), ply)
    # Without is_over, listing the moves also shows whether the game has ended.
    lists_first = not any(map(hooks.defines, ("is_over", "playout_move", "outplay_moves_of")))
    code.write(hooks.mover(code).ir, turn)

    def finish_if(has_ended: IR) -> None:
        with builder.if_then(has_ended, likely=False):
            code.write(I64(OVER), out)
            builder.ret(I32(0))

    def is_chance() -> IR:
        return builder.icmp_signed("==", code.read(I64, turn), I64(CHANCE))

    def by_lot() -> Value:
        count = hooks.run(code, "moves", stack, I64(0))
        if lists_first:
            finish_if(builder.icmp_signed("==", count, I64(0)))
            code.write(hooks.mover(code).ir, turn)
        code.only_if(is_chance(), lambda: code.write(I8(1), code.rules_field("met_chance")))
        if hooks.defines("chance_weight"):
            place = choose(
                code,
                is_chance(),
                lambda: _signed(_weighted_place(code, count)),
                lambda: _signed(random_below(code, count)),
            ).ir
        else:
            place = random_below(code, count)
        return _signed(code.read(I64, code.word_at(stack, place)))

    def by_policy() -> Value:
        seed = code.read(I64, code.rules_field("random_state"))
        top = code.top()
        code.write(seed, code.rules_field("fault_argument"))
        move = hooks.pack(code, call_hook(code, "playout_move", Value(RNG)))
        code.release(top)
        return _signed(move)

    def single() -> Value:
        has_policy = hooks.defines("playout_move")
        return choose(code, is_chance(), by_lot, by_policy) if has_policy else by_lot()

    def joint(place: IR) -> Value:
        choices = code.read(POINTER, code.rules_field("choices"))
        first = code.word_at(choices, builder.mul(place, I64(MAX_PLAYERS)))

        def pick(player: IR) -> None:
            drawn = random_below(code, hooks.run(code, "moves_of", stack, I64(0), player))
            code.write(code.read(I64, code.word_at(stack, drawn)), code.word_at(first, player))

        code.repeat(I64(hooks.players), pick)
        return _signed(I64(JOINT_MOVE))

    def step(played: IR) -> None:
        code.check_stop()
        if hooks.has_joint_moves:
            place = builder.add(ply, played)
            is_joint = builder.icmp_signed("==", code.read(I64, turn), I64(EVERYONE))
            move = choose(code, is_joint, lambda: joint(place), single).ir
            given = builder.select(is_joint, place, move), builder.zext(is_joint, I64)
        else:
            given = (move := single().ir), I64(0)
        code.write(move, code.word_at(trail, played))
        code.write(builder.trunc(code.read(I64, turn), I8), movers, played)
        code.write(builder.add(played, I64(1)), code.rules_field("playout_length"))
        hooks.run(code, "play", stack, *given)
        if code.unit.layout.boxed:
            arenas.tidy(code, arenas.PLAYOUT_SLACK)
        if not lists_first:
            code.write(hooks.run(code, "turn", stack, I64(0)), turn)
            finish_if(builder.icmp_signed("==", code.read(I64, turn), I64(OVER)))

    code.repeat(most_moves, step)
    return hooks.run(code, "turn", stack, I64(0))


def _signed(word: IR) -> Value:
    return Value(Int(*SIGNED), (word,))


def _weighted_place(code: Code, count: IR) -> IR:
    """One of the first `count` places, drawn by the weights that `moves` left in `priorities`."""
    builder, total, drawn = code.builder, code.local(F64), code.local(I64)
    weights = code.read(POINTER, code.rules_field("priorities"))

    def add(place: IR) -> IR:
        so_far = builder.fadd(code.read(F64, total), code.read(F64, code.word_at(weights, place)))
        code.write(so_far, total)
        return so_far

    def pass_by(place: IR) -> None:
        is_below = builder.zext(builder.fcmp_ordered("<=", add(place), target), I64)
        code.write(builder.add(code.read(I64, drawn), is_below), drawn)

    code.write(F64(0.0), total)
    code.repeat(count, add)
    target = builder.fmul(random_fraction(code), code.read(F64, total))
    code.write(F64(0.0), total)
    code.write(I64(0), drawn)
    code.repeat(builder.sub(count, I64(1)), pass_by)
    return code.read(I64, drawn)
