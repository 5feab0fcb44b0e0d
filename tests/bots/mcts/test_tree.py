"""Looks inside the tree: after threads, after pruning, and at what RAVE has counted."""

import math
import statistics

import pytest

import outplay
from outplay import CHANCE
from outplay.bots.mcts.forest import Forest
from outplay.bots.scope import ANY_GAME
from outplay.bots.task import Task
from outplay.engine.mcts.tree import VISIT
from outplay.runtime.deadline import Deadline
from tests.support.chance_games import Maze
from tests.support.oracles.chance_reference import Textbook
from tests.support.oracles.reference import after
from tests.support.sampled_games import Draft

CONNECT4 = outplay.load_game("connect4")
GAMES = {"plain": CONNECT4, "hints": Draft(favourite=7), "chance": Maze(3, 3, size=70)}


def grown(game, simulations, budget=2**24, seconds=None, compile=True, **options):
    task = Task(game, compile, Deadline(seconds, None))
    task.require_searchable(None, ANY_GAME)

    def work():
        forest = Forest(task, budget)
        forest.start(task, task.moves, 1, **options)
        forest.grow(simulations, None)
        return forest

    return task.carry_out(work)


def lead(forest):
    return forest.simulators[0]


def children_of(node):
    return range(node.first_child(), node.first_child() + node.child_count())


def require_sound(forest, game):
    """Play through the whole tree in Python. Returns how many nodes can be reached."""
    view, textbook, reached = lead(forest).tree, Textbook(game), set()
    pending, truths = [(lead(forest).root, game)], {}
    while pending:
        index, position = pending.pop()
        node, children = view.nodes[index], children_of(view.nodes[index])
        assert index not in reached
        reached.add(index)
        assert node.counts % VISIT == 0
        if node.is_proven and isinstance(game, Maze):
            if position.node not in truths:
                truths[position.node] = first_players_value(position)
            assert view.exact_value(index, 0) == pytest.approx(truths[position.node])
        if not children:
            continue
        assert index < children[0] <= children[-1] < view.size[0]
        assert node.turn == position.turn
        assert sum(view.nodes[child].visits() for child in children) <= node.visits()
        moves, total = textbook.options(position), 0
        for child, move in zip(children, moves, strict=True):
            assert view.nodes[child].move == forest.jobs[0][0].code_of(move)
            if view.nodes[child].visits():
                assert -1 - 1e-9 <= view.nodes[child].mean <= 1 + 1e-9
            if node.turn == CHANCE:
                total += position.chance_weight(move)
                assert view.cumulative_weights[child] == total
            elif view.has_rave_stats:
                assert view.rave_stats[child].index == position.outplay_move_index(move) + 1
            pending.append((child, after(position, move)))
    return len(reached)


def first_players_value(position):
    textbook = Textbook(position) if list(position.moves()) else None
    if textbook is None:
        return position.payoff(0)
    movers = textbook.max_n()
    textbook.me = 0
    mine = textbook.max_n()
    if position.turn != CHANCE:
        return mine[max(movers, key=movers.get)]
    return sum(share * mine[m] for m, (share, _) in zip(mine, textbook.odds(position), strict=True))


@pytest.mark.parametrize("name", GAMES)
def test_threads_lose_no_count(name):
    forest = grown(GAMES[name], 4000, threads=4, expand_after=8)
    assert require_sound(forest, GAMES[name]) > 500
    assert lead(forest).root_node().visits() == 4000
    assert (
        sum(
            lead(forest).tree.nodes[each].visits() for each in children_of(lead(forest).root_node())
        )
        == 4000
    )


@pytest.mark.parametrize("threads", [1, 3])
@pytest.mark.parametrize("name", GAMES)
def test_a_pruned_tree_is_sound_and_goes_on_growing(name, threads):
    forest = grown(GAMES[name], 20_000, budget=120_000, threads=threads)
    assert (
        require_sound(forest, GAMES[name])
        <= lead(forest).tree.size[0]
        <= lead(forest).tree.capacity
        < 2000
    )
    assert all(search.can_grow for search in forest.simulators)
    simulations = sum(search.simulations for search in forest.simulators)
    assert lead(forest).root_node().visits() == simulations > 5000


def test_threads_that_are_stopped_take_back_their_virtual_losses():
    forest = grown(CONNECT4, None, budget=200_000, seconds=0.05, threads=4)
    require_sound(forest, CONNECT4)
    assert lead(forest).root_node().visits() == sum(
        search.simulations for search in forest.simulators
    )


def test_a_virtual_loss_sends_the_next_thread_elsewhere():
    forest = grown(CONNECT4, 30, threads=2)
    search = lead(forest)

    def choose():
        return search.selection.best_child(
            lead(forest).tree, search.root_node(), search.seen.span(0), False
        )

    first = choose()
    lead(forest).tree.nodes[first].counts += 3
    assert choose() != first


def test_pruning_keeps_the_main_line_deep():
    small, frozen = (
        outplay.UCT(simulations=200_000, seed=1, memory_mb=size).search(CONNECT4)
        for size in (0.08, 0.06)
    )
    assert small.depth >= frozen.depth + 4


@pytest.mark.parametrize("threads", [1, 2])
def test_the_root_gets_its_moves_however_little_memory_there_is(threads):
    result = outplay.UCT(simulations=500, memory_mb=1e-9, threads=threads).search(CONNECT4)
    assert (result.nodes, result.simulations) == (8, 500)


def test_rave_and_the_variance_are_those_of_the_games_that_were_played():
    games = []

    class Logged(Draft):
        taken = ()
        outplay_prior = None

        def play(self, move):
            super().play(move)
            self.taken += (move,)

        def payoff(self, player):
            if player == 0:
                games.append((self.taken, super().payoff(0)))
            return super().payoff(player)

    forest = grown(Logged(12), 300, compile=False, selection="tuned", exploration=5)
    assert len(games) == 300
    for move, child in enumerate(children_of(lead(forest).root_node())):
        hint = lead(forest).tree.rave_stats[child]
        mine = [(2 - taken.index(move) / 12, won) for taken, won in games if move in taken[::2]]
        weight = sum(weight for weight, _ in mine) if move else 0  # 0 has no index
        assert hint.amaf_weight == pytest.approx(weight, rel=1e-4)
        if move:
            mean = sum(weight * won for weight, won in mine) / weight
            assert hint.amaf_mean == pytest.approx(mean, abs=1e-4)
        own = [won for taken, won in games if taken[0] == move]
        assert hint.mean == pytest.approx(statistics.fmean(own))
        assert math.sqrt(hint.variance) == pytest.approx(statistics.pstdev(own) / 2, abs=1e-3)


def test_threads_start_only_once_the_root_has_its_children(monkeypatch):
    run, children = Task.run, []

    def spy(task, jobs):
        if len(jobs) > 1:
            children.append(jobs[0][1].search[0].simulator(0).root_node().child_count())
        run(task, jobs)

    monkeypatch.setattr(Task, "run", spy)
    grown(CONNECT4, 100, threads=4)
    assert children == [7]
