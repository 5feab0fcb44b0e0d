"""The executor that suits the options `jobs` and `scheduler`."""

import os
from typing import Any

from outplay.arena.running.executors import Executor, Processes
from outplay.bots import options
from outplay.errors import InputError
from outplay.runtime.scheduler import require_dask

MAX_JOBS = 1024


def default_jobs(bots: list[Any]) -> int:
    """The cores that we may use, shared out so that a bot with threads has one for each."""
    affinity = getattr(os, "sched_getaffinity", None)
    cores = len(affinity(0)) if affinity else os.cpu_count() or 1
    threads = [getattr(bot, "threads", 1) for bot in bots]
    return max(cores // max([1, *(each for each in threads if isinstance(each, int))]), 1)


def executor_for(jobs: int | None, scheduler: Any, bots: list[Any]) -> Executor:
    if scheduler is not None:
        if jobs is not None:
            raise InputError("Give jobs or a scheduler, but not both: a cluster has its own size.")
        require_dask()
        from outplay.arena.running.cluster import Cluster

        return Cluster(scheduler)
    jobs = default_jobs(bots) if jobs is None else options.whole("jobs", jobs, 0, MAX_JOBS)
    return Processes(jobs) if jobs else Executor()
