"""The commands, on a game with dice and any number of players."""

import json

import pytest

from tests.support.commands import call, call_json
from tests.support.shared import EXAMPLES

GAME = f"{EXAMPLES / 'twenty_one.py'}"
THREE = f"{GAME}:players=3"


def test_play_rolls_the_dice_and_undo_does_not_change_them():
    typed = "roll\nundo\nroll\nstick\n"
    done = call("play", THREE, "--player=human", "--player=easy", "--seed=3", "--json", typed=typed)
    record = json.loads(done.stdout)
    rolls = [line for line in done.stderr.splitlines() if line.startswith("Chance gives")]
    assert rolls[0] == rolls[1] == f"Chance gives {record['moves'][1]}"
    assert (record["is_over"], sum(record["payoffs"])) == (True, pytest.approx(1))
    assert "Player 3 (auto) plays" in done.stderr


def test_a_game_for_one_is_played_saved_and_resumed_at_a_chance_node(tmp_path):
    alone = f"{GAME}:players=1"
    call("play", alone, "--moves=roll", "--save=a.json", typed="quit\n", cwd=tmp_path)
    done = call("play", alone, "--resume=a.json", typed="stick\n", cwd=tmp_path)
    assert "The game is over. Payoff: 1." in done.stdout
    assert "has 1 player." in call("play", alone, "--player=easy", "--player=easy").stderr


def test_solve_at_a_chance_node_gives_the_mean():
    # The second player has 12 against 19, and ties with 7, or wins with 8 or 9, or rolls again.
    record = call_json("solve", GAME, "--moves=roll 12 roll 7 stick roll 12 roll")
    weights = [6 - abs(pips - 7) for pips in range(2, 13)]
    values = [each["value"] for each in record["candidates"]]
    assert values[5:] == [0.5, 0, 0, 1, 1, 1]
    assert record["value"] == pytest.approx(
        sum(map(float.__mul__, values, map(float, weights))) / 36
    )
    assert (record["move"], record["proven"]) == ("7", True)


def test_explain_agrees_with_the_engine():
    moves = "--moves=roll 12 roll 5 stick roll 11 roll 5"
    solved, explained = (
        call_json("solve", GAME, moves),
        call_json("explain", GAME, moves, "--depth=5"),
    )
    assert 1 - solved["value"] > 0.5 > solved["value"] > 0
    assert explained["value"] == pytest.approx(solved["value"])


def test_match_and_replay_take_three_players(tmp_path):
    arguments = THREE, "hard", "random", "--games=12", "--seed=1", "--jobs=0", "--log=log"
    result = call_json("match", *arguments, cwd=tmp_path)
    assert (result["games"], result["standings"][0]["bot"]) == (12, "hard")
    assert "Chance plays" in call("replay", THREE, "log", "--game=1", cwd=tmp_path).stdout


def test_calibrate_and_tune_take_three_players(tmp_path):
    common = "--seed=1", "--jobs=0"
    levels = call_json("calibrate", THREE, "--games=3", "--hardest=0.3", *common, cwd=tmp_path)
    assert [step["games"] for step in levels["steps"]] == [3, 3, 3]
    options = "--bot-option=simulations=1..40", "--steps=2", "--games=4", "--check=6"
    tuned = call_json("tune", THREE, "uct:simulations=5", *options, *common)
    assert tuned["check"]["games"] == 6
