"""What the engine does by itself, with no Python between the first simulation and the move."""

import dataclasses
import statistics

import pytest

import outplay
from outplay.arena.optimising.knobs import Subject
from outplay.bots.mcts.forest import Forest
from outplay.bots.scope import ANY_GAME
from outplay.bots.task import Task
from outplay.engine.mcts.config import Tunables
from outplay.native.entry import Entry
from outplay.runtime import deadline

CONNECT4 = outplay.load_game("connect4")


@pytest.fixture
def calls(monkeypatch):
    run, made = Entry.run, []
    monkeypatch.setattr(Entry, "run", lambda entry, search: made.append(run(entry, search)))
    return made


def test_a_search_that_prunes_and_ends_early_is_one_call(calls):
    bot = outplay.UCT(simulations=50_000, memory_mb=0.1, final_move="both", seed=1, compile=True)
    result = bot.search(CONNECT4)
    assert (len(calls), result.move, result.simulations) == (1, 4, 40_000)
    assert result.nodes < 2000


@pytest.mark.parametrize("threads", [1, 2])
def test_the_engine_keeps_its_own_time(monkeypatch, threads):
    monkeypatch.setattr(deadline, "_halt", lambda jobs: None)
    bot = outplay.UCT(seconds=0.05, simulations=5_000_000, threads=threads, compile=True)
    result = bot.search(CONNECT4)
    assert result.simulations < bot.simulations
    assert result.seconds >= 0.05


def test_the_time_manager_hears_from_the_engine():
    heard = []

    class Observed(outplay.UCT):
        def _search(self, task, on_progress):
            heard.append(task.deadline.limits.time)
            return super()._search(task, on_progress)

    game = CONNECT4.after(1, 4, 1, 4, 1)  # all but one move lose at once
    assert Observed(compile=True).search(game, clock=outplay.Clock(10)).move == 1
    assert heard[0].is_sampling
    assert heard[0].deadline != heard[0].usual


@pytest.mark.parametrize("options", [{"final_move": "both"}, {"threads": 3, "shared_tree": False}])
def test_watching_changes_nothing(options):
    bot, reports = outplay.UCT(simulations=9000, seed=3, memory_mb=0.3, **options), []
    quiet, watched = bot.search(CONNECT4), bot.search(CONNECT4, on_progress=reports.append)
    assert dataclasses.replace(watched, seconds=quiet.seconds) == quiet
    counts = [each.simulations for each in reports]
    assert len(counts) > 3
    assert counts == sorted(counts)


def test_a_levels_noise_varies_the_move_within_the_better_half():
    ranks = set()
    for seed in range(60):
        task = Task(CONNECT4, True, deadline.Deadline(None, None))
        task.require_searchable(None, ANY_GAME)

        def work(task=task, seed=seed):
            forest = Forest(task, 2**20)
            forest.start(task, task.moves, seed, slack=1.0)
            return forest.grow(100)

        result = task.carry_out(work)
        visits = [each.visits for each in result.candidates]
        chosen = result.candidates[result.move - 1]
        assert (result.line[0], result.value) == (chosen.move, chosen.value)
        assert chosen.visits >= statistics.median_high(visits)
        ranks.add(sum(each > chosen.visits for each in visits))
    assert {0, 1} <= ranks


@pytest.mark.parametrize("name", [each.name for each in dataclasses.fields(Tunables)])
def test_tune_reaches_every_number_and_a_bad_one_is_named(name):
    assert Subject("connect4", "uct", None, None).knob("bot", f"{name}=0..5000").name == name
    for bad in (-1, "much", float("nan")):
        with pytest.raises(outplay.InputError, match=name):
            outplay.UCT(**{name: bad})


def test_the_numbers_reach_the_engine():
    bot = outplay.UCT(simulations=20_000, seed=1, final_move="both", patience=0.5)
    assert bot.search(CONNECT4).simulations == 10_000
