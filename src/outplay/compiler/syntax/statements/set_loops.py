"""What the text of a `for` loop says about running its turns in another order.

`operations/ordering/order.py` judges what the loop really reads and changes, by the plan made here.
"""

import ast
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.codegen.flow import RESULT
from outplay.compiler.operations.containers import lookup
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.operations.ordering import order
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.frames.frame import Frame
from outplay.compiler.syntax.frames.scopes import Names, own_nodes, stored_names
from outplay.compiler.types.catalog import GAME, Dict, Int, List, Part, Value
from outplay.compiler.types.llvm import I1
from outplay.compiler.types.traversal import cells_of, holds
from outplay.compiler.types.values import is_tuple, items_of, lift

_METHODS = {
    **dict.fromkeys(("append", "extend"), "append"),
    **dict.fromkeys(("add", "update"), "add"),
    **dict.fromkeys(("discard", "remove", "pop", "difference_update"), "discard"),
}
_BY_KEY = ("get", "setdefault", "pop", "add", "discard", "remove")
_OPERATORS: dict[type, str] = {
    **dict.fromkeys((ast.Add, ast.Sub), "sum"),
    **{op: op.__name__ for op in (ast.Mult, ast.BitOr, ast.BitAnd, ast.BitXor)},
}


@dataclass
class Plan:
    ways: dict[Any, set[Hashable]] = field(default_factory=dict)
    exit: type[ast.Break | ast.Return] | None = None
    """Its way to leave early."""
    answer: list[str] = field(default_factory=list)
    """The variables that it then leaves with, or its result."""
    is_fixed: bool = False
    """Whether that is sure to be the same for each item."""
    yields: bool = False
    has_totals: bool = False
    has_indexes: bool = False
    """Whether it counts on each item to be the index of a cell of its own."""

    def allow(self, way: Hashable, syntax: list[ast.AST]) -> None:
        for node in syntax:
            self.ways.setdefault(node, set()).add(way)


def plan(frame: Frame, loop: ast.For) -> Plan | None:
    """None if a variable, or the way in which the loop ends, may depend on the order."""
    nodes = list(own_nodes(loop.body))
    if any(getattr(node, "finalbody", None) for node in nodes):
        return None
    assigned = stored_names([loop.target, *loop.body])
    breaks = list(_breaks(loop.body))
    returns = [node for node in nodes if isinstance(node, ast.Return)]
    kept = _assigned_by_whole_turns(loop, breaks) & frame.scope.live_at_top[loop]
    found = Plan(yields=any(isinstance(node, ast.Yield | ast.YieldFrom) for node in nodes))
    found.has_totals = bool(kept)
    if any(_updates(frame, name, loop) is None for name in kept):
        return None
    for node in nodes:
        if (change := _change(node, assigned)) is not None:
            found.allow(*change)
    _allow_own_cells(frame, loop, nodes, found)
    if returns:
        if breaks or (frame.sink and not frame.scope.is_generator):
            return None
        found.exit, found.answer = ast.Return, [RESULT]
        is_one = len(set(map(ast.dump, returns))) == 1
        found.is_fixed = is_one and _is_invariant(returns[0], assigned)
    elif breaks:
        if kept & frame.scope.live_after[loop]:
            return None
        found.exit, found.answer = ast.Break, sorted(assigned & frame.scope.live_after[loop])
    return found


def variables_in(frame: Frame, loop: ast.For | ast.While) -> list[Value] | None:
    """Those that its body names. None if it may reach others."""
    if frame.parent or frame.scope.shared or frame.scope.nonlocals:
        return None
    nodes = (each for statement in loop.body for each in ast.walk(statement))
    names = {each.id for each in nodes if isinstance(each, ast.Name)}
    return [value for name, value in sorted(frame.variables.items()) if name in names]


def _assigned_by_whole_turns(
    loop: ast.For, breaks: list[tuple[ast.Break, list[ast.stmt]]]
) -> Names:
    """All but those that only a turn which is sure to `break` assigns."""
    last = [
        each
        for _, block in breaks
        if not any(isinstance(node, ast.Continue) for node in own_nodes(block))
        for each in own_nodes(block)
    ]
    others = set(own_nodes([loop.target, *loop.body])).difference(last)
    names = {x.id for x in others if isinstance(x, ast.Name) and not isinstance(x.ctx, ast.Load)}
    only_last = {x.id for x in last if isinstance(x, ast.Name)} - names
    bound_otherwise = {getattr(x, "name", None) or getattr(x, "rest", None) for x in others}
    return stored_names([loop.target, *loop.body]) - (only_last - bound_otherwise)


def _allow_own_cells(frame: Frame, loop: ast.For, nodes: list[ast.AST], found: Plan) -> None:
    """Turns commute if each reads and changes only `board[item]`, however it does so."""
    target = loop.target
    parts = target.elts if isinstance(target, ast.Tuple) else [target]
    names = sorted(getattr(part, "id", "") for part in parts)
    changed = stored_names(loop.body)
    if "" in names or len(set(names)) < len(names) or changed.intersection(names):
        return
    uses: dict[tuple[str, ...], list[tuple[ast.AST, ast.expr, int]]] = defaultdict(list)
    for node in nodes:
        base, keys = _cell_of(node)
        used = [x for key in keys for x in (key.elts if isinstance(key, ast.Tuple) else [key])]
        is_own = sorted(getattr(each, "id", "") for each in used) == names
        if base and is_own and _is_invariant(base, changed.union(names)):
            uses[tuple(map(ast.unparse, (base, *keys)))].append((node, base, len(keys)))
        elif base and _is_own_key_within(frame, base, keys, names, changed):
            found.allow(tuple(map(ast.unparse, (base, *keys))), [node, *_path(_reaching(node))])
    for way, found_uses in uses.items():
        (_, base, depth), syntax = found_uses[0], [node for node, _, _ in found_uses]
        container = _held(frame, base)
        if len(syntax) < 2 and not any(isinstance(node, ast.Assign) for node in syntax):
            continue
        if container is None or (depth > 1 and holds(container.type, List)):
            continue  # its rows may be one list
        is_hashed = lookup.kind_of(container) is not None
        by_index = [x for x in syntax if not isinstance(x, ast.Compare | ast.Call | ast.Delete)]
        syntax = syntax if is_hashed else by_index
        stores = [x for x in syntax if isinstance(x, ast.Assign | ast.AugAssign)]
        reads = [x for x in syntax if isinstance(getattr(x, "ctx", None), ast.Load)]
        if not is_hashed and not (stores and (reads or any(x not in found.ways for x in stores))):
            continue
        found.has_indexes |= depth > 1 or not is_hashed
        for node in syntax:
            found.allow(way, [node, *_path(_reaching(node))])


def _is_own_key_within(
    frame: Frame, base: ast.expr, keys: list[ast.expr], names: list[str], changed: Names
) -> bool:
    """Whether it is `tables[any][item]`. Whichever dict that picks, no other turn has this key."""
    *leading, last = keys
    used = last.elts if isinstance(last, ast.Tuple) else [last]
    is_own = sorted(getattr(each, "id", "") for each in used) == names
    is_fixed = bool(leading) and is_own and _is_invariant(base, changed.union(names))
    if not (holder := is_fixed and _held(frame, base)):
        return False
    type_, passed = holder.type, set[Hashable]()
    for _ in leading:
        row = type_.items[2] if isinstance(type_, Dict) else type_
        if not isinstance(row, List):
            return False
        passed.update(cell.root for cell in cells_of(type_))
        type_ = row.cell.type
    return isinstance(type_, Dict) and passed.isdisjoint(cell.root for cell in cells_of(type_))


def _reaching(node: ast.AST) -> ast.AST:
    """The part of this syntax that leads to a container."""
    match node:
        case (
            ast.Assign([part])
            | ast.AugAssign(part)
            | ast.Delete([part])
            | ast.Compare(_, _, [part])
        ):
            return part
        case ast.Call(part):
            return part
    return node


def _cell_of(node: ast.AST) -> tuple[ast.expr | None, list[ast.expr]]:
    """The container and the keys, where this reaches one cell."""
    match node:
        case ast.Subscript(inner, key):
            base, keys = _cell_of(inner) if isinstance(inner, ast.Subscript) else (inner, [])
            return base, [*keys, key]
        case ast.Assign([ast.Subscript() as cell]) | ast.AugAssign(ast.Subscript() as cell):
            return _cell_of(cell)
        case ast.Delete([ast.Subscript(base, key)]):
            return base, [key]
        case ast.Compare(key, [ast.In() | ast.NotIn()], [base]):
            return base, [key]
        case ast.Call(ast.Attribute(base, method), [key, *_]) if method in _BY_KEY:
            return base, [key]
    return None, []


def _held(frame: Frame, node: ast.expr) -> Value | None:
    """A variable or a plain attribute of one."""
    match node:
        case ast.Name(name):
            value = frame.variables.get(name)
        case ast.Attribute(inner, name) if holder := _held(frame, inner):
            is_part = holder.type is GAME or isinstance(holder.type, Part)
            is_data = is_part and attributes.is_data(frame.code, holder, frame.mangled(name))
            value = attributes.get(frame.code, holder, frame.mangled(name)) if is_data else None
        case _:
            value = None
    return value


def require_own_cell(code: Code, item: Value) -> None:
    """A negative index reaches the same cell as another does."""
    is_own = I1(1)
    for part in items_of(item) if is_tuple(item) else [item]:
        is_plain = isinstance(part.type, Int) and bool not in part.type.kinds
        is_index = arithmetic.compare(code, ">=", part, lift(0)).ir if is_plain else I1(0)
        is_own = code.builder.and_(is_own, is_index)
    order.require_order(code, code.disorder, unless=is_own)


def _breaks(block: list[ast.stmt]) -> Iterator[tuple[ast.Break, list[ast.stmt]]]:
    """Those of this loop, each with the block that it ends."""
    for statement in block:
        if isinstance(statement, ast.Break):
            yield statement, block
        elif isinstance(statement, ast.For | ast.While):
            yield from _breaks(statement.orelse)
        else:
            for part in ("body", "orelse", "finalbody"):
                yield from _breaks(getattr(statement, part, []))
            for clause in (*getattr(statement, "cases", ()), *getattr(statement, "handlers", ())):
                yield from _breaks(clause.body)


def _updates(frame: Frame, name: str, loop: ast.For) -> list[ast.stmt] | None:
    """The statements that set a variable, if they all commute and nothing else looks at it."""
    ways, mentions = set(), 0
    updates: list[ast.stmt] = []
    for node in own_nodes(loop.body):
        match node:
            case ast.AugAssign(ast.Name(target), op) if target == name and type(op) in _OPERATORS:
                way, count = _OPERATORS[type(op)], 1
            case ast.Assign([ast.Name(target)], ast.Constant() as value) if target == name:
                way, count = ast.dump(value), 1
            case ast.Assign([ast.Name(target)], ast.Call(ast.Name(pick), [a, b], [])) if (
                target == name
                and pick in ("min", "max")
                and frame.is_global(pick)
                and pick not in frame.function.__globals__
                and name in (getattr(a, "id", None), getattr(b, "id", None))
            ):
                way, count = pick, 2
            case _:
                continue
        ways.add(way)
        updates.append(node)
        mentions += count
    every = [each for top in (loop.target, *loop.body) for each in ast.walk(top)]
    is_hidden = mentions == sum(
        name in (getattr(each, "id", 0), getattr(each, "name", 0)) for each in every
    )
    return updates if len(ways) == 1 and is_hidden and name not in frame.scope.captured else None


def _change(node: ast.AST, assigned: Names) -> tuple[Hashable, list[ast.AST]] | None:
    """The way in which a statement commutes, and the syntax that reaches what it changes."""
    match node:
        case ast.Expr(ast.Call(ast.Attribute(_, method) as function) as call) if method in _METHODS:
            return _METHODS[method], [node, call, *_path(function)]
        case ast.Delete([target]):
            return "discard", [node, *_path(target)]
        case ast.AugAssign(target, op) if type(op) in _OPERATORS:
            return _OPERATORS[type(op)], [node, *_path(target)]
        case ast.Assign([ast.Subscript() | ast.Attribute() as target], value):
            is_slice = any(isinstance(each, ast.Slice) for each in ast.walk(target))
            if _is_invariant(value, assigned) and not is_slice:
                return ("fill", ast.dump(value)), [node, *_path(target)]
    return None


def _path(node: ast.AST) -> list[ast.AST]:
    is_step = isinstance(node, ast.Attribute | ast.Subscript)
    return [node, *_path(node.value)] if is_step else [node] * isinstance(node, ast.Name)  # type: ignore[attr-defined]


def _is_invariant(node: ast.AST, assigned: Names) -> bool:
    return not any(isinstance(each, ast.Name) and each.id in assigned for each in ast.walk(node))
