import io
import os
import signal
from pathlib import Path
from xml.etree import ElementTree

import PIL.Image
import pytest
import typer.main
from typer.testing import CliRunner

from outplay import InputError
from outplay.cli import app
from outplay.cli.outputs import OutputFile, sealed

TREE = "[[3,5],[1,9]]"
MATCH = ("match", "tictactoe", "random", "random", "--games=2", "--jobs=0", "--seed=1")
GAME = str(Path(__file__).parents[2] / "examples" / "tictactoe.json")
COMMANDS = {
    "a.csv": (*MATCH, "--csv"),
    "b.svg": (*MATCH, "--plot"),
    "c.png": ("bandit", "--pulls=20", "--plot"),
    "d.pdf": ("explain", TREE, "--order", "--plot"),
    "e.svg": ("explain", TREE, "--svg"),
    "f.dot": ("explain", TREE, "--dot"),
    "g.svg": ("analyse", "tictactoe", GAME, "--bot=alphabeta:depth=2,compile=false", "--plot"),
    "h.svg": ("territory", "go:size=5", "--moves=B2 pass pass", "--svg"),
}


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(*arguments):
    CliRunner().invoke(app.program(), arguments, catch_exceptions=False)


@pytest.mark.parametrize("name", COMMANDS)
def test_a_command_replaces_only_its_own_unedited_output(name):
    command, file = (*COMMANDS[name], name), Path(name)
    file.write_text("my notes\n")
    with pytest.raises(InputError, match="--overwrite"):
        run(*command)
    assert file.read_text() == "my notes\n"
    run(*command, "--overwrite")
    first = file.stat().st_ino
    run(*command)
    assert file.stat().st_ino != first
    file.write_bytes(edited := file.read_bytes().replace(b"\n", b"\nmy notes\n", 1))
    with pytest.raises(InputError, match="left as it is"):
        run(*command)
    assert file.read_bytes() == edited
    assert os.listdir() == [name]


def test_another_commands_picture_is_kept():
    run(*COMMANDS["e.svg"], "a.svg")
    with pytest.raises(InputError, match="outplay bandit"):
        run("bandit", "--plot=a.svg")


def test_a_log_is_no_place_for_standings():
    run(*MATCH, "--log=games.jsonl")
    before = Path("games.jsonl").read_bytes()
    with pytest.raises(InputError, match="left as it is"):
        run(*MATCH, "--csv=games.jsonl")
    with pytest.raises(InputError, match="named twice"):
        run(*MATCH, "--log=games.jsonl", "--csv=games.jsonl", "--overwrite")
    assert Path("games.jsonl").read_bytes() == before


def test_a_file_that_appears_during_the_work_is_kept():
    file = OutputFile("a.svg", "bandit")
    Path("a.svg").write_text("mine")
    with pytest.raises(InputError, match="left as it is"):
        file.write("<svg></svg>")
    assert Path("a.svg").read_text() == "mine"


def test_a_link_keeps_pointing_at_the_file_and_the_file_keeps_its_mode():
    Path("real.svg").touch(0o600)
    os.symlink("real.svg", "link.svg")
    OutputFile("link.svg", "bandit").write("<svg></svg>")
    assert Path("link.svg").is_symlink()
    assert Path("real.svg").read_text().startswith("<svg>")
    assert Path("real.svg").stat().st_mode & 0o777 == 0o600


def test_a_pipe_is_written_to():
    reading, writing = os.pipe()
    run(*MATCH, f"--csv=/dev/fd/{writing}")
    os.close(writing)
    with open(reading) as pipe:
        assert pipe.read().startswith("bot,")


def test_a_seal_leaves_a_picture_valid():
    PIL.Image.new("L", (2, 2)).save(png := io.BytesIO(), "png")
    picture = PIL.Image.open(io.BytesIO(sealed(png.getvalue(), "bandit")))
    assert picture.text["Comment"].startswith("outplay bandit")
    assert ElementTree.fromstring(sealed(b"<svg></svg>", "bandit")).tag == "svg"


def test_every_command_that_writes_a_file_takes_overwrite():
    writing = {"--csv", "--plot", "--svg", "--dot", "--html", "--output", "--save"}
    for name, command in typer.main.get_command(app.program()).commands.items():
        options = {option for parameter in command.params for option in parameter.opts}
        assert ("--overwrite" in options) == bool(options & writing or name == "new"), name


@pytest.mark.parametrize("arguments", [("play", "--save"), ("calibrate", "--output")])
def test_not_even_overwrite_replaces_the_position_that_was_given(tmp_path, arguments):
    (path := tmp_path / "position.txt").write_text("X../.O./...")
    command, option = arguments
    with pytest.raises(InputError, match="named twice"):
        run(command, "tictactoe", "--position", path, option, path, "--overwrite")
    assert path.read_text() == "X../.O./..."


@pytest.mark.parametrize("step", ["mkdir", "fsync", "scandir", "rmdir"])
def test_ctrl_c_within_a_save_lets_it_end_and_the_next_follow(step):
    file, real = OutputFile("a.net", "train", is_own=lambda _: False), getattr(os, step)
    file.write("first")

    def interrupted(*arguments, **options):
        signal.raise_signal(signal.SIGINT)
        return real(*arguments, **options)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(os, step, interrupted)
        with pytest.raises(KeyboardInterrupt):
            file.write("second")
    assert (os.listdir(), Path("a.net").read_text()) == (["a.net"], "second")
    file.write("third")
    assert Path("a.net").read_text() == "third"
    Path("a.net").write_text("my notes")
    with pytest.raises(InputError, match="left as it is"):
        file.write("fourth")
