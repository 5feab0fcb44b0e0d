"""`best`, `solve`, `perft`, `check` and `play`, as a user runs them."""

import dataclasses
import json
import signal

import pytest

import outplay
from outplay.cli.quoting import quoted
from tests.support.commands import call, call_json, finish, run, run_json, start
from tests.support.shared import EXAMPLES

NIM = "examples/nim.py"


def nim_with(tmp_path, old, new):
    path = tmp_path / "nim.py"
    path.write_text((EXAMPLES / "nim.py").read_text().replace(old, new))
    return path


def test_help_and_import_load_nothing_heavy():
    program = "import sys, outplay.cli.app as app; app.program(); print(*sys.modules)"
    assert {"numba", "llvmlite", "numpy"}.isdisjoint(run(python=("-c", program)).stdout.split())
    assert all(name in run("--help").stdout for name in ("play", "best", "solve", "perft", "check"))


def test_solve_gives_every_field_of_the_result_with_moves_as_text():
    result = run_json("solve", NIM)
    assert result.keys() == {
        "reasons",
        *(field.name for field in dataclasses.fields(outplay.Result)),
    }
    assert (result["move"], result["value"], result["line"][0]) == ("0,2", 1, "0,2")
    assert result["proven"] is result["compiled"] is True
    assert result["candidates"][1].items() >= {"move": "0,2", "bound": "exact"}.items()


def test_best_takes_a_position_moves_and_a_bot():
    arguments = "--position", "4455", "--moves", "1 1", "--bot", "alphabeta:depth=3,compile=false"
    result = call_json("best", "connect4", *arguments)
    assert (result["move"] in "36", result["plies_to_end"], result["compiled"]) == (True, 3, False)


def test_json_stays_valid_for_moves_that_were_never_reached():
    result = call_json("best", "connect4", "--bot", "uct:simulations=1")
    assert [each["value"] for each in result["candidates"]].count(None) == 6


def test_perft_prints_the_count_alone():
    assert call("perft", "connect4", "--depth", 7).stdout == "823536\n"
    assert call_json("perft", "tictactoe", "--depth", 0).items() >= {"nodes": 1}.items()


def test_check_exits_with_its_verdict(tmp_path):
    assert run_json("check", NIM).items() >= {"ok": True, "compiled": True, "problems": []}.items()
    for old, new in (("self.heaps[heap] -= take", "pass"), ("self.turn = 0", "self.moves = 0")):
        done = run("check", nim_with(tmp_path, old, new), "--json")
        assert (done.returncode, json.loads(done.stdout)["ok"]) == (1, False)


@pytest.mark.parametrize(
    "arguments, cause",
    [
        (("best", "conect4"), "Did you mean 'connect4'?"),
        (("best", "connect4", "--bot", "uct:seconds=-1"), "seconds must be"),
        (("best", "connect4", "--moves", "4 x"), "Move 2: Cannot read 'x'"),
        (("best", "tictactoe", "--position", "XXX/OO./..."), "is over"),
        (("solve", "tictactoe", "--position", "nonsense"), "Cannot read the position"),
        (("solve", NIM, "--position", "1 2"), "no from_text"),
        (("solve", f"{NIM}:heaps=7"), "cannot start with heaps=7"),
        (("perft", "connect4", "--depth", -1), "depth must be"),
        (("play", NIM, "--player", "humn"), "Unknown bot"),
    ],
)
def test_bad_input_gets_one_message_and_status_2(arguments, cause):
    done = call(*arguments)
    assert (done.returncode, done.stdout, len(done.stderr.splitlines())) == (2, "", 1)
    assert cause in done.stderr


def test_an_exception_in_the_rules_shows_their_line(tmp_path):
    done = run("solve", nim_with(tmp_path, "-= take", "-= take * take // (sum(self.heaps) > 3)"))
    assert done.returncode == 1
    assert "(sum(self.heaps) > 3)" in done.stderr
    assert "ZeroDivisionError" in done.stderr.splitlines()[-1]


def test_ctrl_c_ends_a_long_search_with_its_best_move():
    process = start("solve", "connect4", "--json", "--memory-mb", 16)
    while "expects" not in (line := process.stderr.readline()):
        assert line, "it ended before it showed any progress"
    process.send_signal(signal.SIGINT)
    done = finish(process)
    assert (done.returncode, json.loads(done.stdout)["proven"]) == (130, False)


def test_play_asks_again_and_offers_a_hint_and_undo():
    typed = "undo\nb9\nwhat\na1\nundo\nhint\nmoves\nB2\nquit\n"
    done = run("play", "tictactoe", "--player", "human", "--player", "alphabeta", typed=typed)
    assert done.returncode == 0
    phrases = [
        *("no move of yours to undo", "'b9' is not legal", "Cannot read 'what'"),
        *("(alphabeta) plays b2", "value 0 (proven)", "Took back: a1 b2", "Hint: b2"),
        *("Legal moves:  1) a3  2) b3", "2  . X .", quoted("--moves", "b2 a3")),
    ]
    rest = done.stdout
    for phrase in phrases:
        assert phrase in rest
        rest = rest.partition(phrase)[2]


def test_play_runs_to_the_end_between_bots():
    record = call_json("play", NIM, "--player", "auto", "--player", "random")
    assert (record["moves"][0], record["is_over"], record["payoffs"]) == ("0,2", True, [1, -1])


def test_play_is_coloured_on_a_terminal_and_ends_with_its_input():
    done = run("play", "connect4", "--moves", "4 4", FORCE_COLOR=1, TERM="xterm")
    assert done.returncode == 0
    assert "\x1b[1;31mX" in done.stdout
    assert "\x1b[1;34mO" in done.stdout


def test_a_games_text_stays_text(tmp_path):
    extra = "    def __str__(self):\n        return '[bold]:smile:[/red]'\n\n    def payoff"
    assert "[bold]:smile:[/red]" in call("play", nim_with(tmp_path, "    def payoff", extra)).stdout


def test_what_a_game_prints_does_not_spoil_the_json(tmp_path):
    game = nim_with(tmp_path, "        self.turn = 0", "        self.turn = print('hi') or 0")
    assert run_json("perft", game, "--depth", 1)["nodes"] == 12


def test_a_class_given_to_python_dash_c_compiles():
    program = (EXAMPLES / "nim.py").read_text() + "print(outplay.solve(Nim()).compiled)"
    assert run(python=("-c", program)).stdout == "True\n"


def test_what_a_game_has_written_is_flushed_at_exit(tmp_path):
    log = tmp_path / "log.txt"
    logs = f"    log = open({str(log)!r}, 'w')\n    log.write('kept')\n\n    def moves("
    done = run("perft", nim_with(tmp_path, "    def moves(", logs), "--depth", 1, "--no-compile")
    assert done.returncode == 0, done.stderr
    assert log.read_text() == "kept"
