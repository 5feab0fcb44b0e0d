"""One function while it is translated: its variables, and the dispatch on its syntax."""

import ast
import copy
import enum
import itertools
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache, partial
from types import FunctionType
from typing import Any, TypeVar

from outplay.compiler.codegen.cases import attempt, branches, or_deferred
from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import RESULT, Edge, Loop, Register, Variables, merge
from outplay.compiler.operations import comparison, iterators
from outplay.compiler.reading import data, probes, source
from outplay.compiler.syntax.frames import refusals, survey
from outplay.compiler.syntax.frames.scopes import Scope, own_nodes
from outplay.compiler.types.catalog import UNBOUND, Maybe, Owner, Union, Value
from outplay.compiler.types.inferring.joining import require
from outplay.compiler.types.symbols import atoms_of
from outplay.compiler.types.values import UNKNOWN, known, lift
from outplay.compiler.unsupported import Place, Unsupported

F = TypeVar("F", bound=Callable[..., Any])

_HANDLERS: dict[type[ast.AST], Callable[..., Any]] = {}
_PASS_ON_USE = (ast.Call, ast.BoolOp, ast.IfExp)
_MAKE_CONTAINERS = (ast.List, ast.Set, ast.ListComp, ast.SetComp, ast.Call, ast.BinOp)
# The low bits of these operators' results depend only on the low bits of their operands.
_KEEP_LOW_BITS = (
    *(ast.Add, ast.Sub, ast.Mult, ast.LShift, ast.BitOr, ast.BitXor),
    *(ast.USub, ast.Invert),
)
_FEW_ATOMS = 4
_OUR_LIBRARY = ("outplay.compiler.", "outplay.adapters.")
"""What goes wrong in a function that stands in for a built-in one is blamed on its call."""
_UNASSIGNED = "a variable that was read before it was assigned"


def handles(*forms: type[ast.AST]) -> Callable[[F], F]:
    def register(handler: F) -> F:
        _HANDLERS.update(dict.fromkeys(forms, handler))
        return handler

    return register


class Use(enum.Enum):
    """What is wanted of an expression. Its alternatives need to agree in type only that far."""

    VALUE = enum.auto()
    TRUTH = enum.auto()
    NOTHING = enum.auto()

    def of(self, code: Code, value: Value) -> Value:
        if self is Use.VALUE:
            return value
        return comparison.truth(code, value) if self is Use.TRUTH else lift(None)


class Frame:
    def __init__(
        self,
        code: Code,
        function: FunctionType,
        scope: Scope,
        path: tuple[Any, ...],
        parent: "Frame | None" = None,
    ) -> None:
        self.code = code
        self.function = function
        """The outermost function around this code. It gives the globals."""
        self.scope = scope
        self.names = scope.names
        self.path = path
        self.parent = parent
        self.variables: Variables = {}
        self.loops: list[Loop] = []
        self.returns: list[Edge] = []
        self.use = Use.VALUE
        self.sink: Callable[[Value], None] | None = None
        """Writes the code that takes each item yielded, or each item of a result."""
        self.registers: dict[str, Register] = {}
        """In a comprehension: where the variables that `:=` sets are kept between its turns."""
        self.returning: dict[ast.expr, dict[str, Register]] = {}
        """Such variables of this frame, by the expression after which it has them back."""

    @contextmanager
    def at(self, node: Any) -> Iterator[None]:
        code = self.code
        outer = code.path, code.place, code.overflows
        code.path = (*self.path, node)
        if str(self.function.__module__).startswith(_OUR_LIBRARY):
            code.library_nodes.add(node)
        elif not data.is_mixin(self.function):
            code.place = Place(self.function.__code__.co_filename, node.lineno)
        if not isinstance(getattr(node, "op", None), _KEEP_LOW_BITS):
            code.overflows = None
        try:
            yield
        except Unsupported as error:
            error.place = error.place or code.place
            raise
        except RecursionError as error:
            vars(error).setdefault("place", code.place)
            raise
        finally:
            code.path, code.place, code.overflows = outer

    def list_arguments(self, definition: source.Definition, variables: Variables) -> None:
        listing = self.code.unit.listing
        is_ours = str(self.function.__module__).startswith(_OUR_LIBRARY)
        if listing and not is_ours and not data.is_mixin(self.function):
            listing.definitions[definition] = self.function
            for node in ast.walk(definition.args):
                if isinstance(node, ast.arg) and node.arg in variables:
                    self.code.list_type(node, variables[node.arg].type)

    def evaluate(self, node: ast.expr, use: Use = Use.VALUE) -> Value:
        with self.at(node):
            first_access = len(self.code.accesses)
            given = (use,) if isinstance(node, _PASS_ON_USE) else ()
            value = _handler(node)(self, node, *given)
            if isinstance(node, _MAKE_CONTAINERS) and not self._yields_in(node):
                self.code.end_births(first_access)
            self.code.list_type(node, value.type)
            for name, register in self.returning.pop(node, {}).items():
                self.bind(name, register.get())
            return use.of(self.code, iterators.made_since(self.code, first_access, value))

    def _yields_in(self, node: ast.expr) -> bool:
        return self.scope.is_generator and ast.Yield in map(type, ast.walk(node))

    def test(self, node: ast.expr) -> Value:
        return self.evaluate(node, Use.TRUTH)

    def run(self, block: list[ast.stmt]) -> None:
        for statement in block:
            if self.code.unit.refusals is None:
                or_deferred(self.code, partial(self._run, statement))
            else:
                survey.run_or_note(self, statement, self._run)

    def _run(self, statement: ast.stmt) -> None:
        with self.at(statement):
            try:
                _handler(statement)(self, statement)
            finally:
                self.code.unit.effort.charge(self.code.place)

    def read(self, name: str) -> Value:
        if name not in self.names:
            return self.parent.read(name) if self.parent else self._read_global(name)
        value = self.variables.get(name)
        if value is None or value.type is UNBOUND:
            self.code.fail(_UNASSIGNED)
        self.code.note(value.type)
        if isinstance(require(value.type), Maybe):
            self.code.check(value.ir, _UNASSIGNED)
            return Value(value.type.inner, value.parts[1:])
        return value

    def is_global(self, name: str) -> bool:
        return name not in self.names and (self.parent is None or self.parent.is_global(name))

    def _read_global(self, name: str) -> Value:
        value = self.code.unit.assumptions.read(probes.outer_name, self.function, name)
        if value is source.MISSING:
            self.code.fail(f"the name `{name}`, which is not defined")
        return lift(value, Owner(name, is_field=False))

    def bind(self, name: str, value: Value) -> None:
        value = iterators.tracked(self.code, value)
        if name in self.registers:
            self.registers[name].set(value)
        if iterators.is_iterator(value) and not isinstance(value.type, iterators.Tracked):
            raise Unsupported(
                f"keeping {value.type.noun} in a variable", "loop over it at once, or make a list"
            )
        self.variables[name] = value

    def mangled(self, name: str) -> str:
        """The real name of a private attribute such as `self.__board`."""
        places = self.function.__code__.co_qualname.split(".")
        pairs = itertools.pairwise(places)
        classes = [outer for outer, inner in pairs if "<locals>" not in (outer, inner)]
        if name.startswith("__") and not name.endswith("__") and classes:
            return f"_{classes[-1].lstrip('_')}{name}"
        return name

    def here(self, result: Value | None = None) -> Edge:
        """The current block as an edge. No more code may be written on this path."""
        return Edge(self.code.builder.block, self.variables | ({RESULT: result} if result else {}))

    def meet(self, edges: list[Edge], live: Collection[str] | None = None) -> Value:
        self.variables = merge(self.code, edges, live)
        result = self.variables.pop(RESULT, None) or lift(None)
        require(result.type)
        return result

    def branch(
        self,
        condition: Value,
        yes: Callable[[], Value | None],
        no: Callable[[], Value | None],
        live: Collection[str] | None = None,
    ) -> Value:
        """Write both arms and go on where they meet. An arm that cannot run is not translated."""
        if (decided := known(condition)) is not UNKNOWN:
            return (yes if decided else no)() or lift(None)
        before, edges = self.variables, []
        for block, arm in zip(self.code.split(condition.ir), (yes, no), strict=True):
            self.code.resume(block)
            self.variables = dict(before)
            with suppress(DeadEnd):
                edges.append(self.here(or_deferred(self.code, arm)))
        return self.meet(edges, live)

    def branch_on(
        self,
        test: ast.expr,
        yes: Callable[[], Value | None],
        no: Callable[[], Value | None],
        live: Collection[str] | None = None,
    ) -> Value:
        """As `branch`. In each arm, a tested variable has only the variants that get there."""
        if not self.narrows(test):
            return self.branch(self.test(test), yes, no, live)
        edges = []
        for arrivals, arm in zip(self.outcomes(test), (yes, no), strict=True):
            with suppress(DeadEnd):
                self.meet(arrivals)
                edges.append(self.here(or_deferred(self.code, arm)))
        return self.meet(edges, live)

    def narrows(self, test: ast.expr) -> bool:
        has_walrus = any(isinstance(node, ast.NamedExpr) for node in own_nodes([test]))
        return has_walrus or self._tested_union(test) is not None

    def _tested_union(self, test: ast.expr) -> str | None:
        names = (node.id for node in own_nodes([test]) if isinstance(node, ast.Name))
        held = (name for name in names if name in self.variables)
        return next((name for name in held if isinstance(self.variables[name].type, Union)), None)

    def outcomes(self, test: ast.expr) -> tuple[list[Edge], list[Edge]]:
        """The paths on which it holds, and those on which it does not."""
        paths: tuple[list[Edge], list[Edge]] = [], []
        match test:
            case ast.UnaryOp(ast.Not(), operand):
                return self.outcomes(operand)[::-1]
            case ast.BoolOp(op, [first, *others]):
                goes_on = isinstance(op, ast.Or)
                paths = self.outcomes(first)
                for operand in others:
                    arrivals, paths[goes_on][:] = list(paths[goes_on]), []
                    with suppress(DeadEnd):
                        self.meet(arrivals)
                        for mine, more in zip(paths, self.outcomes(operand), strict=True):
                            mine += more
                return paths
        if opening := _opening_walrus(test):
            with suppress(DeadEnd):
                self.evaluate(opening[0])
                return self.outcomes(opening[1])
            return paths
        before, name = self.variables, self._tested_union(test)
        if name is None:
            with suppress(DeadEnd):
                self._add_outcomes(test, paths)
            return paths
        is_few = sum(len(atoms_of(each)) for each in before[name].type.variants) <= _FEW_ATOMS
        refusals = []
        for block, form in branches(self.code, before[name], id if is_few else None):
            self.code.resume(block)
            self.variables = before | {name: form}
            with suppress(DeadEnd):
                refusals.append(attempt(self.code, lambda: self._add_outcomes(test, paths)))
        if not any(paths) and (refusal := next(filter(None, refusals), None)):
            raise refusal
        return paths

    def _add_outcomes(self, test: ast.expr, paths: tuple[list[Edge], list[Edge]]) -> None:
        holds = self.test(test)
        if known(holds) is not UNKNOWN:
            paths[not known(holds)].append(self.here())
            return
        for block, edges in zip(self.code.split(holds.ir), paths, strict=True):
            edges.append(Edge(block, dict(self.variables)))


@lru_cache(maxsize=4096)
def _opening_walrus(test: ast.expr) -> tuple[ast.NamedExpr, ast.expr] | None:
    """The `:=` with which a test begins, and the test with only its name in that place."""
    rest: Any = copy.copy(test)
    match test:
        case ast.NamedExpr():
            return test, ast.copy_location(ast.Name(test.target.id, ast.Load()), test)
        case ast.Compare(left) if found := _opening_walrus(left):
            rest.left = found[1]
        case ast.Call(ast.Name("isinstance"), [first, second]) if found := _opening_walrus(first):
            rest.args = [found[1], second]
        case _:
            return None
    return found[0], rest


def _handler(node: ast.AST) -> Callable[..., Any]:
    if type(node) not in _HANDLERS:
        raise refusals.of_syntax(node)
    return _HANDLERS[type(node)]
