"""Calls one of a game's methods from a hook, and holds its answer to the contract."""

from itertools import pairwise

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.words import as_float, narrow
from outplay.compiler.hooks.hashing import Hasher
from outplay.compiler.library.numeric import numbers
from outplay.compiler.operations import atoms, sequences
from outplay.compiler.operations.numbers import arithmetic, floats
from outplay.compiler.operations.ordering import order
from outplay.compiler.syntax.calling.game_calls import SELF, call_hook, for_each_move
from outplay.compiler.syntax.frames.frame import Use
from outplay.compiler.types.catalog import FLOAT, Int, Value
from outplay.compiler.types.llvm import F64, I32, I64, IR, POINTER
from outplay.contract.hooks import FEATURE_RANGE, MAX_FEATURES, MOVE_INDEXES


def number(code: Code, method: str, argument: Value) -> IR:
    result = _as_number(code, method, call_hook(code, method, argument))
    if method in ("payoff", "chance_weight"):
        code.check(floats.is_finite(code, result), f"a {method} that is not finite")
    if method == "chance_weight":
        _require_ascending(code, "a negative chance_weight", F64(0.0), result)
    return result


def bounds(code: Code, method: str, player: Value) -> list[IR]:
    pair = _pair(code, method, player)
    _require_ascending(code, "bounds in the wrong order", *pair)
    return pair


def prior(code: Code, method: str, move: Value) -> list[IR]:
    wins, visits = pair = _pair(code, method, move)
    _require_ascending(code, "a prior with wins outside 0 to visits", F64(0.0), wins, visits)
    code.check(floats.is_finite(code, visits), "a prior that is not finite")
    return pair


def truth(code: Code, method: str, *arguments: Value) -> IR:
    answer = Use.TRUTH.of(code, call_hook(code, method, *arguments, use=Use.TRUTH))
    return code.builder.zext(answer.ir, I64)


def index(code: Code, method: str, move: Value) -> IR:
    found = sequences.as_index(code, call_hook(code, method, move))
    return narrow(code, found, (-1, MOVE_INDEXES - 1), "a move's index out of range").ir


def features(code: Code, method: str, player: Value) -> IR:
    builder, array = code.builder, code.read(POINTER, code.rules_field("features"))
    code.write(I64(0), counter := code.local(I64))

    def as_feature(form: Value) -> Value:
        if not isinstance((number := atoms.as_number(code, form)).type, Int):
            code.fail("a feature that is no integer")
        return narrow(code, arithmetic.to_int(code, number), FEATURE_RANGE, "so large a feature")

    def add(item: Value) -> None:
        feature, count = cases(code, item, as_feature), builder.add(code.read(I64, counter), I64(1))
        code.check(builder.icmp_signed("<=", count, I64(MAX_FEATURES)), "so many features")
        code.write(builder.trunc(feature.ir, I32), array, builder.mul(count, I64(4)))
        code.write(count, counter)

    for_each_move(code, method, order.Indifferent(add), SELF, player)
    code.write(builder.trunc(count := code.read(I64, counter), I32), array)
    return count


def key(code: Code, method: str) -> IR:
    hasher = Hasher(code)
    hasher.add(call_hook(code, method))
    return hasher.result()


def _pair(code: Code, method: str, argument: Value) -> list[IR]:
    items = sequences.unpack(code, call_hook(code, method, argument), 2)
    return [_as_number(code, method, item) for item in items]


def _as_number(code: Code, method: str, value: Value) -> IR:
    def as_double(form: Value) -> Value:
        return Value(FLOAT, (as_float(code, numbers.number(atoms.as_number(code, form))),))

    result = cases(code, value, as_double).ir
    floats.require_not_nan(code, result, f"NaN from {method}()")
    return result


def _require_ascending(code: Code, what: str, *values: IR) -> None:
    for lower, higher in pairwise(values):
        code.check(code.builder.fcmp_ordered("<=", lower, higher), what)
