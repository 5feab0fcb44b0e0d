"""Those of the manual, as it has them. The page's are among the browser's tests."""

import shutil
import subprocess
import sys

import pytest

from outplay.errors import InputError
from tests.support.commands import run, run_json
from tests.support.exports import export, node_tool, program, recipe
from tests.support.shared import EXAMPLES


def test_node_plays_a_game_and_typescript_knows_the_types(exported, tmp_path):
    shutil.copytree(exported("connect4"), tmp_path / "connect4")
    (tmp_path / "main.mjs").write_text(recipe("js"))
    assert program("node", tmp_path / "main.mjs") == "1\n"
    wrong = '// @ts-expect-error\ngame.play("left");\n'
    (tmp_path / "main.mts").write_text(recipe("js") + wrong)
    flags = "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022"
    assert program(node_tool("tsc"), *flags, "main.mts", cwd=tmp_path) == ""


def test_a_frozen_application_carries_its_rules_or_says_that_it_has_none(tmp_path):
    shutil.copy(EXAMPLES / "nim.py", tmp_path)
    (tmp_path / "main.py").write_text(recipe("python"))
    [file] = run_json("export", "nim:Nim", "--to=python", "--output=compiled", cwd=tmp_path)[
        "files"
    ]
    program(sys.executable, "-m", "PyInstaller", "main.py", "--add-data=compiled:.", cwd=tmp_path)
    (tmp_path / "nim.py").unlink()

    def play(cache):
        environment = {"SDL_VIDEODRIVER": "dummy", "OUTPLAY_CACHE_DIR": str(tmp_path / cache)}
        application = tmp_path / "dist" / "main" / "main"
        return subprocess.run(application, env=environment, capture_output=True, text=True)

    done = play("one")
    assert "(0, 2) native" in done.stdout, done.stderr
    (tmp_path / "dist" / "main" / "_internal" / file).unlink()
    assert "carries neither the source of Nim" in play("other").stderr


def test_carried_rules_suit_every_deal(tmp_path):
    shutil.copy(EXAMPLES / "hearts.py", tmp_path)
    run_json("export", "hearts", "--to=python", "--output=compiled", cwd=tmp_path)
    script = """if True:
        import os, sys, hearts, outplay
        os.remove("hearts.py")
        sys.frozen, sys.path = True, [*sys.path, "compiled"]
        bot = outplay.load_bot("medium")
        print({bot.search(hearts.Hearts(seed=seed)).compiled for seed in range(5000, 5020)})
    """
    done = run(python=["-c", script], cwd=tmp_path, OUTPLAY_CACHE_DIR=tmp_path / "cache")
    assert done.stdout == "{True}\n", done.stderr


def test_carried_rules_need_the_modules_own_name(tmp_path):
    with pytest.raises(InputError, match="as your program imports it: nim:Nim"):
        export(EXAMPLES / "nim.py", tmp_path, "python")
