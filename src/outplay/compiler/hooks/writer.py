"""Writes the hooks of the table of rules around a game's own methods."""

from collections.abc import Callable
from functools import partial
from typing import Any

from outplay.compiler.codegen import heap
from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code, define_function, write_function
from outplay.compiler.codegen.flow import choose
from outplay.compiler.codegen.unit import Unit
from outplay.compiler.codegen.words import integer, narrow
from outplay.compiler.hooks import answers, arenas, position_keys, secrets, stand_ins
from outplay.compiler.hooks.move_format import MoveFormat, as_move
from outplay.compiler.hooks.playout import write_playout
from outplay.compiler.operations import atoms, identity
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading import probes
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.calling import game_calls
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.calling.game_calls import SELF, call_hook
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import NEVER, UNKNOWABLE, Int, Value
from outplay.compiler.types.llvm import F64, I1, I8, I32, I64, IR, POINTER, hook_function
from outplay.compiler.types.values import lift, make_tuple
from outplay.contract.hooks import CHANCE, EVERYONE, MAX_PLAYERS
from outplay.native.forms import FORMS, HOOKS, OPTIONAL, Form
from outplay.native.rules import OVER

Step = Callable[[Code, IR, IR, IR], IR | None]
"""Writes one job, given the move stack and two integers. It may give a result."""


class HookWriter:
    """Each job is a function of its own, so that a playout can call the others."""

    def __init__(self, unit: Unit) -> None:
        self.unit = unit
        self.move_cell = unit.inference.cell("move")
        self.players = unit.assumptions.read(probes.players)
        self.has_joint_moves = self.defines("outplay_moves_of")
        self._jobs: dict[str, Any] = {}
        self._impure: set[str] = set()

    def defines(self, hook: str) -> bool:
        return self.unit.assumptions.read(probes.defines, hook)

    def plan(self) -> list[tuple[str, Step]]:
        """The hooks that this game needs. Moves come first, and the key needs to know all."""
        optional = [
            (hook, partial(self._optional, each.method, each.form))
            for hook, each in OPTIONAL.items()
            if self.defines(each.method)
        ]
        hidden: list[tuple[str, Step]] = []
        if self.unit.secrets:
            hidden += [("deal", secrets.write_deal)]
            hidden += [("redeal", secrets.write_redeal)] * self.unit.secrets.redeals
            hidden += [("view", secrets.write_view)]
        return [
            ("moves", self._moves),
            *[("moves_of", self._moves_of)] * self.has_joint_moves,
            ("play", self._play),
            *[("play_all", self._play_all)] * self.has_joint_moves,
            ("turn", self._turn),
            ("payoff", partial(self._optional, "payoff", Form.NUMBER)),
            *optional,
            ("playout", partial(write_playout, self)),
            *hidden,
            ("key", self._position_key),
        ]

    def _optional(self, method: str, form: Form, code: Code, stack: IR, a: IR, b: IR) -> IR | None:
        match form:
            case Form.LIST:
                return self._list(method, code, stack, a)
            case Form.RATING | Form.PAIR_RATING:
                self._rate(method, form, code, stack, a, b)
                return None
            case Form.KEY:
                return answers.key(code, method)
            case Form.TRUTH | Form.SKIP:
                return answers.truth(code, method)
            case Form.MOVE_TRUTH:
                return answers.truth(code, method, self._unpack(code, a))
            case Form.MOVE_INDEX:
                return answers.index(code, method, self._unpack(code, a))
        player = integer(code, a, Int(0, self.players - 1))
        if form is Form.FEATURES:
            return answers.features(code, method, player)
        if form is Form.NUMBER:
            return answers.number(code, method, player)
        return answers.bounds(code, method, player)[form is Form.HIGHEST]

    def write(self, hook: str, step: Step) -> None:
        job = define_function(self.unit, f"job.{hook}", [POINTER] * 2 + [I64] * 2)
        *pointers, a, b = job.args[1:]
        out, stack = pointers[2:]
        for pointer in pointers:
            pointer.add_attribute("noalias")

        def body(code: Code) -> None:
            result = step(code, stack, a, b)
            code.write(I64(0) if result is None else result, out)

        if write_function(self.unit, job, hook, body).writes_state:
            self._impure.add(hook)
        identity.review(self.unit)
        self._jobs[hook] = job
        self._write_entry(hook, job)

    def _write_entry(self, hook: str, job: Any) -> None:
        """The function in the table: it finds the position, and records a fault."""
        function, has_arena = hook_function(self.unit.module, hook), bool(self.unit.layout.boxed)
        code, size = Code(self.unit, function, hook), I64(self.unit.layout.size)
        builder, (table, ply, a, b) = code.builder, function.args
        code.heap, out = code.local(I64, heap.DESCRIPTION_WORDS), code.local(I64)
        code.write(code.scratch(), code.heap, heap.TOP)
        code.write(code.scratch(code.unit.room.heap), code.heap, heap.END)
        code.write(I64(0), code.heap, heap.DEPTH)
        code.write(I64(0), code.heap, heap.REMOVALS)
        positions = code.read(POINTER, code.rules_field("positions"))
        position = code.at(positions, builder.mul(ply, size))
        if has_arena:
            arenas.load(code, position)
        if is_move := hook in FORMS and FORMS[hook].makes_child:
            code.copy_bytes(child := code.at(position, size), position, size)
            if has_arena:
                arenas.begin_child(code, position, child)
            position, ply = child, builder.add(ply, I64(1))
        if has_arena and (is_move or hook in ("playout", "redeal") or hook in self._impure):
            arenas.note_loaded(code, POINTER(None))
            job = self._with_saving(job)
        if hook == "playout":
            a = ply
        stack = code.read(POINTER, code.rules_field("move_stack"))
        fault = builder.call(job, [table, position, code.heap, out, stack, a, b])
        result = function.ftype.return_type
        with builder.if_then(builder.icmp_signed("!=", fault, I32(0)), likely=False):
            played = code.read(I64, code.rules_field("playout_length"))
            code.write(builder.add(ply, played), code.rules_field("fault_ply"))
            code.write(
                I64(HOOKS.index(hook) if hook in HOOKS else -1), code.rules_field("fault_hook")
            )
            if hook != "playout":
                code.write(a, code.rules_field("fault_argument"))
            code.write(builder.zext(fault, I64), code.rules_field("fault"))
            builder.ret(result(OVER if hook == "playout" else 0))
        builder.ret(code.read(result, out))

    def _with_saving(self, job: Any) -> Any:
        def body(code: Code) -> None:
            code.pass_on_fault(code.builder.call(job, code.function.args))
            arenas.save(code)

        function = define_function(self.unit, f"{job.name}.saving", job.ftype.args[3:])
        write_function(self.unit, function, function.name, body)
        return function

    def run(self, code: Code, hook: str, stack: IR, argument: IR, second: IR = None) -> IR:
        if hook not in self._jobs:
            code.fail("a hook that did not compile")
        out, top = code.local(I64), code.top()
        given = [
            code.table,
            code.state,
            code.heap,
            out,
            stack,
            argument,
            I64(0) if second is None else second,
        ]
        code.pass_on_fault(code.builder.call(self._jobs[hook], given))
        code.release(top)
        return code.read(I64, out)

    def pack(self, code: Code, move: Value) -> IR:
        move = as_move(code, move)
        self.move_cell.admit(move.type)
        return MoveFormat(self.move_cell.type, self.unit.wide).pack(code, move)

    def _unpack(self, code: Code, packed: IR) -> Value:
        if self.unit.refusals and self.move_cell.type is NEVER:
            return Value(UNKNOWABLE)
        return MoveFormat(self.move_cell.type, self.unit.wide).unpack(code, packed)

    def _list(self, method: str, code: Code, stack: IR, start: IR, *given: Value) -> IR:
        builder, counter = code.builder, code.local(I64)
        code.write(I64(0), counter)

        def add(move: Value) -> None:
            self.unit.lists_in_any_order |= code.disorder is not None
            packed, count = self.pack(code, move), code.read(I64, counter)
            code.check(
                builder.icmp_unsigned("<", count, I64(self.unit.room.moves)), "too many moves"
            )
            code.write(packed, code.word_at(stack, builder.add(start, count)))
            code.write(builder.add(count, I64(1), flags=["nuw"]), counter)

        # Only ties depend on the order.
        game_calls.for_each_move(code, method, order.Indifferent(add), SELF, *given)
        return code.read(I64, counter)

    def _moves(self, code: Code, stack: IR, start: IR, _: IR) -> IR:
        if not self.defines("moves"):
            code.fail("a turn of one player, in a game that has no moves()")
        builder, count = code.builder, self._list("moves", code, stack, start)
        has_moves = builder.icmp_signed("!=", count, I64(0))
        if self.defines("is_over"):
            may_be_over = builder.trunc(code.read(I8, code.rules_field("lists_finished_games")), I1)
            code.check(builder.or_(has_moves, may_be_over), "no move in an unfinished game")
        if not self.defines("chance_weight"):
            return count
        kept = code.local(I64)
        code.write(count, kept)

        def weigh() -> None:
            is_chance = builder.icmp_signed("==", self.mover(code).ir, I64(CHANCE))
            code.only_if(is_chance, lambda: self._drop_impossible(code, stack, start, kept))

        code.only_if(has_moves, weigh)
        return code.read(I64, kept)

    def _drop_impossible(self, code: Code, stack: IR, start: IR, counter: IR) -> None:
        """Keep the outcomes that have a weight, and leave those weights in `priorities`."""
        builder, count = code.builder, code.read(I64, counter)
        weights = code.read(POINTER, code.rules_field("priorities"))
        code.write(I64(0), counter)

        def consider(offset: IR) -> None:
            packed = code.read(I64, code.word_at(stack, builder.add(start, offset)))
            weight = answers.number(code, "chance_weight", self._unpack(code, packed))
            kept = code.read(I64, counter)
            code.write(packed, code.word_at(stack, builder.add(start, kept)))
            code.write(weight, code.word_at(weights, builder.add(start, kept)))
            is_possible = builder.fcmp_ordered(">", weight, F64(0.0))
            code.write(builder.add(kept, builder.zext(is_possible, I64)), counter)

        code.repeat(count, consider)
        code.check(builder.icmp_signed("!=", code.read(I64, counter), I64(0)), "no outcome")

    def _moves_of(self, code: Code, stack: IR, start: IR, player: IR) -> IR:
        chooser = integer(code, player, Int(0, self.players - 1))
        count = self._list("outplay_moves_of", code, stack, start, chooser)
        code.check(code.builder.icmp_signed("!=", count, I64(0)), "a player with no choice")
        return count

    def _play(self, code: Code, stack: IR, packed: IR, is_joint: IR) -> None:
        """A joint move is named by its place in `choices`.

        A game with both kinds of turn gets either as one union, so that the lines of `play` that
        are meant for the one need not make sense for the other.
        """

        def joint() -> Value:
            choices = code.read(POINTER, code.rules_field("choices"))
            first = code.word_at(choices, code.builder.mul(packed, I64(MAX_PLAYERS)))
            codes = (code.read(I64, code.word_at(first, I64(at))) for at in range(self.players))
            return make_tuple(self._unpack(code, each) for each in codes)

        single = partial(self._unpack, code, packed)
        if self.has_joint_moves and self.defines("moves"):
            move = choose(code, code.builder.icmp_signed("!=", is_joint, I64(0)), joint, single)
        else:
            move = joint() if self.has_joint_moves else single()
        call_hook(code, "play", move, use=Use.NOTHING)

    def _play_all(self, code: Code, stack: IR, place: IR, _: IR) -> None:
        self.run(code, "play", stack, place, I64(1))

    def _has_no_move(self, code: Code) -> Value:
        def of_one() -> Value:
            return game_calls.has_no_move(code, is_pure="moves" not in self._impure)

        def of_all() -> Value:
            return standing_in(stand_ins.has_no_choice)(code, SELF, lift(self.players))

        if not self.has_joint_moves or not self.defines("moves"):
            return of_all() if self.has_joint_moves else of_one()
        is_joint = Use.TRUTH.of(code, standing_in(stand_ins.is_simultaneous)(code, SELF))
        return choose(code, is_joint.ir, of_all, of_one)

    def _turn(self, code: Code, *_: IR) -> IR:
        if self.defines("is_over"):
            is_over = Use.TRUTH.of(code, call_hook(code, "is_over", use=Use.TRUTH))
        else:
            is_over = self._has_no_move(code)
        return choose(code, is_over.ir, lambda: lift(OVER), lambda: self.mover(code)).ir

    def mover(self, code: Code) -> Value:
        what = "a turn that is no player's number"
        lowest = EVERYONE if self.has_joint_moves else CHANCE
        highest = self.players - 1 if self.defines("moves") else EVERYONE

        def as_player(turn: Value) -> Value:
            if not isinstance((turn := atoms.as_number(code, turn)).type, Int):
                code.fail(what)
            return narrow(code, arithmetic.to_int(code, turn), (lowest, highest), what)

        return cases(code, attributes.get(code, SELF, "turn"), as_player)

    def _rate(self, method: str, form: Form, code: Code, stack: IR, start: IR, end: IR) -> None:
        fields = ("priorities", "prior_visits")[: 1 + (form is Form.PAIR_RATING)]
        arrays = [code.read(POINTER, code.rules_field(name)) for name in fields]
        top = code.top()

        def rate(place: IR) -> None:
            move = self._unpack(code, code.read(I64, code.word_at(stack, place)))
            if form is Form.PAIR_RATING:
                numbers = answers.prior(code, method, move)
            else:
                numbers = [answers.number(code, method, move)]
            for array, number in zip(arrays, numbers, strict=True):
                code.write(number, code.word_at(array, place))
            code.release(top)

        code.count(lambda place: code.builder.icmp_signed("<", place, end), rate, start)

    def _position_key(self, code: Code, *_: IR) -> IR:
        if self.defines("position_key"):
            return answers.key(code, "position_key")
        return position_keys.default_key(code)
