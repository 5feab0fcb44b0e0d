"""Comprehensions and generator expressions."""

import ast

from outplay.compiler.operations import looping, sequences
from outplay.compiler.operations.containers import dicts, lists, sets
from outplay.compiler.operations.ordering import order
from outplay.compiler.syntax.displays import evaluate_to_read
from outplay.compiler.syntax.frames.frame import Frame, handles
from outplay.compiler.syntax.frames.scopes import stored_names
from outplay.compiler.syntax.statements import walruses
from outplay.compiler.syntax.statements.assignments import assign
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.values import make_tuple

Comprehension = ast.GeneratorExp | ast.ListComp | ast.SetComp | ast.DictComp


@handles(ast.GeneratorExp)
def generator_of(frame: Frame, node: Comprehension) -> Value:
    code = frame.code
    first = evaluate_to_read(frame, node.generators[0].iter)
    registers = walruses.registers_for(frame, node)
    require_unchanged = sequences.guarded_length(code, first)

    def run(body: looping.Body) -> None:
        if require_unchanged:
            require_unchanged()
        inner = Frame(code, frame.function, frame.scope, frame.path, frame)
        inner.names = stored_names(clause.target for clause in node.generators) | set(registers)
        inner.registers = registers

        def loop(level: int, iterable: Value) -> None:
            clause = node.generators[level]

            def turn(item: Value) -> None:
                before = dict(inner.variables)
                try:
                    inner.variables |= {name: each.get() for name, each in registers.items()}
                    assign(inner, clause.target, item)
                    passing(level, clause.ifs)
                finally:
                    inner.variables = before

            with inner.at(clause.iter):
                looping.iterate(code, iterable, turn if registers else order.passing_to(body, turn))

        def passing(level: int, tests: list[ast.expr]) -> None:
            if tests:
                inner.branch_on(tests[0], lambda: passing(level, tests[1:]), lambda: None)
            elif level + 1 < len(node.generators):
                loop(level + 1, evaluate_to_read(inner, node.generators[level + 1].iter))
            elif isinstance(node, ast.DictComp):
                body(make_tuple([inner.evaluate(node.key), inner.evaluate(node.value)]))
            else:
                body(inner.evaluate(node.elt))

        loop(0, first)

    return looping.generator("a generator expression", run)


@handles(ast.ListComp)
def _comprehension(frame: Frame, node: ast.ListComp) -> Value:
    return lists.collect(frame.code, generator_of(frame, node))


@handles(ast.SetComp)
def _set_comprehension(frame: Frame, node: ast.SetComp) -> Value:
    return sets.collect(frame.code, generator_of(frame, node))


@handles(ast.DictComp)
def _dict_comprehension(frame: Frame, node: ast.DictComp) -> Value:
    pairs, result = generator_of(frame, node), dicts.new(frame.code)
    clause, *others = node.generators
    is_by_item = not others and ast.unparse(clause.target) == ast.unparse(node.key)
    dicts.set_all(frame.code, result, pairs, are_keys_distinct=is_by_item)
    return result
