"""Random histories of a few sets of integers or tuples, whose order then shows."""

from tests.support.generated.grammar import forms, one_of

BRANCHES = 2
HEADER = "import copy\n# The program.\n"
_KEYS = ("n * {k} - a", "(n * {k} % 7, n // 3 + b)", "n * {k} << 3", "n - b << 59")
_KEYS += ('(("x", "o", None)[n % 3], n * {k} + a)',)
_SETS = forms("""
{{{key} for n in range({size})}} ;; set([{key} for n in range(a, {size})])
set() ;; {{a, b * 8, 16}}
{x} | {y} ;; {x} - {y} ;; {x} & {y} ;; {x}.copy() ;; set({x})
{x} - {{a}} ;; {x} | {y} ;; {x} - {y}
set(frozenset({x}) | {y}) ;; set(frozenset({x}) - {y}) ;; {{v for v in {x} if v not in {y}}}
""")
_OPEN = forms("""
{x} ^ {y} ;; {x}.union(list({y})) ;; {x}.difference(list({y})) ;; copy.deepcopy({x}) ;; {{1, 9, 17}}
set(dict.fromkeys({x})) ;; {x}.intersection(list({y})) ;; {x}.union({y}, {x}) ;; {{a, *{x}}}
""")
_CHANGES = forms("""
{x} |= {y} ;; {x} -= {y} ;; {x}.update({key} for n in range({size})) ;; {x}.update({y})
for n in range({size}): {x}.discard({key}) ;; for n in range({size}): {x}.add({key})
for _ in range(len({x}) // 2): taken.append({x}.pop()) ;; {x}.difference_update(list({y})[::2])
""")


def _branch(rng):
    key = rng.choice(_KEYS)

    def filled(choices):
        x, y = rng.choices("stu", k=2) if rng.random() < 0.1 else rng.sample("stu", 2)
        size, k = rng.choice([2, 4, 5, 9, 20, 45]), rng.choice([1, 3, 8, 13])
        return rng.choice(choices).format(x=x, y=y, size=size, key=key.format(k=k))

    lines = ["taken = []", *(f"{name} = {filled(_SETS[:2])}" for name in "stu")]
    for _ in range(rng.randint(2, 6)):
        new = f"{rng.choice('stu')} = {filled(_OPEN if rng.random() < 0.08 else _SETS)}"
        lines.append(new if rng.random() < 0.45 else filled(_CHANGES))
    return "\n".join([*lines, "return taken, [tuple(each)[:60] for each in (s, t, u)]"])


def function(rng):
    return HEADER + one_of([_branch(rng) for _ in range(BRANCHES)])
