"""The compiler's promise, on random programs over every sort of data.

Set OUTPLAY_FUZZ to a number to try that many times more, or run `python -m tools.fuzz_compiler`.
"""

import os
import subprocess
import sys

import pytest

from outplay.compiler.hooks import position_keys
from outplay.compiler.operations.containers import lookup
from tests.support.compiled.native_games import SideBySide
from tests.support.generated import trials
from tests.support.shared import ROOT
from tests.support.sources import module_from

BATCHES = range(int(os.environ.get("OUTPLAY_FUZZ", "1")))


@pytest.mark.parametrize("batch", BATCHES)
@pytest.mark.parametrize(
    "name, count", [("data", 24), ("data-games", 9), ("special-methods", 6), ("references", 3)]
)
def test_most_programs_compile_and_none_differs(name, count, batch):
    tally = trials.Tally()
    for seed in range(batch * count, (batch + 1) * count):
        try:
            trials.trial(name, seed, tally)
        except Exception as error:
            error.add_note(trials.source_of(name, seed))
            raise
    assert tally.counts["compiled"] >= 2 / 3 * count, tally.reasons
    assert tally.counts["stops"] < tally.counts["calls"] / 5, tally.reasons


@pytest.mark.parametrize("batch", BATCHES)
def test_some_loops_over_sets_go_ahead_and_none_differs(batch):
    tally = trials.Tally()
    for seed in range(2 * batch, 2 * batch + 2):
        trials.trial("set-order", seed, tally)
    assert 0 < tally.counts["stops"] < tally.counts["calls"]


@pytest.mark.parametrize("batch", BATCHES)
def test_sets_of_numbers_keep_pythons_order(batch):
    tally = trials.Tally()
    trials.trial("set-history", batch, tally)
    assert tally.counts["stops"] < tally.counts["calls"] or batch


@pytest.mark.parametrize("name", trials.GENERATORS)
def test_the_long_fuzzer_can_load_each_generators_programs(name):
    module = module_from(trials.source_of(name, 0))
    assert hasattr(module, "function" if trials.GENERATORS[name].arguments else "Generated")


TAKING = """
class Generated(outplay.Game):
    turn = 0
    def __init__(self): self.left = {0, 1, 2, 3}
    def moves(self): return sorted(self.left) if len(self.left) > 1 else []
    def play(self, move): self.left.remove(move)
    def payoff(self, player): return sum(self.left)
"""


@pytest.mark.parametrize(
    "holder, name, complaint",
    [(lookup, "remove", "the position"), (position_keys, "_plus", "one key for two positions")],
)
def test_games_side_by_side_show_a_wrong_translation(holder, name, complaint, monkeypatch):
    real = getattr(holder, name)
    # The wrong removal takes the first key, whichever was asked for.
    wrong = {
        "remove": lambda code, items, at: real(code, items, at.type(0)),
        "_plus": lambda code, total, *_: total,
    }
    monkeypatch.setattr(holder, name, wrong[name])
    with pytest.raises(AssertionError, match=complaint):
        SideBySide(module_from(TAKING).Generated()).play_games(4)


def test_the_long_fuzzer_outlives_a_crash_and_saves_the_program(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "import os\n"
        "from tests.support.generated import trials\n"
        "real = trials.trial\n"
        "trials.trial = lambda *job: real(*job) if job[1] else os._exit(9)\n"
    )
    paths = [tmp_path, ROOT, *os.environ.get("PYTHONPATH", "").split(os.pathsep)]
    options = "--only", "expressions", "--programs", "2", "--minutes", "9", "--folder", tmp_path
    run = subprocess.run(
        [sys.executable, "-m", "tools.fuzz_compiler", *options],
        env=os.environ | {"PYTHONPATH": os.pathsep.join(map(str, paths))},
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 1, run.stderr
    assert run.stdout.splitlines()[-1].split() == ["all", "2", "1", "20", "0", "0", "0", "1"]
    assert "ended with code 9" in (tmp_path / "expressions-0.py").read_text()
