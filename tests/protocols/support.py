import sys
from pathlib import Path

import psutil
import pytest

from outplay import InputError
from outplay.cli.quoting import quoted
from outplay.protocols.program import command_words


def needs(program):
    try:
        command_words(program)
    except InputError:
        return pytest.mark.skip(reason=f"{program} is not installed")
    return lambda test: test


class Fake:
    """A scripted engine, and what it has been told."""

    def __init__(self, folder, *answers):
        self._log = folder / "engine's log"
        script = Path(__file__).with_name("fake_engine.py")
        self.cmd = quoted(sys.executable, "-S", str(script), str(self._log), *answers)

    def told(self, *beginnings):
        lines = self._log.read_text().splitlines() if self._log.exists() else []
        return [line for line in lines if line.startswith(beginnings)]

    def is_running(self):
        processes = [int(line.split()[1]) for line in self.told("pid")]
        assert processes
        return any(map(_is_running, processes))


def _is_running(pid):
    try:
        return psutil.Process(pid).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
