import json
import os
import pty
import select
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.commands import call

TREE = "[[3,5],[1,9]]"
PROGRAM = [sys.executable, "-m", "outplay", "explain"]


@pytest.fixture
def run(monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)

    def run(line, typed=b""):
        done = call("explain", *shlex.split(line), typed=typed, cwd=tmp_path)
        return done.returncode, done.stdout, done.stderr

    return run


@pytest.mark.parametrize(
    ("line", "value", "best", "leaves_read"),
    [
        ("[[3,5],[6,9]]", 6, 2, [3, 5, 6, 9]),
        (TREE, 3, 1, [3, 5, 1]),
        ("[[3, 5], [1, 9]]", 3, 1, [3, 5, 1]),
        (f"{TREE} --algorithm minimax", 3, 1, [3, 5, 1, 9]),
        (f"{TREE} --right-to-left", 3, 1, [9, 1, 5, 3]),
        (f"{TREE} --root min", 5, 1, [3, 5, 1, 9]),
        ("[[3,5],[3,9]] --strict --fail-hard", 3, 1, [3, 5, 3, 9]),
        ("'-3 5 -inf 9' --branching 2", -3, 1, [-3, 5, "-inf"]),
        ("-3 5 -inf 9 --branching 2,2", -3, 1, [-3, 5, "-inf"]),
        ("-3,5,-4,9 --branching 2", -3, 1, [-3, 5, -4]),
        ("tictactoe --position XX./OO./... --depth 1", 1, 1, [1, 0, 0, 0, 0]),
    ],
)
def test_the_json_has_the_value_the_best_child_and_the_leaves(run, line, value, best, leaves_read):
    status, out, err = run(f"{line} --json")
    data = json.loads(out)
    assert (status, err) == (0, "")
    assert (data["value"], data["best"], data["leaves_read"]) == (value, best, leaves_read)
    assert data["steps"]


def test_a_tree_comes_from_a_file_or_from_standard_input(run):
    outline = "A\r\n  B: 3 5\r\n  C: 1 9\r\n".encode("utf-16")
    Path("exam").write_bytes(outline)
    assert run("exam") == run("-", outline) == run("", outline) == run(TREE)


def test_a_game_comes_from_a_python_file_even_if_its_name_starts_with_a_digit(run):
    Path("21.py").write_text(
        "from outplay.games.tictactoe import TicTacToe\nclass Mine(TicTacToe): pass\n"
    )
    status, out, _ = run("21.py --moves 'a1 b1 a2 b2' --depth 1")
    assert status == 0
    assert "Value win in 1. Best move: child 1, [a3]." in out


@pytest.mark.parametrize(
    ("game", "moves"),
    [("openspiel:nim(pile_sizes=1;2)", 3), ("python_chess:chess960(number=518)", 20)],
)
def test_a_game_of_another_library_is_no_tree_though_it_has_brackets(run, game, moves):
    status, out, _ = run(f"'{game}' --depth 1 --json")
    assert (status, len(json.loads(out)["nodes"][0]["children"])) == (0, moves)


def test_quiescence_in_a_game_with_no_noisy_moves_gets_a_notice(run):
    status, _, err = run("tictactoe --quiescence")
    assert status == 0
    assert "no noisy_moves()" in err


def test_pictures_are_saved_or_printed(run):
    status, out, err = run(f"{TREE} --svg tree.svg --dot tree.dot --at 12")
    assert (status, err) == (0, "Wrote tree.svg.\nWrote tree.dot.\n")
    assert "Step 12 of 15. Prune L4" in out
    assert Path("tree.svg").read_text("utf-8") == run(f"{TREE} --svg - --at 12")[1]
    assert run(f"{TREE} --dot -")[1].startswith("digraph")


def test_a_picture_never_replaces_the_tree(run):
    Path("tree.txt").write_text(TREE)
    assert run("tree.txt --svg ./tree.txt")[0] == 2
    assert Path("tree.txt").read_text() == TREE


def test_a_long_report_is_cut_short_unless_it_is_asked_for_in_full(run):
    line = f"{' '.join(map(str, range(256)))} --branching 2 --algorithm minimax"
    assert "more steps, which --full prints" in run(line)[1]
    assert "Read L256: 255." in run(f"{line} --full")[1]
    assert "Read L1" not in run(f"{line} --brief")[1]


def test_a_wrong_answer_has_exit_status_1(run):
    assert run(f"{TREE} --pruned 9")[0] == 0
    status, out, _ = run(f"{TREE} --pruned '' --json")
    assert (status, json.loads(out)["marking"]["node"]) == (1, "L4")


def test_practice_hides_the_solution_and_says_how_to_see_it(run):
    status, out, _ = run("--practice --branching 3 --depth 2 --seed 4 --root min")
    assert status == 0
    assert "Value" not in out
    solution = json.loads(run(out.split("See the solution:  outplay explain ")[1] + " --json")[1])
    answer = " ".join(solution["pruned"])
    assert answer
    assert run(f"--practice --branching 3,3 --seed 4 --root min --pruned '{answer}'")[0] == 0


def test_move_order_is_counted_and_plotted(run):
    _, out, _ = run("--practice --branching 3 --depth 4 --seed 1 --order --plot order.png --json")
    assert json.loads(out)["best"] == 9 + 9 - 1
    assert Path("order.png").read_bytes().startswith(b"\x89PNG")


def test_uct_takes_its_settings(run):
    options = "--simulations 7 --exploration 0.5 --expand-after 2 --final-move mean --seed 0"
    data = json.loads(run(f"tictactoe --algorithm uct {options} --json")[1])
    assert list(data["settings"].values()) == [7, 0.5, 2, "mean", 0]
    assert len(data["leaves_read"]) == 7


def test_steps_go_forward_and_back_by_lines_of_input(run):
    _, out, _ = run(f"{TREE} --step", b"\n\nb\nc\ne\ns\nb\nq\n\n")
    captions = [line[:8] for line in out.splitlines() if line.startswith(("Step", "Before", "Val"))]
    assert captions == [
        *("Before s", "Step 1 o", "Step 2 o", "Step 1 o", "Step 12 ", "Value 3."),
        *("Before s", "Before s"),
    ]


def test_steps_go_forward_and_back_by_arrow_keys_in_colour():
    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "COLUMNS": "80", "LINES": "24"}
    environment.pop("NO_COLOR", None)
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), theirs)
    process = subprocess.Popen([*PROGRAM, TREE, "--step"], env=environment, **streams)

    def press(keys, awaited):
        os.write(ours, keys)
        seen = b""
        while awaited not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 65536)
        return seen

    try:
        press(b"", b"Before step 1")
        press(b"\x1b[C\x1b[C\x1b[C", b"Step 3 of")
        press(b"\x1b[D", b"Step 2 of")
        assert b"Prune L4" in press(b"c", b"\x1b[1;31mx")
        os.write(ours, b"q")
        assert process.wait(60) == 0
    finally:
        process.kill()
        os.close(ours)
        os.close(theirs)


def test_a_terminal_without_box_characters_gets_ascii():
    environment = {**os.environ, "PYTHONIOENCODING": "ascii"}
    done = subprocess.run([*PROGRAM, TREE], env=environment, capture_output=True, check=True)
    assert b"+-+-x" in done.stdout
    assert b"?" not in done.stdout


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("", "Give a tree"),
        ("[[3,5],[6,9]", "line 1, column 13"),
        ("missing.txt", "There is no file missing.txt"),
        ("tictacto", "Did you mean 'tictactoe'"),
        (f"{TREE} --strct", "Did you mean '--strict'"),
        (f"{TREE} --moves a1", "for a game"),
        (f"{TREE} --simulations 5", "needs --algorithm uct"),
        (f"{TREE} --algorithm uct --table", "--table does not go with UCT"),
        (f"{TREE} --plot a.svg", "needs --order"),
        (f"{TREE} --order --plot a.gif", "must end in"),
        (f"{TREE} --svg - --json", "cannot share standard output"),
        (f"{TREE} --svg no/folder/a.svg", "Cannot write"),
        (f"{TREE} --svg --json", "needs a file such as tree.svg"),
        (f"{TREE} --dot nim.py", "needs a file such as tree.dot"),
        (f"{TREE} --at 99", "from 0 to 15"),
        (f"{TREE} --practice", "its own tree"),
        ("--practice --pruned L1", "needs the --seed"),
        ("1 2 --branching two", "Cannot read --branching"),
        ("tictactoe --moves 'a1 b1 a2 b2 a3'", "The game is over"),
    ],
)
def test_bad_input_gets_one_message_and_exit_status_2(run, line, message):
    status, out, err = run(line)
    assert (status, out) == (2, "")
    assert message in err
    assert err.count("\n") == 1
