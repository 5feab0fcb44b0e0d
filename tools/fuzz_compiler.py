"""Compare compiled rules with Python on random programs, from each generator in turn.

A program that gives another answer, crashes, hangs or breaks the compiler is saved. To try one
again, name its generator and its seed: `--only data-games --seed 17 --programs 1`.
"""

import argparse
import contextlib
import itertools
import multiprocessing
import os
import signal
import sys
import tempfile
import time
import traceback
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from outplay.compiler.unsupported import STRICT
from tests.support.generated import trials

HANG_SECONDS = 180
PROGRAMS_PER_PROCESS = 300
"""Machine code and modules are never unloaded, so each process has a short life."""
REPORT_SECONDS = 300
COLUMNS = ("programs", "compiled", "calls", "stops", "differences", "errors", "crashes")


def _serve(connection: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with contextlib.suppress(EOFError):
        while True:
            job, tally, failure = connection.recv(), trials.Tally(), ""
            try:
                trials.trial(*job, tally)
            except Exception as error:
                is_ours = "native code gave" in str(error)
                tally.counts["differences" if is_ours else "errors"] += 1
                failure = str(error) if is_ours else traceback.format_exc()
            connection.send((tally, failure))


class Child:
    """A process that runs trials, so that a crash in machine code loses only one."""

    def __init__(self) -> None:
        self._connection, theirs = multiprocessing.Pipe()
        self._process = multiprocessing.get_context("spawn").Process(target=_serve, args=[theirs])
        self._process.start()
        theirs.close()
        self.trials_left = PROGRAMS_PER_PROCESS

    def try_program(self, name: str, seed: int) -> tuple[Any, str]:
        """What it counted, and any failure."""
        self.trials_left -= 1
        self._connection.send((name, seed))
        try:
            if self._connection.poll(HANG_SECONDS):
                return self._connection.recv()  # type: ignore[no-any-return]
            failure = f"No answer in {HANG_SECONDS} seconds."
        except (EOFError, ConnectionError):
            self._process.join()
            failure = f"The interpreter ended with code {self._process.exitcode}."
        self.trials_left, tally = 0, trials.Tally()
        tally.counts.update(programs=1, crashes=1)
        return tally, failure

    def end(self) -> None:
        self._process.kill()
        self._process.join()


def outcomes(names: list[str], first_seed: int) -> Iterator[tuple[str, int, Any, str]]:
    """Each generator gets an equal share of the time."""
    seeds = {name: itertools.count(first_seed) for name in names}
    spent, child = dict.fromkeys(names, 0.0), Child()
    try:
        while True:
            if not child.trials_left:
                child.end()
                child = Child()
            name, start = min(spent, key=spent.__getitem__), time.monotonic()
            yield name, (seed := next(seeds[name])), *child.try_program(name, seed)
            spent[name] += time.monotonic() - start
    finally:
        child.end()


def save(folder: Path, name: str, seed: int, failure: str) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    comment = "".join(f"# {line}\n" for line in failure.splitlines())
    path = folder / f"{name}-{seed}.py"
    path.write_text(f"{trials.source_of(name, seed)}\n{comment}", encoding="utf-8")
    print(f"{path}: {failure.splitlines()[-1][:200]}", flush=True)


def report(tallies: dict[str, Any]) -> None:
    rows = {name: [each.counts[column] for column in COLUMNS] for name, each in tallies.items()}
    rows["all"] = list(map(sum, zip(*rows.values(), strict=True)))
    print(f"{'':16}" + "".join(f"{column:>12}" for column in COLUMNS))
    for name, row in rows.items():
        print(f"{name:16}" + "".join(f"{count:12,}" for count in row), flush=True)


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz_compiler", description=__doc__)
    parser.add_argument("--minutes", type=float, default=1)
    parser.add_argument("--seed", type=int, default=0, help="of each generator's first program")
    parser.add_argument("--programs", type=int, help="stop after so many")
    parser.add_argument("--only", nargs="+", choices=trials.GENERATORS, metavar="GENERATOR")
    parser.add_argument("--reasons", type=int, default=0, help="list so many refusals and stops")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir(), "outplay-found"))
    return parser.parse_args()


def main() -> int:
    options, has_failed = parse_options(), False
    os.environ[STRICT] = "1"
    tallies = {name: trials.Tally() for name in options.only or trials.GENERATORS}
    started = reported = time.monotonic()
    running = outcomes(list(tallies), options.seed)
    with contextlib.suppress(KeyboardInterrupt), contextlib.closing(running):  # type: ignore[type-var]
        for name, seed, tally, failure in itertools.islice(running, options.programs):
            tallies[name].counts += tally.counts
            tallies[name].reasons += tally.reasons
            if failure:
                has_failed = True
                save(options.folder, name, seed, failure)
            if time.monotonic() - started > options.minutes * 60:
                break
            if time.monotonic() - reported > REPORT_SECONDS:
                reported = time.monotonic()
                report(tallies)
    report(tallies)
    for name, tally in tallies.items():
        for reason, count in tally.reasons.most_common(options.reasons):
            print(f"{name:16}{count:6}  {reason}")
    return has_failed


if __name__ == "__main__":
    sys.exit(main())
