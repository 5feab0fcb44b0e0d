"""`dict`, `defaultdict`, `Counter` and their methods."""

from collections import Counter, OrderedDict, defaultdict
from functools import partial

from outplay.compiler.codegen.accesses import RUNNING_TOTALS
from outplay.compiler.codegen.code import Code
from outplay.compiler.library import stand_ins
from outplay.compiler.operations import comparison, looping, operators, sequences, special
from outplay.compiler.operations.containers import dicts, lookup
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.numbers.arithmetic import ADD, SUBTRACT, Operator
from outplay.compiler.operations.ordering import order
from outplay.compiler.reading.data import DICTS
from outplay.compiler.syntax.calling import functions
from outplay.compiler.syntax.registry import implements, method, takes_unions
from outplay.compiler.types.catalog import NONE, Closure, Deferred, Int, Static, Value
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported


def _fill(code: Code, target: Value, source: Value | None, named: dict[str, Value]) -> Value:
    if source:
        dicts.set_all(code, target, source)
    for name, value in named.items():
        dicts.set_item(code, target, lift(name), value)
    return target


def _make(kind: type, code: Code, source: Value | None = None, /, **named: Value) -> Value:
    return _fill(code, dicts.new(code, kind), source, named)


implements(dict)(partial(_make, dict))
implements(OrderedDict)(partial(_make, OrderedDict))


@implements(defaultdict)
def _defaultdict(code: Code, factory: Value, source: Value | None = None, /) -> Value:
    if isinstance((closure := factory).type, Closure):
        if closure.parts:  # the dict's type has no room for what it carries
            factory = Value(Deferred(call=lambda *_: special.CALL[0](code, closure, ())))
    elif not isinstance(factory.type, Static | Deferred):
        raise Unsupported("a defaultdict with this factory", "use a class, such as int or list")
    made_by = None if known(factory) is None else factory.type
    return _fill(code, dicts.new(code, defaultdict, made_by), source, {})


@method("fromkeys", type[dict])
def _fromkeys(code: Code, keys: Value, value: Value = NONE, /) -> Value:
    result = dicts.new(code)
    add = order.commuting(code, "set", lambda key: dicts.set_item(code, result, key, value))
    looping.iterate(code, keys, add)
    return result


@method("get", *DICTS)
@takes_unions
def _get(code: Code, container: Value, key: Value, default: Value = NONE, /) -> Value:
    return dicts.get_or(code, container, key, default)


@method("setdefault", *DICTS)
def _setdefault(code: Code, container: Value, key: Value, default: Value = NONE, /) -> Value:
    return dicts.get(code, container, key, lambda: dicts.insert(code, container, key, default))


@method("pop", *DICTS)
@takes_unions
def _pop(code: Code, container: Value, key: Value, default: Value | None = None, /) -> Value:
    return dicts.pop(code, container, key, (lambda: default) if default else None)


@method("update", dict, defaultdict, OrderedDict)
def _update(code: Code, target: Value, source: Value | None = None, /, **named: Value) -> Value:
    _fill(code, target, source, named)
    order.note_fixed_order(code, lookup.columns(code, target)[2].type)
    return NONE


@method("clear", set, *DICTS)
def _clear(code: Code, target: Value, /) -> Value:
    lookup.clear(code, target)
    return NONE


method("popitem", *DICTS)(functions.standing_in(stand_ins.popitem))
method("popitem", OrderedDict)(functions.standing_in(stand_ins.pop_either_end))
method("move_to_end", OrderedDict)(functions.standing_in(stand_ins.move_to_end))
method("copy", *DICTS)(lambda code, source, /: dicts.copy(code, source))
for _name, _kind in (
    ("keys", sequences.KEYS),
    ("values", sequences.VALUES),
    ("items", sequences.ITEMS),
):
    method(_name, *DICTS)(partial(lambda kind, code, source, /: dicts.view(source, kind), _kind))


def _tally(op: Operator, code: Code, counter: Value, source: Value, /) -> Value:
    def add(key: Value, amount: Value) -> None:
        old = dicts.get_item(code, counter, key)
        dicts.set_item(code, counter, key, total := operators.binary(code, op, old, amount))
        if not isinstance(total.type, Int):
            order.note_fixed_order(code, RUNNING_TOTALS)

    if comparison.family(code, source) == "dict":
        pairs = dicts.view(source, sequences.ITEMS)
        looping.iterate(code, pairs, lambda pair: add(*sequences.unpack(code, pair, 2)))
    else:
        looping.iterate(code, source, order.commuting(code, "sum", lambda key: add(key, lift(1))))
    return NONE


method("update", Counter)(partial(_tally, ADD))
method("subtract", Counter)(partial(_tally, SUBTRACT))


@implements(Counter)
def _counter(code: Code, source: Value | None = None, /, **named: Value) -> Value:
    if source and named:
        raise Unsupported("Counter() with both items and keywords", "give it one or the other")
    counter = dicts.new(code, Counter)
    if source:
        _tally(arithmetic.ADD, code, counter, source)
    return _fill(code, counter, None, named)


for _stand_in in (stand_ins.most_common, stand_ins.total, stand_ins.elements):
    method(_stand_in.__name__, Counter)(functions.standing_in(_stand_in))
