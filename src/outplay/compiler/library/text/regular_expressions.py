"""`re`, for constant patterns on ASCII text. The matcher is in the Python that compiles."""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any

from outplay.compiler.codegen.code import Code
from outplay.compiler.library.text.pattern_programs import (
    ACCEPT,
    END,
    JUMP,
    LETTER,
    NAME,
    SAVE,
    SPLIT,
    START,
    program_of,
)
from outplay.compiler.operations import atoms
from outplay.compiler.operations.containers import strings
from outplay.compiler.syntax.calling.functions import standing_in
from outplay.compiler.syntax.registry import implements, method, stop_unless
from outplay.compiler.types.catalog import Value
from outplay.compiler.types.values import UNKNOWN, known, lift
from outplay.compiler.unsupported import Unsupported

_NO_FLAGS = lift(0)


class Match:
    def __init__(self, string: str, marks: list[int], program: Any) -> None:
        self.string, self._marks, self._program = string, marks, program

    def _number(self, group: int | str) -> int:
        number = self._named(group) if isinstance(group, str) else group
        stop_unless(0 <= 2 * number < len(self._marks))
        return number

    def _named(self, name: str) -> int:
        for number in range(1, len(self._marks) // 2):
            letters = [b for form, a, b in self._program if form == NAME and a == number]
            if letters and letters == [ord(letter) for letter in name]:
                return number
        return -1

    def start(self, group: int | str = 0) -> int:
        return self._marks[2 * self._number(group)]

    def end(self, group: int | str = 0) -> int:
        return self._marks[2 * self._number(group) + 1]

    def span(self, group: int | str = 0) -> tuple[int, int]:
        return self.start(group), self.end(group)

    def group(self, group: int | str = 0) -> str | None:
        group = self._number(group)
        return self.string[self.start(group) : self.end(group)] if self.start(group) >= 0 else None

    def __getitem__(self, group: int | str) -> str | None:
        return self.group(group)

    def groups(self) -> tuple[str | None, ...]:
        return tuple(self.group(each) for each in range(1, len(self._marks) // 2))


def _run(program: Any, text: str, start: int, last: int, is_whole: bool) -> Match | None:
    """The first match that begins from `start` to `last`."""
    marks = [-1] * (2 * program[-1][1] + 2)
    trail: list[tuple[int, int]] = []  # choices to go back to, and marks to restore
    step, at = 0, start
    while start <= last:
        form, a, b = program[step]
        goes_on, step = True, step + 1
        if form == LETTER:
            goes_on = at < len(text)
            if goes_on:
                number, at = ord(text[at]), at + 1
                stop_unless(number < 128)
                goes_on = bool((a if number < 64 else b) >> (number & 63) & 1)
        elif form == SPLIT:
            trail.append((b & 0xFFFF, at))
            step = a & 0xFFFF
        elif form == JUMP:
            step = a & 0xFFFF
        elif form == SAVE:
            trail.append((-(a & 0xFFFF), marks[a & 0xFFFF]))
            marks[a & 0xFFFF] = at
        elif form == START:
            goes_on = at == 0
        elif form != ACCEPT:
            goes_on = at == len(text) or (form != END and at == len(text) - 1 and text[at] == "\n")
        elif is_whole and at < len(text):
            goes_on = False
        else:
            marks[0], marks[1] = start, at
            return Match(text, marks, program)
        while not goes_on and trail:
            step, at = trail.pop()
            goes_on = step >= 0
            if not goes_on:
                marks[-step] = at
        if not goes_on:
            step, at, start = 0, start + 1, start + 1
    return None


def match(program: Any, string: str) -> Match | None:
    return _run(program, string, 0, 0, False)


def fullmatch(program: Any, string: str) -> Match | None:
    return _run(program, string, 0, 0, True)


def search(program: Any, string: str) -> Match | None:
    return _run(program, string, 0, len(string), False)


def finditer(program: Any, string: str) -> Iterator[Match]:
    found = _run(program, string, 0, len(string), False)
    while found is not None:
        stop_unless(found.end() > found.start())
        yield found
        found = _run(program, string, found.end(), len(string), False)


def findall(program: Any, string: str) -> list[str]:
    groups = program[-1][1]
    stop_unless(groups < 2)
    return [each.group(groups & 1) or "" for each in finditer(program, string)]


def sub(program: Any, string: str, repl: str) -> str:
    stop_unless("\\" not in repl)
    result, done = "", 0
    for each in finditer(program, string):
        result, done = result + string[done : each.start()] + repl, each.end()
    return result + string[done:]


def _call(
    stand_in: Any, code: Code, pattern: Value, string: Value, flags: Value = _NO_FLAGS
) -> Value:
    return standing_in(stand_in)(code, _program(code, pattern, flags), strings.require_text(string))


def _program(code: Code, pattern: Value, flags: Value) -> Value:
    if program := atoms.tabulate_few(code, program_of, pattern, flags):
        return program
    raise Unsupported("a regular expression that the rules built", "make it a constant")


def _sub(code: Code, pattern: Value, repl: Value, string: Value) -> Value:
    texts = map(strings.require_text, (string, repl))
    return standing_in(sub)(code, _program(code, pattern, _NO_FLAGS), *texts)


def _method(stand_in: Any, code: Code, pattern: Value, string: Value) -> Value:
    return _call(stand_in, code, pattern, string)


for _stand_in in (match, fullmatch, search, finditer, findall):
    implements(getattr(re, _stand_in.__name__))(partial(_call, _stand_in))
    method(_stand_in.__name__, re.Pattern)(partial(_method, _stand_in))
implements(re.sub)(_sub)
method("sub", re.Pattern)(_sub)


@implements(re.compile)
def _compile(code: Code, pattern: Value, flags: Value = _NO_FLAGS) -> Value:
    if UNKNOWN in (known(pattern), known(flags)):
        raise Unsupported("compile() on a pattern that varies", "pass the pattern to re.match()")
    _program(code, pattern, flags)
    return lift(re.compile(known(pattern), known(flags)))
