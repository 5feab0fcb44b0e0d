"""Branches, loops, and the ways out of them."""

import ast
import sys
from contextlib import suppress
from dataclasses import replace
from functools import partial

from outplay.compiler.codegen.cases import cases
from outplay.compiler.codegen.code import DeadEnd
from outplay.compiler.codegen.flow import RESULT, Edge, Loop, Register, Variables
from outplay.compiler.operations import iterators, looping
from outplay.compiler.operations.ordering import order
from outplay.compiler.operations.unordered import unmaking
from outplay.compiler.operations.unordered.agreement import Agreement
from outplay.compiler.syntax.displays import evaluate_to_read
from outplay.compiler.syntax.frames.frame import Frame, handles
from outplay.compiler.syntax.frames.scopes import own_nodes, stored_names
from outplay.compiler.syntax.statements import exceptions, set_loops
from outplay.compiler.syntax.statements.assignments import assign
from outplay.compiler.syntax.statements.comprehensions import generator_of
from outplay.compiler.types.catalog import UNBOUND, Conflict, Int, Union, Value
from outplay.compiler.types.traversal import holds_iterator
from outplay.compiler.types.values import known, lift

_IN_FLUX = Value(
    Conflict("a generator that reads a variable which its own loop assigns", "make it a list")
)


@handles(ast.Pass)
def _pass(frame: Frame, node: ast.Pass) -> None:
    pass


@handles(ast.If)
def _if(frame: Frame, node: ast.If) -> None:
    frame.branch_on(
        node.test,
        lambda: frame.run(node.body),
        lambda: frame.run(node.orelse),
        frame.scope.live_after[node],
    )


@handles(ast.Assert)
def _assert(frame: Frame, node: ast.Assert) -> None:
    if not sys.flags.optimize:
        message = [node.msg] if node.msg else []
        fail = partial(exceptions.throw, frame, AssertionError, message, "an assertion")
        frame.branch_on(node.test, lambda: None, fail)


@handles(ast.Return)
def _return(frame: Frame, node: ast.Return) -> None:
    value = node.value or ast.copy_location(ast.Constant(None), node)
    if frame.sink and not frame.scope.is_generator:
        _pour(frame, value)
        result = lift(None)
    else:
        result = frame.evaluate(value, frame.use)
        result = _outliving(frame, result)
    frame.returns.append(frame.here(result))
    raise DeadEnd


def _outliving(frame: Frame, result: Value) -> Value:
    """A generator expression that is returned sees the variables as they are at its `return`."""
    if isinstance(result.type, Union) and holds_iterator(result.type):
        return cases(frame.code, result, partial(_outliving, frame))
    source, variables = result.type, dict(frame.variables)
    if not isinstance(source, iterators.Tracked) or source.items:
        return result

    def run(body: looping.Body) -> None:
        frame.variables = dict(variables)
        source.iterate(body)  # type: ignore[misc]

    return Value(replace(source, iterate=run))


def _pour(frame: Frame, node: ast.expr) -> None:
    """Give each item of a returned sequence to the frame's sink."""
    assert frame.sink
    if isinstance(node, ast.IfExp):
        frame.branch_on(
            node.test,
            lambda: _pour(frame, node.body),
            lambda: _pour(frame, node.orelse),
        )
        return
    code = frame.code
    is_lazy = isinstance(node, ast.ListComp) and not code.catchers
    items = generator_of(frame, node) if is_lazy else evaluate_to_read(frame, node)  # type: ignore[arg-type]
    if known(items) is None:
        frame.code.fail("None in place of the moves")
    with code.uncaught():  # Python takes the items after the function has ended
        looping.iterate(code, items, frame.sink)


@handles(ast.Break, ast.Continue)
def _jump(frame: Frame, node: ast.Break | ast.Continue) -> None:
    loop = frame.loops[-1]
    (loop.breaks if isinstance(node, ast.Break) else loop.continues).append(frame.here())
    raise DeadEnd


class _Carried:
    """The variables that one turn of a loop hands to the next."""

    def __init__(self, frame: Frame, node: ast.For | ast.While) -> None:
        self.frame, self.node = frame, node
        head = node.target if isinstance(node, ast.For) else node.test
        assigned = stored_names([head, *node.body])
        self.registers = {
            name: Register(frame.code, name, frame.variables.get(name, Value(UNBOUND)))
            for name in sorted(assigned & frame.scope.live_at_top[node])
        }
        self.outside = frame.variables | dict.fromkeys(assigned, _IN_FLUX)
        self.breaks: list[Edge] = []
        self._plan: set_loops.Plan | None = None
        self._terms: order.Terms | None = None
        self._disorder_around = frame.code.disorder
        self._agreement: Agreement | None = None
        """In a loop over a set: it takes the answers of `break` or `return`."""

    def restore(self) -> None:
        current = {name: register.get() for name, register in self.registers.items()}
        self.frame.variables = self.outside | current

    def run_body(self) -> None:
        """One turn, from the body's start to the saving of its variables."""
        frame, loop = self.frame, Loop(self.breaks)
        first_break, first_return = len(self.breaks), len(frame.returns)
        frame.loops.append(loop)
        try:
            with suppress(DeadEnd):
                frame.run(self.node.body)
                loop.continues.append(frame.here())
        finally:
            frame.loops.pop()
        if self._agreement and self._agreement.depth:
            for edges, first in ((self.breaks, first_break), (frame.returns, first_return)):
                waiting, edges[first:] = edges[first:], []
                loop.continues += filter(None, map(self._after_waiting, waiting))
        frame.meet(loop.continues, self.registers)
        for name, register in self.registers.items():
            register.set(frame.variables[name])

    def _after_waiting(self, edge: Edge) -> Edge | None:
        """The next turn begins as if this one had not run."""
        assert self._agreement and self._plan
        if edge.block.is_terminated:
            return None
        self.frame.code.resume(edge.block)
        with suppress(DeadEnd):
            unbound = Value(UNBOUND)
            self._agreement.offer({x: edge.variables.get(x, unbound) for x in self._plan.answer})
            self.restore()
            return self.frame.here()
        return None

    def terms(self) -> order.Terms | None:
        """On which this `for` loop takes its items in any order."""
        self._terms = self._new_terms()
        return self._terms

    def _new_terms(self) -> order.Terms | None:
        frame = self.frame
        self._plan = plan = self._plan or set_loops.plan(frame, self.node)  # type: ignore[arg-type]
        terms = plan and (
            order.terms_of(frame.sink) if plan.yields and frame.sink else order.Terms()
        )
        if not plan or not terms or (plan.exit and plan.yields):
            return None
        if plan.exit:
            self._agreement = self._agreement or Agreement(frame.code, self._leave, plan.is_fixed)
            return order.Terms(leave=self._agreement.begin(plan.answer), leaves_in_order=True)
        is_idle = not plan.has_totals or not terms.leave
        return replace(
            terms, ways=terms.ways | plan.ways, still_hold=lambda: is_idle and terms.still_hold()
        )

    def _leave(self, answer: Variables) -> None:
        current = {name: register.get() for name, register in self.registers.items()}
        edge = Edge(self.frame.code.builder.block, self.outside | current | answer)
        (self.frame.returns if RESULT in answer else self.breaks).append(edge)
        raise DeadEnd

    def run_turn(self, item: Value) -> None:
        """Of a `for` loop."""
        frame, plan = self.frame, self._plan
        if plan and plan.has_indexes and frame.code.disorder is not None:
            set_loops.require_own_cell(frame.code, item)
        # Only where its own items are a set's does every turn run to its end.
        if plan and self._terms and frame.code.disorder is not self._disorder_around:
            variables = None if plan.yields else set_loops.variables_in(frame, self.node)
            unmaking.turn(frame.code, self._terms, variables, self.run_body)
        else:
            self.run_body()

    def finish(self, can_run_out: bool) -> None:
        """Go on after the loop. If it can run out, that is the path being written."""
        frame, edges = self.frame, list(self.breaks)
        if can_run_out:
            with suppress(DeadEnd):
                frame.run(self.node.orelse)
                edges.append(frame.here())
        frame.meet(edges, frame.scope.live_after[self.node])


@handles(ast.For)
def _for(frame: Frame, node: ast.For) -> None:
    iterable = evaluate_to_read(frame, node.iter)
    carried = _Carried(frame, node)

    def turn(item: Value) -> None:
        try:
            with frame.at(node):
                carried.restore()
                assign(frame, node.target, item)
                carried.run_turn(item)
        finally:
            frame.variables = dict(carried.outside)

    frame.variables = dict(carried.outside)
    try:
        looping.iterate(frame.code, iterable, order.Indifferent(turn, carried.terms))
    except DeadEnd:
        carried.finish(can_run_out=False)
    else:
        carried.restore()
        carried.finish(can_run_out=True)


def _clears_bits(frame: Frame, node: ast.While) -> bool:
    """Whether this is `while bits: ...; bits &= bits - 1`, which is sure to end soon."""
    if not isinstance(node.test, ast.Name) or node.test.id not in frame.variables:
        return False
    name, type_ = node.test.id, frame.variables[node.test.id].type
    others = [each for each in node.body if not _clears_lowest_bit(each, name)]
    can_skip = any(isinstance(each, ast.Continue) for each in own_nodes(others))
    is_cleared = len(others) < len(node.body) and not can_skip and name not in stored_names(others)
    return is_cleared and isinstance(type_, Int) and type_.low >= 0


def _clears_lowest_bit(statement: ast.stmt, name: str) -> bool:
    match statement:
        case ast.AugAssign(
            ast.Name(target), ast.BitAnd(), ast.BinOp(ast.Name(operand), ast.Sub(), ast.Constant(1))
        ):
            return target == operand == name
    return False


@handles(ast.While)
def _while(frame: Frame, node: ast.While) -> None:
    code, carried = frame.code, _Carried(frame, node)
    top = code.new_block()
    code.builder.branch(top)
    code.resume(top)
    carried.restore()
    if not _clears_bits(frame, node):
        code.check_stop()
    entries, exits = frame.outcomes(node.test)
    with suppress(DeadEnd):
        frame.meet(entries)
        carried.run_body()
        code.builder.branch(top)
    try:
        frame.meet(exits)
    except DeadEnd:
        carried.finish(can_run_out=False)
    else:
        carried.finish(can_run_out=True)
