"""A game's `outplay_network`, and a network that is named, with the other features."""

import shutil

import pytest

import outplay
from outplay.protocols.uci.server import Server
from tests.support.commands import run, run_json
from tests.support.networks import quick, scrambled
from tests.support.shared import EXAMPLES


@pytest.fixture(scope="module")
def trained():
    return quick(outplay.load_game(EXAMPLES / "nim.py"))


@pytest.fixture
def nim(tmp_path):
    rules = (EXAMPLES / "nim.py").read_text("utf-8")
    named = '    outplay_network = "nets/nim.net"\n\n    def moves'
    (tmp_path / "nim.py").write_text(rules.replace("    def moves", named), "utf-8")
    (tmp_path / "nets").mkdir()
    return tmp_path / "nim.py"


def test_check_warns_of_one_that_is_missing_or_does_not_fit(nim, trained):
    def warnings():
        report = outplay.check(outplay.load_game(nim), games=2)
        assert report.ok
        return [each.message for each in report.problems]

    assert ["Cannot read" in each for each in warnings()] == [True]
    trained.save(nim.parent / "nets/nim.net")
    assert warnings() == []
    nim.write_text(nim.read_text("utf-8").replace("class Nim", "class Mim"), "utf-8")
    assert warnings() == ["Mim.outplay_network is not used: it is for Nim, not for Mim."]


def test_a_log_is_not_resumed_once_the_network_has_changed(nim, trained):
    def play():
        log = nim.parent / "match.log"
        return outplay.match(str(nim), ["easy", "random"], 2, seed=1, jobs=0, log=log)

    trained.save(nim.parent / "nets/nim.net")
    play()
    play()
    scrambled(trained).save(nim.parent / "nets/nim.net")
    with pytest.raises(outplay.InputError, match="or its network"):
        play()


def test_a_log_of_bots_that_do_not_use_the_network_is_resumed(nim, trained):
    def play():
        log, bots = nim.parent / "match.log", ["alphabeta:depth=2,network=none", "random"]
        outplay.match(str(nim), bots, 2, seed=1, jobs=0, log=log)
        return log.read_bytes()

    trained.save(nim.parent / "nets/nim.net")
    first = play()
    scrambled(trained).save(nim.parent / "nets/nim.net")
    assert play() == first


def test_a_frozen_application_carries_it(nim, trained):
    folder = nim.parent
    trained.save(folder / "nets/nim.net")
    run_json("export", "nim:Nim", "--to=python", "--output=compiled", cwd=folder)
    shutil.rmtree(folder / "nets")
    nim.rename(folder / "compiled" / "nim.py")
    script = """if True:
        import os, sys, nim, outplay
        os.remove("nim.py")
        sys.frozen = True
        print(outplay.load_bot("medium").search(nim.Nim()).compiled)
    """
    done = run(python=["-c", script], cwd=folder / "compiled", OUTPLAY_CACHE_DIR=folder / "cache")
    assert done.stdout == "True\n", done.stderr
    assert "have changed" not in done.stderr


def test_uci_takes_one_for_chess_and_refuses_any_other(trained, tmp_path):
    trained.save(other := tmp_path / "nim.net")
    file = tmp_path / "a folder with a name of more than forty letters" / "chess.net"
    file.parent.mkdir()
    scrambled(quick(outplay.load_game("chess"), 2)).save(file)

    def said(*values):
        lines = []
        settings = [f"setoption name EvalFile value {value}" for value in values]
        Server(lines.append).serve([*settings, "position startpos", "go depth 2"])
        return [
            line.partition(" nodes ")[0] for line in lines if " depth 2 " in line or "Err" in line
        ]

    usual = said()
    assert said(file) != usual
    assert said(file, "<empty>") == usual
    refusal, *rest = said(other)
    assert ("it is for Nim, not for Chess" in refusal, rest) == (True, usual)
