"""Shared state and randomness raise a RulesError where they matter, and stay legal elsewhere."""

import copy
import random

import numpy as np
import pytest

import outplay
from outplay.contract.values import luck
from outplay.loading.positions import play_texts
from tests.support.sources import module_from

COINS = """
import collections, copy, dataclasses, enum, functools, random, secrets, types
{outside}
class Coins(outplay.Game):
    {members}
    def __init__(self):
        self.row, self.turn = [3, 9, 1, 2], 0
        {init}
    def moves(self): return [0, -1] if self.row else []
    def play(self, end):
        coin = self.row.pop(end) * (1 - 2 * self.turn)
        {add}
        self.turn = 1 - self.turn
    def payoff(self, player): return ({lead}) * (1 - 2 * player)
"""
BEST_LEAD = 7  # the first player takes 2 and then 9, and leaves 3 and 1


def coins(add, lead="self.lead", outside="", members="", init="self.lead = 0"):
    return module_from(COINS.format(**locals())).Coins()


def at(place, **more):
    return {"add": f"{place} += coin", "lead": place, **more}


SHALLOW = "def copy(self): return copy.copy(self)"
OWN_ROW = "def copy(self): new = copy.copy(self); new.row = self.row[:]; return new"
SHARED = {
    "a list on the class": ("`scores`", at("self.scores[0]", members="scores = [0]")),
    "a nested list": ("`scores`", at("self.scores[0][0]", members="scores = ([0], [0])")),
    "a dict on the class": ("`scores`", at("self.scores[0]", members="scores = collections.Counter()")),
    "an array on the class": ("`scores`", at("self.scores[1, 0]", members="scores = np.zeros((2, 2)).T")),
    "a number on the class": ("`total`", at("type(self).total", members="total = 0")),
    "a new name on the class": ("`total`", {"add": "Coins.total = getattr(Coins, 'total', 0) + coin", "lead": "getattr(Coins, 'total', 0)"}),
    "a global": ("`TOTAL`", {"add": "global TOTAL; TOTAL += coin", "lead": "TOTAL", "outside": "TOTAL = 0"}),
    "a global object": ("`BANK`", at("BANK.total", outside="BANK = types.SimpleNamespace(total=0)")),
    "a global deque": ("`TAKEN`", {"add": "TAKEN.append(coin)", "lead": "sum(TAKEN)", "outside": "TAKEN = collections.deque()"}),
    "another class": ("`total`", at("self.bank.total[0]", outside="class Bank: total = [0]", init="self.bank = Bank()")),
    "an Enum's member": ("`Side`|`ONE`", at("Side.ONE.total", outside="Side = enum.Enum('Side', 'ONE'); Side.ONE.total = 0")),
    "a default argument": ("default argument of bank", {"add": "bank(coin)", "lead": "bank(0)", "outside": "def bank(n, seen=[0]): seen[0] += n; return seen[0]"}),
    "a closure in a field": ("`total`|`self.bank`", {"add": "self.bank(coin)", "lead": "self.bank(0)", "init": "total = [0]; self.bank = lambda n: total.append(n) or sum(total)"}),
    "a property": ("`scores`", at("self.mine[0]", members="scores = [0]; mine = property(lambda self: self.scores)")),
    "a value that is overwritten": ("`last`", {"add": "self.lead += self.last[0] * bool(len(self.row) < 3); self.last[0] = coin", "lead": "self.lead + self.last[0]", "members": "last = [0]"}),
    "a large array": ("`scores`", at("self.scores[0]", members="scores = np.zeros(600_000)")),
    "an Enum's member by its value": ("`ONE`", at("Side(1).total", outside="Side = enum.Enum('Side', 'ONE'); Side.ONE.total = 0")),
    "a computed attribute": ("`scores`", at("getattr(self, 'SCORES'.lower())[0]", members="scores = [0]")),
    "a computed global": ("`BANK`", at("globals()['BANK'][0]", outside="BANK = [0]")),
    "a shallow __deepcopy__": ("`self.row`", at("self.lead", members="def __deepcopy__(self, memo): return copy.copy(self)")),
    "a part that is its own copy": ("`self.bank`", at("self.bank.total", outside="class Bank: __deepcopy__ = lambda self, memo: self", init="self.bank = Bank(); self.bank.total = 0")),
    "a shallow copy": ("`self.row`", at("self.lead", members=SHALLOW)),
    "a copy that forgets one list": ("`self.scores`", at("self.scores[0]", members=OWN_ROW, init="self.scores = [0]")),
}  # fmt: skip
ENTRIES = {
    "solve": outplay.solve,
    "native": lambda game: outplay.solve(game, compile=True),
    "uct": lambda game: outplay.UCT(simulations=50, compile=False).search(game),
    "perft": lambda game: outplay.perft(game, 4),
    "after": lambda game: game.after(0),
    "moves as text": lambda game: play_texts(game, ["0"]),
    "explain": lambda game: outplay.explain.search(game, depth=4),
    "match": lambda game: outplay.match(game, ["random", "random"], games=2),
}


@pytest.mark.parametrize("case", SHARED)
def test_shared_state_is_named_and_nothing_is_changed(case):
    name, parts = SHARED[case]
    game = coins(**parts)
    for entry in ENTRIES.values():
        with pytest.raises(outplay.RulesError, match=f"copies share state.*({name})"):
            entry(game)
    assert not outplay.check(game, games=3).ok
    assert (game.row, game.payoff(0)) == ([3, 9, 1, 2], 0)


@pytest.mark.parametrize(
    ("name", "parts"),
    [
        ("`bank`", at("bank()[0]", outside="bank = functools.cache(lambda: [0])")),
        ("`ticks`", {"add": "self.lead += next(self.ticks)", "members": "ticks = (n for n in range(10**9))"}),
        ("`time`", {"add": "self.lead += time.perf_counter_ns() % 10**6", "outside": "import time"}),
    ],
)  # fmt: skip
def test_shared_state_that_cannot_be_watched_is_found_by_its_effect(name, parts):
    with pytest.raises(outplay.RulesError, match=f"copies share state.*{name}"):
        outplay.solve(coins(**parts))


HARMLESS = {
    "a stopwatch": {"add": "self.lead += coin; self.when = time.time()", "outside": "import time"},
    "a copy that drops a cache": {"add": "self.lead += coin", "members": "def copy(self): new = copy.deepcopy(self); new.memo = {}; return new", "init": "self.lead, self.memo = 0, {1: 2}"},
    "a counter": {"add": "self.lead += coin; Coins.calls += 1", "members": "calls = 0"},
    "a log": {"add": "self.lead += coin; LOG.append(end)", "outside": "LOG = []"},
    "a memo": {"add": "self.lead += MEMO.setdefault(coin, coin)", "outside": "MEMO = {}"},
    "a cached function": {"add": "self.lead += same(coin)", "outside": "same = functools.cache(lambda n: n)"},
    "scratch space": {"add": "SCRATCH[0] = coin; self.lead += SCRATCH[0]", "outside": "SCRATCH = [0]"},
    "a table that copy() passes on": {"add": "self.lead += coin * self.table[0]", "members": OWN_ROW, "init": "self.lead, self.table = 0, [1]"},
    "copy on write": {"add": "self.all = self.all + [coin]", "lead": "sum(self.all)", "members": OWN_ROW, "init": "self.all = []"},
    "a dead branch": {"add": "self.lead += coin if coin else random.randint(1, 6)"},
    "a shuffled list": {"add": "self.all.append(coin); random.shuffle(self.all)", "lead": "sum(self.all)", "init": "self.all = []"},
    "shuffled moves": {"add": "self.lead += coin; self.moves()", "outside": "def shuffled(cls): cls.moves = lambda self: random.sample([0, -1], 2) if self.row else []; return cls\n@shuffled"},
    "a random remark": {"add": "self.lead += coin; self.remark = random.choice('ab')"},
    "a noisy estimate": {"add": "self.lead += coin", "members": "def evaluate(self, player): return random.random()"},
    "a seed from the position": {"add": "self.lead += coin + random.Random(coin).randrange(1)"},
}  # fmt: skip


@pytest.mark.parametrize("case", HARMLESS)
def test_what_cannot_affect_a_result_is_legal(case):
    result = outplay.solve(coins(**HARMLESS[case]), compile=False)
    assert (result.value, result.proven) == (BEST_LEAD, True)


@pytest.mark.parametrize("generator", ["random.Random(1)", "np.random.default_rng(1)"])
def test_a_generator_in_a_field_is_legal(generator):
    game = coins(
        "self.lead += coin * self.rng.random()", init=f"self.lead, self.rng = 0, {generator}"
    )
    assert outplay.perft(game, 4, compile=False) == 16


def test_a_log_that_copy_passes_on_is_left_as_it_was():
    game = coins("self.lead += coin; self.log.append(end)", members=OWN_ROW, init="self.lead, self.log = 0, []")  # fmt: skip
    for _ in range(6):
        assert (outplay.solve(game, compile=False).value, game.log) == (BEST_LEAD, [])


def test_a_copy_that_loses_a_field_is_named():
    members = (
        "def copy(self): new = Coins(); new.row, new.turn = self.row[:], self.turn; return new"
    )
    with pytest.raises(outplay.RulesError, match=r"copy\(\) gives .* differs in `self.lead`"):
        outplay.solve(coins("self.lead += coin", members=members))


def test_a_copy_that_unties_a_view_is_named():
    members, init = "def copy(self): return copy.deepcopy(self)", "self.all = np.zeros(2); self.part = self.all[:1]"  # fmt: skip
    with pytest.raises(outplay.RulesError, match=r"`self.all` and `self.part`"):
        outplay.solve(coins("self.part[0] += coin", "self.all[0]", members=members, init=init))


def test_a_copy_that_loses_a_later_games_setting_is_named():
    members = "def copy(self): new = copy.deepcopy(self); new.scale = 1; return new"
    game = coins("self.lead += coin * self.scale", members=members, init="self.lead, self.scale = 0, 1")  # fmt: skip
    assert outplay.solve(game, compile=False).value == BEST_LEAD
    game.scale = 2
    with pytest.raises(outplay.RulesError, match=r"differs in `self.scale`"):
        outplay.solve(game, compile=False)


@pytest.mark.parametrize(
    "parts",
    [
        {"add": "self.lead += coin * (random.randint(1, 100) != 37)"},
        {"add": "self.lead += coin * (DICE.random() < 0.99)", "outside": "DICE = np.random.default_rng(1)"},
        {"add": "self.lead += self.roll(1, 6)", "init": "self.lead, self.roll = 0, random.randint"},
        {"add": "self.lead += self.rng.randint(1, 6)", "init": "self.lead, self.rng = 0, np.random"},
    ],
)  # fmt: skip
def test_a_rare_draw_and_the_global_generator_in_a_field_are_refused(parts):
    with pytest.raises(outplay.RulesError, match="are random"):
        outplay.solve(coins(**parts), compile=False)


RANDOM = {
    "random.randint(1, 6)": "",
    "randint(1, 6)": "from random import randint",
    "np.random.randint(6)": "",
    "np.random.default_rng().integers(6)": "",
    "secrets.randbelow(6)": "",
    "DICE.randrange(6)": "DICE = random.Random(1)",
    "DICE.integers(6)": "DICE = np.random.default_rng(1)",
    "roll()": "def roll(): return random.randint(1, 6)",
    "(random.random() < 1e-9)": "",
    "(np.random.random() > 0.99999)": "",
}


@pytest.mark.parametrize("draw", RANDOM)
def test_dice_in_play_are_refused_by_their_line(draw):
    game = coins(f"self.lead += coin + {draw}", outside=RANDOM[draw])
    states = random.getstate(), np.random.get_state()[1].tolist()
    for entry in ENTRIES.values():
        with pytest.raises(outplay.RulesError, match=r"(?s)random.*\.py, line \d+: .*CHANCE"):
            entry(game)
    assert states == (random.getstate(), np.random.get_state()[1].tolist())


def test_a_rigged_generator_draws_its_extremes():
    generators = luck.Generators([])
    with generators.kept():
        generators.rig(luck.LOWEST)
        assert random.random() == np.random.random() == 2**-53
        generators.rig(luck.HIGHEST)
        assert random.random() == np.random.random() == 1 - 2**-53


NEEDLE = """
import copy, random
class Needle(outplay.Game):
    '''Only one line in 27,000 meets the fault, and the player has no better one.'''
    {members}
    def __init__(self): self.path, self.turn, self.own, self.won = 0, 0, [0], 0
    num_players = 1
    def moves(self): return range(30 if self.path < 40**2 else 0)
    def play(self, move):
        self.path = self.path * 40 + move + 1
        if self.path == 2 * 40**2 + 7 * 40 + 5: {fault}
    def payoff(self, player): return self.won + self.own[0] + self.found[0]
    found = [0]
"""


@pytest.mark.parametrize(
    ("members", "fault", "message", "modes"),
    [
        ("", "self.found[0] = 1", "`found`", ["auto", False]),
        ("", "self.won = random.randrange(2)", "line 11", ["auto", False]),
        ("def copy(self): return copy.copy(self)", "self.own[0] = 1", "`self.own`", [False]),
    ],
)
def test_a_rare_fault_is_met_by_the_search(members, fault, message, modes):
    for mode in modes:
        game = module_from(NEEDLE.format(members=members, fault=fault)).Needle()
        fields = copy.deepcopy(vars(game))
        with pytest.raises(outplay.RulesError, match=message):
            outplay.solve(game, compile=mode)
        assert (vars(game), game.found) == (fields, [0])


RARE = """
class Rare(outplay.Game):
    used = set()
    def __init__(self): self.left, self.turn, self.lead = 2, 0, 0
    def moves(self): return range(150 if self.left else 0)
    def play(self, move):
        self.left, self.turn = self.left - 1, 1 - self.turn
        if move == 77: self.lead += 77 in self.used; self.used.add(77)
    def payoff(self, player): return self.lead * (1 - 2 * player)
"""


def test_shared_state_that_matters_only_to_a_rare_move_is_named():
    game = module_from(RARE).Rare()
    with pytest.raises(outplay.RulesError, match="`used`"):
        outplay.solve(game, compile=False)
    assert not game.used


SIDES = """
class Side:
    def __init__(self): self.name = {held}
X, O = Side(), Side()
class Sides(outplay.Game):
    def __init__(self): self.who, self.left = X, 6
    @property
    def turn(self): return 0 if self.who is X else 1
    def moves(self): return range(1, min(2, self.left) + 1)
    def play(self, move): self.left -= move; self.who = O if self.who is X else X
    def payoff(self, player): return -1 if player == self.turn else 1
"""


def test_a_constant_object_keeps_its_identity_in_a_copy_and_in_the_key():
    module = module_from(SIDES.format(held="'alike'"))
    game = module.Sides()
    assert game.copy().who is module.X
    assert game.after(1, 1).position_key() != game.after(2).position_key()
    assert outplay.solve(game, compile=False).value == -1


def test_an_outer_object_that_a_copy_would_duplicate_is_named():
    with pytest.raises(outplay.RulesError, match=r"`self.who` holds .* outer variable `X`"):
        outplay.solve(module_from(SIDES.format(held="[]")).Sides())


def test_an_outer_list_may_be_the_start_of_a_field():
    game = coins("self.lead += coin * len(START) // 4", outside="START = (3, 9, 1, 2); ROW = list(START)", init="self.lead, self.row = 0, ROW")  # fmt: skip
    assert (outplay.solve(game, compile=False).value, game.row) == (BEST_LEAD, [3, 9, 1, 2])
