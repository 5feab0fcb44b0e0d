import shutil

import pytest

from outplay.errors import CompileError, InputError
from tests.support.commands import run_json
from tests.support.exports import export
from tests.support.shared import EXAMPLES

KUHN = EXAMPLES / "kuhn_poker.py"


def contents(folder):
    return {x.relative_to(folder): x.read_bytes() for x in folder.rglob("*") if x.is_file()}


def test_each_run_writes_the_same_bytes_and_names_no_folder(exported, tmp_path):
    shutil.copy(KUHN, tmp_path)
    elsewhere = {"cwd": tmp_path, "OUTPLAY_CACHE_DIR": tmp_path / "cache", "PYTHONHASHSEED": 5}
    report = run_json("export", KUHN.name, "--to=web", "--output=out", **elsewhere)
    assert {"index.js", "index.d.ts", "game.wasm", "package.json"} < set(report["files"])
    assert contents(tmp_path / "out") == contents(exported(str(KUHN)))


def test_only_an_unedited_export_is_replaced(exported, tmp_path):
    folder = shutil.copytree(exported(str(KUHN)), tmp_path / "out")
    (folder / "notes.txt").write_text("mine")
    export(KUHN, folder)
    (folder / "index.html").write_text("mine")
    before = contents(folder)
    with pytest.raises(InputError, match=r"index\.html has been edited"):
        export(KUHN, folder)
    with pytest.raises(InputError, match="is no earlier export"):
        export(KUHN, tmp_path)
    assert contents(folder) == before
    export(KUHN, folder, overwrite=True)
    assert [(folder / x).read_text() == "mine" for x in ("notes.txt", "index.html")] == [
        True,
        False,
    ]


@pytest.mark.parametrize(
    ("payoff", "cause"),
    [("eval('1')", r"line 16: cannot compile .*eval"), ("math.gamma(self.turn + 2)", "gamma")],
)
def test_rules_that_need_python_are_refused(payoff, cause, tmp_path):
    rules = (EXAMPLES / "nim.py").read_text().replace("import outplay", "import math, outplay")
    rules = rules.replace("-1 if player == self.turn else 1", payoff)
    (tmp_path / "a.py").write_text(rules)
    cause = cause.replace("16", str(rules.count("\n")))
    with pytest.raises(CompileError, match=f"(?s)^Nim cannot be exported.*{cause}"):
        export(tmp_path / "a.py", tmp_path / "out")
    assert not (tmp_path / "out").exists()
