"""The module `functools`, the getters of `operator`, and `callable`."""

import functools
import operator
from collections.abc import Callable, Iterable
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.operations import atoms, special
from outplay.compiler.syntax.calling import closures
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements, raise_unless, takes_unions
from outplay.compiler.types.catalog import Closure, Deferred, Static, Value
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import known, lift
from outplay.compiler.unsupported import Unsupported


def itemgetter(first: Any, *others: Any) -> Callable[[Any], Any]:
    if not others:
        return lambda holder: holder[first]
    return lambda holder: tuple(holder[key] for key in (first, *others))


def attrgetter(first: str, second: str | None = None) -> Callable[[Any], Any]:
    if second is None:
        return lambda holder: getattr(holder, first)
    return lambda holder: (getattr(holder, first), getattr(holder, second))


def methodcaller(name: str, /, *arguments: Any, **keywords: Any) -> Callable[[Any], Any]:
    return lambda holder: getattr(holder, name)(*arguments, **keywords)


def reduce(function: Callable[[Any, Any], Any], items: Iterable[Any], /, *initial: Any) -> Any:
    if len(initial) > 1:
        raise TypeError
    if initial:
        total = initial[0]
        for item in items:
            total = function(total, item)
        return total
    has_begun = False
    for item in items:
        total = function(total, item) if has_begun else item
        has_begun = True
    raise_unless(has_begun, TypeError)
    return total


implements(operator.itemgetter)(standing_in(itemgetter))
implements(operator.methodcaller)(standing_in(methodcaller))
implements(functools.reduce)(standing_in(reduce))


@implements(operator.attrgetter)
def _attrgetter(code: Code, /, *names: Value) -> Value:
    if len(names) > 2 or not all(type(known(x)) is str and "." not in known(x) for x in names):
        raise Unsupported("attrgetter() with these names", "use a lambda")
    return standing_in(attrgetter)(code, *names)


@implements(functools.partial)
@takes_unions
def _partial(code: Code, function: Value, /, *arguments: Value, **keywords: Value) -> Value:
    return closures.partly_applied(function, arguments, keywords)


@implements(callable)
def _callable(code: Code, value: Value, /) -> Value:
    if atoms_of(value.type):
        return atoms.tabulate(code, callable, value)
    if isinstance(value.type, Static):
        return lift(callable(value.type.value))
    is_function = isinstance(value.type, Deferred) and value.type.call is not None
    is_function |= isinstance(value.type, Closure)
    return lift(is_function or special.defines(code, value, "__call__"))
