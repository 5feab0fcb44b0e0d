"""Games with secrets, or with moves made at once, on the command line."""

import json

from tests.support.commands import call, call_json, run, run_json
from tests.support.hidden_games import EXAMPLES

TRICKS, KUHN = "tests.support.hidden_games:SetTricks", f"{EXAMPLES}/kuhn_poker.py"
GOOFSPIEL = f"{EXAMPLES}/goofspiel.py:cards=2"


def test_a_person_is_shown_no_secret_and_a_saved_game_keeps_its_deal(tmp_path):
    file, seats = tmp_path / "game.json", ["--player=random", "--player=human", "--player=random"]
    first = run(
        "play", TRICKS, *seats, "--seed=1", f"--save={file}", typed="1\nundo\nquit\n"
    ).stdout
    saved = json.loads(file.read_text())
    zero, _, two, led = saved["games"][0]["moves"]
    assert saved["version"] == 2
    assert (first.count("plays ?"), f"plays {led}" in first) == (2, True)
    assert zero not in first
    assert two not in first
    assert "There is no undo" in first
    rest = run("play", TRICKS, f"--resume={file}", typed="1\n" * 3).stdout
    assert f"Face up, the moves were: {zero} " in rest
    assert run_json("analyse", TRICKS, file, "--bot=random")["moves"][0]["move"] == zero


def test_two_people_pass_the_device():
    done = call("play", KUHN, "--player=human", "--player=human", typed="\nbet\n\ncall\n")
    before, first, second = done.stdout.split("Pass the device to ")
    assert "in the pot" not in before
    assert ("player 2: ?" in first, "player 1: ?" in first) == (True, False)
    assert "player 1: ? with 2" in second


def test_a_match_is_replayed_and_saved_with_its_deals(tmp_path):
    log, file = tmp_path / "log", tmp_path / "games.json"
    call_json("match", GOOFSPIEL, "random", "random", "--games=4", "--jobs=1", f"--log={log}")
    replayed = call_json("replay", GOOFSPIEL, log, f"--save={file}")["games"]
    saved = json.loads(file.read_text())["games"]
    assert [each["deal"] for each in saved] == [each["deal"] for each in replayed]


def test_best_needs_a_player_where_all_choose_at_once():
    assert "--player 1" in call("best", GOOFSPIEL).stderr
    result = call_json("best", GOOFSPIEL, "--player=2", "--bot=random")
    assert [each["probability"] for each in result["candidates"]] == [0.5, 0.5]


def test_explain_chooses_ismcts():
    found = call_json("explain", f"{KUHN}:seed=1", "--simulations=3", "--seed=1")
    assert found["algorithm"] == "ismcts"
    assert {step["kind"] for step in found["steps"]} == {
        "deal",
        "select",
        "playout",
        "backup",
        "choose",
    }
    assert "The algorithm for it is ismcts" in call("explain", KUHN, "--algorithm=minimax").stderr
