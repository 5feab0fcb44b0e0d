import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.exports import in_node

RULES = """
import enum
from dataclasses import dataclass
import outplay

class Colour(enum.Enum):
    RED, BLUE = 1, 2

@dataclass(frozen=True)
class Put:
    colour: Colour
    cell: int

class Row(outplay.Game):
    def __init__(self):
        self.cells, self.last, self.tally, self.turn = [None] * 4, None, {"</script>'\\"": 0}, 0
        self.order = []

    def moves(self):
        return [Put(c, at) for at in range(4) if self.cells[at] is None for c in Colour]

    def play(self, move):
        self.cells[move.cell], self.last = move.colour, (move.cell, self.turn)
        self.tally["</script>'\\""] += 1
        self.order.append(move.cell)
        self.turn = 1 - self.turn

    def payoff(self, player):
        steps = len(self.order) + (self.last is None)
        won = 12 // self.tally["</script>'\\""] + self.cells.count(Colour.RED) > steps
        return 1 if won == (player == 0) else -1
"""


@pytest.fixture(scope="module")
def row(exported, tmp_path_factory):
    (file := tmp_path_factory.mktemp("rules") / "row.py").write_text(RULES)
    return exported(str(file))


def test_moves_and_fields_are_json(row):
    script = """
        const game = rules.newGame(), before = game.copy();
        game.play({ cell: 2, colour: "BLUE", type: "Put" });
        const saved = JSON.parse(JSON.stringify(game));
        return [game.moves()[0], rules.fromFields(saved).fields(), before.turn];
    """
    fields = {"cells": [None, None, "BLUE", None], "last": [2, 0], "order": [2], "turn": 1}
    assert in_node(row, script) == [
        {"type": "Put", "colour": "RED", "cell": 0},
        fields | {"tally": {"</script>'\"": 1}},
        0,
    ]


def test_each_slip_is_an_error_that_names_its_cause(row):
    slips = {
        "game.play(7)": "ILLEGAL_MOVE: 7 is not a legal move",
        "game.play()": "ILLEGAL_MOVE: undefined is not a legal move",
        "game.payoff(2)": "BAD_ARGUMENT: player must be",
        "game.search({ level: 'best' })": "level must be one of easy",
        "game.search({ simulation: 5 })": 'but is "simulation"',
        "game.search({ depth: 5000 })": "from 1 to 256",
        "game.search({ level: 'easy', bot: 'uct' })": "not both",
        "from({ cells: [null] })": "BAD_FIELDS: fields.cells must be",
        "from({ cells: [null, 'GREEN', null, null] })": "fields.cells[1] must be",
        "from({ turn: '0' })": "fields.turn must be",
        "from({ trun: 0 })": "trun",
        "from({ cells: Array(4).fill('RED') }).payoff(0)": "RULES_FAILED: row.py, line 30",
        "from({ cells: Array(4).fill('RED') }).search()": "GAME_OVER",
        "from({ order: Array(1e5).fill(1) })": "longer than 65536 bytes",
    }
    script = f"""
        const game = rules.newGame(), errors = [];
        const from = (changes) => rules.fromFields({{ ...game.fields(), ...changes }});
        for (const work of [{", ".join(f"() => {each}" for each in slips)}]) {{
          errors.push(await failure(work));
        }}
        return [errors, (await game.search({{ bot: "solve" }})).proven];
    """
    errors, still_works = in_node(row, script)
    for error, cause in zip(errors, slips.values(), strict=True):
        assert cause in (error or "")
    assert still_works


ATOMS = st.sampled_from([None, True, 0, 1, -1, 3, 300, 2**60, 0.5, "RED", "BLUE", "", "\0"])
VALUES = st.recursive(
    ATOMS, lambda x: st.lists(x, max_size=5) | st.dictionaries(st.sampled_from(["type", "a"]), x)
)
CHANGES = st.dictionaries(st.sampled_from(["cells", "last", "tally", "turn", "order"]), VALUES)


@settings(max_examples=3)
@given(st.lists(CHANGES, min_size=100, max_size=100))
def test_any_fields_are_refused_or_kept_as_given(row, changes):
    script = """
        const start = rules.newGame().fields(), answers = [];
        for (const change of given) {
          let game;
          const error = await failure(() => (game = rules.fromFields({ ...start, ...change })));
          answers.push(error ?? [game.fields(), await failure(() => game.perft(4))]);
        }
        return answers;
    """
    for change, answer in zip(changes, in_node(row, script, changes), strict=True):
        if isinstance(answer, str):
            assert answer.startswith("BAD_FIELDS: ")
        else:
            assert all(answer[0][name] in (change[name], {}) for name in change), json.dumps(change)
            assert not answer[1] or answer[1].startswith("RULES_FAILED: row.py, line")


def test_a_signal_ends_a_search_that_has_no_end(exported):
    script = """
        const [game, stop] = [rules.newGame(), new AbortController()];
        const endless = { bot: "uct", simulations: 1e15, signal: stop.signal };
        const stopped = await game.search({ ...endless, onProgress: () => stop.abort() });
        const unstarted = await game.search(endless);
        const next = await game.search({ depth: 3 });
        return [stopped.simulations > 0, game.moves().includes(unstarted.move), next.depth];
    """
    assert in_node(exported("connect4"), script) == [True, True, 3]


def test_a_trap_leaves_the_module_usable_with_no_second_instance(row):
    """Chromium makes none at once from a large module. Each trap here leaks some of the stack."""
    script = """
        const { instantiate } = WebAssembly;
        WebAssembly.Instance = null;
        WebAssembly.instantiate = async (...given) => {
          const { exports } = await instantiate(...given);
          const perft = () => {
            exports.stack.value -= 2 ** 18;
            throw new WebAssembly.RuntimeError("unreachable");
          };
          return { exports: { ...exports, perft } };
        };
        const game = (await load()).newGame();
        game.play(game.moves()[0]);
        const codes = [];
        for (let i = 0; i < 20; i++) codes.push(await failure(() => game.perft(1)));
        game.play(game.moves()[0]);
        return [[...new Set(codes)], game.moves().length];
    """
    (message,), moves = in_node(row, script)
    assert message.startswith("LIMIT: ") and moves == 4


def test_a_device_that_lacks_the_memory_says_so(row):
    script = """
        WebAssembly.Memory.prototype.grow = () => { throw new RangeError("Maximum exceeded"); };
        return failure(load);
    """
    assert in_node(row, script).startswith("LIMIT: This device cannot reserve")


def test_node_takes_the_modules_url_as_text(row):
    options = json.dumps({"wasm": (row / "game.wasm").as_uri()})
    assert in_node(row, "return rules.newGame().moves().length", options=options) == 8
