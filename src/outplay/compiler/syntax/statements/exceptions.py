"""`try` and `contextlib.suppress`.

A check that names its exception jumps to the handler. From a function that the body calls, it gets
there as a fault code. Any other stops the rules as it always does, and Python runs the handler.
"""

import ast
import contextlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FunctionType
from typing import Any

from outplay.compiler.codegen.code import Code, DeadEnd
from outplay.compiler.codegen.flow import RESULT, Edge
from outplay.compiler.operations import special
from outplay.compiler.syntax import messages
from outplay.compiler.syntax.calling import spreads
from outplay.compiler.syntax.calling.callees import callee_of
from outplay.compiler.syntax.frames import refusals
from outplay.compiler.syntax.frames.frame import Frame, handles
from outplay.compiler.syntax.frames.scopes import own_nodes
from outplay.compiler.types.catalog import UNBOUND, Conflict, Deferred, Value
from outplay.compiler.types.traversal import holds
from outplay.compiler.types.values import known
from outplay.compiler.unsupported import Unsupported

_PARTICULAR = (UnicodeError, OSError, SyntaxError, ExceptionGroup)
"""Their arguments may be refused, or may choose a subclass."""
_CAUGHT = Value(Conflict("a use of the exception that was caught", "leave out its name"))


class _Catcher:
    def __init__(self, frame: Frame, body: list[ast.stmt], clauses: list[Any] | None) -> None:
        """Each clause is what `issubclass` takes. With None, no exception may pass natively."""
        self._frame, self._clauses = frame, clauses
        self._outer = frame.code.catchers[-1:]
        self._own = set(own_nodes(body))
        self._all = {node for statement in body for node in ast.walk(statement)}
        self._edges: list[list[Edge]] = [[] for _ in clauses or ()]
        self._disorder = frame.code.disorder
        yields = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in self._own)
        if yields and any(issubclass(GeneratorExit, clause) for clause in clauses or ()):
            self._clauses = None  # its handler also runs when the generator is dropped

    def __call__(self, exception: type) -> bool:
        """Whether it takes the current block, in which this exception is raised."""
        leaves_a_set = self._frame.code.disorder is not self._disorder
        if self._clauses is None or leaves_a_set or not self._covers(exception):
            return False
        for clause, edges in zip(self._clauses, self._edges, strict=True):
            if issubclass(exception, clause):
                edges.append(self._frame.here())
                return True
        return any(outer(exception) for outer in self._outer)

    def _covers(self, exception: type) -> bool:
        code, depth = self._frame.code, len(self._frame.path)
        calls = code.path[depth:]
        if code.path[:depth] != self._frame.path or not calls:
            return False
        if issubclass(exception, StopIteration):  # in a generator, it becomes another error
            return len(calls) == 1 and calls[0] in self._own
        return calls[0] in self._all and code.library_nodes.isdisjoint(calls)

    def arrivals(self, clause: int) -> list[Edge]:
        """Code that was refused after all has been closed off."""
        return [edge for edge in self._edges[clause] if not edge.block.is_terminated]

    @contextmanager
    def watching(self) -> Iterator[None]:
        code = self._frame.code
        outer, code.catchers = code.catchers, [*code.catchers, self]
        try:
            yield
        finally:
            code.catchers = outer


def _classes(frame: Frame, nodes: list[ast.expr]) -> tuple[type, ...]:
    values = [known(frame.evaluate(node)) for node in nodes]
    classes = [each for value in values for each in (value if type(value) is tuple else [value])]
    if not all(isinstance(each, type) and issubclass(each, BaseException) for each in classes):
        raise Unsupported("an exception class that is not a constant", "name the class")
    return tuple(classes)


@handles(ast.Raise)
def _raise(frame: Frame, node: ast.Raise) -> None:
    match node:
        case ast.Raise(ast.Call(name, message, []), None):
            pass
        case ast.Raise(ast.expr() as name, None):
            message = []
        case _:
            frame.code.fail("an exception")
    if not frame.code.catchers:
        frame.code.fail("an exception")
    exception = known(frame.evaluate(name)) if _is_name(name) else None
    if ast.Starred in map(type, message) or not _is_plain(frame.code, exception, len(message)):
        frame.code.fail("an exception")
    throw(frame, exception, message, "an exception")


def _is_name(node: ast.expr) -> bool:
    return _is_name(node.value) if isinstance(node, ast.Attribute) else isinstance(node, ast.Name)


def _is_plain(code: Code, kind: Any, count: int) -> bool:
    """Whether it is a class of exception that takes so many arguments, and only keeps them."""
    if not (isinstance(kind, type) and issubclass(kind, Exception)) or issubclass(
        kind, _PARTICULAR
    ):
        return False
    if isinstance(special.member(code, kind, "__new__"), staticmethod):
        return False
    makers = [special.member(code, base, "__init__") for base in kind.__mro__]
    own = [
        callee_of(code, each) for each in dict.fromkeys(makers) if isinstance(each, FunctionType)
    ]
    if len(own) != 1:
        return not own
    return count in spreads.counts_of(own[0], 1) and all(map(_only_keeps, own[0].scope.body))


def _only_keeps(statement: ast.stmt) -> bool:
    match statement:
        case ast.Assign([ast.Attribute(ast.Name())], ast.Name() | ast.Constant()):
            return True
        case ast.Expr(ast.Call(ast.Attribute(ast.Call(ast.Name("super")), "__init__"), given, [])):
            return not any(isinstance(x, ast.Call) for each in given for x in ast.walk(each))
        case ast.Pass() | ast.Expr(ast.Constant()):
            return True
    return False


def throw(frame: Frame, exception: Any, message: list[ast.expr], what: str) -> None:
    """No handler can read the message, so its text is never made."""
    for part in message if frame.code.catchers else ():
        messages.pass_over(frame, part)
    frame.code.throw(exception, what)


@handles(ast.Try)
def _try(frame: Frame, node: ast.Try) -> None:
    if node.finalbody:
        _try_finally(frame, node)
    else:
        frame.meet(_try_except(frame, node), frame.scope.live_after[node])


def _try_except(frame: Frame, node: ast.Try) -> list[Edge]:
    clauses = [
        _classes(frame, [each.type]) if each.type else BaseException for each in node.handlers
    ]
    catcher, edges = _Catcher(frame, node.body, clauses), []
    with suppress(DeadEnd):
        with catcher.watching():
            frame.run(node.body)
        frame.run(node.orelse)
        edges.append(frame.here())
    for at, handler in enumerate(node.handlers):
        with suppress(DeadEnd):
            frame.meet(catcher.arrivals(at))
            names = [handler.name] if handler.name else []
            frame.variables = frame.variables | dict.fromkeys(names, _CAUGHT)
            frame.run(handler.body)
            frame.variables |= dict.fromkeys(names, Value(UNBOUND))
            edges.append(frame.here())
    return edges


def _try_finally(frame: Frame, node: ast.Try) -> None:
    """The last block is written once for the usual way out, and once for each jump."""
    inside = list(own_nodes([node]))
    if frame.sink and any(
        isinstance(each, ast.Yield | ast.YieldFrom if frame.scope.is_generator else ast.Return)
        for each in inside
    ):
        raise Unsupported("`finally` around items that are handed out", "make a list first")
    ways_out = [
        frame.returns,
        *(e for loop in frame.loops[-1:] for e in (loop.breaks, loop.continues)),
    ]
    counts = [len(edges) for edges in ways_out]
    with _Catcher(frame, [], None).watching():
        usual = _try_except(frame, node)
    jumps = [(edges, edge) for edges, n in zip(ways_out, counts, strict=True) for edge in edges[n:]]
    for edges, edge in jumps:
        edges.remove(edge)
    for edges, edge in jumps:
        result = edge.variables.get(RESULT)
        if result and holds(result.type, Deferred):
            raise Unsupported(f"`finally` after the return of {result.type.noun}", "return a list")
        with suppress(DeadEnd):
            frame.meet([edge])
            frame.run(node.finalbody)
            edges.append(frame.here(result))
    frame.meet(usual)
    frame.run(node.finalbody)


@handles(ast.With)
def _with(frame: Frame, node: ast.With) -> None:
    match node.items:
        case [ast.withitem(ast.Call(function, arguments, []), None)] if (
            known(frame.evaluate(function)) is contextlib.suppress
        ):
            catcher, edges = _Catcher(frame, node.body, [_classes(frame, arguments)]), []
        case _:
            raise refusals.of_syntax(node)
    with suppress(DeadEnd), catcher.watching():
        frame.run(node.body)
        edges.append(frame.here())
    frame.meet([*edges, *catcher.arrivals(0)], frame.scope.live_after[node])
