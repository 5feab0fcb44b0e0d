"""Moves may come from a set or a shuffle. Where an order does matter, the notice names its line."""

import linecache

import pytest

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.unsupported import Randomness, Unsupported
from tests.support.shared import shared_file
from tests.support.sources import module_from

GAME = """
import random
class Sample(outplay.Game):
    def __init__(self): self.turn, self.left, self.x, self.owner = 0, {{9, 1, 17, 4}}, 0, {{}}
    def moves(self):
        {moves}
    def move_priority(self, move): return move % 3
    def play(self, move):
        {step}
        self.left.remove(move)
        self.turn, self.x = 1 - self.turn, self.x * 3 % 11 + move
    def payoff(self, player): return (self.x + len(self.owner)) * (1 - 2 * player)
"""


def sample(moves="return sorted(self.left)", step="pass"):
    parts = {"moves": moves, "step": step}
    indented = {name: text.replace(" :: ", "\n        ") for name, text in parts.items()}
    return module_from(GAME.format(**indented)).Sample()


def values(game, compile):
    result = outplay.Minimax(depth=9, compile=compile).search(game)
    return {each.move: each.value for each in result.candidates}, result.nodes


@pytest.mark.parametrize(
    "moves",
    [
        "return self.left",
        "for x in self.left: ::     if x != self.x: yield x",
        "found = [] :: for x in self.left: found.append(x) :: return sorted(found, key=bool)",
        "found = sorted(self.left) :: random.shuffle(found) :: found.sort(key=bool) :: return found",
        "return random.sample(sorted(self.left), len(self.left))",
    ],
)
def test_moves_in_any_order(moves):
    assert values(sample(moves), True) == values(sample(moves), False)


def test_a_loop_over_a_set_may_add_one_key_to_a_dict_in_the_position():
    step = "for x in {9, 1, 17, 4} - self.left | {move}: self.owner[x] = self.turn"
    assert values(sample(step=step), True) == values(sample(step=step), False)


@pytest.mark.parametrize(
    "step, kind",
    [
        ("row = list(self.left)  # here :: more = [x + 1 for x in row] :: self.x += more[0]", Unsupported),
        ("self.x += self.moves()[0]", Unsupported),
        ("row = [1, 2] :: random.shuffle(row)  # here :: self.x += max(row, key=bool)", Randomness),
        ("self.x += random.sample([1, 2], 1)[0]  # here", Randomness),
    ],
)  # fmt: skip
def test_the_notice_names_the_line_that_left_the_order_open(step, kind):
    moves = "return list(self.left)" + ("" if "# here" in step else "  # here")
    problem = choice.attempt(sample(moves, step))
    assert type(problem) is kind
    assert "# here" in linecache.getline(*problem.place)


def test_check_has_no_warning_for_a_shuffle_that_cannot_matter():
    game = sample("found = list(self.left) :: random.shuffle(found) :: return found")
    assert not any("as Python" in each.message for each in outplay.check(game, games=2).problems)


@pytest.mark.parametrize(
    "name",
    [
        *("moves_from_a_set", "set_loop_finds_winner", "set_loop_stores_object"),
        *("newtype_call", "print_in_handler", "random_in_dead_branch"),
    ],
)
def test_the_habits_of_published_games(name):
    game = module_from(shared_file(f"cases/slow/{name}.py").read_text()).Game()
    assert values(game, True)[0] == values(game, False)[0]
