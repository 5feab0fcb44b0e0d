import os
import subprocess
import sys
import threading
import time

import psutil
import pytest

import outplay
from tests.arena.support import PILE, Always, Dice, Duel, Faulty, First, logged_games


@pytest.mark.parametrize(
    ("fault", "reason"),
    [
        ("raise", "raised KeyError: 'lost the plot' (support.py, line"),
        ("exit", "raised SystemExit: 3"),
        ("crash", "crashed: exit status 7"),
        ("hang", "hung: no move within 1 s"),
        ("illegal", "moved illegally: 10 is not legal here"),
        ("nothing", "moved illegally: None"),
    ],
)
def test_a_faulty_bot_forfeits_that_game_and_the_match_goes_on(fault, reason, tmp_path):
    log = tmp_path / "log"
    result = outplay.match(Duel(), [Faulty(fault), Always(3)], 3, timeout=1, jobs=1, log=log)
    [forfeit] = result.forfeits
    assert (forfeit.game, forfeit.bot) == (2, "Faulty")
    assert forfeit.reason.startswith(reason)
    assert (result.pairings[0].wins, result.pairings[0].losses) == (2, 1)
    lost = logged_games(log)[1]
    assert (lost["moves"], lost["forfeit"]) == (["3"], {"seat": 1, "reason": forfeit.reason})


def test_a_bot_that_hangs_on_a_clock_loses_on_time():
    result = outplay.match(Duel(), [Always(3), Faulty("hang")], 1, clock=0.5)
    assert [(each.bot, each.reason) for each in result.forfeits] == [("Faulty", "ran out of time")]


def test_compiling_is_neither_charged_nor_taken_for_a_hang():
    class Compiler:
        def search(self, game):
            from outplay.native.machine_code import COMPILING

            with COMPILING:
                time.sleep(2)
            return 9

    assert outplay.match(Duel(), [Compiler(), Always(3)], 1, clock=0.5).pairings[0].wins == 1


def test_results_are_the_same_in_any_number_of_processes_and_none_is_left(tmp_path):
    before = set(psutil.Process().children())
    bots = ["easy", "uct:simulations=30", Dice()]
    results = [
        outplay.match("connect4", bots, 6, seed=3, jobs=jobs, log=tmp_path / str(jobs))
        for jobs in (0, 2)
    ]
    assert results[0] == results[1]
    assert logged_games(tmp_path / "0") == logged_games(tmp_path / "2")
    assert set(psutil.Process().children()) <= before


def test_a_game_and_a_bot_defined_in_a_function_travel_and_the_game_compiles(capfd):
    most = 3

    class Pile(outplay.Game):
        def __init__(self):
            self.stones, self.turn = 9, 0

        def moves(self):
            return range(1, min(self.stones, most) + 1)

        def play(self, move):
            self.stones -= move
            self.turn = 1 - self.turn

        def payoff(self, player):
            return -1 if player == self.turn else 1

    class Chatty:
        def search(self, game):
            print("thinking aloud")
            return "1"

    result = outplay.match(Pile(), ["alphabeta:compile=True", Chatty()], 2, openings=0, jobs=1)
    assert (result.pairings[0].wins, result.forfeits) == (2, ())
    printed = capfd.readouterr()
    assert "thinking aloud" in printed.err
    assert not printed.out


class Uncompilable(Duel):
    def payoff(self, player):
        return eval("1") if player else -1


def test_the_notice_that_a_game_runs_as_python_comes_once(caplog):
    outplay.match(Uncompilable(), ["easy", "medium"], 40, jobs=2)
    assert caplog.text.count("runs as Python") == 1


def test_a_setting_that_a_built_in_bot_cannot_meet_ends_the_match():
    with pytest.raises(outplay.CompileError):
        outplay.match(Uncompilable(), ["easy:compile=True", "random"], 2, jobs=1)


def test_an_exception_in_the_rules_reaches_the_caller_as_itself():
    class Oops(Exception):
        pass

    class Broken(Duel):
        def payoff(self, player):
            raise Oops("no payoff")

    with pytest.raises(Oops, match="no payoff") as caught:
        outplay.match(Broken(), [First(), First()], 2, jobs=1)
    assert 'raise Oops("no payoff")' in caught.value.__notes__[0]


def test_a_crash_in_the_rules_is_blamed_on_no_bot():
    referee = os.getpid()  # it tries the rules first

    class Fatal(Duel):
        def payoff(self, player):
            return super().payoff(player) if os.getpid() == referee else os._exit(9)

    with pytest.raises(outplay.OutplayError, match=r"status 9.*no bot was thinking.*0 0"):
        outplay.match(Fatal(), [First(), First()], 2, jobs=1)


def test_a_bot_that_cannot_be_pickled_plays_in_this_process(caplog):
    bot = Always(9)
    bot.lock = threading.Lock()
    assert outplay.match(Duel(), [bot, First()], 2).pairings[0].wins == 2
    assert "cannot be sent to another process" in caplog.text


SCRIPT = """
class Timid:
    def search(self, game):
        return 1

print("started")
result = outplay.match(Pile(), ["alphabeta:compile=True", Timid()], 2, openings=0, jobs=1)
print(result.pairings[0].wins, len(result.forfeits))
"""


@pytest.mark.parametrize("how", [["script.py"], ["-c", "import script"]], ids=["run", "imported"])
def test_a_script_needs_no_main_guard(how, tmp_path):
    (tmp_path / "script.py").write_text(PILE + SCRIPT)
    (tmp_path / "pile_settings.py").write_text("MOST = 3\n")
    done = subprocess.run([sys.executable, *how], cwd=tmp_path, capture_output=True, text=True)
    assert done.stdout == "started\n2 0\n", done.stderr
    assert "started" not in done.stderr
