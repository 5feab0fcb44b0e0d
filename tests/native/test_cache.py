"""The disk cache is never stale, and survives damage, a folder it cannot write, and races."""

import json
import os
import shutil

import pytest

from outplay.native import cache
from tests.support.commands import finish, run, start

GAME = """
import outplay
from limits import most

class Stones(outplay.Game):
    def __init__(self):
        self.stones, self.turn = 20, 0
    def moves(self):
        return range(1, most() + 1)
    def play(self, move):
        self.stones -= move
    def payoff(self, player):
        return 0
"""


@pytest.fixture(scope="module")
def warm_engine(tmp_path_factory):
    folder = tmp_path_factory.mktemp("engine")
    first = run("perft", "tictactoe", "--depth", 1, OUTPLAY_CACHE_DIR=folder)
    assert first.stdout == "9\n"
    return folder


class Project:
    def __init__(self, folder, engine):
        self.folder, self.cache = folder, folder / "cache"
        shutil.copytree(engine, self.cache)
        (folder / "stones.py").write_text(GAME)
        self.set_most(3)

    def set_most(self, most):
        (self.folder / "limits.py").write_text(f"def most():\n    return {most}\n")

    def start(self):
        arguments = "perft", self.folder / "stones.py", "--depth", 2, "--compile", "--json"
        return start(*arguments, OUTPLAY_CACHE_DIR=self.cache, PYTHONDONTWRITEBYTECODE=1)

    def perft(self, process=None):
        done = finish(process or self.start())
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)["nodes"], done.stderr


@pytest.fixture
def project(tmp_path, warm_engine):
    return Project(tmp_path, warm_engine)


def test_a_later_run_compiles_nothing_and_never_loads_numba(project):
    assert project.perft() == (9, "outplay: compiling the rules of Stones.\n")
    assert project.perft() == (9, "")
    program = (
        "import sys, outplay; outplay.perft(outplay.load_game('tictactoe'), 2); print(*sys.modules)"
    )
    loaded = run(python=("-c", program), OUTPLAY_CACHE_DIR=project.cache).stdout.split()
    assert "llvmlite" in loaded
    assert "numba" not in loaded


def test_a_later_command_loads_only_what_it_needs(project):
    program = "import atexit, sys, outplay.cli.app as app\n"
    program += "atexit.register(lambda: print(*sys.modules)); app.main()"
    command = "best", project.folder / "stones.py", "--bot", "minimax:depth=1"
    project.perft()
    done = run(*command, python=("-c", program), OUTPLAY_CACHE_DIR=project.cache)
    assert "native code" in done.stdout
    unneeded = "compiler.driver.translation", "cli.match", "games.chess", "games.go"
    assert {f"outplay.{name}" for name in unneeded}.isdisjoint(done.stdout.split())


def test_an_edit_to_a_helper_in_another_file_is_noticed(project):
    helper = project.folder / "limits.py"
    assert project.perft()[0] == 9
    before = helper.stat()
    project.set_most(4)
    os.utime(helper, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert project.perft()[0] == 16


@pytest.mark.parametrize(
    "damage",
    [lambda data: data[: len(data) // 2], lambda data: data[:-40] + bytes(40), lambda data: b""],
    ids=["truncated", "overwritten", "empty"],
)
def test_a_damaged_entry_is_compiled_again(tmp_path, monkeypatch, damage):
    monkeypatch.setenv("OUTPLAY_CACHE_DIR", str(tmp_path))
    key = cache.key_for("source")
    cache.write(key, b"\xff" * 100)
    assert cache.read(key) == b"\xff" * 100
    (entry,) = tmp_path.iterdir()
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.read(key) is None


def test_a_damaged_cache_mends_itself(project):
    project.perft()
    entries = sorted(project.cache.iterdir())
    contents = [entry.read_bytes() for entry in entries]
    for entry, data in zip(entries, contents[1:] + contents[:1], strict=True):
        entry.write_bytes(data)  # each is whole, but belongs to another key
    assert project.perft()[0] == 9
    assert project.perft() == (9, "")


def test_a_warm_folder_is_used_though_it_cannot_be_written(tmp_path, monkeypatch, caplog):
    def refuse(*_, **__):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setenv("OUTPLAY_CACHE_DIR", str(tmp_path))
    cache.write("old", b"code")
    # Permissions do not bind root, so the refusals are simulated.
    monkeypatch.setattr(os, "utime", refuse)
    monkeypatch.setattr(cache.tempfile, "mkstemp", refuse)
    cache.write("new", b"code")
    cache.write("newer", b"code")
    assert (cache.read("old"), cache.read("new")) == (b"code", None)
    assert caplog.text.count("Set OUTPLAY_CACHE_DIR") == 1


def test_everything_works_with_no_cache_at_all(project):
    project.cache = project.folder / "stones.py" / "cache"
    nodes, notices = project.perft()
    assert nodes == 9
    assert notices.count("cannot save compiled code") == 1


def test_processes_that_race_on_an_empty_cache_agree(project):
    shutil.rmtree(project.cache)
    racers = [project.start() for _ in range(3)]
    assert [project.perft(racer)[0] for racer in racers] == [9, 9, 9]
    assert project.perft() == (9, "")


def test_the_entries_that_go_unused_are_dropped(tmp_path, monkeypatch):
    monkeypatch.setenv("OUTPLAY_CACHE_DIR", str(tmp_path))
    monkeypatch.setattr(cache, "MAX_ENTRIES", 8)
    (tmp_path / "notes.txt").write_text("not ours")
    for age in range(8):
        cache.write(str(age), b"code")
        os.utime(tmp_path / f"{age}.outplay", (age, age))
    assert cache.read("0")
    cache.write("8", b"code")
    assert {path.stem for path in tmp_path.iterdir()} == {"notes", "0", "4", "5", "6", "7", "8"}


def test_a_file_edited_after_it_was_imported_is_not_mistaken_for_the_running_code(project):
    program = (
        "import pathlib, outplay, stones\n"
        "pathlib.Path('limits.py').write_text('def most():\\n    return 5\\n')\n"
        "print(outplay.perft(stones.Stones(), 2))"
    )
    done = run(python=("-c", program), cwd=project.folder)
    assert done.stdout == "9\n"
    assert "has changed since it was loaded" in done.stderr
