"""What holds for an engine of either protocol."""

import copy
import signal
import threading

import pytest

import outplay
from outplay.protocols.gtp.client import GTP
from outplay.protocols.uci.client import UCI
from tests.arena.support import wait_until
from tests.protocols.support import Fake
from tests.support import commands

both = pytest.mark.parametrize(
    ("kind", "game", "legal", "illegal"),
    [(UCI, "chess", "e2e4", "e2e5"), (GTP, "go:size=9", "E5", "T19")],
    ids=["uci", "gtp"],
)


@both
def test_the_engine_ends_with_its_bot(kind, game, legal, illegal, tmp_path):
    engine, game = Fake(tmp_path, legal, legal), outplay.load_game(game)
    bot = kind(cmd=engine.cmd)
    assert bot.search(game).move == bot.search(game).move == game.parse_move(legal)
    assert len(engine.told("pid")) == 1
    assert engine.is_running()
    twin = copy.deepcopy(bot)
    del bot
    assert not engine.is_running()
    twin.search(game)
    twin.close()
    assert not engine.is_running()


@both
@pytest.mark.parametrize("fault", ["crash", "hang", "illegal"])
def test_a_fault_is_named_and_ends_the_engine(kind, game, legal, illegal, fault, tmp_path):
    engine = Fake(tmp_path, illegal if fault == "illegal" else fault)
    messages = {
        "crash": r"ended \(exit status 1\), having said 'out of cheese'",
        "hang": "gave no move|did not answer",
        "illegal": "which is not legal",
    }
    bot = kind(cmd=engine.cmd, seconds=0.01, timeout=1.5 if fault == "hang" else 60)
    with pytest.raises(outplay.EngineError, match=messages[fault]):
        bot.search(outplay.load_game(game))
    assert not engine.is_running()


@both
def test_a_fault_in_a_match_is_a_forfeit(kind, game, legal, illegal, tmp_path):
    engine = Fake(tmp_path, "crash")
    result = outplay.match(game, [kind(cmd=engine.cmd), "random"], games=2, jobs=2, openings=0)
    assert ["out of cheese" in each.reason for each in result.forfeits] == [True, True]
    assert not engine.is_running()


@both
def test_a_program_that_speaks_neither_protocol_is_given_up(kind, game, legal, illegal):
    for program in ("yes", "sleep 600"):
        with pytest.raises(outplay.EngineError, match="did not answer"):
            kind(cmd=program, timeout=0.05).search(outplay.load_game(game))


def test_a_silent_engine_is_given_up_even_without_a_time_limit(tmp_path):
    bot = UCI(cmd=Fake(tmp_path, "hang").cmd, depth=5, timeout=1.5)
    with pytest.raises(outplay.EngineError):
        bot.search(outplay.load_game("chess"))


def test_stop_ends_a_go_engine_that_cannot_be_hurried(tmp_path):
    engine, stop, game = Fake(tmp_path, "hang"), threading.Event(), outplay.load_game("go:size=9")
    stop.set()
    assert GTP(cmd=engine.cmd).search(game, stop=stop).move == game.parse_move("pass")
    assert not engine.is_running()


@pytest.mark.parametrize("command", [("best", "chess", "--bot"), ("match", "chess", "random")])
def test_ctrl_c_leaves_no_engine_behind(command, tmp_path):
    engine = Fake(tmp_path, "hang")
    process = commands.start(*command, f"uci:cmd={engine.cmd},depth=5")
    wait_until(lambda: engine.told("go"))
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in commands.finish(process).stderr
    wait_until(lambda: not engine.is_running(), seconds=30)


def test_the_command_never_meets_a_shell(tmp_path):
    engine, marker = Fake(tmp_path, "e2e4"), tmp_path / "marker"
    UCI(cmd=f"{engine.cmd} ; touch {marker} $(touch {marker})").search(outplay.load_game("chess"))
    assert not marker.exists()


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("uci", "needs the option 'cmd'"),
        ("uci:cmd=no-such-engine", "no program 'no-such-engine' on PATH or in /usr/games"),
        ("gtp:cmd=./missing --mode gtp", "missing does not exist"),
        (f"gtp:cmd={__file__}", "is no program"),
        ("gtp:cmd=gnugo 'open", "a quote is open"),
        ("gtp:cmd=7", "cmd must be a program"),
        ("gtp:cmd=true,level=3", "no option 'level'"),
    ],
)
def test_a_bad_engine_is_refused_when_it_is_loaded(spec, message):
    with pytest.raises(outplay.InputError, match=message):
        outplay.load_bot(spec)


@both
def test_another_game_is_refused(kind, game, legal, illegal):
    with pytest.raises(outplay.UnsupportedGameError, match=r"plays only \w+, not TicTacToe"):
        kind(cmd="true").search(outplay.load_game("tictactoe"))
