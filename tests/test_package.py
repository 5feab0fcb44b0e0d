import shutil
import subprocess
import sys
import tomllib
from importlib import metadata
from itertools import chain

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import hatch_build
import outplay
from outplay.games import BUILT_IN
from tests.support.commands import run
from tests.support.shared import EXAMPLES, ROOT


def test_every_public_name_exists():
    assert all(getattr(outplay, name) is not None for name in outplay.__all__)


WITHOUT_NUMBA = """
import importlib.metadata, sys
sys.modules["numba"] = None
def version(name):
    raise importlib.metadata.PackageNotFoundError(name)
importlib.metadata.version = version
import outplay
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    """The wheel, unpacked."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", folder, ROOT]
    subprocess.run(build, check=True, capture_output=True)
    (wheel,) = folder.glob("*-py3-none-any.whl")
    shutil.unpack_archive(wheel, folder / "site", "zip")
    return folder / "site"


def run_from(site, program, **environment):
    return run(python=("-c", WITHOUT_NUMBA + program), cwd=site, PYTHONPATH=site, **environment)


def test_the_wheel_runs_every_search_without_numba(site):
    program = f"""
game = outplay.load_game({str(EXAMPLES / "nim.py")!r})
print(outplay.__file__, outplay.solve(game).compiled, outplay.perft(game, 1))
for name in "alphabeta minimax expectimax maxn paranoid bestreply uct".split():
    outplay.load_bot(name + ":seconds=0.01,reuse=true").search(game)
outplay.load_bot("hard").search(game)
"""
    done = run_from(site, program)
    assert (done.stdout, done.stderr) == (f"{site / 'outplay/__init__.py'} True 12\n", "")
    assert (site / "outplay/py.typed").exists()
    assert not (site / "outplay/native/ir/routines").exists()


def test_an_installed_engine_that_was_edited_is_refused(site, tmp_path):
    shutil.copytree(site, tmp_path / "site")
    (tmp_path / "site/outplay/engine/extra.py").write_text("LIMIT = 1")
    done = run_from(tmp_path / "site", "outplay.perft(outplay.load_game('tictactoe'), 2)")
    assert "does not match its source" in done.stderr


def test_the_wheels_games_need_no_translation(site, tmp_path):
    starts = [spec for name in BUILT_IN for spec in hatch_build.STARTS.get(name, [name])]
    program = f"""
from outplay.compiler.driver import shipped
for spec in {[*starts, "go:size=9,komi=0.5"]}:
    ((blueprint, *_),) = shipped.candidates(outplay.load_game(spec))
    files = {{check.place.file for check in blueprint.checks.values() if check.place}}
    assert all(file.startswith({str(site)!r}) for file in files), files
from outplay.compiler.driver import building
del building._translate
print(outplay.perft(outplay.load_game("checkers"), 5, compile=True))
"""
    done = run_from(site, program, OUTPLAY_CACHE_DIR=tmp_path)
    assert (done.stdout, done.stderr) == ("7361\n", "")
    for entry in (site / "outplay/native/ir").iterdir():
        assert bytes(ROOT) not in entry.read_bytes()


def test_no_llvmlite_is_allowed_that_is_older_than_the_builds():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    (numba,) = (each for each in project["build-system"]["requires"] if "numba" in each)
    assert numba in project["project"]["optional-dependencies"]["dev"]
    assert metadata.version("numba") in Requirement(numba).specifier
    major, minor, *_ = metadata.version("llvmlite").split(".")
    assert f"llvmlite>={major}.{minor}" in project["project"]["dependencies"]


def test_the_lock_file_pins_every_dependency_and_names_no_place():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    lines = (ROOT / "constraints.txt").read_text().splitlines()
    assert not [line for line in lines if "/" in line]
    pins = [Requirement(line) for line in lines if line and not line.startswith("#")]
    wanted = chain(project["dependencies"], *project["optional-dependencies"].values())
    for each in map(Requirement, wanted):
        found = [pin for pin in pins if pin.name == canonicalize_name(each.name)]
        assert found or each.name == "outplay", "make lock"
        assert all(str(pin.specifier).removeprefix("==") in each.specifier for pin in found)


def test_the_changelog_has_this_release():
    changelog = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    assert f"\n## {outplay.__version__}\n" in changelog
