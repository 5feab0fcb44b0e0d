"""`outplay new`, and a first game in the terminal."""

import re
import shlex

import pytest
from typer.testing import CliRunner

import outplay
from outplay.cli import app
from outplay.cli.playing.menu import Menu
from outplay.cli.quoting import quoted
from outplay.contract.display import board
from tests.support.shared import ROOT


def command(*words, typed=""):
    return CliRunner().invoke(app.program(), words, input=typed, catch_exceptions=False)


@pytest.fixture(autouse=True)
def empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize(
    "name, flags, class_name",
    [
        ("castle siege", [], "CastleSiege"),
        ("2048.py", ["--dice"], "Game2048"),
        ("é", ["--cards"], "É"),
    ],
)
def test_each_new_game_is_sound_and_compiles(name, flags, class_name):
    assert "outplay play" in command("new", name, *flags).stdout
    game = outplay.load_game(f"{name.removesuffix('.py')}.py")
    report = outplay.check(game, games=5)
    assert (type(game).__name__, report.problems, report.compiled) == (class_name, (), True)


def test_a_file_or_a_module_is_never_put_at_risk(tmp_path):
    (tmp_path / "mine.py").write_text("# a week's work")
    for name, words in [("mine", "exists"), ("random", "would hide"), ("--", "cannot name")]:
        with pytest.raises(outplay.InputError, match=words):
            command("new", "--", name)
    assert [each.read_text() for each in tmp_path.iterdir()] == ["# a week's work"]


def test_the_readmes_commands_need_no_file_but_those_that_they_make():
    usage = (ROOT / "README.md").read_text(encoding="utf-8").partition("## Using it")[2]
    usage = usage.split("```")[1]
    lines = [shlex.split(line, comments=True)[1:] for line in re.findall(r"(?m)^outplay .*", usage)]
    made = {f"{words[1]}.py" for words in lines if words[0] == "new"}
    made |= {words[words.index("--save") + 1] for words in lines if "--save" in words}
    assert {word for words in lines for word in words if re.search(r"\.[a-z]+$", word)} == made


def test_a_move_is_picked_by_its_number():
    done = command("play", "tictactoe", "--player", "human", "--player", "human", typed="5\n9\n1\n")
    assert "5) b2" in done.stdout and "they run from 1 to 8" in done.stdout
    assert quoted("--moves", "b2 a3") in done.stdout


def test_a_move_that_is_a_number_never_picks_another():
    full = outplay.load_game("connect4").after(*[1] * 6)
    menu = Menu(full, list(full.moves()))
    assert (menu.read("2"), menu.read("#2")) == (2, list(full.moves())[1])
    with pytest.raises(outplay.IllegalMoveError):
        menu.read("1")


def test_the_default_board_shows_all_of_each_field():
    game = outplay.Game.__new__(type("Plain", (outplay.Game,), {}))
    game.deck, game.deep, game.me = list(range(300)), {"a": [[[[[7]]]]]}, game
    lines = board.draw(game).plain.splitlines()
    assert " ".join(" ".join(lines).split()) == f"deck: {game.deck} deep: {game.deep} me: ..."
    assert max(map(len, lines)) <= 100
