import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.games.go import Go
from outplay.protocols.gtp.board import vertex
from outplay.protocols.gtp.server import Server
from outplay.protocols.gtp.timer import Timer
from outplay.protocols.program import Program
from tests.arena.support import wait_until
from tests.protocols.support import needs
from tests.support import commands

COLUMNS_C_AND_D = [f"play {c}{row}" for c in ("b C", "w D") for row in range(1, 6)]
WITH_A_DEAD_STONE = ["boardsize 5", "komi 0.5", *COLUMNS_C_AND_D, "play w A1"]

WHOLE, TIME = "a whole number from 0 to 2147483647", "a number from 0 to 2147483647"
BAD_SYNTAX = {
    "boardsize": "it takes SIZE",
    "boardsize x": f"size must be {WHOLE}, but is 'x'",
    "boardsize 1_1": f"size must be {WHOLE}, but is '1_1'",
    "komi nan": "komi must be a number, but is 'nan'",
    "play b": "it takes COLOUR POINT",
    "play x A1": "colour must be black or white, but is 'x'",
    "play b I1": "point must be a point such as D4, or pass, but is 'I1'",
    "final_status_list daed": "there is no status 'daed'. Did you mean 'dead'?",
    "kgs-time_settings byo-yomi 1 1 1": "there is no system 'byo-yomi'. Did you mean 'byoyomi'?",
    "kgs-time_settings absolute": "it takes SECONDS",
    "kgs-time_settings canadian 1 1 1e300": f"stones must be {WHOLE}, but is '1e300'",
    "time_settings -1 0 0": f"main must be {TIME}, but is '-1'",
    "time_settings 1 inf 1": f"period must be {TIME}, but is 'inf'",
    "time_left b 5 4294967296": f"stones must be {WHOLE}, but is '4294967296'",
    "loadsgf a.sgf -1": f"move_number must be {WHOLE}, but is '-1'",
}


class Spy:
    """A random bot that keeps what it is asked."""

    def __init__(self):
        self.games, self.clocks = [], []

    def search(self, game, clock=None, root_moves=None):
        self.games.append(game)
        self.clocks.append(clock)
        return outplay.load_bot("random:seed=1").search(game, root_moves=root_moves)


def script(*lines, bot=None, **options):
    said = []
    Server(bot or Spy(), **options).serve(iter(lines), said.append)
    assert all(each.endswith("\n") and "\n\n" not in each for each in said)
    return [each.strip() for each in said]


def test_framing_and_a_clean_exit():
    done = commands.run("gtp", typed="\n# hi\n7 protocol_version # x\r\n8 nope\n")
    assert (done.stdout, done.stderr, done.returncode) == ("=7 2\n\n?8 unknown command\n\n", "", 0)
    assert script("\t1\tna\x01me ", "2", "quit", "name") == [
        "=1 outplay",
        "?2 unknown command",
        "=",
    ]


def test_every_command_of_the_specification_is_known():
    names = """protocol_version name version known_command list_commands quit boardsize clear_board
    komi fixed_handicap place_free_handicap set_free_handicap play genmove undo time_settings
    time_left final_score final_status_list loadsgf reg_genmove showboard"""
    assert set(names.split()) <= set(script("list_commands")[0].split())
    assert script("known_command undo", "known_command nope") == ["= true", "= false"]


@pytest.mark.parametrize(
    ("command", "error"),
    [
        *[(c, "unacceptable size") for c in ("boardsize 1", "boardsize 25")],
        *[(command, f"syntax error: {cause}") for command, cause in BAD_SYNTAX.items()],
        *[(c, "illegal move") for c in ("play w C3", "play b K9")],
        *[(f"{kind}_handicap 1", "invalid number of stones") for kind in ("fixed", "place_free")],
        *[(c, "board not empty") for c in ("fixed_handicap 2", "set_free_handicap A1 B1")],
        *[(f"set_free_handicap A1 {v}", "bad vertex list") for v in ("", "a1", "pass", "T19")],
        ("loadsgf no-such-file", "cannot load file"),
    ],
)
def test_a_command_that_fails_says_why_and_changes_nothing(command, error):
    *_, before, answer, after = script(
        "boardsize 9", "play B c3", "showboard", command, "showboard"
    )
    assert (answer, after) == (f"? {error}", before)


def test_undo_leaves_no_false_ko():
    lines = ["boardsize 9", "play b A2", "play w A1", "showboard", "play b B1", "undo", "showboard"]
    said = script(*lines, "play b B1", *["undo"] * 4)
    assert said[3] == said[6]
    assert said[7:] == ["=", "=", "=", "=", "? cannot undo"]


def test_undo_goes_back_through_every_position_of_a_long_game():
    moves = [line for colour in "bwbwb" * 8 for line in ("showboard", f"genmove {colour}")]
    back = ["undo", "showboard"] * 40
    said = script("boardsize 5", *moves, *back[:20], *moves[:20], *back)
    assert said[82:101:2] == said[79:60:-2]
    assert said[-1:-80:-2] == said[1:61:2] + said[101:121:2]


def test_superko_is_positional():
    moves = zip("bwbwbwb", ["A1", "B2", "B1", "A2", "A1", "B1", "A1"], strict=True)
    said = script("boardsize 2", *(f"play {colour} {point}" for colour, point in moves))
    assert said == ["="] * 7 + ["? illegal move"]


def test_handicap_as_plain_moves_and_a_komi_that_comes_late_and_outlasts_undo():
    bot = Spy()
    lines = ["boardsize 9", "play b C3", "play b G7", "play b A1", "komi 0.5", "undo", "genmove w"]
    assert all(answer.startswith("=") for answer in script(*lines, bot=bot))
    (expected := Go(9, komi=0.5, handicap=2)).count_handicap(0)  # as in GNU Go, these earn nothing
    assert bot.games[0].to_text() == expected.to_text()


def test_play_goes_on_after_two_passes_and_for_either_colour():
    said = script(
        "boardsize 5", "play b pass", "play w pass", "play w C3", "genmove w", "undo", "undo"
    )
    assert all(answer.startswith("=") for answer in said)


def test_only_genmove_plays_its_move():
    said = script(
        "boardsize 5", "showboard", "reg_genmove b", "showboard", "genmove b", "showboard"
    )
    assert said[1] == said[3] != said[5]
    assert said[2] == said[4]


@needs("gnugo")
def test_fixed_handicaps_are_gnu_gos():
    gnu_go = Program("gnugo --mode gtp")
    for size in range(7, 20):
        for count in range(2, 11):
            theirs = []
            for command in (f"boardsize {size}", f"fixed_handicap {count}"):
                gnu_go.send(command)
                theirs, _ = gnu_go.read(60).split(), gnu_go.read(60)
            ours = script(f"boardsize {size}", f"fixed_handicap {count}")[1].split()
            assert sorted(ours) == sorted(theirs) or ours[0] == theirs[0] == "?"


@pytest.mark.parametrize(
    ("size", "count", "placed"), [(19, 17, 17), (9, 80, 25), (2, 3, 3), (5, 2, 2)]
)
def test_free_handicap_stones_are_placed_and_cannot_be_undone(size, count, placed):
    _, answer, board, undone = script(
        f"boardsize {size}", f"place_free_handicap {count}", "showboard", "undo"
    )
    assert len(set(answer.split()[1:])) == placed
    assert script(f"boardsize {size}", f"set_free_handicap {answer[2:]}", "showboard")[2] == board
    assert undone == "? cannot undo"


def test_loadsgf_gives_the_position_before_a_move_with_its_history(tmp_path):
    (path := tmp_path / "game.sgf").write_text("(;SZ[5]KM[2]AB[aa];W[bb];B[cc];W[dd])")
    whole = script(f"loadsgf {path}", "showboard", "undo", "undo", "showboard")
    assert whole[0] == "= black"
    assert "Komi 2." in whole[1]
    assert script(f"loadsgf {path} 99", "showboard") == whole[:2]
    assert script(f"loadsgf {path} 2", "showboard") == ["= black", whole[-1]]


def test_loadsgf_reads_no_further_than_it_must_and_says_which_game_it_took(tmp_path, caplog):
    (path := tmp_path / "my games 2").write_text("(;SZ[5];B[aa];W[aa])(;SZ[99])")
    said = script(f"loadsgf {path}", f"loadsgf {path} 2", "undo", "undo")
    assert said == ["? cannot load file", "= white", "=", "? cannot undo"]
    assert "the first of 2 games" in caplog.text


def test_a_misspelt_command_gets_the_protocols_answer_and_a_notice(caplog):
    assert script("genmov b") == ["? unknown command"]
    assert "did you mean 'genmove'" in caplog.text


def test_dead_stones_are_listed_and_taken_off_for_the_score():
    lists = [f"final_status_list {status}" for status in ("dead", "alive", "seki")]
    said = script(*WITH_A_DEAD_STONE, "final_score", *lists)
    assert said[-4:] == ["= B+4.5", "= A1", "= C1 C2 C3 C4 C5\nD1 D2 D3 D4 D5", "="]
    assert script("komi 0", "final_score", "komi 1e9", "final_score")[1::2] == ["= 0", "= W+1000"]


def test_stones_that_live_by_seki_are_listed_so():
    rows = ["XX.OO", "XXXOO", "XXXOO", "XXXOO", "XX.OO"]
    stones = [
        f"play {'b' if mark == 'X' else 'w'} {vertex((row, column))}"
        for row, marks in enumerate(rows)
        for column, mark in enumerate(marks)
        if mark != "."
    ]
    said = script("boardsize 5", *stones, "final_status_list seki", "final_status_list alive")
    assert (len(said[-2].split()[1:]), said[-1]) == (len(stones), "=")


def test_it_passes_when_it_has_won_and_resigns_when_it_has_lost():
    bot, board = (
        outplay.UCT(simulations=2000, seed=1),
        ["boardsize 5", "komi 0.5", *COLUMNS_C_AND_D],
    )
    assert script(*board, "play w pass", "genmove b", bot=bot)[-1] == "= pass"
    assert script(*board, "komi -20", "genmove w", bot=bot)[-1] == "= resign"
    assert script(*board, "komi -20", "genmove w", bot=bot, may_resign=False)[-1] != "= resign"


def test_cleanup_goes_on_until_the_dead_stones_are_gone():
    bot = outplay.UCT(simulations=500, seed=1)
    rounds = ["play w pass", "kgs-genmove_cleanup b"] * 4
    said = script(*WITH_A_DEAD_STONE, "komi -20", *rounds, "final_status_list dead", bot=bot)
    assert said[-8] != "= pass"
    assert said[-2:] == ["= pass", "="]


def test_gogui_is_given_a_word_for_each_point():
    bot = outplay.UCT(simulations=200, seed=1)
    menu = script("gogui-analyze_commands")[0].splitlines()
    said = script(*WITH_A_DEAD_STONE, *(line.split("/")[2] for line in menu), bot=bot)
    owners, visits = ([row.split() for row in each[2:].splitlines()] for each in said[-2:])
    assert {len(each) for each in (owners, visits, *owners, *visits)} == {5}
    assert float(owners[4][0]) > 0 > float(owners[4][4])
    assert {visits[4][0], *(word for row in visits for word in row[2:4])} == {'""'}
    assert sum(int(word.strip('"') or 0) for row in visits for word in row) > 100


@pytest.mark.parametrize(
    ("lines", "clock"),
    [
        ([], None),
        (["time_settings 0 1 0"], None),
        (["time_settings 0 0 0"], None),
        (["time_settings 60 0 0", "kgs-time_settings none"], None),
        (["time_settings 60 0 0", "time_left w 5 0"], (60, None, 0)),
        (["time_settings 60 100 25", "time_left b 30 0"], (30, None, 4)),
        (["time_settings 60 100 25", "time_left b 30 7"], (30, 7, 0)),
        (["time_settings 60 100 25", "time_left b 30 7", "clear_board"], (60, None, 4)),
        (["kgs-time_settings canadian 0 100 25"], (100, 25, 0)),
        (["kgs-time_settings byoyomi 60 10 3"], (60, None, 10)),
        (["kgs-time_settings byoyomi 60 10 3", "time_left b 10 3"], (0, None, 10)),
        (["time_left b 40 0"], (40, None, 0)),
    ],
)
def test_time_commands_become_the_bots_clock(lines, clock):
    bot = Spy()
    assert all(a.startswith("=") for a in script("boardsize 5", *lines, "genmove b", bot=bot))
    found = bot.clocks[-1]
    assert (found and (found.seconds, found.moves_to_go, found.byoyomi)) == clock


def test_a_clock_runs_into_overtime_without_being_told():
    timer, shown = Timer(10, 6, 2), []
    for seconds in (7, 4, 4, 1, 1):
        timer.spend(seconds)
        shown.append((timer.clock().seconds, timer.clock().moves_to_go, timer.clock().byoyomi))
    assert shown == [(3, None, 3), (0, None, 5), (6, 2, 0), (0, None, 5), (6, 2, 0)]


def test_pondering_grows_the_tree_that_the_next_move_starts_from():
    class Watched(outplay.UCT):
        def search(self, game, **arguments):
            result = super().search(game, **{"on_progress": reports.append} | arguments)
            results.append(result)
            return result

    def lines():
        yield from ("boardsize 5", "genmove b")
        wait_until(lambda: reports[-1].simulations > 3000)
        yield f"play w {Go(5).format_move(reports[-1].move)}"
        yield "genmove b"

    reports, results, bot = [], [], Watched(simulations=10, reuse=True, seed=1)
    Server(bot, ponders=True).serve(lines(), list)
    _, second = (result for result in results if result.simulations == 10)
    assert sum(candidate.visits for candidate in second.candidates) > 100
    assert (bot.seconds, bot.simulations) == (None, 10)


WORDS = "b w A1 b2 C3 pass 0 2 5 -1 1e400 0.5 dead byoyomi canadian \udcff \u0663 ."


@given(st.randoms())
@settings(max_examples=20)
def test_junk_gets_one_response_for_each_line(caplog, rng):
    caplog.set_level("ERROR", "outplay")  # xdist cannot report a notice that quotes a stray byte
    names = script("list_commands")[0].split()[1:]
    names = [name for name in names if name not in ("quit", "boardsize")]
    words = [*WORDS.split(), "9" * 5000]
    lines = [
        " ".join([rng.choice(names), *rng.choices(words, k=rng.randrange(5))]) for _ in range(40)
    ]
    assert len(script("boardsize 5", *lines)) == 1 + len(lines)


def test_outplay_can_play_a_match_against_itself_over_gtp():
    engine = f"gtp:cmd={sys.executable} -m outplay gtp --ponder --bot uct:simulations=300"
    result = outplay.match("go:size=5,komi=0.5", [engine, "random"], 2, jobs=0, seed=1)
    assert (result.pairings[0].wins, result.forfeits) == (2, ())
