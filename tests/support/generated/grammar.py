"""Forms of code, and a writer that composes them at random.

In a form, `@Set` is an expression of that sort, and `$Set` a variable, the same one throughout.
`$Set2` is another. `?N` is a new name, which `%N` may use, and so may the block at a line `...`.
"""

import re
import textwrap
from dataclasses import dataclass

_HOLE = re.compile(r"([@$?%])([A-Z][A-Za-z]*)(\d?)")


def one_of(bodies):
    """A function of `which`, `a` and `b`. Each body has a place of its own in the result."""
    lines = []
    for at, body in enumerate(bodies):
        lines += [f"def test{at}(a, b):", textwrap.indent(body, "    ")]
    lines.append("def function(which, a, b):")
    for at in range(len(bodies)):
        lines.append(f"    result{at} = test{at}(a, b) if which == {at} else None")
    results = ", ".join(f"result{at}" for at in range(len(bodies)))
    return "\n".join([*lines, f"    return {results}\n"])


def forms(text):
    """They are parted by `;;` or by line. A line that is indented, or begins `else`, goes on."""
    text = textwrap.dedent(text).strip()
    parts = re.split(r" ;; |\n(?! |else|elif|except|finally)", text)
    return [part.replace(" :: ", "\n") for part in parts if part]


@dataclass
class Sort:
    constants: str
    """Expressions with no holes. Each can be a variable's first value."""
    expressions: str
    digest: str
    """An integer that says much about `_`, which is of this sort."""
    changes: str = ""
    """Statements."""
    assignment: str = "$_ = @_"
    """It keeps a variable small."""
    is_move: bool = False

    def __post_init__(self):
        self.constants, self.expressions = forms(self.constants), forms(self.expressions)
        self.changes = forms(self.changes)


class Writer:
    """Writes one program, which favours a few sorts so that their forms meet."""

    def __init__(self, rng, sorts, statements, place_of):
        self.rng, self.sorts, self._statements, self._place_of = rng, sorts, statements, place_of
        self.favourites = rng.sample(sorted(sorts), 3)
        self.variables = {}
        """The sort of each, by the text that names it."""
        self._places, self._serial = {}, 0

    def variable(self, sort, number=0):
        if (sort, number) not in self._places:
            self._places[sort, number] = place = self._place_of(f"{sort.lower()}{number}")
            self.variables[place] = sort
        return self._places[sort, number]

    def expression(self, sort, depth, names=()):
        rng, own = self.rng, [name for name, kind in names if kind == sort]
        if depth > 0 and rng.random() < 0.7:
            return f"({self.fill(self._pick(self.sorts[sort].expressions), depth - 1, names)})"
        if own and rng.random() < 0.75:
            return rng.choice(own)
        if rng.random() < (0.8 if sort in self.favourites or (sort, 0) in self._places else 0.25):
            return self.variable(sort, int(rng.random() < 0.25))
        return f"({rng.choice(self.sorts[sort].constants)})"

    def _pick(self, choices):
        def weight(form):
            return 1 + 6 * any(sort in self.favourites for _, sort, _ in _HOLE.findall(form))

        return self.rng.choices(choices, list(map(weight, choices)))[0]

    def fill(self, form, depth, names=()):
        self._serial += 1
        serial, first = self._serial, int(self.rng.random() < 0.25)
        holes = [hole for hole in _HOLE.findall(form) if hole[0] == "?"]
        new = {(sort, digit): f"{sort.lower()}{digit}_{serial}" for _, sort, digit in holes}
        inner = (*names, *((name, sort) for (sort, _), name in new.items() if sort in self.sorts))

        def part(match):
            sign, sort, digit = match.groups()
            if sign == "$":
                return self.variable(sort, first ^ bool(digit))
            if sign == "?":
                return new[sort, digit]
            return self.expression(sort, min(depth, 2), inner if sign == "%" else names)

        lines = []
        for line in _HOLE.sub(part, form).split("\n"):
            indent, is_block, _ = line.partition("...")
            block = self.block(depth - 1, inner, self.rng.randint(1, 2)) if is_block else line
            lines.append(textwrap.indent(block, indent) if is_block else line)
        return "\n".join(lines)

    def block(self, depth, names, count):
        return "\n".join(self._statement(max(depth, 0), names) for _ in range(count))

    def _statement(self, depth, names):
        rng = self.rng
        if depth and rng.random() < 0.3:
            return self.fill(self._pick(self._statements), depth, names)
        name = rng.choice([*self.favourites, *self.favourites, rng.choice(sorted(self.sorts)), "N"])
        sort = self.sorts[name]
        if sort.changes and rng.random() < 0.65:
            return self.fill(rng.choice(sort.changes), max(depth, 1), names)
        form = sort.assignment.replace("$_", f"${name}").replace("@_", f"@{name}")
        return self.fill(form, rng.randint(1, 2), names)

    def digest(self, place, sort):
        return re.sub(r"\b_\b", place, self.sorts[sort].digest)
