"""Games written against the contract alone, with answers from a plain search in Python."""

import itertools
import json

import pytest

import outplay
from tests.support.shared import shared_file

PLAIN = ["breakthrough", "gomoku", "kalah", "pig"]
OTHERS = ["dots_and_boxes", "hex", "penguins", "reversi", "skirmish", "tictactoe_strings"]
modes = pytest.mark.parametrize("mode", ["auto", False])


def each_way(names):
    """Penguins never compiles and is slow, so once is enough."""
    ways = [(name, mode) for name in names for mode in ("auto", False)]
    return pytest.mark.parametrize(
        "name, mode", [way for way in ways if way != ("penguins", False)]
    )


def load(name):
    record = json.loads(shared_file(f"cases/games/{name}.json").read_text())
    return outplay.load_game(shared_file(f"cases/games/{name}.py")), record


@each_way([*PLAIN, *OTHERS])
def test_perft_gives_the_recorded_counts(name, mode):
    game, record = load(name)
    # The deepest counts would take Python a minute, and the compiled rules have them.
    wanted = list(itertools.takewhile(lambda count: mode or count < 60_000, record["perft"]))
    assert [outplay.perft(game, 1 + at, compile=mode) for at in range(len(wanted))] == wanted


@each_way([*PLAIN, *OTHERS])
def test_solve_gives_the_recorded_values_and_moves(name, mode):
    start, record = load(name)
    for case in record["cases"]:
        game = start
        for index in case["moves"]:
            game = game.after(list(game.moves())[index])
        result = outplay.solve(game, compile=mode)
        assert result.proven
        assert result.value == pytest.approx(case["value"], abs=1e-9)
        assert list(game.moves()).index(result.move) in case["best"]
        assert result.compiled or not (mode and record["style"] != "awkward")


@pytest.mark.parametrize("name", [*PLAIN, *OTHERS])
def test_check_finds_nothing_wrong(name):
    game, record = load(name)
    report = outplay.check(game, games=3)
    assert report.problems == ()
    assert report.compiled or record["style"] == "awkward"


@pytest.mark.parametrize(
    "name, reason", [("pig", "chance.*Expectimax"), ("penguins", "num_players = 3.*MaxN")]
)
@pytest.mark.parametrize("bot", ["alphabeta:depth=3", "minimax"])
@modes
def test_chance_and_more_players_are_sent_to_the_right_bot(name, reason, bot, mode):
    searcher = outplay.load_bot(bot)
    searcher.compile = mode
    with pytest.raises(outplay.UnsupportedGameError, match=reason):
        searcher.search(load(name)[0])
