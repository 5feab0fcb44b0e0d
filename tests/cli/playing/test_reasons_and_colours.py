"""What a game may add to `play` and `best`."""

import pytest

import outplay
from outplay.contract.display import board
from outplay.games.tictactoe import TicTacToe
from tests.support.commands import call, call_json
from tests.support.shared import EXAMPLES

HOOK = """
    def outplay_reasons(self, move):
        yield f"Takes [{move[1]}] of {self.heaps[move[0]]}."
        self.heaps[0] = 99
        yield "That is all."
"""


def test_play_and_best_give_the_reasons_of_the_position_before_the_move(tmp_path):
    path = tmp_path / "talking_nim.py"
    path.write_text((EXAMPLES / "nim.py").read_text() + HOOK)
    game = f"{path}:heaps=(1,)"
    best = "best", game, "--bot", "random"
    assert call_json(*best)["reasons"] == ["Takes [1] of 1.", "That is all."]
    assert "why:   Takes [1] of 1.\n       That is all.\n" in call(*best).stdout
    played = call("play", game, "--player", "random", "--player", "random").stdout
    assert "plays 0,1\n  Takes [1] of 1.\n  That is all.\n" in played
    assert "Player 1 (random) wins" in played


class Lettered(TicTacToe):
    outplay_colours = {"R": "red", "(": "cyan"}

    def __str__(self):
        return "R Red X ("


def test_a_games_own_marks_are_coloured_where_they_stand_alone():
    spans = board.draw(Lettered()).spans
    assert [(span.start, span.style) for span in spans] == [(0, "bold red"), (8, "bold cyan")]


@pytest.mark.parametrize("colours", ["red", {"R": "puce"}, {"R": []}])
def test_colours_that_cannot_be_shown_are_refused(colours):
    game = Lettered()
    game.outplay_colours = colours
    with pytest.raises(outplay.RulesError, match="outplay_colours must be a dict"):
        board.draw(game)
