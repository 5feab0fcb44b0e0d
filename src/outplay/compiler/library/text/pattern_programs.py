"""A regular expression as a program for a backtracking machine (Cox, 2009). `re` parses it."""

import re
from functools import lru_cache
from re import _compiler, _constants, _parser  # type: ignore[attr-defined]
from typing import Any

from outplay.compiler.unsupported import Unsupported

LETTER, SPLIT, JUMP, SAVE, START, LINE_END, END, ACCEPT, NAME = range(9)
"""`LETTER` has a bit for each ASCII character that it takes, in two words."""
MAX_STEPS = 2000

Step = tuple[int, int, int]

_LETTERS = (_constants.LITERAL, _constants.NOT_LITERAL, _constants.ANY, _constants.IN)
_ANCHORS = {
    _constants.AT_BEGINNING: START,
    _constants.AT_BEGINNING_STRING: START,
    _constants.AT_END: LINE_END,
    _constants.AT_END_STRING: END,
}


@lru_cache(maxsize=1024)
def program_of(pattern: Any, flags: Any) -> list[Step]:
    """Its last step holds the number of groups. Before that come the letters of their names."""
    try:
        compiled = re.compile(str.__str__(pattern) if isinstance(pattern, str) else pattern, flags)
    except re.error:
        raise ValueError from None
    steps: list[Step] = []
    _write(steps, _parser.parse(str.__str__(compiled.pattern), compiled.flags))
    names = [(NAME, at, ord(x)) for name, at in compiled.groupindex.items() for x in name]
    return [*steps, accept := (ACCEPT, compiled.groups, 0), *names, accept]


def _write(steps: list[Step], parsed: Any) -> None:
    for node in parsed:
        form, detail = node
        if form in _LETTERS:
            alone = _compiler.compile(_parser.SubPattern(parsed.state, [node]))
            mask = sum(1 << at for at in range(128) if alone.match(chr(at)))
            steps.append((LETTER, mask % 2**64, mask >> 64))
        elif form is _constants.AT and detail in _ANCHORS and not parsed.state.flags & re.M:
            steps.append((_ANCHORS[detail], 0, 0))
        elif form is _constants.SUBPATTERN and not any(detail[1:3]):
            steps += [(SAVE, 2 * detail[0], 0)] if detail[0] else []
            _write(steps, detail[3])
            steps += [(SAVE, 2 * detail[0] + 1, 0)] if detail[0] else []
        elif form is _constants.BRANCH:
            _write_choice(steps, detail[1])
        elif form in (_constants.MAX_REPEAT, _constants.MIN_REPEAT) and detail[2].getwidth()[0]:
            _write_repeat(steps, *detail, is_greedy=form is _constants.MAX_REPEAT)  # type: ignore[misc]
        else:
            raise _refusal()


def _write_choice(steps: list[Step], choices: list[Any]) -> None:
    ends = []
    for choice in choices[:-1]:
        steps.append((SPLIT, 0, 0))
        start = len(steps)
        _write(steps, choice)
        ends.append(len(steps))
        steps.append((JUMP, 0, 0))
        steps[start - 1] = SPLIT, start, len(steps)
    _write(steps, choices[-1])
    for at in ends:
        steps[at] = JUMP, len(steps), 0


def _write_repeat(steps: list[Step], least: int, most: int, body: Any, is_greedy: bool) -> None:
    is_endless, splits = most == _constants.MAXREPEAT, []
    for turn in range(least + 1 if is_endless else most):
        if len(steps) > MAX_STEPS:
            raise _refusal()
        if turn >= least:
            splits.append(len(steps))
            steps.append((SPLIT, 0, 0))
        _write(steps, body)
    steps += [(JUMP, splits[0], 0)] if is_endless else []
    for at in splits:
        steps[at] = (SPLIT, at + 1, len(steps)) if is_greedy else (SPLIT, len(steps), at + 1)


def _refusal() -> Unsupported:
    return Unsupported(
        "this regular expression", "keep to characters, classes, groups, `|`, repeats, `^` and `$`"
    )
