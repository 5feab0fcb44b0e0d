"""A user's bot and a user's game get all that the built-in ones do."""

import dataclasses
import statistics
import threading

import pytest

import outplay
from outplay.bots import casual
from outplay.contract.counting import count_of
from outplay.formats import files, pdn
from outplay.formats.saved import SavedGame
from outplay.games.tictactoe import TicTacToe
from tests.web.api import connected


@dataclasses.dataclass(kw_only=True, eq=False)
class Nth(outplay.Bot):
    place: int = 0

    def choose(self, context):
        context.game.play(context.moves[0])
        return context.moves[self.place % len(context.moves)]


def test_a_bot_gets_options_root_moves_and_a_whole_result():
    game = TicTacToe()
    result = outplay.load_bot(f"{__file__}:Nth:place=1").search(game, root_moves=["a1", "b2"])
    assert result.move == result.candidates[1].move == result.line[0]
    assert {game.format_move(each.move) for each in result.candidates} == {"a1", "b2"}
    assert len(list(game.moves())) == 9
    with pytest.raises(TypeError, match="place"):
        Nth(plaice=1)


def test_a_bot_hears_of_its_time_and_of_a_stop():
    class Patient(outplay.Bot):
        def choose(self, context):
            while not context.is_up():
                pass
            return context.moves[0]

    (stop := threading.Event()).set()
    assert Patient(seconds=0.01).search(TicTacToe()).seconds >= 0.01
    assert Patient(seconds=1e6).search(TicTacToe(), stop=stop).seconds < 1e3
    assert Patient().search(TicTacToe(), clock=outplay.Clock(0.05)).move is not None


@pytest.mark.parametrize(("move", "cause"), [("z9", "z9"), ("c3", "not in root_moves")])
def test_a_move_that_was_not_offered_is_refused(move, cause):
    bot = type("Stubborn", (outplay.Bot,), {"choose": lambda self, context: move})()
    with pytest.raises(outplay.InputError, match=cause):
        bot.search(TicTacToe(), root_moves=["a1"])


def test_two_versions_of_a_bot_play_a_match():
    result = outplay.match("tictactoe", [Nth(), Nth(place=2)], 2, jobs=0)
    assert not result.forfeits
    assert {each.bot for each in result.standings} == {"nth", "nth:place=2"}


class Heaps(outplay.Game):
    """Each move drops a stone on one of three heaps. The second player always wins."""

    outplay_file_format = "pdn"

    def __init__(self):
        self.heaps, self.turn = [0, 0, 0], 0

    def moves(self):
        return range(3 if sum(self.heaps) < 6 else 0)

    def play(self, move):
        self.heaps[move] += 1
        self.turn = 1 - self.turn

    def payoff(self, player):
        return 1 if player else -1

    def outplay_choose(self, moves, search):
        result = search(moves[1:])
        return dataclasses.replace(result, resigns=result.proven and result.value < 0)

    def outplay_count(self):
        return {"score": self.heaps[0], "reason": "by the first heap"}

    def to_text(self):
        return "B:W1:B2"

    @classmethod
    def from_text(cls, text):
        return cls()


def test_any_game_may_say_when_to_resign():
    bot = outplay.AlphaBeta(depth=6, compile=False)
    result = casual.choose(Heaps(), bot)
    assert result.resigns and [each.move for each in result.candidates] == [1, 2]
    assert not casual.choose(Heaps(), bot, may_resign=False).resigns


def test_any_game_may_have_a_count_and_a_file_format():
    with connected(Heaps()) as api:
        assert api.ok("count", "heaps", moves=[*"000012"])["score"] == 4
        saved = api.ok("save", "heaps", moves=[*"000012"])
    assert saved["filename"] == "heaps.pdn"
    [game] = pdn.transcripts(saved["text"].encode(), "saved")
    assert game.heading.points == (1, 0)


@pytest.mark.parametrize("count", [None, {}, {"score": "1"}, {"score": 1, "dead": 3}])
def test_a_wrong_count_is_named(count):
    with pytest.raises(outplay.RulesError, match=r"Odd\.outplay_count"):
        count_of(type("Odd", (Heaps,), {"outplay_count": lambda self: count})())


@pytest.mark.parametrize(("name", "cause"), [("xml", "must be one of"), ("sgf", "needs size")])
def test_a_wrong_file_format_is_named(name, cause):
    game = type("Odd", (Heaps,), {"outplay_file_format": name})()
    with pytest.raises(outplay.RulesError, match=cause):
        files.written("odd.sgf", game, [SavedGame("Odd", game)])


def test_playouts_give_an_attribute_at_their_end(compile):
    game = Heaps().after(0, 0)
    ends = list(outplay.playouts(game, "heaps", 600, seed=1, compile=compile))
    assert len(ends) == 600 and {sum(each) for each in ends} == {6} and game.heaps == [2, 0, 0]
    assert statistics.fmean(each[0] for each in ends) == pytest.approx(2 + 4 / 3, abs=0.15)
    assert list(outplay.playouts(game, "turn", 2, compile=compile)) == [0, 0]
