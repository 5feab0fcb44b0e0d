"""A real scheduler and two workers, on loopback."""

import json
import socket
import subprocess
import sys
from collections import Counter

import distributed
import pytest

import outplay
from tests.arena.support import PILE, Always, Duel, Faulty, lines_in, logged_games, wait_until

LOOPBACK = "127.0.0.1"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    home, started = tmp_path_factory.mktemp("cluster"), []

    def start(*arguments):
        quiet = ["--host", LOOPBACK, "--no-dashboard", "--dashboard-address", f"{LOOPBACK}:0"]
        command = [sys.executable, "-m", "dask", *arguments, *quiet]
        started.append(subprocess.Popen(command, cwd=home, stderr=subprocess.DEVNULL))

    try:
        details = home / "scheduler.json"
        start("scheduler", "--port", "0", "--scheduler-file", details)
        wait_until(lambda: details.exists() and details.read_text().endswith("}"))
        address = json.loads(details.read_text())["address"]
        for _ in range(2):
            start("worker", address, "--nthreads", "1", "--no-nanny", "--local-directory", home)
        with distributed.Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            yield address, client, started[1:]
    finally:
        for process in reversed(started):
            process.kill()
            process.wait()


def test_a_bots_crash_costs_no_dask_worker_and_a_client_is_left_as_it_was(cluster):
    _, client, _ = cluster
    workers = set(client.nthreads())
    result = outplay.match(Duel(), [Faulty("crash"), Always(3)], 4, scheduler=client)
    assert [each.game for each in result.forfeits] == [2, 4]
    assert set(client.nthreads()) == workers
    plugins = client.run(lambda dask_worker: list(dask_worker.plugins))
    assert "outplay" not in str(plugins)


def test_every_game_comes_exactly_once_although_a_worker_is_killed(cluster, tmp_path):
    address, client, workers = cluster
    (tmp_path / "pile.py").write_text(PILE)
    (tmp_path / "pile_settings.py").write_text("MOST = 3\n")
    game, bots = (
        outplay.load_game(tmp_path / "pile.py"),
        ["uct:simulations=50,compile=True", "easy"],
    )
    local = outplay.match(game, bots, 120, seed=1, jobs=0, log=tmp_path / "local")
    (tmp_path / "pile.py").unlink()  # nor is its neighbour on the workers' path
    log, killed_at = tmp_path / "cluster", []

    def sabotage(result):
        if result.games >= 10 and not killed_at:
            workers[0].kill()
            killed_at.append(lines_in(log))

    result = outplay.match(
        game, bots, 120, seed=1, scheduler=address, log=log, on_progress=sabotage
    )
    assert killed_at[0] < 110
    assert len(client.nthreads()) == 1
    assert Counter(each["game"] for each in logged_games(log)) == Counter(range(1, 121))
    assert logged_games(log) == logged_games(tmp_path / "local")
    assert result == local


def test_a_scheduler_that_does_not_answer_gets_one_message(monkeypatch):
    monkeypatch.setattr("outplay.runtime.scheduler.CONNECT_SECONDS", 0.3)
    with socket.socket() as ours:
        ours.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{ours.getsockname()[1]}"
        with pytest.raises(outplay.InputError, match="Cannot reach a Dask scheduler"):
            outplay.match(Duel(), [Always(1), Always(2)], scheduler=address)
