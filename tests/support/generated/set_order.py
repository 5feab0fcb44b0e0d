"""Random loops over sets and shuffled lists, near the edge of what does not depend on the order."""

import re
import textwrap

from tests.support.generated.grammar import forms, one_of

BRANCHES = 4
HEADER = "import random\n# The program.\n"
_VARIABLES = {
    "s": "{7 - a, b, 8, 1}",
    "t": "{9, a + b, -1, 11}",
    "mixed": "[b, 3, 3, a]",
    "row": "list(range(12))",
    "table": "{1: 5, 8: 0}",
    "seen": "{b}",
    "out": "[]",
    "grid": "[[0] * 3, [1] * 3] * 2",
    "array": "np.arange(12) / 10",
    "nested": "[{1: 2}, {}]",
    "total": "0",
    "found": "None",
}
_SOURCES = forms("""
s ;; s ;; t ;; list(s) ;; {a} ;; (v % 3 for v in s) ;; [v for v in t if v > a] ;; dict.fromkeys(s)
(v + w for v in s for w in {0, a}) ;; (v for each in [t, {b}, s] for v in each)
random.sample(mixed, 4)
sorted(s, key=lambda v: v % (a + 7)) ;; sorted(t, key=lambda v: v % 2)
(w for v in s for w in (v, 2))
""")
_VALUES = forms("""
x ;; x ;; a ;; x % 2 ;; 1 ;; row[x] ;; row[x] * 2 + x ;; row[1] ;; total ;; len(out)
table.get(x, 3)
x // 7 ;; len(seen) ;; (found or 0) + 1
""")
_TESTS = forms("""
x == 8 ;; x > 6 ;; x % 2 ;; x in seen ;; x not in seen ;; x in table ;; row[x] > 3 ;; x in row[:3]
x == a
found is None ;; x in out
""")
_CHANGES = forms("""
row[x] = {value} ;; row[x] += {value} ;; row[x % 3] = {value} ;; table[x] = {value} ;; seen.add(x)
seen.discard(x) ;; seen.add({value}) ;; out.append({value}) ;; total += {value} ;; found = {value}
table.pop(x, None) ;; array += x ;; array[x] = array[x] * x ;; total = max(total, {value})
y = {value} ;; table[x] = [{value}][0] ;; seen = seen | {{x}}
old = row[x] :: row[x] = {value} :: total += sum(row[:9]) :: row[x] = old
row[x] += 1 :: total += row[8] :: row[x] -= x != 8 ;; array[1] += x :: y = array[1] :: array[1] -= x
grid[x % 4].append(x) :: total += sum(grid[0]) :: grid[x % 4].pop(-a)
nested[a % 2][x] = nested[b % 2].get(x, 0) + {value} ;; nested[x % 2][x] = len(nested[0])
nested[0][x] = nested[1][x] = {value}
grid[x % 4][0] = {value} ;; table.setdefault(x, {value}) ;; row[x], row[0] = row[0], row[x]
""")
_EXITS = forms("""
return {value} ;; return [{value}] ;; found = {value} :: break ;; break ;; total = {value} :: break
continue
""")
_AFTER = forms("""
out.sort() ;; found = out[0] if out else None ;; total += sum(out) ;; pass ;; pass
found = list(table)[-1]
found = next(({value} for x in {source} if {test}), None)
found = max({source}, key=lambda x: {value}, default=0)
""")


def _filled(rng, choices):
    holes = {"value": _VALUES, "test": _TESTS, "source": _SOURCES}
    return rng.choice(choices).format(**{name: rng.choice(each) for name, each in holes.items()})


def _statement(rng):
    if rng.random() < 0.45:
        return _filled(rng, _CHANGES)
    inside = _filled(rng, _EXITS if rng.random() < 0.5 else _CHANGES)
    if rng.random() < 0.25:
        inside = f"{_filled(rng, _CHANGES)}\n{inside}"
    return f"if {rng.choice(_TESTS)}:\n{textwrap.indent(inside, '    ')}"


def _branch(rng):
    body = "\n".join(_statement(rng) for _ in range(rng.choice([1, 1, 2])))
    loop = f"for x in {rng.choice(_SOURCES)}:\n{textwrap.indent(body, '    ')}"
    if rng.random() < 0.15:
        loop = f"for z in {rng.choice(['t', '(0, 1)'])}:\n{textwrap.indent(loop, '    ')}"
    lines = [loop, *["else: total = -1"] * (rng.random() < 0.15), _filled(rng, _AFTER)]
    text = "\n".join(lines)
    used = [name for name in _VARIABLES if re.search(rf"\b{name}\b", text)]
    start = "".join(f"{name} = {_VARIABLES[name]}\n" for name in used)
    results = "".join(f"{name}, " for name in used if name not in ("s", "t", "mixed"))
    return f"{start}{text}\nreturn ({results})"


def function(rng):
    return HEADER + one_of([_branch(rng) for _ in range(BRANCHES)])
