"""One search on a Dask cluster of two workers, on loopback."""

import asyncio
import contextlib
import threading
from types import SimpleNamespace

import distributed
import pytest

import outplay
from outplay.bots.mcts import cluster as cluster_module
from outplay.runtime.scheduler import Connection
from tests.support.games import Stones

CONNECT4 = outplay.load_game("connect4")


@pytest.fixture(scope="module")
def client():
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            processes=False,
            protocol="tcp://",
            host="127.0.0.1",
            dashboard_address=None,
        ) as cluster,
        distributed.Client(cluster, set_as_default=False) as client,
    ):
        yield client


def test_the_workers_trees_are_added_up(client):
    bot = outplay.load_bot(f"uct:simulations=40001,seed=1,scheduler={client.scheduler.address}")
    reports = []
    result = bot.search(CONNECT4, root_moves=[1, 4, 7], on_progress=reports.append)
    assert result.simulations == sum(each.visits for each in result.candidates) == 40_001
    assert (result.move, len(result.candidates), result.compiled) == (4, 3, True)
    assert len(result.line) > 4
    assert 0 < reports[0].simulations <= 20_001
    assert not cluster_module._children


def test_an_error_in_a_game_that_only_the_client_has_arrives_as_itself(client, tmp_path):
    (path := tmp_path / "brittle.py").write_text(
        "import outplay\n"
        "class Brittle(outplay.Game):\n"
        "    turn = 0\n"
        "    def moves(self): return [1, 2]\n"
        "    def play(self, move): raise KeyError('from the rules')\n"
        "    def payoff(self, player): return 0\n"
    )
    game = outplay.load_game(path)
    path.unlink()
    with pytest.raises(KeyError, match="from the rules"):
        outplay.UCT(seconds=600, scheduler=client, compile=False).search(game)
    assert client.status == "running"


def test_a_search_that_is_stopped_at_once_gives_a_legal_move(client):
    (stop := threading.Event()).set()
    result = outplay.UCT(scheduler=client).search(Stones(9), stop=stop)
    assert (result.move, result.simulations) == (1, 0)


def test_a_worker_that_restarts_at_its_address_gets_a_new_tree(client):
    lost = []

    def restart(_):
        if not lost:
            lost.extend(map(cluster_module._children.pop, list(cluster_module._children)))

    try:
        bot = outplay.UCT(simulations=10**9, scheduler=client, memory_mb=8)
        stop = SimpleNamespace(is_set=lambda: bool(lost and cluster_module._children))
        assert bot.search(CONNECT4, stop=stop, on_progress=restart).simulations > 0
    finally:
        for child in lost:
            child.bury()


def test_a_result_arrives_over_a_link_that_is_slower_than_the_timeout(client, monkeypatch):
    gather = client._gather

    async def slowly(*arguments):
        await asyncio.sleep(0.05)
        return await gather(*arguments)

    (future := client.submit(abs, -3)).exception()  # waits, but fetches nothing
    monkeypatch.setattr(client, "_gather", slowly)
    connection, answers = Connection(client), []
    for _ in range(12):
        with contextlib.suppress(TimeoutError):
            answers.append(connection.result(future, 0.01))
    assert answers[-1:] == [3]


def test_a_closed_client_and_tls_with_no_certificate_are_bad_input(client):
    (closed := distributed.Client(client.cluster, set_as_default=False)).close()
    with pytest.raises(outplay.InputError, match="a Client that is open"):
        Connection(closed)
    with pytest.raises(outplay.InputError, match="not set up for tls"):
        Connection(client.scheduler.address.replace("tcp", "tls"))


def test_a_search_outlives_a_worker(client):
    stop, at_loss = threading.Event(), []

    def sabotage(result):
        if not at_loss:
            client.cluster.scale(1)
        if not at_loss or len(client.nthreads()) == 2:
            at_loss.append(result.simulations)
        elif result.simulations > 2 * at_loss[-1]:
            stop.set()

    bot = outplay.UCT(seconds=200, scheduler=client, memory_mb=8)
    assert bot.search(CONNECT4, stop=stop, on_progress=sabotage).simulations > 2 * at_loss[-1]


def test_a_scheduler_must_be_an_address_or_a_client():
    with pytest.raises(outplay.InputError, match="scheduler must be"):
        outplay.UCT(scheduler=8786).search(CONNECT4)
