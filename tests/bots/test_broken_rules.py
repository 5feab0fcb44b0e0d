"""Rules that break the contract get one clear error, on both paths."""

import pytest

import outplay
from tests.support.sources import module_from

BASE = """
class Base(outplay.Game):
    def __init__(self):
        self.left, self.turn = 6, 0
    def moves(self):
        return range(1, min(self.left, 2) + 1)
    def play(self, move):
        self.left -= move
        self.turn = 1 - self.turn
    def payoff(self, player):
        return -1 if player == self.turn else 1
class Broken(Base):
    """
FAULTS = {
    "def is_over(self): return False": "no move where is_over",
    "def payoff(self, player): return math.nan": "finite number, but returned nan",
    "def payoff(self, player): return math.inf": "finite number",
    "def payoff(self, player): pass": "returned None",
    "def payoff(self, player): return 'win'": "returned 'win'",
    "def payoff(self): return 1": "wrong arguments",
    "def move_priority(self, move): return math.nan": r"move_priority\(\) must return a number",
    "def play(self, move): self.left -= move; self.turn += 1": "turn must be a player's number",
    "def play(self, move): self.left -= move; self.turn = 0.0": "but is 0.0",
    "def play(self, move): self.moves = [move]": "hides the method moves",
    "def moves(self): pass": "must return or yield the moves",
    "def moves(self): return [[1]]": "not hashable",
    "def copy(self): return self": "must return a new Broken",
    "is_over = property(lambda self: False)": "is a property",
    "payoff = outplay.Game.payoff": r"needs a method payoff\(self, player\)",
    "def __init__(self): self.left = 6": "has no `turn`",
    "def __init__(self): super().__init__(); self.evaluate = 0": "hides the method evaluate",
    "num_players = 9": "must be 1 to 8",
    "ignore_fields = 'log'": "must be a tuple",
}


@pytest.mark.parametrize("fault", FAULTS)
@pytest.mark.parametrize("bot", ["alphabeta:depth=9", "uct:simulations=500"])
@pytest.mark.parametrize("mode", ["auto", False])
def test_the_error_names_the_cause(fault, bot, mode):
    game = module_from(BASE + fault).Broken()
    with pytest.raises(outplay.RulesError, match=FAULTS[fault]):
        outplay.load_bot(f"{bot},compile={mode}").search(game)


@pytest.mark.parametrize("mode", ["auto", False])
def test_nan_from_evaluate_is_refused(mode):
    game = module_from(BASE + "def evaluate(self, player): return math.inf - math.inf").Broken()
    with pytest.raises(outplay.RulesError, match="evaluate"):
        outplay.AlphaBeta(depth=1, compile=mode).search(game)


@pytest.mark.parametrize("mode", ["auto", False])
def test_endless_moves_meet_a_limit(mode):
    rules = "def moves(self): return range(1, 2 if self.left == 6 else 10**12)"
    with pytest.raises(outplay.LimitError, match="100,000 moves"):
        outplay.perft(module_from(BASE + rules).Broken(), 2, compile=mode)


def test_what_is_not_a_position_is_refused():
    with pytest.raises(outplay.RulesError, match=r"pass a position, such as Broken\(\)"):
        outplay.best_move(module_from(BASE + "pass").Broken)
    with pytest.raises(outplay.RulesError, match=r"must extend outplay\.Game"):
        outplay.best_move([1, 2, 3])


def test_turn_and_moves_are_not_read_once_the_game_is_over(compile):
    game = module_from("""
        class Strict(outplay.Game):
            def __init__(self): self.left = 5
            def is_over(self): return self.left <= 0
            def play(self, move): self.left -= move
            def payoff(self, player): return player
            @property
            def turn(self):
                assert self.left > 0
                return self.left % 2
            def moves(self):
                assert self.left > 0
                return [1, 2]
    """).Strict()
    for bot in ("auto:depth=9", "uct:simulations=99", "minimax:depth=9"):
        assert outplay.load_bot(f"{bot},compile={compile}").search(game).value == 1


@pytest.mark.parametrize(
    "members",
    [
        "free = [0, 1, 2]\n    def __init__(self): self.turn = 0",
        "def __init__(self): self.free, self.turn = [0, 1, 2], 0\n"
        "    def copy(self): return __import__('copy').copy(self)",
    ],
    ids=["on the class", "a shallow copy"],
)
def test_copies_that_share_state_give_an_error_and_not_an_answer(members):
    rules = """
    def moves(self): return list(self.free)
    def play(self, move): self.free[:] = set(self.free) - {move}
    """
    with pytest.raises(outplay.RulesError, match="copies share state"):
        outplay.perft(module_from(BASE + members + rules).Broken(), 3, compile=False)


TAKING = """
import dataclasses, typing
{move}
class Coins(outplay.Game):
    def __init__(self): self.row, self.turn, self.lead = [3, 9, 1, 2], 0, 0
    def moves(self): return [Take(end, self.row[end]) for end in (0, -1) if self.row]
    def play(self, move):
        self.row.pop(move.end)
        self.lead += move.coin * (1 - 2 * self.turn)
        self.turn = 1 - self.turn
    def payoff(self, player): return self.lead * (1 - 2 * player)
"""
LOOSELY_EQUAL = {
    "a field that is not compared": """
@dataclasses.dataclass(frozen=True)
class Take:
    end: int
    coin: int = dataclasses.field(compare=False)""",
    "its own __eq__": """
class Take:
    def __init__(self, end, coin): self.end, self.coin = end, coin
    def __eq__(self, other): return self.end == other.end
    def __hash__(self): return self.end""",
}


@pytest.mark.parametrize("move", LOOSELY_EQUAL)
@pytest.mark.parametrize("mode", ["auto", False])
def test_a_move_is_not_taken_for_an_equal_one_of_another_position(move, mode):
    game = module_from(TAKING.format(move=LOOSELY_EQUAL[move])).Coins()
    assert outplay.solve(game, compile=mode).value == (2 + 9) - (3 + 1)


def test_equal_moves_of_two_classes_are_both_searched():
    game = module_from("""
        import collections
        Buy, Sell = (collections.namedtuple(name, "n") for name in ("Buy", "Sell"))
        class Shop(outplay.Game):
            def __init__(self): self.turn, self.won = 0, False
            def moves(self): return [] if self.turn else [(Buy(0), 1), (Sell(0), 1)]
            def play(self, move): self.turn, self.won = 1, isinstance(move[0], Sell)
            def payoff(self, player): return 1 if self.won == (player == 0) else -1
    """).Shop()
    assert outplay.solve(game, compile=False).value == 1


def test_an_is_over_that_changes_the_game_is_named():
    game = module_from(BASE + "def is_over(self): self.left -= 1; return self.left <= 0").Broken()
    with pytest.raises(outplay.RulesError, match=r"is_over\(\) changes .*`self.left`"):
        outplay.solve(game, compile=False)
