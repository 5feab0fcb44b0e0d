"""`match`. Each case sees only the variants of the subject that can reach it."""

import ast
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial

from outplay.compiler.codegen.cases import branches
from outplay.compiler.codegen.code import DeadEnd
from outplay.compiler.codegen.flow import Edge, Variables
from outplay.compiler.operations import comparison, operators, sequences, special
from outplay.compiler.operations.classes import is_instance
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.reading.buffer_kinds import ARRAYS
from outplay.compiler.syntax import attributes
from outplay.compiler.syntax.frames.frame import Frame, handles
from outplay.compiler.syntax.frames.scopes import stored_names
from outplay.compiler.syntax.statements import unpacking
from outplay.compiler.types.catalog import Union, Value
from outplay.compiler.types.values import UNKNOWN, known, lift
from outplay.compiler.unsupported import Unsupported

_SUBJECT = "the subject"
_MATCH_THEMSELVES = (bool, bytearray, bytes, dict, float, frozenset, int, list, set, str, tuple)


@handles(ast.Match)
def _match(frame: Frame, node: ast.Match) -> None:
    subject = frame.evaluate(node.subject)
    # A variable that is the subject is narrowed along with it.
    name = getattr(node.subject, "id", "")
    guards = [case.guard for case in node.cases if case.guard]
    rebound = stored_names([*guards, *(case.pattern for case in node.cases if case.guard)])
    names = [_SUBJECT, *[name] * (name in frame.variables and name not in rebound)]
    frame.variables = frame.variables | {_SUBJECT: subject}
    unmatched, done = [frame.here()], []
    for case in node.cases:
        arrivals, unmatched = unmatched, []
        with suppress(DeadEnd):
            frame.meet(arrivals)
            with frame.at(case.pattern):
                _try_case(frame, case, names, unmatched)
            frame.run(case.body)
            done.append(frame.here())
    for edge in (*done, *unmatched):
        edge.variables.pop(_SUBJECT, None)
    frame.meet([*done, *unmatched], frame.scope.live_after[node])


def _try_case(frame: Frame, case: ast.match_case, names: list[str], misses: list[Edge]) -> None:
    def try_form(form: Value) -> None:
        frame.variables |= dict.fromkeys(names, form)
        _Attempt(frame, dict(frame.variables), misses).match(case.pattern, form)

    _for_each_form(frame, frame.variables[_SUBJECT], try_form)
    for name in sorted(stored_names([case.pattern])):
        frame.bind(name, frame.variables.pop(_captured(name)))
    if case.guard:
        holds, fails = frame.outcomes(case.guard)
        misses += fails
        frame.meet(holds)


def _captured(name: str) -> str:
    """Names are bound only when the whole pattern has matched."""
    return f"captured {name}"


def _for_each_form(frame: Frame, value: Value, write: Callable[[Value], None]) -> None:
    before, edges = frame.variables, []
    has_several = attributes.has_several_classes(frame.code, value)
    for block, form in branches(frame.code, value, type) if has_several else [(None, value)]:
        frame.code.resume(block or frame.code.builder.block)
        frame.variables = dict(before)
        with suppress(DeadEnd):
            write(form)
            edges.append(frame.here())
    frame.meet(edges)


class _Attempt:
    """Code goes on where a pattern matches. The other paths are added to `misses`."""

    def __init__(self, frame: Frame, variables: Variables, misses: list[Edge]) -> None:
        self._frame, self._code, self._variables, self._misses = (
            frame,
            frame.code,
            variables,
            misses,
        )

    def _require(self, condition: Value) -> None:
        holds = comparison.truth(self._code, condition)
        if known(holds) is UNKNOWN:
            onward, missed = self._code.split(holds.ir)
            self._misses.append(Edge(missed, dict(self._variables)))
            self._code.resume(onward)
        elif not known(holds):
            self._misses.append(Edge(self._code.builder.block, dict(self._variables)))
            raise DeadEnd

    def match(self, pattern: ast.pattern, value: Value) -> None:
        frame, code = self._frame, self._code
        match pattern:
            case ast.MatchAs(None, name) | ast.MatchStar(name):
                if name:
                    frame.variables[_captured(name)] = value
            case _ if isinstance(value.type, Union):
                _for_each_form(frame, value, partial(self.match, pattern))
            case ast.MatchAs(inner, name) if inner and name:
                self.match(inner, value)
                frame.variables[_captured(name)] = value
            case ast.MatchValue(constant):
                self._require(operators.compare(code, "==", value, frame.evaluate(constant)))
            case ast.MatchSingleton(constant):
                self._require(comparison.is_same(code, value, lift(constant)))
            case ast.MatchOr(alternatives):
                self._match_any(alternatives, value)
            case ast.MatchSequence(parts):
                self._match_sequence(parts, value)
            case ast.MatchClass():
                self._match_class(pattern, value)
            case _:
                raise Unsupported("a pattern for a dict", "test its keys with `if` and `in`")

    def _match_any(self, alternatives: list[ast.pattern], value: Value) -> None:
        frame = self._frame
        unmatched, matched = [frame.here()], []
        for alternative in alternatives:
            arrivals, unmatched = unmatched, []
            with suppress(DeadEnd):
                frame.meet(arrivals)
                _Attempt(frame, dict(frame.variables), unmatched).match(alternative, value)
                matched.append(frame.here())
        self._misses += [Edge(edge.block, dict(self._variables)) for edge in unmatched]
        frame.meet(matched)

    def _match_sequence(self, parts: list[ast.pattern], value: Value) -> None:
        code = self._code
        is_sequence = sequences.kind_of(value) in (list, tuple, deque, range, *ARRAYS.values())
        classes = () if is_sequence else special.classes_of(code, value)
        if any(issubclass(kind, Sequence) and not issubclass(kind, str) for kind in classes):
            raise Unsupported(f"a sequence pattern on {value.type.noun}", "put it in tuple(...)")
        self._require(lift(is_sequence))
        stars = [at for at, part in enumerate(parts) if isinstance(part, ast.MatchStar)]
        length, fewest = sequences.length_of(code, value), lift(len(parts) - len(stars))
        self._require(arithmetic.compare(code, ">=" if stars else "==", length, fewest))
        if stars:
            items = unpacking.around_star(code, value, stars[0], len(parts), parts[stars[0]])
        else:
            items = sequences.unpack(code, value, len(parts))
        for part, item in zip(parts, items, strict=True):
            self.match(part, item)

    def _match_class(self, pattern: ast.MatchClass, value: Value) -> None:
        code, named = self._code, self._frame.evaluate(pattern.cls)
        if not isinstance(kind := known(named), type):
            raise Unsupported("a pattern whose class is not a constant", "name the class")
        self._require(is_instance(code, value, named))
        if kind in _MATCH_THEMSELVES and len(pattern.patterns) == 1 and not pattern.kwd_attrs:
            self.match(pattern.patterns[0], value)
            return
        declared = special.member(code, kind, "__match_args__") if pattern.patterns else ()
        names = [*declared[: len(pattern.patterns)]] if type(declared) is tuple else []
        names += pattern.kwd_attrs
        parts = [*pattern.patterns, *pattern.kwd_patterns]
        if len(set(names)) != len(parts):
            code.fail("a pattern that does not fit its class")
        found = [attributes.get(code, value, name) for name in names]
        for part, attribute in zip(parts, found, strict=True):
            self.match(part, attribute)
