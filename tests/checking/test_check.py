"""`check` finds the mistakes that authors make, and gives the moves that show them."""

import linecache
import re

import pytest

import outplay
from tests.support.sources import module_from

BASE = """
import functools, random
TAKEN = []
class Base(outplay.Game):
    def __init__(self):
        self.rows, self.turn = [[0, 0, 0], [0, 0, 0]], 0
    def moves(self):
        return [(r, c) for r in range(2) for c in range(3) if not self.rows[r][c]]
    def play(self, move):
        self.rows[move[0]][move[1]] = self.turn + 1
        self.turn = 1 - self.turn
    def payoff(self, player):
        return 1 if self.rows[0][0] == player + 1 else -1
class Sample(Base):
    """

DICE = "def play(self, move):\n    self.rows[move[0]][move[1]] = 1\n    self.turn = len(self.moves()) % 3 - 1\n"

ERRORS = {
    "a shallow copy": (
        "def copy(self):\n    clone = Sample()\n    clone.rows, clone.turn = self.rows[:], self.turn\n    return clone",
        "shared between copies.*`self.rows`",
    ),
    "a board on the class": (
        "rows = [[0, 0, 0], [0, 0, 0]]\ndef __init__(self): self.turn = 0",
        "shared between copies.*class attribute `rows`",
    ),
    "a global that shows only at the end": (
        "def play(self, move): super().play(move); TAKEN.append(move)\ndef payoff(self, player): return len(TAKEN)",
        "shared between copies.*`TAKEN`",
    ),
    "a copy that forgets a field": (
        "def copy(self):\n    clone = Sample()\n    clone.rows = [row[:] for row in self.rows]\n    return clone",
        r"copy\(\) gives a position that differs in `self.turn`",
    ),
    "moves that changes the position": (
        "def moves(self):\n    if self.rows[1][1] == 2: self.rows[1][1] = 1\n    return super().moves()",
        r"moves\(\) changes the position: `self.rows`",
    ),
    "evaluate that changes the position": (
        "def evaluate(self, player): self.turn = player; return 0",
        r"evaluate\(\) changes the position",
    ),
    "a cycle with no end": ("def play(self, move): self.turn = 1 - self.turn", "never ends.*earlier position"),
    "a count with no end": ("def play(self, move): self.n = getattr(self, 'n', 0) + 1", "never ends"),
    "a key that leaves out the owners": (
        "def position_key(self): return tuple(self.moves()), self.turn",
        r"position_key\(\) confuses.*`self.rows`.*One is after the moves",
    ),
    "a key that leaves out the turn": (
        "def play(self, move):\n    self.rows[move[0]][move[1]] = 1\n    self.turn = move[0]\ndef position_key(self): return str(self.rows)",
        r"position_key\(\) confuses.*`self.turn`",
    ),
    "an ignored field that matters": ("ignore_fields = ('rows',)", "without the ignore_fields, confuses"),
    "a key that is a list": ("def position_key(self): return self.rows", "not hashable"),
    "random play": (
        "def play(self, move): super().play(move); self.luck = random.SystemRandom().random()",
        r"rules are random: play\(\) gave two different values of `self.luck`",
    ),
    "rare randomness": (
        "def play(self, move):\n    super().play(move)\n    if np.random.random() < 1e-9: self.turn = 0",
        r"play\(\) draws random numbers",
    ),
    "random moves": ("def moves(self): return random.sample(m := super().moves(), min(len(m), 2))", "rules are random"),
    "a play that returns a new game": ("def play(self, move): return self.copy()", "must change `self` in place"),
    "an exception": (
        "def play(self, move): super().play(move); 1 // (len(self.moves()) - 2)",
        r"play\(\) raised ZeroDivisionError.*generated_\d+.py, line 15",
    ),
    "a payoff that changes the position": ("def payoff(self, player): self.turn ^= 1; return self.turn", r"payoff\(\) changes the position"),
    "a cache that goes stale": ("@functools.cached_property\ndef first(self): return self.rows[0][0]\ndef evaluate(self, player): return self.first", "`first` is out of date"),
    "players called 1 and -1": ("def __init__(self): super().__init__(); self.turn = 1\ndef play(self, move): self.rows[move[0]][move[1]] = self.turn; self.turn *= -1", "players count from 0"),
    "a negative weight": (DICE + "def chance_weight(self, move): return move[1] - 1", "not negative"),
    "a payoff outside the bounds": ("def outplay_value_bounds(self, player): return 0, 1", r"payoff\(.\) is -1 .* nothing below 0, at the start"),
    "an estimate outside earlier bounds": (
        "def evaluate(self, player): return (6 - len(self.moves())) / 2\ndef outplay_value_bounds(self, player): return -1, 1 + 9 * (len(self.moves()) != 5)",
        r"evaluate\(0\) is 1.5 .* nothing above 1, after move 1",
    ),
    "a move index out of range": ("def outplay_move_index(self, move): return 5000", "from -1 to 4095"),
    "a stuck player": ("def is_over(self): return False", "no move where is_over"),
    "an illegal noisy move": ("def noisy_moves(self): return [(0, 0)]", "not a legal move"),
    "an illegal playout move": ("def playout_move(self, rng): return 0, rng.randrange(3)", "not a legal move"),
}  # fmt: skip

WARNINGS = {
    "a set of strings": ("def moves(self): return {f'{r}{c}' for r, c in super().moves()}\ndef play(self, move): super().play(tuple(map(int, move)))", "order of moves"),
    "a loop over a set": ("def moves(self):\n    names = {f'{r}{c}' for r, c in super().moves()}\n    return [(int(r), int(c)) for r, c in names]", "order of moves"),
    "a misspelt name to ignore": ("ignore_fields = ('lgo',)", "no attribute"),
    "a move twice": ("def moves(self): return super().moves() * 2", "a move twice"),
    "a sum that varies": ("def payoff(self, player): return self.rows[0][0]", "UCT can play"),
    "a turn that never changes": ("def play(self, move): self.rows[move[0]][move[1]] = 1", "turn never changed"),
    "a notation with spaces": ("def format_move(self, move): return str(move)", "without spaces"),
    "a notation that is ambiguous": ("def format_move(self, move): return str(move[1])", "cannot be read back"),
    "chance that is denied": (DICE + "has_chance = False\ndef payoff(self, player): return 0", "has chance nodes"),
    "a way back": ("def moves(self): return (m := super().moves()) and [*m, (9, 9)]\ndef play(self, move): move == (9, 9) or super().play(move)", "came up again"),
}  # fmt: skip

CORRECT = {
    "as it is": "pass",
    "a field that holds NaN": "def __init__(self): super().__init__(); self.last = math.nan",
    "a constant that is cached": "@functools.cached_property\ndef cells(self): return [(r, c) for r in range(2) for c in range(3)]\ndef moves(self): return [(r, c) for r, c in self.cells if not self.rows[r][c]]",
    "a lambda that refers to the position": "def __init__(self): super().__init__(); self.free = lambda: Base.moves(self)\ndef moves(self): return self.free()",
    "a mirror key": "def position_key(self): return min(tuple(map(tuple, rows)) for rows in (self.rows, [self.rows[0], self.rows[1][::-1]]))",
    "a cache in ignore_fields": "ignore_fields = ('seen',)\ndef moves(self): self.seen = True; return super().moves()",
    "a cache on the class": "CACHE = {}\ndef payoff(self, player): return self.CACHE.setdefault((self.rows[0][0], player), super().payoff(player))",
    "a set of numbers": "def moves(self): return set(super().moves())",
    "a sorted set": "def moves(self): return [(int(r), int(c)) for r, c in sorted({f'{r}{c}' for r, c in super().moves()})]",
    "a move tried and taken back": "def evaluate(self, player):\n    self.turn ^= 1\n    self.turn ^= 1\n    return 0",
    "dice, with hooks for the players alone": DICE + "def payoff(self, player): return 0\ndef move_priority(self, move): return (0, 1)[self.turn] // (self.turn + 1)",
    "one player": "num_players = 1\ndef play(self, move): self.rows[move[0]][move[1]] = 1",
    "bounds that hold": "def outplay_value_bounds(self, player): return -1, 1",
    "a draw by repetition": "def play(self, move): self.turn = 1 - self.turn\ndef repetition_key(self): return self.turn",
}  # fmt: skip


def game_with(members):
    return module_from(BASE + members.replace("\n", "\n    ")).Sample()


@pytest.mark.parametrize("case", ERRORS)
def test_an_error_is_found(case):
    members, pattern = ERRORS[case]
    report = outplay.check(game_with(members), games=20)
    assert not report.ok
    assert not report
    assert re.search(pattern, report.problems[0].message)


@pytest.mark.parametrize("case", WARNINGS)
def test_a_warning_is_given_once(case):
    members, phrase = WARNINGS[case]
    report = outplay.check(game_with(members), games=20)
    assert report.ok
    assert [(each.severity, phrase in each.message) for each in report.problems] == [
        ("warning", True)
    ]


@pytest.mark.parametrize("case", CORRECT)
def test_correct_rules_raise_no_alarm(case):
    assert outplay.check(game_with(CORRECT[case]), games=20).problems == ()


def test_the_moves_given_show_the_problem():
    game = game_with(ERRORS["an exception"][0])
    *before, last = outplay.check(game).problems[0].moves
    position = game.after(*before)
    with pytest.raises(ZeroDivisionError):
        position.after(last)


def test_it_says_why_rules_do_not_compile():
    assert outplay.check(game_with("pass"), games=1).compiled
    report = outplay.check(game_with("def evaluate(self, player): return id(player) * 0"), games=1)
    assert (report.ok, report.compiled) == (True, False)
    assert "cannot compile a call to id()" in report.why_not_compiled


OBSTRUCTED = """
import random

class Obstructed(outplay.Game):
    def __init__(self):
        self.turn, self.left, self.spot = 0, 4, 1j
    def moves(self):
        count = id(self.left) * 0 + self.left  # first
        return range(min(count, 2))
    def play(self, move):
        self.left -= 1
        self.turn = 1 - self.turn
        for _ in memoryview(b""):  # second
            input()  # third
    def evaluate(self, player):
        self_image = self.weight()
        return self_image + id(player) * 0
    def weight(self):
        return len(dir(self.left))  # fourth
    def payoff(self, player):
        return abs(self.spot) * (1 - 2 * player)  # fifth
"""


def test_it_lists_every_line_that_does_not_compile_and_no_echo_of_one():
    report = outplay.check(module_from(OBSTRUCTED).Obstructed(), games=2)
    lines = [linecache.getline(each.file, each.line) for each in report.obstacles]
    marks = [line.rpartition("# ")[2].strip() for line in lines]
    assert marks == ["first", "second", "third", "fourth", "fifth"]
    assert all(
        each.rewrite and each.rewrite in report.why_not_compiled for each in report.obstacles
    )
    assert {each.native for each in report.timings} == {None}


def test_it_times_each_method_both_ways():
    report = outplay.check(outplay.load_game("connect4"), games=1)
    timings = {each.method: each for each in report.timings}
    assert timings.keys() >= {
        "moves",
        "play",
        "copy",
        "is_over",
        "payoff",
        "evaluate",
        "move_priority",
    }
    assert all(each.python > 0 for each in report.timings)
    assert [name for name, each in timings.items() if each.native is None] == ["copy"]
