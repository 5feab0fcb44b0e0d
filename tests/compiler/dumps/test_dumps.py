"""`check --dump`. Run as a module, this writes today's output into `dumps.test`, to be reviewed."""

import re
import tempfile
from pathlib import Path

import pytest

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.driver.translation import Translation
from outplay.compiler.dumps import dump
from outplay.compiler.dumps.notation import text_of
from outplay.compiler.types.catalog import Int
from outplay.native import machine_code
from tests.support.commands import run
from tests.support.shared import EXAMPLES

CASES = Path(__file__).with_name("dumps.test")
CASE = re.compile(r"^\[case ((\w+): .*?)\]\n(.*?)^\[out\]\n(.*?)(?=^\[case |\Z)", re.M | re.S)
IMPORTS = "import enum, typing, numpy as np, outplay\n"
NIM = EXAMPLES / "nim.py"


def printed(kind, source, folder):
    (path := Path(folder) / "rules.py").write_text(IMPORTS + source)
    text, problem = dump(outplay.load_game(path), kind)
    return f"{text}\n" + (f"refused at line {problem.place.line}\n" if problem else "")


@pytest.mark.parametrize("case", list(CASE.finditer(CASES.read_text())), ids=lambda case: case[1])
def test_a_dump_is_the_expected_text(case, tmp_path):
    _, kind, source, expected = case.groups()
    assert printed(kind, source, tmp_path) == expected.rstrip() + "\n"


@pytest.mark.parametrize("bound", [0, 999, 2**15 - 1, 50_000, 2**32, 2**63 + 5, 10**18, 2**127 - 1])
def test_a_range_is_written_exactly(bound):
    low, high = re.fullmatch(r"int\[(.*)\.\.(.*)\]", text_of(Int(-bound - 1, bound))).groups()
    assert (eval(low), eval(high)) == (-bound - 1, bound)


def test_the_ir_is_the_module_that_is_compiled():
    def normal(text):
        return str(machine_code.parse(text))

    game = outplay.load_game("connect4")
    compiled = Translation(game, choice.attempt(game).wide).run().module
    assert normal(dump(game, "llvm").text) == normal(str(compiled))


def test_instructions_stand_under_their_lines():
    game = outplay.load_game(NIM)
    play = dump(game, "llvm").text.split('define i32 @"rules.play"')[1].split("\n}")[0]
    heaps, turn = play.split("; nim.py:19  self.turn = 1 - self.turn\n")
    assert "stop: an index out of range" in heaps and "store i8" not in heaps
    assert "store i8" in turn
    play = dump(game, "asm").text.split("hook.play:")[1].split("\n\n")[0]
    assert re.search(r"# nim.py:18  self.heaps\[heap\] -= take\n +\w", play)
    assert "nim.py:22" not in play


def test_the_command_says_why_there_is_no_code():
    done = run("check", "python-chess", "--dump", "llvm")
    assert (done.returncode, done.stdout) == (1, "")
    assert "cannot compile a game of python-chess" in done.stderr
    done = run("check", NIM, "--dump", "types", "--json")
    assert done.returncode == 2 and "--json" in done.stderr


if __name__ == "__main__":

    def renewed(case):
        with tempfile.TemporaryDirectory() as folder:
            return f"[case {case[1]}]\n{case[3]}[out]\n{printed(case[2], case[3], folder)}\n"

    CASES.write_text(CASE.sub(renewed, CASES.read_text()).rstrip() + "\n")
