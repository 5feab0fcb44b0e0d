"""A notice names the line of the construct, and its advice works.

In each case, `«this¦that»` is first what is refused and then what the advice asks for.
"""

import linecache
import re

import pytest

import outplay
from outplay.compiler.codegen import effort
from outplay.compiler.driver import building, choice
from outplay.compiler.driver.translation import Translation
from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.samples import FRAME, sample

IMPORTS = """
import array, collections, contextlib, copy, dataclasses, functools, io, itertools, math, re, sys
from fractions import Fraction
import numpy as np
"""
ROW = "self.x, self.row = 0, [3, 1, 2]"
BOARD = "self.x, self.b = 0, np.arange(4.0).reshape(2, 2)"
POINT = "class P:\n    def __init__(self, n): self.n = n\n"

# The advice, the step, and any other parts of the game. A step's refused line ends in `#`.
CASES = [
    ("sorted(...)", "self.x += len(«{f'a{self.x}', 'cd'}¦sorted({f'a{self.x}', 'cd'})».pop()) #"),
    ("sorted(...)", "for v in «self.some¦sorted(self.some)»: #\n    self.x = self.x * 2 % 7 + v\nself.some.add(move)", {"fields": "self.x, self.some = 0, {5, 6}"}),
    ("return the tuple itself", "self.x += move", {"members": "def position_key(self): return «hash((self.x, self.left, id))¦self.x, self.left» #"}),
    ("loop over it twice", "a, b = «itertools.tee(self.row)¦[list(self.row)] * 2» #\nself.x += sum(a) + max(b) * move"),
    ("an attribute of the game", "«global N¦pass» #\n«N¦self.n» = move\nself.x += move"),
    ("an attribute that __init__ sets", "«SEEN¦self.seen»[0] = move #\nself.x += move", {"before": "SEEN = [0]", "fields": "self.x, self.seen = 0, list(SEEN)"}),
    ("a new list or array in __init__", "self.row[0] = move #\nself.x += self.row[0]", {"fields": "self.x = 0«¦; self.row = [0]»", "members": "row = [0]"}),
    ("Enums, the built-in containers", "self.x += int(self.z«.real¦[0]») * move #", {"fields": "self.x, self.z = 0, «[2j + 1][0]¦(1, 2)»"}),
    ("`self.zs`", "self.zs.reverse() #\nself.x += len(self.zs) * move", {"fields": "self.x, self.zs = 0, «[1j, 2j]¦[(0, 1), (0, 2)]»"}),
    ("`self.b`", "self.b[0] += move #\nself.x += move", {"fields": "self.x, self.b = 0, np.zeros(2, «complex¦float»)"}),
    ("`self.b`", "self.x += int(abs(self.b[move])) #", {"fields": "self.x, self.b = 0, np.ones(3, «np.float16¦np.float32»)"}),
    ("`self.zs`", "self.x += int(abs(self.zs[move])) #", {"fields": "self.x, self.zs = 0, «[1j, 2j, 3j]¦[1, 2, 3]»"}),
    ("Enums, the built-in containers", "self.x += int(«Fraction(move, 1)¦move») #"),
    ("a table at module level", "self.x += «len(re.split('a', 'a' * move))¦TABLE[move]» #", {"before": "TABLE = [len(re.split('a', 'a' * n)) for n in range(3)]"}),
    ("64-bit words", "self.x += (self.big«¦[move % 2]» >> move) & 1 #", {"fields": "self.x, self.big = 0, «2**200¦(0, 0, 0, 256)»"}),
    ("give it a value in __init__", "self.x += move if self.left < 9 else self.later\nself.x += self.later #", {"fields": "self.x = 0«¦; self.later = 0»"}),
    ("remove it", "self.x += move", {"members": "«def __getattribute__(self, name): return object.__getattribute__(self, name)¦» #"}),
    ("make it a list", "k = 0\nfor v in «(move + k * 0 for _ in range(3))¦[move + k * 0 for _ in range(3)]»: #\n    k += v\nself.x += k"),
    ("popleft()", "q = collections.deque(self.row«, move + 2¦») #\n«¦while len(q) > move + 2: q.popleft()»\nself.x += sum(q)"),
    ("{value:>{width}}", "self.x += len(«format(move, str(self.left))¦f'{move:{self.left}}'») #"),
    ("rjust()", "self.x += len(«f'{self.x:09,}'¦f'{self.x:,}'.rjust(9)») * move #"),
    ("put it in sorted()", "self.x += len(str(«{self.x, move}¦sorted({self.x, move})»)) #"),
    ("list(...)", "for a, b in itertools.zip_longest(«(v for v in self.row if v)¦list(v for v in self.row if v)», range(3)): #\n    self.x += a * b * move"),
    ("list(...)", "for a, b in zip(«(v for v in self.row if v)¦list(v for v in self.row if v)», range(3), strict=True): #\n    self.x += a * b * move"),
    ("a constant", "self.x += int(self.b.sum(0, keepdims=«self.left > 9¦False»)[0]) * move #", {"fields": BOARD}),
    ("multiply instead", "self.x += int((«self.b ** 3¦self.b * self.b * self.b»).sum()) * move #", {"fields": BOARD}),
    ("signed integers, and scale", "self.x += int(«np.arange(0, 1.5, 0.5)¦(np.arange(3) * 0.5)».sum() * 2) * move #"),
    ('"constant", "edge" or "wrap"', "self.x += int(np.pad(self.b, 1, «'symmetric'¦'edge'»).sum()) * move #", {"fields": BOARD}),
    (".astype(float)", "self.x += int(self.b.astype(np.float32)«¦.astype(float)».std()) + move #", {"fields": BOARD}),
    ("a `.copy()` of the view", "self.b[0, 0] += 0 * self.top[1] #\nself.b = self.b + 0\nself.x += move", {"fields": BOARD + "; self.top = self.b[0]«¦.copy()»; self.top[1] = 1"}),
    ("compare with ==", "self.x += (move + 0.5) «is¦==» (self.left + 9.5) #"),
    ("make a new list of the rest", "«del self.row[::2]¦self.row = self.row[1::2]» #\nself.row += [move, 1]\nself.x += sum(self.row)"),
    ("set it to None", "p = P(move)\nself.x += p.n\n«del p.n¦p.n = None» #", {"before": POINT}),
    ("a frozen dataclass", "self.x += move + (ONE «is¦==» [ONE, TWO][move % 2]) #", {"before": "«¦@dataclasses.dataclass(frozen=True)»\nclass P:\n    n: int\n«    def __init__(self, n): self.n = n¦»\nONE, TWO = P(1), P(2)"}),
    ("use it where it is made", "«gs = []¦»\nfor k in range(move):\n    n = k\n    «gs.append(lambda: n)¦self.x += 0 * (lambda: n)()» #\nself.x += move"),
    ("remove it, or make a table", "self.x += len(g(move)) #", {"before": "«@functools.cache¦»\ndef g(n): return [0] * n"}),
    ("remove it", "self.x += move", {"members": "«@functools.cached_property¦@property»\ndef lead(self): return self.x", "score": "self.lead #\n"}),
    ("index the items one by one", "self.row.append(move)\nself.x += g(«*self.row[-2:]¦self.row[-2], self.row[-1]») #", {"before": "def g(*all): return all[0] - all[1]"}),
    ("name each argument", "d = {}\nd['a'] = move\nself.x += g(«**d¦a=d['a']») #", {"before": "def g(a): return a"}),
    ("leave out its name", "try:\n    self.x += self.row[move + 1]\nexcept IndexError« as error¦»:\n    self.x += 0 * len(«error.args¦()») #"),
    ("a plain `except`", "try: #\n    self.x += move\nexcept«*¦» IndexError:\n    pass"),
    ("move it out of the methods", "«with contextlib.redirect_stdout(None):¦if True:» #\n    self.x += move"),
    ("`if` and `in`", "d = {1: move}\n«match d:\n    case {1: n}: self.x += n¦if 1 in d: self.x += d[1]» #"),
    ("use a function", "self.x += len([«P¦make»(move)]) #", {"before": POINT + "«    def __new__(cls, n): return (n,)¦»\ndef make(n): return P(n)"}),
    ("hold a list", "self.x += sum(«Row([move])¦Row([move]).items») #", {"before": "class Row«(list): pass¦:\n    def __init__(self, items): self.items = items»"}),
    ("write its __init__", "self.x += P(move).n #", {"before": "«@dataclasses.dataclass\nclass P:\n    m: dataclasses.InitVar[int]\n    def __post_init__(self, m): self.n = m¦class P:\n    def __init__(self, m): self.n = m»"}),
    ("sys.stdout", "print(move, file=«LOG¦sys.stdout») #\nself.x += move", {"before": "LOG = io.StringIO()"}),
    ("loop over its characters", "self.x += «len(str(self.x).casefold())¦sum(1 for _ in str(self.x))» * move #"),
    ("or a list", "self.x += int(«array.array('d', [1.0])¦[1.0]»[0]) * move #"),
    ("tuples and frozen dataclasses", "self.x += len(move)", {"members": "def moves(self): return [«frozenset¦tuple»([self.left])] if self.left else [] #"}),
]  # fmt: skip


def game_of(step, parts, side):
    texts = {"fields": ROW, **parts, "step": step, "before": IMPORTS + parts.get("before", "")}
    chosen = {
        name: re.sub("«(.*?)¦(.*?)»", rf"\{side}", text, flags=re.S) for name, text in texts.items()
    }
    return sample(**chosen).Sample()


@pytest.mark.parametrize("case", CASES, ids=lambda case: case[0])
def test_the_notice_is_at_the_line_and_its_advice_compiles(case):
    words, step, parts = (*case, {})[:3]
    problem = choice.attempt(game_of(step, parts, 1))
    assert isinstance(problem, Unsupported)
    assert words in f"{problem.construct} {problem.advice}"
    assert linecache.getline(*problem.place).rstrip().endswith("#"), problem
    rewritten = game_of(step, parts, 2)
    assert not Translation(rewritten, frozenset()).run().deferred
    assert outplay.perft(rewritten, 3, compile=False)


def test_inference_gives_up_in_time_and_names_the_costly_line(monkeypatch):
    monkeypatch.setattr(effort, "LEAST_ALLOWED", 20_000)
    doubling = "".join(f"def g{n + 1}(): yield from g{n}(); yield from g{n}()\n" for n in range(30))
    game = sample(before="def g0(): yield 1\n" + doubling, step="self.x += sum(g30())").Sample()
    problem = choice.attempt(game)
    assert "this long" in problem.construct
    assert "yield" in linecache.getline(*problem.place)


def test_a_refusal_is_remembered_until_the_file_changes(tmp_path, monkeypatch):
    text = FRAME.format(before="import outplay", base="outplay.Game", fields="self.zs = [1j]", step="self.zs.reverse()", score="len(self.zs)", members="")  # fmt: skip
    translated, translate = [], building._translate
    monkeypatch.setattr(building, "_translate", lambda *xs: translated.append(1) or translate(*xs))

    def attempt(source):
        (path := tmp_path / "rules.py").write_text(source)
        linecache.checkcache()
        game = outplay.load_game(path)
        choice._known.pop(type(game), None)
        return choice.attempt(game)

    first, again = attempt(text), attempt(text)
    assert (str(again), len(translated)) == (str(first), 1)
    assert not isinstance(attempt(text.replace("1j", "100")), Unsupported)
