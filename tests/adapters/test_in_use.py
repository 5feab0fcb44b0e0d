"""Adapted games in GAME strings, in the commands, and without their libraries."""

import logging
import sys

import pytest

import outplay
from outplay.loading.positions import load_position
from tests.support.commands import run, run_json

SCRIPT = """\
from easyAI import TwoPlayerGame, Human_Player, AI_Player, Negamax

class Sticks(TwoPlayerGame):
    def __init__(self, seats, pile=10):
        self.players = seats
        self.pile = pile
        self.current_player = 1
    def possible_moves(self): return [[n] for n in (1, 2, 3) if n <= self.pile]
    def make_move(self, move): self.pile -= move[0]
    def is_over(self): return self.pile == 0
    def show(self): print(self.pile, "sticks")
    def scoring(self): return 100 if self.is_over() else 0

game = Sticks([Human_Player(), AI_Player(Negamax(9))])
history = game.play()
print(history)
"""
SPECS = [
    "easyAI.games.Hexapawn:size=(3,3)",
    "openspiel:pig(players=3,winscore=8,horizon=30)",
    "python-chess:kingofthehill:fen=7k/8/8/8/8/8/8/K7 w",
]


@pytest.fixture
def script(tmp_path):
    (tmp_path / "sticks.py").write_text(SCRIPT)
    return tmp_path / "sticks.py"


@pytest.mark.parametrize("spec", SPECS)
def test_check_levels_and_explain_work_and_give_no_notice(spec, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("outplay"), "propagate", True)
    game = outplay.load_game(spec)
    report = outplay.check(game, games=2, seconds=0.2)
    assert (report.problems, report.compiled) == ((), spec.startswith("easyAI"))
    assert outplay.load_bot("easy").search(game).move in game.moves()
    assert outplay.explain.search(game, depth=2).best is not None
    assert all("outplay: compiling the" in each for each in caplog.messages)


@pytest.mark.parametrize("spec", SPECS[1:])
def test_a_librarys_own_rules_do_not_compile(spec):
    with pytest.raises(outplay.CompileError, match=r"(?s)a game of.*its rules as an outplay.Game"):
        outplay.perft(outplay.load_game(spec), 1, compile=True)


@pytest.mark.parametrize("spec", [None, *SPECS[1:]])
def test_a_match_runs_in_two_processes(spec, script):
    bots = ["random"] * outplay.load_game(spec or script).num_players
    report = run_json("match", spec or script, "easy", *bots[1:], "--games", 6, "--jobs", 2)
    assert report["games"] == 6


def test_a_script_that_plays_its_game_is_read_up_to_there(script):
    done = run("play", f"{script}:pile=3", "--player", "human", "--player", "easy", typed="2\n")
    assert (done.returncode, done.stderr) == (0, "")
    assert "3 sticks" in done.stdout and "0 sticks" in done.stdout


def test_a_class_is_found_in_a_module_or_a_file(tmp_path):
    assert outplay.solve(outplay.load_game("easyAI.games:Nim:piles=(2,2)")).value == -1
    assert outplay.perft(outplay.load_game("chess.variant:HordeBoard"), 2) == 128
    with pytest.raises(outplay.InputError, match=r"Which one\? .*easyAI.games:Cram"):
        outplay.load_game("easyAI.games")
    (tmp_path / "both.py").write_text(
        SCRIPT.replace("game = ", "from examples.nim import Nim\ng = ").split("history")[0]
    )
    assert outplay.load_game(tmp_path / "both.py").heaps == [3, 4, 5]
    assert str(outplay.load_game(f"{tmp_path / 'both.py'}:Sticks")) == "10 sticks"


def test_a_python_chess_game_reads_pgn(tmp_path):
    (tmp_path / "fool.pgn").write_text('[Event "?"]\n\n1. f3 e5 2. g4 Qh4# 0-1\n')
    assert load_position("python-chess", str(tmp_path / "fool.pgn")).payoff(1) == 1


@pytest.mark.parametrize(
    "spec, module, package",
    [
        ("openspiel:hex", "pyspiel", "open_spiel"),
        ("python-chess:atomic", "chess", "chess"),
        ("easyAI", "easyAI", "easyAI"),
        (None, "easyAI", "easyAI"),
    ],
)
def test_a_missing_library_says_what_to_install(spec, module, package, script, monkeypatch):
    monkeypatch.setitem(sys.modules, module, None)
    with pytest.raises(outplay.InputError, match=f"needs .*: pip install {package}$"):
        outplay.load_game(spec or script)


def test_a_file_for_easyai_1_says_what_to_rename(script):
    script.write_text(SCRIPT.replace("TwoPlayerGame", "TwoPlayersGame"))
    with pytest.raises(outplay.InputError, match="nplayer to current_player"):
        outplay.load_game(script)


def test_the_core_imports_none_of_the_libraries():
    program = """
import sys, outplay, outplay.adapters
outplay.load_game("connect4")
print({"easyAI", "pyspiel", "chess"} & sys.modules.keys())
"""
    assert run(python=("-c", program)).stdout == "set()\n"
