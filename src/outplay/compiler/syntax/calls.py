"""Calls: to the rules' own functions, to local functions, and to the library."""

import ast
import operator
import random
import sys
import typing
from functools import partial
from types import FunctionType

from outplay.compiler.codegen.cases import cases, without_none
from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import sequences, special
from outplay.compiler.operations.containers import dicts
from outplay.compiler.reading import data, probes
from outplay.compiler.syntax import attributes, construction, instance_dicts, messages, registry
from outplay.compiler.syntax.calling import (
    caches,
    captures,
    closures,
    dispatch,
    functions,
    local_caches,
    spreads,
)
from outplay.compiler.syntax.calling.callees import (
    Arguments,
    Callee,
    Keywords,
    LocalFunction,
    positional_names,
)
from outplay.compiler.syntax.displays import table_or_value
from outplay.compiler.syntax.frames import refusals
from outplay.compiler.syntax.frames.frame import Frame, Use, handles
from outplay.compiler.types.catalog import (
    Bound,
    Closure,
    Conflict,
    Deferred,
    Named,
    Static,
    Symbol,
    Union,
    Value,
)
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, items_of, known, lift, make_tuple
from outplay.compiler.unsupported import Unsupported

MAX_SPREAD = 64
_WRONG_CALL = "a call with the wrong arguments"
_MADE_BY_A_CALL = (partial, operator.itemgetter, operator.attrgetter)


def call(
    code: Code, callee: Value, arguments: Arguments, keywords: Keywords, use: Use = Use.VALUE
) -> Value:
    type_ = callee.type
    if isinstance(type_, Symbol | Union):
        call_one = partial(call, code, arguments=arguments, keywords=keywords, use=use)
        return dispatch.call_each(code, callee, id, lambda one: one, call_one, use)
    _require_callable(code, callee)
    if spreads.is_among(arguments) and id(known(callee)) not in spreads.TAKERS:
        counts = _argument_counts(code, callee)
        return spreads.opened(
            code, arguments, counts, lambda given: call(code, callee, given, keywords, use)
        )
    if isinstance(type_, Closure) and isinstance(type_.target, closures.Partial):
        function, leading, named = type_.target.opened(items_of(callee))
        return call(code, function, [*leading, *arguments], {**named, **keywords}, use)
    if isinstance(type_, Closure) and isinstance(type_.target, registry.BuiltIn):
        return type_.target.call(code, items_of(callee)[0], arguments, keywords)
    if isinstance(type_, Closure):
        return closures.call(code, callee, arguments, keywords, use)
    if isinstance(type_, Deferred) and type_.call:
        return type_.call(arguments, keywords, use)
    if special.defines(code, callee, "__call__"):
        return call(code, attributes.get(code, callee, "__call__"), arguments, keywords, use)
    if implementation := registry.function_for(type_.value):
        return registry.apply(code, implementation, type_.value.__name__, arguments, keywords)
    if type(type_.value) is caches.CACHED:
        return caches.call(code, type_.value, arguments, keywords)
    if type(type_.value) in _MADE_BY_A_CALL:
        return call(code, _made_again(code, type_), arguments, keywords, use)
    if type(type_.value) is typing.NewType:
        return arguments[0] if len(arguments) == 1 and not keywords else code.fail(_WRONG_CALL)
    if construction.can_make(type_.value):
        return construction.make(code, type_.value, arguments, keywords)
    return functions.call(code, functions.callee_of(code, type_.value), arguments, keywords, use)


special.CALL.append(lambda code, callee, arguments: call(code, callee, arguments, {}))


def _argument_counts(code: Code, callee: Value) -> range:
    """How many it may be given by position. Empty if that is not known, or has no limit."""
    type_ = callee.type
    if isinstance(type_, Closure) and isinstance(type_.target, Bound | closures.Local):
        target, leading = closures.opened(code, callee)
        return spreads.counts_of(target, len(leading))
    if isinstance(type_, LocalFunction):
        return spreads.counts_of(type_.callee, 0)
    if known(callee) is range:
        return range(1, 4)
    return spreads.counts_by_signature(type_.value) if isinstance(type_, Static) else range(0)


def _made_again(code: Code, constant: Static) -> Value:
    maker, arguments, keywords = code.unit.assumptions.read(probes.recipe, constant.value)
    named = {name: lift(value, constant.owner) for name, value in keywords}
    return call(code, lift(maker), [lift(each, constant.owner) for each in arguments], named)


def _require_callable(code: Code, callee: Value) -> None:
    type_ = callee.type
    if isinstance(type_, Symbol | Union | Closure) or special.defines(code, callee, "__call__"):
        return
    if isinstance(type_, Static):
        # A refusal should point at the user's own line, and not into the depths of a library.
        function = type_.value
        is_own = isinstance(function, FunctionType) and not data.is_from_library(function)
        is_own = is_own or type(function) in (caches.CACHED, typing.NewType, *_MADE_BY_A_CALL)
        is_own = is_own or special.completes_an_order(function)
        if not (is_own or registry.function_for(function) or construction.can_make(function)):
            raise refusals.of_call(function)
    elif not (isinstance(type_, Deferred) and type_.call):
        raise Unsupported(f"a call to {type_.noun}", "call a function or a method by its name")


@handles(ast.Call)
def _call(frame: Frame, node: ast.Call, use: Use) -> Value:
    code = frame.code
    if ones := _count_of_ones(frame, node):
        return ones
    if isinstance(node.func, ast.Attribute):
        if node.func.attr in ("write", "flush") and messages.is_stream(frame, node.func.value):
            messages.show(frame, node)
            return Value(Conflict("a use of what write() gives", "use len() of the text"))
        if copied := _update_of_attributes(frame, node):
            return copied
        name = frame.mangled(node.func.attr)
        holder = (table_or_value if name == "get" else Frame.evaluate)(frame, node.func.value)
        if logged := messages.of_logger(frame, holder, name, node):
            return logged
        if attributes.has_several_classes(code, holder):
            given = _arguments(frame, node)
            return dispatch.call_each(
                code,
                without_none(
                    code, holder, "an object", AttributeError if _are_plain(node) else None
                ),
                type,
                lambda form: attributes.get(code, form, name),
                lambda method: call(code, method, *given, use),
                use,
            )
        with frame.at(node.func):
            callee = attributes.get(code, holder, name)
    else:
        callee = _without_parameters(frame, node.func)
    if known(callee) is getattr(sys.modules.get("numpy.random"), "shuffle", None) is not None:
        callee = lift(random.shuffle)  # it is not registered, as its module is slow to import
    if messages.is_writer(callee):
        return messages.show(frame, node)
    if known(callee) is typing.cast and len(node.args) == 2 and not node.keywords:
        return frame.evaluate(node.args[1])  # its type may be any expression
    if known(callee) is super:
        return attributes.super_of(frame, node.args)
    _require_callable(code, callee)  # before its arguments are refused instead
    if id(known(callee)) in spreads.TAKERS:
        return call(code, callee, *_arguments(frame, node, takes_any=True), use)
    if any(map(messages.is_text, node.args)) and (shown := _shown_places(frame, callee, node)):
        arguments = [
            messages.pass_over(frame, each) if at in shown else frame.evaluate(each)
            for at, each in enumerate(node.args)
        ]
        return call(code, callee, arguments, _keywords(frame, node), use)
    return call(code, callee, *_arguments(frame, node, _is_numpy_function(known(callee))), use)


def _without_parameters(frame: Frame, node: ast.expr) -> Value:
    """What is called. `deque[int]` and `Stack[Card]` make what the class itself does."""
    match node:
        case ast.Subscript(ast.Name(name)) if frame.is_global(name):
            kind = known(frame.read(name))
            is_generic = isinstance(kind, type) and issubclass(kind, typing.Generic)
            if is_generic or any(kind is each for each in (*data.ROWS, *data.SETS, *data.DICTS)):
                return lift(kind)
    return frame.evaluate(node)


def _shown_places(frame: Frame, callee: Value, node: ast.Call) -> list[int]:
    """Of the arguments that are text, and that one of the rules' own functions only prints."""
    function, skipped = known(callee), 0
    if isinstance(callee.type, Closure) and isinstance(callee.type.target, Bound):
        function, skipped = callee.type.target.function, len(callee.type.items)
    is_own = isinstance(function, FunctionType) and not data.is_from_library(function)
    if not is_own or registry.function_for(function) or ast.Starred in map(type, node.args):
        return []
    definition = functions.callee_of(frame.code, function).definition
    rest = [getattr(definition.args.vararg, "arg", "")] * len(node.args)
    pairs = zip(node.args, [*positional_names(definition)[skipped:], *rest], strict=False)
    shown = messages.only_shown(definition)
    return [at for at, (x, name) in enumerate(pairs) if name in shown and messages.is_text(x)]


def _count_of_ones(frame: Frame, node: ast.Call) -> Value | None:
    """`bin(x).count("1")` needs no string."""
    match node:
        case ast.Call(
            ast.Attribute(ast.Call(ast.Name() as name, [number], []), "count"),
            [ast.Constant("1")],
            [],
        ) if not isinstance(number, ast.Starred) and known(frame.evaluate(name)) is bin:
            code = frame.code

            def count(form: Value) -> Value:
                return call(
                    code, attributes.get(code, sequences.as_index(code, form), "bit_count"), (), {}
                )

            return cases(code, frame.evaluate(number), count)
    return None


def _are_plain(call: ast.Call) -> bool:
    """Whether it makes no difference that its arguments were evaluated."""
    parts = (each for top in (*call.args, *call.keywords) for each in ast.walk(top))
    return all(isinstance(each, ast.Name | ast.Load | ast.Constant | ast.keyword) for each in parts)


def _update_of_attributes(frame: Frame, node: ast.Call) -> Value | None:
    match node:
        case ast.Call(
            ast.Attribute(ast.Attribute(target, "__dict__"), "update"),
            [ast.Attribute(source, "__dict__")],
            [],
        ):
            return instance_dicts.update(frame.code, *map(frame.evaluate, (target, source)))
    return None


def _arguments(
    frame: Frame, node: ast.Call, is_for_numpy: bool = False, takes_any: bool = False
) -> tuple[Arguments, Keywords]:
    if is_for_numpy and node.args and isinstance(node.args[0], ast.List):
        arguments = [_as_tuples(frame, node.args[0]), *spread(frame, node.args[1:])]
    else:
        arguments = spread(frame, node.args, takes_any, is_call=True)
    return arguments, _keywords(frame, node)


def _keywords(frame: Frame, node: ast.Call) -> Keywords:
    pairs = [pair for keyword in node.keywords for pair in _named(frame, keyword)]
    if len(dict(pairs)) < len(pairs):
        frame.code.fail("an argument that is given twice")
    return dict(pairs)


def _named(frame: Frame, keyword: ast.keyword) -> list[tuple[str, Value]]:
    value = frame.evaluate(keyword.value)
    if keyword.arg:
        return [(keyword.arg, value)]
    if isinstance(value.type, Named):
        return list(zip(value.type.names, items_of(value), strict=True))
    if type(constant := known(value)) is dict and set(map(type, constant)) <= {str}:
        return [(name, lift(each, value.type.owner)) for name, each in constant.items()]
    raise Unsupported("`**` on a dict that is not a constant", "name each argument")


def _is_numpy_function(callee: object) -> bool:
    return getattr(callee, "__module__", None) == "numpy" and not isinstance(callee, type)


def _as_tuples(frame: Frame, node: ast.expr) -> Value:
    """NumPy reads a written list as it does a tuple, whose length and types are known."""
    if isinstance(node, ast.List) and ast.Starred not in map(type, node.elts):
        return make_tuple([_as_tuples(frame, element) for element in node.elts])
    return frame.evaluate(node)


def spread(
    frame: Frame, nodes: list[ast.expr], takes_any: bool = False, is_call: bool = False
) -> list[Value]:
    """The values of these expressions, with each `*sequence` of a fixed length opened out."""
    values = []
    for node in nodes:
        if not isinstance(node, ast.Starred):
            values.append(frame.evaluate(node))
            continue
        sequence = without_none(frame.code, frame.evaluate(node.value), "a sequence")
        sequence = _only_tuple(frame.code, sequence)
        is_stream = isinstance(sequence.type, Deferred) and sequence.type.items is None
        has_length = sequences.kind_of(sequence) or not (takes_any or (is_call and is_stream))
        length = known(sequences.length_of(frame.code, sequence)) if has_length else UNKNOWN
        if (takes_any or is_call) and (length is UNKNOWN or length > MAX_SPREAD):
            values.append(spreads.of(frame.code, sequence, len(values)))
            continue
        if length is UNKNOWN or length > MAX_SPREAD:
            raise Unsupported("`*` on a sequence of unknown length", "index the items one by one")
        values += sequences.unpack(frame.code, sequence, length)
    return values


def _only_tuple(code: Code, value: Value) -> Value:
    """A move that is "pass" or a pair is only ever spread when it is the pair."""

    def keep(form: Value) -> Value:
        return code.fail("`*` on a string") if atoms_of(form.type) else form

    return cases(code, value, keep) if isinstance(value.type, Union) else value


def _local_function(
    frame: Frame, node: ast.FunctionDef | ast.Lambda, carried: Keywords | None = None
) -> Value:
    declared = node.args
    names = positional_names(node)[-len(declared.defaults) :]
    given = [
        *zip(names, declared.defaults, strict=False),
        *zip((each.arg for each in declared.kwonlyargs), declared.kw_defaults, strict=True),
    ]
    defaults = {name: frame.evaluate(default) for name, default in given if default}
    defaults.update(carried or {})
    return closures.local(frame, Callee(node, frame.function, defaults, frame))


@handles(ast.Lambda)
def _lambda(frame: Frame, node: ast.Lambda) -> Value:
    return _local_function(frame, node)


@handles(ast.Nonlocal)
def _nonlocal(frame: Frame, node: ast.Nonlocal) -> None:
    if not all(captures.box_of(frame, name) for name in node.names):
        raise refusals.of_syntax(node)  # it belongs to a function that has returned


@handles(ast.FunctionDef)
def _define(frame: Frame, node: ast.FunctionDef) -> None:
    match node.decorator_list:
        case []:
            frame.bind(node.name, _local_function(frame, node))
        case [decorator] if local_caches.keeps_everything(frame, decorator):
            results = {local_caches.RESULTS: dicts.new(frame.code, role="results")}
            frame.bind(node.name, _local_function(frame, node, results))
        case _:
            raise Unsupported("this decorator on a local function", "remove it, or use @cache")
