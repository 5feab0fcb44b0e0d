"""What a function's text says about its variables: which are local, and where each is needed."""

import ast
import functools
import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import Any
from weakref import WeakKeyDictionary

Names = frozenset[str]

_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.Lambda, ast.ClassDef)
USE_AT_ONCE = ("any", "all", "next", "sum", "min", "max", "list", "tuple", "set", "sorted")
"""The built-in functions that are done with a generator when they return."""
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


def own_nodes(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    """These nodes and all within them, but nothing that belongs to a nested scope."""
    return itertools.chain.from_iterable(map(_with_own_nodes, nodes))


@functools.lru_cache(maxsize=2**15)
def _with_own_nodes(node: ast.AST) -> tuple[ast.AST, ...]:
    if isinstance(node, _COMPREHENSIONS):
        return node, *(each.target for each in ast.walk(node) if isinstance(each, ast.NamedExpr))
    return (
        (node,) if isinstance(node, _FUNCTIONS) else (node, *own_nodes(ast.iter_child_nodes(node)))
    )


def _binders(nodes: Iterable[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    for node in own_nodes(nodes):
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load):
            yield node, node.id
        elif isinstance(node, ast.alias):
            yield node, (node.asname or node.name).partition(".")[0]
        elif name := getattr(node, "name", None) or getattr(node, "rest", None):
            yield node, name  # a definition, an `except ... as`, or a pattern


def _bindings(nodes: Iterable[ast.AST]) -> Iterator[str]:
    return (name for _, name in _binders(nodes))


def _start(node: Any) -> tuple[int, int]:
    return node.lineno, node.col_offset


def _end(node: Any) -> tuple[int, int]:
    return node.end_lineno, node.end_col_offset


def stored_names(nodes: Iterable[ast.AST]) -> Names:
    return frozenset(_bindings(nodes))


def _mentioned(*nodes: ast.AST) -> Names:
    """The names that these nodes may read."""
    names: set[str] = set()
    for node in nodes:
        inner = _mentioned(*ast.iter_child_nodes(node))
        if isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Store):
            names.add(node.id)
        elif isinstance(node, ast.AugAssign) and isinstance(node.target, ast.Name):
            names.add(node.target.id)
        elif isinstance(node, _COMPREHENSIONS):
            # All but its first iterable is in a scope of its own.
            inner -= stored_names(clause.target for clause in node.generators)
            inner |= _mentioned(node.generators[0].iter)
        elif isinstance(node, ast.Lambda):
            inner = inner - set(parameters_of(node)) | _mentioned(node.args)
        names |= inner
    return frozenset(names)


def box_name(name: str) -> str:
    """The hidden variable that holds the box of a `nonlocal` one."""
    return f"the box of {name}"


_frames: WeakKeyDictionary[ast.AST, int] = WeakKeyDictionary()


def _count_frames(nodes: Iterable[ast.AST], frames: int) -> None:
    for node in nodes:
        if isinstance(node, ast.Call) and frames > 1:
            _frames[node] = frames
        if not isinstance(node, _FUNCTIONS):
            # A comprehension has a frame, and so may the built-in function that runs a generator.
            more = isinstance(node, _COMPREHENSIONS) + isinstance(node, ast.GeneratorExp)
            _count_frames(ast.iter_child_nodes(node), frames + more)


def frames_of(node: object) -> int:
    """How much a call here adds to the depth that Python counts."""
    return _frames.get(node, 1) if isinstance(node, ast.Call) else 2


def _read_by_kept_generators(nodes: list[ast.AST]) -> Names:
    """A generator expression in a variable reads other variables when it runs."""
    values = [n.value for n in nodes if isinstance(n, ast.Assign | ast.AnnAssign) and n.value]
    names: Names = frozenset()
    for value in values:
        match value:
            case ast.GeneratorExp():
                names |= _mentioned(value)
            case ast.IfExp(_, first, second):
                values += [first, second]
            case ast.Call(function, arguments) if ast.unparse(function) not in USE_AT_ONCE:
                values += arguments
    return names


def parameters_of(definition: ast.FunctionDef | ast.Lambda) -> list[str]:
    declared = definition.args
    every = (*declared.posonlyargs, *declared.args, declared.vararg, *declared.kwonlyargs)
    return [each.arg for each in (*every, declared.kwarg) if each]


@dataclass(frozen=True)
class _Targets:
    """What is live where `break` and `continue` go."""

    after: Names = frozenset()
    top: Names = frozenset()


class Scope:
    def __init__(self, definition: ast.FunctionDef | ast.Lambda) -> None:
        self.definition, body = definition, definition.body
        self.body: list[ast.stmt] = (
            body if isinstance(body, list) else [ast.copy_location(ast.Return(body), body)]
        )
        nodes = list(own_nodes(self.body))
        self.stored = stored_names(self.body)
        self.nonlocals = frozenset(
            name for node in nodes if isinstance(node, ast.Nonlocal) for name in node.names
        )
        self.names = (self.stored | frozenset(parameters_of(definition))) - self.nonlocals
        inner = [scope_of(node) for node in nodes if isinstance(node, ast.FunctionDef)]
        rebound = frozenset().union(*(scope.rebound for scope in inner))
        self.shared = rebound & self.names
        """Its variables that a local function assigns."""
        self.rebound: Names = (rebound - self.names) | self.nonlocals
        self.free = (_mentioned(*self.body) | self.rebound) - self.names
        """It may use these names of the scopes around it, and no others."""
        _count_frames(self.body, 1)
        self.is_generator = any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes)
        self.rebinds_outer = any(
            isinstance(node, ast.Global | ast.Nonlocal) for node in ast.walk(definition)
        )
        self.returned = [
            node.value for node in nodes if isinstance(node, ast.Return) and node.value
        ]
        self.only_assigned = self._plain_assignments(nodes, parameters_of(definition))
        """For each variable that only `name = value` ever sets, those values."""

        self.live_after: dict[ast.stmt, Names] = {}
        self.live_at_top: dict[ast.stmt, Names] = {}
        self.captured = _mentioned(*(node for node in nodes if isinstance(node, _FUNCTIONS)))
        self.captured |= frozenset(map(box_name, self.shared))
        self.captured |= _read_by_kept_generators(nodes)
        self._live_before_all(self.body, self.captured, _Targets())

    def only_passes_on(self, name: str) -> bool:
        """Whether this variable occurs only as `**name` in calls."""
        nodes = [node for top in self.body for node in ast.walk(top)]
        spread = {node.value for node in nodes if isinstance(node, ast.keyword) and not node.arg}
        uses = (node for node in nodes if isinstance(node, ast.Name) and node.id == name)
        return spread.issuperset(uses)

    def may_assign_after(self, name: str, definition: ast.AST) -> bool:
        """Whether a variable may get another value once this local function has been made."""
        around = [
            node
            for node in own_nodes(self.body)
            if isinstance(node, ast.stmt) and _start(node) <= _start(definition) < _end(node)
        ]
        loops = [node for node in around if isinstance(node, ast.For | ast.While)]
        since = _start(loops[0] if loops else around[-1]) if around else (0, 0)
        return any(_start(node) >= since for node, bound in _binders(self.body) if bound == name)

    def _plain_assignments(
        self, nodes: list[ast.AST], parameters: list[str]
    ) -> dict[str, list[ast.expr]]:
        values: dict[str, list[ast.expr]] = {}
        for node in nodes:
            for target in node.targets if isinstance(node, ast.Assign) else ():
                if isinstance(target, ast.Name):
                    values.setdefault(target.id, []).append(node.value)  # type: ignore[attr-defined]
        bindings = [*parameters, *_bindings(self.body)]
        return {name: each for name, each in values.items() if bindings.count(name) == len(each)}

    def _live_before_all(self, block: list[ast.stmt], live: Names, targets: _Targets) -> Names:
        for statement in reversed(block):
            self.live_after[statement] = live
            live = self._live_before(statement, live, targets) | self.captured
        return live

    def _live_before(self, statement: ast.stmt, live: Names, targets: _Targets) -> Names:
        match statement:
            case ast.If(test, body, otherwise):
                arms = [self._live_before_all(arm, live, targets) for arm in (body, otherwise)]
                return _mentioned(test).union(*arms)
            case ast.For() | ast.While():
                return self._live_before_loop(statement, live, targets)
            case ast.Match(subject, cases):
                tests = [part for case in cases for part in (case.pattern, case.guard) if part]
                arms = [self._live_before_all(case.body, live, targets) for case in cases]
                return live.union(_mentioned(subject, *tests), *arms)
            case ast.Try() | ast.With():
                return self._live_before_try(statement, live, targets)
            case ast.Break():
                return targets.after
            case ast.Continue():
                return targets.top
            case ast.Return() | ast.Raise():
                return _mentioned(statement)
            case ast.Assign(assigned):
                return live - _surely_set(assigned) | _mentioned(statement)
        return live | _mentioned(statement)

    def _live_before_try(self, node: ast.Try | ast.With, live: Names, targets: _Targets) -> Names:
        """Any part may be left at any point, so all that may be needed later stays live."""
        always, blocks = self.captured, [node.body]
        if isinstance(node, ast.Try):
            blocks += [node.orelse, node.finalbody, *(each.body for each in node.handlers)]
        self.captured = needed = always | live | targets.after | targets.top | _mentioned(node)
        for block in blocks:
            self._live_before_all(block, needed, targets)
        self.captured = always
        return needed

    def _live_before_loop(self, loop: ast.For | ast.While, live: Names, outer: _Targets) -> Names:
        top = self._live_before_all(loop.orelse, live, outer)
        while True:
            inside = self._live_before_all(loop.body, top, _Targets(live, top))
            if isinstance(loop, ast.For):
                inside = inside - _surely_set([loop.target]) | _mentioned(loop.target)
            else:
                inside |= _mentioned(loop.test)
            if inside <= top:
                break
            top |= inside
        self.live_at_top[loop] = top
        return top | _mentioned(loop.iter) if isinstance(loop, ast.For) else top


def _surely_set(targets: list[ast.expr]) -> Names:
    names = {target.id for target in targets if isinstance(target, ast.Name)}
    groups = [target.elts for target in targets if isinstance(target, ast.Tuple | ast.List)]
    return frozenset(names).union(*map(_surely_set, groups))


scope_of = lru_cache(maxsize=4096)(Scope)
