"""Forks and signals at awkward moments."""

import os
import signal

import pytest

from tests.support.commands import run

pytestmark = pytest.mark.skipif(not hasattr(os, "fork"), reason="needs POSIX")

FORK = """
import os, signal, sys, threading, time, warnings
import outplay
warnings.simplefilter("ignore", DeprecationWarning)
class Count(outplay.Game):
    def __init__(self): self.left, self.turn = 5, 0
    def moves(self): return range(1, min(2, self.left) + 1)
    def play(self, move): self.left -= move; self.turn = 1 - self.turn
    def payoff(self, player): return -1 if player == self.turn else 1

busy = threading.Event()
def hold(event, arguments):
    if event == {event!r} and {name!r} in str(arguments[0]) and not busy.is_set():
        busy.set()
        time.sleep(0.3)
sys.addaudithook(hold)
def build(*arguments):
    sys.audit("build", "")
    return original(*arguments)
if {event!r} == "build":
    from outplay.compiler.driver import building
    original, building.build = building.build, build

threading.Thread(target=lambda: outplay.perft(Count(), 2)).start()
busy.wait()
if (child := os.fork()) == 0:
    signal.alarm(120)
    os._exit(outplay.perft(Count(), 2, compile=True))
print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]))
"""


@pytest.mark.parametrize(("event", "name"), [("build", ""), ("import", "outplay.bots.task")])
def test_a_child_can_search_though_another_thread_was_busy_at_the_fork(event, name):
    done = run(python=("-c", FORK.format(event=event, name=name)))
    assert (done.stdout, "Traceback" in done.stderr) == ("4\n", False)


INTERRUPT = """
import os, runpy, signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
def interrupt(event, arguments):
    if event == "import" and arguments[0] == {0!r}: os.kill(os.getpid(), signal.SIGINT)
sys.addaudithook(interrupt)
runpy.run_module("outplay", run_name="__main__")
"""


@pytest.mark.parametrize("module", ["typer", "outplay.contract.hooks", "llvmlite"])
def test_ctrl_c_during_an_import_ends_the_command_quietly(module):
    done = run("best", "tictactoe", python=("-c", INTERRUPT.format(module)))
    assert (done.returncode, done.stderr.strip()) == (128 + signal.SIGINT, "")
