"""`outplay territory`, and Go in the terminal."""

from xml.etree import ElementTree

import pytest

from tests.support.commands import call, call_json, run_json

POSITION = ("--position", "..XO./..XO./..XO./..XO./O.XO. komi=0.5")


def test_it_reports_owners_dead_stones_and_visits(tmp_path):
    picture = tmp_path / "board.svg"
    found = run_json("territory", *POSITION, "--bot", "uct:simulations=300", "--svg", picture)
    assert (found["dead"], found["score"]) == (["A1"], 4.5)
    assert found["ownership"]["B3"] > 0.5 > -0.5 > found["ownership"]["E3"]
    assert sum(found["visits"].values()) == 300
    discs = ElementTree.parse(picture).findall(".//{*}circle")
    assert sum(disc.get("fill") == "#111111" for disc in discs) == 2 * 5


def test_a_finished_game_is_scored_without_its_dead_stones():
    shown = call("territory", *POSITION, "--moves", "pass pass").stdout
    assert " 1 o b X O w\n" in shown and "B+4.5" in shown and "simulations" not in shown


@pytest.mark.parametrize(
    "arguments, cause", [(["connect4"], "Only Go"), (["--svg", "x.png"], "must end in .svg")]
)
def test_bad_input_is_named(arguments, cause):
    done = call("territory", *arguments)
    assert done.returncode == 2 and cause in done.stderr


def test_in_play_a_bot_that_has_lost_passes_and_keeps_its_eyes():
    finished = ".XXO./XXXOO/.XXO./XXXOO/.XXO. komi=0.5"
    players = ("--player", "human", "--player", "uct:simulations=300")
    played = call_json("play", "go", "--position", finished, *players, typed="pass\n")
    assert (played["moves"], played["payoffs"]) == (["pass", "pass"], [1, -1])
