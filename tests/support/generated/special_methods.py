"""Random classes with random special methods, which inherit from each other and from built-ins.

Each method gives a number of its own, so a result shows which one answered.
"""

import itertools

from tests.support.generated.grammar import forms, one_of

BRANCHES = 16
HEADER = """
import functools, operator
from dataclasses import dataclass
from enum import Enum, IntEnum, StrEnum
from typing import NamedTuple, NewType

Count = NewType("Count", int)

def size(x):
    if isinstance(x, Enum): return len(x.name)
    return x.n if isinstance(x, OWN) else 1

def plain(x):
    return (type(x), size(x)) if isinstance(x, OWN) else x

# The program.
"""
ROOTS = (
    "class {0}:\n    def __init__(self, n): self.n = n",
    "class {0}:\n    __slots__ = ('n',)\n    def __init__(self, n): self.n = n",
    "@dataclass\nclass {0}:\n    n: int",
    "@dataclass(frozen=True, order=True)\nclass {0}:\n    n: int\n    m: int = 1",
    "class {0}(NamedTuple):\n    n: int\n    m: int = 1",
    "class {0}(IntEnum):\n    A, BB, CCC = 0, 1, 2",
    "class {0}(Enum):\n    A, BB, CCC = 0, 1, 2",
    "class {0}(StrEnum):\n    A, BB, CCC = 'b', 'a', 'ab'",
)
_DECLINING = (
    "{tag}",
    "{tag} + size(self)",
    "NotImplemented",
    "{tag} if size(self) > size(other) else NotImplemented",
    "{tag} if isinstance(other, type(self)) else NotImplemented",
)
_TESTS = (
    "size(self) {sign} size(other)",
    "size(self) % 2 {sign} size(other) % 2",
    "size(other) {sign} size(self) + 1",
    "size(self) {sign} size(other) if isinstance(other, OWN) else NotImplemented",
    "True",
    "False",
    "NotImplemented",
)
_SIGNS = {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_OPERATORS = {"add": "+", "sub": "-", "mul": "*", "mod": "%", "or": "|"}
_OTHERS = forms("""
def __bool__(self): return size(self) > 1 ;; def __len__(self): return size(self) % 2
def __index__(self): return size(self) % 2 ;; def __int__(self): return {tag}
def __float__(self): return {tag}.5 ;; def __neg__(self): return {tag}
def __abs__(self): return {tag} ;; def __round__(self, digits=0): return {tag} + digits
def __contains__(self, x): return size(x) - size(self)
def __getitem__(self, at): return (7, {tag})[at]
def __iter__(self): yield from ({tag}, size(self)) ;; def __call__(self, x): return {tag} + x
def __divmod__(self, other): return {tag} ;; def __rdivmod__(self, other): return {tag}
def __str__(self): return "{tag}" ;; def __hash__(self): return size(self) % 2
def __setattr__(self, name, x): object.__setattr__(self, name, x % 2 if name == "n" else x)
def __getattr__(self, name): return {tag} if name == "spare" else self.__getattribute__(name)
""")
_BINARY = forms("""
return plain(x {op} y) ;; return plain(x {op} y) ;; x {op}= y :: return plain(x)
return x {sign} y ;; return x {sign} y ;; return x {sign} y ;; return x {sign} x
return (x, 1) {sign} (y, 2) ;; return [x] {sign} [y] ;; return x in [y, x] ;; return x in (y,)
return [x, y, x].count(x) ;; return [y, x].index(x) ;; return x in y ;; return x in {{y}}
return len({{x, y}}) ;; return {{y: 1}}.get(x) ;; return plain(max(x, y)), plain(min([x, y]))
return [plain(v) for v in sorted([x, y, {x2}, {x3}], reverse=b > 1)] ;; return plain(sum([x, y]))
return plain(divmod(x, y)) ;; return plain(operator.{name}(x, y))
""")
_UNARY = forms("""
return bool(x), plain(x or 5) ;; return len(x) ;; return (4, 5, 6, 7)[x] ;; return int(x)
return float(x)
return plain(-x), plain(abs(x)) ;; return round(x), round(x, 1) ;; return plain(x[b % 2])
return x(b)
return list(x) ;; return f"{{x}}" ;; x.n += Count(b) :: return x.n ;; return x.spare
return [b] * x
""")
_BUILT_IN = ("b", "b > 1", "b / 2", "(b, 1)", "'a'", "None", "np.int8(b)", "[b]")


def _methods(rng, operators, tags, is_enum):
    lines = []
    for name in (prefix + op for op in operators for prefix in ("", "r", "i")):
        if rng.random() < 0.5:
            result = rng.choice(_DECLINING).format(tag=next(tags))
            lines.append(f"def __{name}__(self, other): return {result}")
    for name, sign in _SIGNS.items():
        if rng.random() < (0.5 if name in ("eq", "lt") else 0.2):
            lines.append(
                f"def __{name}__(self, other): return {rng.choice(_TESTS)}".format(sign=sign)
            )
            if name == "eq" and rng.random() < 0.8:
                lines.append("def __hash__(self): return hash((size(self) % 2, 'x'))")
    others = [each for each in _OTHERS if not is_enum or "attr__" not in each]
    return lines + [each.format(tag=next(tags)) for each in rng.sample(others, rng.randrange(5))]


def _defined(text, before):
    """Python refuses some of them, such as a frozen dataclass with its own `__setattr__`."""
    try:
        exec(f"{HEADER}OWN = ()\n{before}\n{text}", {"__name__": "__main__"})
    except Exception:
        return False
    return True


def _classes(rng, operators):
    """Their text, and for each a form that makes an instance from a number."""
    text, makers, tags = "", {}, itertools.count(100, 10)
    while len(makers) < 4:
        name, parents = f"C{len(makers)}", [k for k, form in makers.items() if form.startswith(k)]
        head = rng.choice(ROOTS).format(name)
        if parents and rng.random() < 0.5:
            head = f"class {name}({rng.choice(parents)}):\n    __slots__ = ()"
        if rng.random() < 0.15:
            head = f"@functools.total_ordering\n{head}"
        methods = _methods(rng, operators, tags, "Enum" in head)
        whole = "\n    ".join([head, *methods]) + "\n"
        if _defined(whole, text):
            text += whole
            members = f"({name}.A, {name}.BB, {name}.CCC)[{{}}]"
            makers[name] = members if "Enum" in head else f"{name}({{}})"
    return f"{text}OWN = {', '.join(makers)}\n", list(makers.values())


def _branch(rng, makers, operators):
    first, name = rng.choice(makers), rng.choice(operators)
    x, y = first.format("a"), rng.choice([first, *makers]).format("b")
    if rng.random() < 0.15:
        x = f"{x} if a != b else {rng.choice(makers).format('b')}"
    form = rng.choice(_UNARY if rng.random() < 0.25 else _BINARY)
    if form in _BINARY and rng.random() < 0.3:
        x, y = rng.sample([x, rng.choice(_BUILT_IN)], 2)
    holes = {"op": _OPERATORS[name], "name": f"__{name}__", "sign": rng.choice([*_SIGNS.values()])}
    holes |= {"x2": first.format("2 - a"), "x3": first.format("1")}
    return f"x, y = {x}, {y}\n{form.format(**holes)}"


def function(rng):
    """Its first argument chooses one of many small tests."""
    operators = rng.sample(sorted(_OPERATORS), 2)
    text, makers = _classes(rng, operators)
    tests = [_branch(rng, makers, operators) for _ in range(BRANCHES)]
    return HEADER + text + one_of(tests)
