"""`outplay_history` keeps a list out of the position, and changes no answer."""

import pytest

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.operations import history
from tests.support.compiled.samples import answers, sample

DECLARED = "outplay_history = 'seen'\n"
KEY = "def position_key(self): return tuple(self.seen), self.left"
WEIGHED = "sum(i * (v % 89) for i, v in enumerate(self.seen))"


def game_with(step, score=WEIGHED, start="[2, 2**64 - 1]", members=DECLARED + KEY):
    return sample(fields=f"self.seen = {start}", step=step, score=score, members=members).Sample()


def is_outside_the_position(game):
    return choice.attempt(game).layout.history == "seen"


APPENDS_ONLY = {
    "append": {"step": "self.seen.append(move << 62)"},
    "from empty, on some moves": {"step": "if move: self.seen.append(move)", "start": "[]"},
    "in and count": {"step": "self.seen.append(self.seen.count(move) + (move + 2 in self.seen))"},
    "a number that cannot be in it": {"step": "self.seen.append(int(move - 2 in self.seen))"},
    "an index and a slice": {"step": "self.seen.append(self.seen[-move] % 7 + len(self.seen[move:]))"},
    "extend": {"step": "self.seen += [move] * move\nif move == 1: self.seen.extend(self.seen)"},
    "another name": {"step": "seen = self.seen\nseen.append(move)\nself.seen.append(len(seen))"},
    "a loop that sees it grow": {"step": "for v in self.seen:\n    if len(self.seen) < 5 + move: self.seen.append(v // 2)"},
    "ignore_fields for a key": {"step": "self.seen.append(move)", "score": "len(self.seen)", "members": DECLARED + "ignore_fields = ('seen',)"},
}  # fmt: skip


@pytest.mark.parametrize("case", APPENDS_ONLY)
def test_a_history_gives_pythons_answers(case):
    game = game_with(**APPENDS_ONLY[case])
    assert answers(game, True) == answers(game, False)
    assert is_outside_the_position(game)


MISUSES = {
    "pop": {"step": "self.seen.append(self.seen.pop() % 5 + move)"},
    "a store": {"step": "self.seen[0] = move\nself.seen.append(1)"},
    "a new list": {"step": "self.seen = [move, *self.seen]", "start": "[1]"},
    "a negative number": {"step": "self.seen.append(move - 1)", "start": "[1]"},
    "a negative number at the root": {"step": "self.seen.append(move)", "start": "[-1]"},
    "a bool": {"step": "self.seen.append(move == 1)"},
    "no position_key": {"step": "self.seen.append(move)", "members": DECLARED},
}


@pytest.mark.parametrize("case", MISUSES)
def test_any_other_use_makes_it_an_ordinary_list(case):
    game = game_with(**MISUSES[case])
    assert answers(game, True) == answers(game, False)
    assert not is_outside_the_position(game)


def test_a_history_of_any_length_needs_no_new_code():
    game = game_with("self.seen.append(move)", score="self.seen.count(1) - (2 in self.seen[-2:])")
    program = choice.attempt(game)
    game.seen = list(range(100_000))
    assert choice.attempt(game) is program
    assert outplay.Minimax(depth=4, compile=True).search(game).value == 2


def test_a_history_that_outgrows_its_stack_goes_on_in_python(caplog):
    game = game_with("self.seen += [move] * 70_000", score="len(self.seen)")
    assert outplay.perft(game, 3) == 27
    assert "runs as Python" in caplog.text


def test_the_comparison_with_python_reads_the_items(monkeypatch, caplog):
    monkeypatch.setattr(history, "bits_of", lambda code, value: history.I64(0))
    game = game_with("self.seen.append(move + 1)", score="len(self.seen)")
    assert not outplay.Minimax(depth=2).search(game).compiled
    assert "gave different answers" in caplog.text


def test_a_copy_has_a_history_of_its_own():
    game = game_with("self.seen.append(move)")
    game.alias = game.seen
    later = game.after(1)
    assert later.seen == [*game.seen, 1]
    assert later.alias is later.seen
