import random

import pytest

import outplay
from outplay.games.go import Go
from outplay.protocols.gtp.board import COLOURS, stones_of, vertex
from outplay.protocols.gtp.client import GTP
from tests.protocols.support import Fake, needs
from tests.support import commands

GNU_GO = "gnugo --mode gtp --level 0"
BOARD = ("boardsize", "clear_board", "komi", "set_free_handicap", "play", "genmove")


def test_the_engines_board_is_kept_in_step_move_by_move(tmp_path):
    engine = Fake(tmp_path, "e5", "PASS", "B2")
    bot, game = GTP(cmd=engine.cmd), Go(9, komi=0.5, handicap=2)
    for moves in ("", "E5 pass", "E5 pass D4"):
        bot.search(game.after(*moves.split()))
    assert engine.told(*BOARD)[:8] == [
        *("boardsize 9", "clear_board", "set_free_handicap C3 G7", "komi 0.5", "genmove white"),
        *("play black pass", "komi 0.5", "genmove white"),
    ]
    assert engine.told(*BOARD)[8:10] == ["boardsize 9", "clear_board"]
    assert engine.told("play")[1:] == [
        *("play black C3", "play white D4", "play white E5", "play black G7")
    ]


def test_seconds_and_clocks_become_time_settings(tmp_path):
    engine = Fake(tmp_path, "E5")
    GTP(cmd=engine.cmd).search(Go(9))
    GTP(cmd=engine.cmd, seconds=0.2).search(Go(9))
    GTP(cmd=engine.cmd).search(Go(9), clock=outplay.Clock(90.5, byoyomi=10))
    assert engine.told("time") == [
        *("time_settings 0 1 1", "time_left black 1 1"),
        *("time_settings 91 10 1", "time_left black 90 0"),
    ]


def test_a_resignation_ends_a_game_of_a_match(tmp_path):
    bots = [GTP(cmd=Fake(tmp_path, "resign").cmd), "random"]
    result = outplay.match(Go(9), bots, games=2, jobs=0, log=tmp_path / "log")
    assert (result.pairings[0].losses, result.forfeits) == (2, ())
    assert (tmp_path / "log").read_text().count('"resignation"') == 2


def test_in_the_terminal_an_engine_may_pass_and_resign(tmp_path):
    bot, path = f"gtp:cmd={Fake(tmp_path, 'pass', 'resign').cmd}", tmp_path / "game.sgf"
    players = "--player", "human", "--player", bot
    done = commands.run("play", "go:size=5", *players, "--save", path, typed="C3\nB2\nA1\n")
    assert ") plays pass" in done.stdout
    assert ") resigns." in done.stdout
    assert "RE[B+R]" in path.read_text()


def test_an_engine_that_cannot_keep_to_the_root_moves_is_not_blamed(tmp_path):
    bot, game = GTP(cmd=Fake(tmp_path, "E5", "E5").cmd), Go(9)
    assert bot.search(game, root_moves=["C3"]).move == game.parse_move("C3")
    with pytest.raises(outplay.UnsupportedGameError, match="root_moves"):
        bot.search(game, root_moves=["C3", "C4"])


@needs("gnugo")
def test_gnu_go_is_shown_the_stones_and_the_ko_of_any_position():
    bot, rng, kos = GTP(cmd=GNU_GO), random.Random(1), 0
    bot.search(Go(5))
    link = vars(bot)["_kept"][1]
    for _ in range(8):
        game = Go(5)
        for _ in range(60):
            game.play(rng.choice(list(game.moves())[:-1] or list(game.moves())))
            if game.is_over():
                break
            link._game = None if rng.random() < 0.7 else link._game
            link.show(game.copy())
            for player, colour in enumerate(COLOURS):
                ours = {vertex(p) for p, owner in stones_of(game).items() if owner == player}
                assert set(link.ask(f"list_stones {colour}").split()) == ours
            theirs = set(link.ask(f"all_legal {COLOURS[game.turn]}").split())
            assert set(map(game.format_move, game.moves())) - {"pass"} <= theirs
            if len(game.seen) > 2 and (retake := _retake(game)):
                kos += 1
                assert retake not in theirs
    assert kos


def _retake(game):
    """The point that would bring back the board of two moves ago."""
    empty = (point for point in game.points if game.stone_at(*game.point_of(point)) is None)
    points = [point for point in empty if game.key_after(point, game.turn) == game.seen[-2]]
    return game.format_move(points[0]) if points and not game.passes else None


@needs("gnugo")
def test_gnu_go_keeps_to_the_root_moves():
    game = Go(9)
    result = GTP(cmd=GNU_GO).search(game, root_moves=["C4", "B2"])
    assert game.format_move(result.move) in ("C4", "B2")


@needs("gnugo")
def test_gnu_go_captures_dead_stones_before_it_passes():
    game = Go.from_text("..XO./..XO./..XO./..XO./O.XO. b komi=0.5")
    bot = GTP(cmd=GNU_GO)
    while not game.is_over():
        game = game.after(bot.search(game).move if game.turn == 0 else "pass")
    assert game.stone_at(0, 0) != 1
    assert game.payoff(0) == 1


@pytest.mark.parametrize(
    ("clock", "settings", "left"),
    [((0.9, 5), "1 5 1", "0 1"), ((60, 5), "60 5 1", "55 0"), ((60, 0.25), "60 1 4", "59 0")],
)
def test_an_increment_is_shown_as_overtime(tmp_path, clock, settings, left):
    engine = Fake(tmp_path, "E5")
    GTP(cmd=engine.cmd).search(Go(9), clock=outplay.Clock(*clock))
    assert engine.told("time") == [f"time_settings {settings}", f"time_left black {left}"]
