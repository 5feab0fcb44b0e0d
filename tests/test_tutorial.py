"""The tutorial's card game, by the page's own commands, from an empty folder to an export."""

import re
import shlex

import safetensors.numpy

from tests.support.commands import run
from tests.support.shared import ROOT

PAGE = (ROOT / "docs/tutorial.md").read_text(encoding="utf-8").split("## Start a card game")[1]


def follow(name, folder, *quicker):
    """An option that is given again replaces the page's."""
    (words,) = re.findall(rf"^(?:\$ )?outplay ({name} .*)", PAGE, re.MULTILINE)
    done = run(*shlex.split(words), *quicker, cwd=folder)
    assert done.returncode == 0, done.stderr
    return done


def test_the_card_game_is_checked_balanced_trained_and_shipped(tmp_path):
    follow("new", tmp_path)
    assert "compile to native code" in follow("check", tmp_path).stdout
    assert "Findings with hand=5" in follow("balance", tmp_path, "--games=4").stdout
    follow("train", tmp_path, "--minutes=0.02", "--match-games=0")

    rules, (line,) = tmp_path / "tricks.py", re.findall(r"^outplay_network = .*", PAGE, re.M)
    rules.write_text(rules.read_text().replace("outplay_hidden =", f"{line}\n    outplay_hidden ="))
    assert "have changed" not in follow("export", tmp_path).stderr
    weights = safetensors.numpy.load_file(tmp_path / "tricks.net")["first"]
    assert weights.tobytes() in (tmp_path / "site/game.wasm").read_bytes()
    assert (tmp_path / "site/index.html").is_file()
