import queue
import sys
import threading

import chess
import chess.engine
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from outplay.compiler.driver import building
from outplay.native.entry import Entry
from outplay.protocols.uci.position import Position
from outplay.protocols.uci.request import read_request
from outplay.protocols.uci.server import Server
from outplay.protocols.uci.settings import ELO, strength_for
from tests.support import commands

MATE_IN_ONE = "k7/8/1K6/8/8/8/8/7R w - -"
MATE_IN_TWO = "k7/8/2K5/8/8/8/8/7R w - -"
SHUFFLE = "g1f3 g8f6 f3g1 f6g8"


class Interface:
    """A server on a thread, and what it has said."""

    def __init__(self):
        self._input, self._output = queue.SimpleQueue(), queue.SimpleQueue()
        lines = iter(self._input.get, None)
        self._thread = threading.Thread(target=Server(self._output.put).serve, args=(lines,))
        self._thread.start()

    def send(self, *lines, until="bestmove"):
        for line in lines:
            self._input.put(line)
        said = [self._output.get(timeout=120)]
        while not said[-1].startswith(until):
            said.append(self._output.get(timeout=200))
        return said

    def close(self):
        self._input.put("quit")
        self._thread.join()
        return [self._output.get() for _ in range(self._output.qsize())]


@pytest.fixture
def gui():
    interface = Interface()
    yield interface
    assert not moves_in(interface.close())


def script(*lines):
    said = []
    Server(said.append).serve(lines)
    return said


def moves_in(said):
    return [line.split()[1] for line in said if line.startswith("bestmove")]


def last_info(said, key):
    words = [line for line in said if " pv " in line][-1].split()
    return words[words.index(key) + 1]


def test_uci_is_answered_before_anything_slow_is_imported():
    program = """
import atexit, sys
atexit.register(lambda: print({"numpy", "llvmlite", "outplay.games.chess"} & set(sys.modules)))
from outplay.cli.app import main
main()
"""
    done = commands.run("uci", python=("-c", program), typed="\ufeffuci\r\nstop\nquit\nuci\n")
    assert done.stdout.endswith("uciok\nset()\n")
    assert done.stdout.count("id name outplay") == 1


def noting(calls, function):
    return lambda *arguments: calls.append(arguments) or function(*arguments)


def test_nothing_compiles_after_readyok(gui, monkeypatch):
    gui.send("isready", until="readyok")
    compiled = []
    for home, name in ((building, "build"), (Entry, "__init__")):
        monkeypatch.setattr(home, name, noting(compiled, getattr(home, name)))
    positions = [
        f"startpos moves {f'{SHUFFLE} ' * 200}",
        "fen 8/P6k/8/8/8/8/8/K7 b - - 150 999999",
        "fen R6R/3Q4/1Q4Q1/4Q3/2Q4Q/Q4Q2/pp1Q4/kBNN1KB1 w - - 0 1",
        "fen 4k3/8/8/3Pp3/8/8/8/4K3 w - e6",
        "fen k7/8/8/8/8/8/8/K7 w - -",
    ]
    for option in (
        "Hash value 1",
        "MultiPV value 3",
        "Threads value 2",
        "UCI_LimitStrength value 1",
    ):
        for position in positions:
            for go in ("go depth 3", "go mate 1", "go wtime 50 btime 50"):
                said = gui.send(f"setoption name {option}", f"position {position}", go)
                assert not [line for line in said if "string" in line]
    assert not compiled


def test_a_finished_game_gets_the_null_move():
    said = script("position fen k6R/8/1K6/8/8/8/8/8 b - -", "go depth 1")
    assert said == ["info depth 0 score mate 0", "bestmove 0000"]
    said = script("position fen k7/2Q5/1K6/8/8/8/8/8 b - -", "go depth 1")
    assert said == ["info depth 0 score cp 0", "bestmove 0000"]


def test_it_listens_while_it_searches(gui):
    assert not moves_in(gui.send("go infinite", "isready", until="readyok"))
    assert len(moves_in(gui.send("stop", "stop"))) == 1


@pytest.mark.parametrize(
    ("go", "end"), [("ponder", "ponderhit"), ("ponder", "stop"), ("infinite", "stop")]
)
def test_a_search_that_has_ended_by_itself_waits_to_be_asked(gui, go, end):
    gui.send(f"position fen {MATE_IN_ONE}", f"go {go} wtime 1", until="info depth 1")
    for _ in range(50):
        assert not moves_in(gui.send("isready", until="readyok"))
    assert moves_in(gui.send(end)) == ["h1h8"]


def test_the_clock_does_not_run_until_ponderhit(gui):
    assert not moves_in(gui.send("go ponder wtime 0 btime 0", until="info depth 5"))
    assert moves_in(gui.send("ponderhit"))


def test_a_fen_may_have_four_fields():
    said = script("position fen 4k3/8/8/3Pp3/8/8/8/4K3 w - e6", "go depth 2 searchmoves d5e6")
    assert moves_in(said) == ["d5e6"]


def test_the_fifty_move_rule_does_not_hide_a_mate():
    said = script(f"position fen {MATE_IN_ONE} 99 80", "go depth 2")
    assert (moves_in(said), last_info(said, "mate")) == (["h1h8"], "1")


@pytest.mark.parametrize(
    ("position", "reason"),
    [
        ("fen k7/8/1K6/8/8/8/8/R7 w - - 0 1", "Black is in check"),
        ("startpos moves e2e4 e2e4", "Move 2"),
        ("startpos e2e4", "The word moves"),
        pytest.param(f"startpos moves {'0000 ' * 20_001}", "20,000 moves", id="long"),
        ("fen", "4 to 6 fields"),
        ("", "Write: position"),
    ],
)
def test_an_impossible_position_is_refused_and_never_searched(position, reason):
    said = script(
        f"position {position}", "isready", "go depth 1", "position startpos", "go depth 1"
    )
    assert reason in said[0]
    assert said[1] == "readyok"
    assert [move == "0000" for move in moves_in(said)] == [True, False]


def test_moves_may_follow_a_fen():
    position = Position()
    position.set("fen 8/P6k/8/8/8/8/8/K7 w - - 0 1 moves a7a8n h7g6".split())  # noqa: SIM905
    assert len(list(position.game.moves())) == 5


@given(st.randoms())
@settings(max_examples=10)
def test_each_position_command_stands_alone(rng):
    position, board = Position(), chess.Board()
    for _ in range(40):
        if board.move_stack and (rng.random() < 0.3 or board.is_game_over()):
            board.pop()
        else:
            board.push(rng.choice(list(board.legal_moves)))
        position.set(["startpos", "moves", *map(str, board.move_stack)])
        assert position.game.to_text() == board.fen()


@pytest.mark.parametrize(
    "position",
    [
        f"startpos moves {SHUFFLE} {SHUFFLE}",
        f"fen {MATE_IN_TWO} 120 99",
        "fen k7/8/8/8/8/8/8/K7 w - -",
    ],
)
def test_a_draw_that_has_not_been_claimed_still_gets_a_move(position):
    assert moves_in(script(f"position {position}", "go depth 3")) != ["0000"]


def test_mates_are_counted_in_moves_with_the_table_kept():
    lines = [f"position fen {MATE_IN_TWO} moves {moves}" for moves in ("", "c6b6", "c6b6 a8b8")]
    said = script(*(line for position in lines for line in (position, "go depth 6")))
    ends = [at for at, line in enumerate(said) if line.startswith("bestmove")]
    assert [last_info(said[:end], "mate") for end in ends] == ["2", "-1", "1"]


def test_the_table_is_kept_until_a_new_game(gui):
    def nodes(*before):
        return int(last_info(gui.send(*before, "go depth 5"), "nodes"))

    first = nodes()
    assert nodes() < first / 2
    assert nodes("ucinewgame") == nodes("setoption name clear hash") == first


def test_each_limit_ends_a_search():
    assert last_info(script("go depth 4"), "depth") == "4"
    assert 5000 <= int(last_info(script("go nodes 5000"), "nodes")) < 10_000
    assert int(last_info(script("go movetime 30"), "time")) >= 30
    assert last_info(script(f"position fen {MATE_IN_TWO}", "go mate 2"), "mate") == "2"
    assert last_info(script(f"position fen {MATE_IN_TWO}", "go mate 1"), "score") == "cp"
    assert moves_in(script("position startpos moves e2e4", "go wtime 99999999 btime 10"))
    assert moves_in(script("go searchmoves a2a3 h2h9 depth 2")) == ["a2a3"]


def test_with_no_time_at_all_it_still_looks_before_it_moves(monkeypatch):
    monkeypatch.setattr("outplay.protocols.uci.search.FIRST_LOOK_SECONDS", 60)
    for go in ("go wtime -5 btime 0", "go movetime 0", "go infinite"):
        assert moves_in(script(f"position fen {MATE_IN_ONE}", go)) == ["h1h8"]


@pytest.mark.parametrize(
    ("words", "complaint", "field", "taken"),
    [
        ("movetime nan", "movetime must be a number from 0 to", "movetime", 0),
        ("depth -3", "but is '-3'. It is taken to be 1.", "depth", 1),
        ("depth", "but is ''", "depth", 1),
        ("nodes inf", "but is 'inf'", "nodes", 10**12),
        ("dpeth 3", "Did you mean 'depth'", "depth", None),
        ("nodes 1.5e3 wtime -5 movestogo 0 searchmoves e2e4", "", "nodes", 1500),
    ],
)
def test_a_bad_limit_is_explained(words, complaint, field, taken):
    said = []
    assert getattr(read_request(words.split(), 0, said.append), field) == taken
    assert [complaint in line for line in said] == [True] * bool(complaint)


def test_a_misspelt_command_suggests_the_right_one():
    assert script("isredy") == ["info string Unknown command 'isredy'. Did you mean 'isready'?"]


def test_a_bad_option_is_explained_and_changes_nothing():
    said = script("setoption name Hsah value 1", "setoption name Hash value 0", "setoption", "hi")
    assert "Did you mean 'Hash'" in said[0]
    assert "from 1 to" in said[1]
    assert [line.startswith("info string") for line in said] == [True] * 4


WORDS = "go position startpos fen moves e2e4 0000 depth nodes mate movetime wtime winc movestogo"
WORDS += " searchmoves ponder infinite setoption name value Hash MultiPV UCI_Elo stop ponderhit"
WORDS += f" ucinewgame 1 0 -1 1.5 nan {'9' * 25} {'9' * 5000} \0 \udcff \u0663"


@given(st.lists(st.lists(st.sampled_from(WORDS.split()), max_size=7), max_size=6))
@settings(max_examples=60)
def test_junk_never_costs_a_readyok_or_a_bestmove(lines):
    searches = [line for line in lines if line[:1] == ["go"]]
    others = [line for line in lines if "go" not in line]
    said = script(*map(" ".join, others + searches), "stop", "joho isready")
    assert said.count("readyok") == 1
    assert len(moves_in(said)) == len(searches)
    assert not [line for line in said if "Error in go" in line]


def test_more_elo_is_never_less_strength():
    strengths = list(map(strength_for, range(ELO.least, ELO.most + 1)))
    assert strengths == sorted(strengths)
    assert (strengths[0], strengths[-1]) == (0, 1)


def test_python_chess_can_play_ponder_and_analyse():
    script("isready")  # an empty cache is filled outside python-chess's patience
    with chess.engine.SimpleEngine.popen_uci(
        [sys.executable, "-m", "outplay", "uci"], timeout=200
    ) as engine:
        board = chess.Board()
        engine.configure({"Hash": 8, "Threads": 2, "Move Overhead": 20})
        clock = chess.engine.Limit(white_clock=0.5, black_clock=0.5, white_inc=0.01, black_inc=0.01)
        for ply in range(12):
            # python-chess keeps the board, and would take our own moves on it for a ponder hit.
            played = engine.play(board.copy(), clock, ponder=True)
            board.push(played.move)
            is_hit = ply % 2 and played.ponder
            board.push(
                played.ponder if is_hit else next(iter(board.legal_moves), chess.Move.null())
            )
            if board.is_game_over() or not board.is_valid():
                break
        lines = engine.analyse(chess.Board(), chess.engine.Limit(depth=4), multipv=3)
        assert len({line["pv"][0] for line in lines}) == 3
        scores = [line["score"].white() for line in lines]
        assert scores == sorted(scores, reverse=True)
        found = engine.analyse(chess.Board(MATE_IN_TWO), chess.engine.Limit(mate=2))
        assert found["score"].white() == chess.engine.Mate(2)
        engine.configure({"UCI_LimitStrength": True, "UCI_Elo": ELO.least})
        assert (
            engine.play(chess.Board(MATE_IN_ONE), chess.engine.Limit(time=60)).move.uci() == "h1h8"
        )
        engine.quit()
        assert engine.returncode.result(60) == 0


@pytest.mark.parametrize(
    ("go", "time"),
    [("btime 2000", 2), ("winc 500", 0.5), ("movestogo 9", 1), ("btime 5 depth 3", None)],
)
def test_a_go_that_lacks_the_movers_clock_still_ends(go, time):
    request = read_request(go.split(), 0, lambda complaint: None)
    assert (request.time, request.is_endless) == (time, False)
