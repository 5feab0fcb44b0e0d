"""Rules that raise, never end or change the position: for every search, and on both paths."""

import gc
import sys
import threading

import pytest

import outplay
from outplay.contract.guards import steadiness
from outplay.runtime import watchdog
from tests.support import commands
from tests.support.misbehaving import SEARCHES, SOUND, game_with, run
from tests.support.sources import module_from

both_paths = pytest.mark.parametrize("mode", ["auto", False])

# For each hook that not every search needs: some that must call it.
CALLERS = {
    "payoff": set(SEARCHES) - {"perft"},
    "evaluate": {"alphabeta", "alphabeta threads", "minimax", "expectimax", "maxn", "level"},
    "move_priority": {"alphabeta", "solve", "expectimax", "uct"},
    "noisy_moves": {"alphabeta", "expectimax", "level"},
    "playout_move": {"uct", "uct threads", "level"},
    "position_key": {"alphabeta", "solve", "expectimax", "maxn"},
    "repetition_key": {"alphabeta", "minimax", "solve", "expectimax", "maxn"},
    "outplay_must_respond": {"alphabeta", "level"},
    "outplay_null_move": {"alphabeta"},
    "outplay_is_quiet": {"alphabeta", "level"},
    "outplay_value_bounds": {"solve", "maxn"},
    "outplay_soonest_win": {"solve"},
    "outplay_safe_moves": {"solve"},
    "outplay_symmetry_key": {"solve"},
    "outplay_move_index": {"uct", "uct threads"},
    "outplay_prior": {"uct", "uct threads"},
}


def searches_that_raise(error, game, mode):
    raised = set()
    for search in SEARCHES:
        try:
            assert run(search, game, mode) in (1, 2, 3) or search == "perft"
        except error:
            raised.add(search)
    return raised


@both_paths
@pytest.mark.parametrize("hook", [signature.partition("(")[0] for signature in SOUND])
def test_an_exception_in_any_hook_reaches_the_caller(hook, mode):
    when = "move == 2" if hook == "outplay_move_index" else "self.left < 9"
    game = game_with(hook, "raise ZeroDivisionError", when)
    assert searches_that_raise(ZeroDivisionError, game, mode) >= CALLERS.get(hook, set(SEARCHES))


@both_paths
@pytest.mark.parametrize(
    ("fault", "error"),
    [
        ("raise KeyboardInterrupt", KeyboardInterrupt),
        ("raise SystemExit", SystemExit),
        ("raise StopIteration", StopIteration),
        ("self.down(0)", RecursionError),
        ("return None", outplay.RulesError),
        ("return range(10**12)", outplay.LimitError),
    ],
)
def test_every_search_reports_a_fault_in_moves(fault, error, mode):
    assert searches_that_raise(error, game_with("moves", fault), mode) == set(SEARCHES)


@both_paths
@pytest.mark.parametrize("result", ["math.nan", "10**400", "'win'"])
@pytest.mark.parametrize("hook", ["payoff", "evaluate"])
def test_every_search_refuses_what_is_no_number(hook, result, mode):
    game = game_with(hook, f"return {result}")
    assert searches_that_raise(outplay.RulesError, game, mode) >= CALLERS[hook]


@both_paths
@pytest.mark.parametrize("hook", ["moves", "evaluate"])
def test_a_hook_that_changes_the_game_is_named(hook, mode, monkeypatch):
    monkeypatch.setattr(steadiness, "SURVEY_SECONDS", 60)
    game = game_with(hook, "self.left -= 1", when="self.left > 1")
    for search in CALLERS.get(hook, SEARCHES):
        with pytest.raises(outplay.RulesError, match=rf"{hook}\(\) changes .*`self.left`"):
            run(search, game, mode)


@both_paths
@pytest.mark.parametrize("hook", ["moves", "evaluate"])
def test_a_hook_may_keep_a_counter(hook, mode):
    game = game_with(hook, "self.count += 1", when="self.left > 1")
    assert outplay.AlphaBeta(depth=13, compile=mode).search(game).move == 1


@both_paths
def test_a_play_that_returns_a_new_position_is_named(mode, monkeypatch):
    monkeypatch.setattr(steadiness, "SURVEY_SECONDS", 60)
    game = game_with("play", "new = self.copy(); new.left -= move; return new", when="True")
    with pytest.raises(outplay.RulesError, match="must change `self` in place"):
        run("alphabeta", game, mode)


@both_paths
def test_no_player_can_join_during_a_game(mode):
    game = game_with("play", "self.num_players = 5; self.turn = 4; self.left -= move; return")
    assert searches_that_raise(outplay.RulesError, game, mode) == set(SEARCHES)


def test_the_hook_that_gave_a_bad_move_is_named():
    with pytest.raises(outplay.RulesError, match=r"noisy_moves\(\) gave \[1\]"):
        run("alphabeta", game_with("noisy_moves", "return [[1]]"), False)
    with pytest.raises(TypeError, match=r"move was None, from playout_move\(\)"):
        run("uct", game_with("playout_move", "return None"), False)


@both_paths
@pytest.mark.parametrize("hook", ["moves", "evaluate"])
def test_an_endless_loop_cannot_outlast_the_time_limit(hook, mode, monkeypatch):
    """Native code stops with a move. Python, which also vets new native code, gets an error."""
    monkeypatch.setattr(watchdog, "PATIENCE_SECONDS", 0.05)
    monkeypatch.setattr(watchdog, "ROUND_SECONDS", 0.01)
    game = game_with(hook, "while self.left < 99: pass", when="self.left < 13")
    with pytest.raises(outplay.RulesError, match=rf"Bad\.{hook}\(\) has not returned.* line \d"):
        outplay.AlphaBeta(seconds=0.3, compile=mode).search(game)


def test_a_slow_call_is_left_alone_while_there_is_time(monkeypatch):
    monkeypatch.setattr(watchdog, "PATIENCE_SECONDS", 0)
    monkeypatch.setattr(watchdog, "ROUND_SECONDS", 0.01)
    looks, look = threading.Semaphore(0), watchdog.Watchdog.look
    monkeypatch.setattr(watchdog.Watchdog, "look", lambda dog: (look(dog), looks.release()))
    game = game_with("evaluate", "for _ in range(3): LOOKS.acquire()", when="self.left == 12")
    sys.modules[type(game).__module__].LOOKS = looks
    assert outplay.Minimax(depth=1, compile=False).search(game).depth == 1


@both_paths
def test_a_position_may_have_as_many_moves_as_the_limit(mode):
    game = module_from("""
        class Wide(outplay.Game):
            def __init__(self): self.chosen, self.turn = -1, 0
            def moves(self): return range(100_000 if self.chosen < 0 else 0)
            def play(self, move): self.chosen = move
            def payoff(self, player): return 1 if (self.chosen == 99_998) == (player == 0) else -1
    """).Wide()
    assert outplay.AlphaBeta(depth=1, compile=mode).search(game).move == 99_998


def test_the_deepest_search_fits_where_threads_get_a_small_stack():
    program = """if True:
        import threading, outplay
        class Line(outplay.Game):
            def __init__(self): self.steps, self.turn = 0, 0
            def moves(self): return [1]
            def play(self, move): self.steps += 1
            def payoff(self, player): return 0
        threading.stack_size(2**17)
        print(outplay.AlphaBeta(depth=2000, compile=True).search(Line()).depth)
    """
    assert commands.run(python=("-c", program)).stdout == "2000\n"


@pytest.mark.parametrize(
    ("module", "make", "adapter"),
    [
        ("chess", lambda chess: chess.Board(), "from_python_chess"),
        ("easyAI.games", lambda games: games.Nim([None, None]), "from_easyai"),
        ("pyspiel", lambda spiel: spiel.load_game("nim").new_initial_state(), "from_openspiel"),
    ],
)
def test_another_librarys_game_is_pointed_to_its_adapter(module, make, adapter):
    with pytest.raises(outplay.RulesError, match=rf"{adapter}\(game\), from outplay\.adapters"):
        outplay.best_move(make(pytest.importorskip(module)))


def test_no_collection_starts_while_the_watchdog_reads_a_stack():
    def note(phase, _):
        caller = sys._getframe(1)
        if caller.f_code is watchdog.frames_of.__code__:
            collections.append(caller.f_locals.get("frame"))

    def dive(depth):
        return dive(depth - 1) if depth else watchdog.frames_of(threading.get_ident(), base)

    collections, base, thresholds = [], id(sys._getframe()), gc.get_threshold()
    gc.callbacks.append(note)
    gc.set_threshold(1)
    try:
        frames = dive(50)
    finally:
        gc.set_threshold(*thresholds)
        gc.callbacks.remove(note)
    assert [frame.f_code.co_name for frame in frames] == ["dive"] * 51 + ["frames_of"]
    assert all(frame is None or id(frame) == base for frame in collections)
    assert gc.isenabled()
