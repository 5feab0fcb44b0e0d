"""Code that does not compile costs nothing until it is reached, and then Python answers."""

import pytest

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.operations.numbers import arithmetic
from outplay.compiler.syntax import expressions
from outplay.compiler.unsupported import Randomness
from tests.support.compiled.samples import answers, sample
from tests.support.sources import module_from

BEFORE = "import random, re\nfrom fractions import Fraction"
NEVER = "self.x > 999"

OFF_THE_PATH = {
    "a statement": f"if {NEVER}: self.x = int(Fraction(self.x, 2))",
    "an arm of an expression": f"self.x = random.randrange(3) if {NEVER} else self.x",
    "an operand of `and`": f"self.x += bool({NEVER} and re.match('a', 'b'))",
    "a loop that has no turn": "for _ in range(self.x - 999):\n    with open('none'): break",
    "a loop that was left half written": (
        f"for n in range(2):\n    if {NEVER}:\n        for m in (1, 2):\n"
        "            if m > move: return\n            self.x = complex(m).real\n    self.x += n"
    ),
    "a handler": "try: self.x += (1, 2, 3)[move]\nexcept IndexError: self.x = random.random()",
    "a comprehension": f"self.x += sum(Fraction(n) for n in range(3) if {NEVER})",
    "a case": "match move:\n    case 7: self.x = input()",
}


@pytest.mark.parametrize("case", OFF_THE_PATH)
def test_a_path_that_is_never_taken_costs_no_speed(case):
    step = f"self.x += move\n{OFF_THE_PATH[case]}"
    game = sample(before=BEFORE, step=step).Sample()
    assert answers(game, True) == answers(game, False)


def rare():
    """The comparison's games end long before `left` runs out."""
    step = "self.x += move\nif self.left == 2: self.x += int(Fraction(self.x, 2))"
    return sample(before=BEFORE, fields="self.x, self.left = 1, 2000", step=step).Sample()


def test_a_search_that_takes_it_goes_on_in_python(caplog):
    game = rare()
    assert outplay.perft(game, 3, compile=True) == 27
    assert not caplog.text
    game.left = 4
    assert answers(game, "auto") == answers(game, False)
    assert caplog.text.count("cannot compile a call to Fraction()") == 1
    with pytest.raises(outplay.CompileError, match="Fraction"):
        outplay.perft(game, 4, compile=True)


def test_check_names_the_line():
    report = outplay.check(sample(before=BEFORE, step=f"self.x += move\nif {NEVER}: input()").Sample(), games=1)  # fmt: skip
    assert any("a call to input()" in each.message for each in report.problems)


def test_the_notice_names_the_line_that_is_reached():
    step = f"if {NEVER}: input()\nself.x += int(Fraction(move))"
    assert choice.attempt(sample(before=BEFORE, step=step).Sample()).construct.endswith(
        "Fraction()"
    )


@pytest.mark.parametrize("step", ["self.x += random.randrange(3)", "if move == 2: self.x += np.random.randint(2)"])  # fmt: skip
def test_randomness_that_is_reached_is_told_apart(step):
    problem = choice.attempt(sample(before=BEFORE, step=step).Sample())
    assert (type(problem), problem.hook) == (Randomness, "play")


WIDE = """
class Wide(outplay.Game):
    def __init__(self): self.turn, self.x = 0, 0
    def moves(self): return range(0 if self.turn else 200)
    def play(self, move): self.turn, self.x = 1, move ^ (move == 77)
    def payoff(self, player): return self.x * (1 - 2 * player)
"""


def test_the_comparison_finds_a_difference_on_one_move_in_200(monkeypatch):
    monkeypatch.setitem(expressions._BINARY, expressions.ast.BitXor, arithmetic.OR)
    monkeypatch.setattr("outplay.compiler.driver.comparison.SECONDS", 60)
    assert "different answers" in choice.attempt(module_from(WIDE).Wide()).construct
