import json

import pytest

from outplay import explain
from tests.support.commands import call, run


def test_the_json_has_pulls_and_regret_and_the_plot_has_the_bound(tmp_path):
    plot = tmp_path / "regret.svg"
    options = "--arms=90%, 4/5, .5", "--pulls=2000", "--seed=1", "--json", f"--plot={plot}"
    done = run("bandit", *options)
    data, expected = json.loads(done.stdout), explain.bandit([0.9, 0.8, 0.5], pulls=2000, seed=1)
    assert (data["format"], data["version"]) == ("outplay.bandit", 1)
    assert (data["pulls"], data["regret"]) == (expected.pulls, expected.regret)
    assert "Auer et al." in plot.read_text("utf-8")


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--arms=0,9,0,8", "Arm 2 of --arms is '9'"),
        ("--arms=0.9,x", "Arm 2 of --arms is 'x'"),
        ("--pulls=99999999999", "from 1 to 10,000,000"),
        ("--plot=regret", "must end in"),
    ],
)
def test_bad_input_gets_one_message_and_exit_status_2(option, message):
    done = call("bandit", option)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr
    assert done.stderr.count("\n") == 1
