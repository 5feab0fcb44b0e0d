"""Harnesses for files: games, openings, match logs and calibrations."""

import json

import outplay
from outplay.arena.logs import replaying
from outplay.arena.openings import position_after, read_openings
from outplay.bots.built_in.calibration import read_calibration
from outplay.bots.built_in.levels import STRENGTHS
from outplay.contract.hidden.deals import Dealing
from outplay.formats import epd as epd_format
from outplay.formats import files
from outplay.loading.files import choice_in, load_file
from tools.fuzz.targets import as_file, refusable, target

CASTLING = "r3k2r/8/8/8/8/8/8/R3K2R w KQkq -"


def _read_and_write(data: bytes, game: str, suffix: str, written_as: str = "") -> None:
    """Whatever is read can be written, and then reads the same."""
    saved = None
    with refusable():
        saved = load_file(game, choice_in(as_file(data, f"input.{suffix}")))
    if saved is not None:
        name = f"output.{written_as or suffix}"
        path = as_file(files.written(name, saved.start, [saved]).encode(), name)
        again = load_file(game, choice_in(path))
        assert again.texts == saved.texts
        assert str(again.position()) == str(saved.position())
        assert again.heading.points == saved.heading.points


@target(
    '[White "A \\"B\\""]\n[Result "1-0"]\n\n1. e4 $1 {c} (1. d4) e5!? ; d\n2. -- Nf6 1-0\n1. d4 *',
    f'[FEN "{CASTLING}"] [Event \u201ca\u201d]\n% x\n1. 0\u20130 O-O-O \u00bd-\u00bd',
    words='[FEN [Variant [SetUp 1/2-1/2 Z0 e.p. ... "]',
)
def pgn(data: bytes) -> None:
    _read_and_write(data, "chess", "pgn")


@target(
    '[GameType "21"] [Black "A"]\n1. 11-15* 22 - 18 {c} 2. 15:22 (2. 9-14) 2518 0-2',
    '/FEN "W:W27,K10:B23,14"/ 1... 27x18 18x9 % c\n*',
    words="[FEN 2-0 1-1 0-0 1/2-1/2",
)
def pdn(data: bytes) -> None:
    _read_and_write(data, "checkers", "pdn")


@target(
    "(;GM[1]CA[UTF-8]SZ[5]KM[0,5]PB[a\\]]RE[B+R]DT[2004-07]AW[aa:ab];B[cc](;W[];AE[aa]PL[W])(;W[dd]))",
    "(;SZ[7]HA[2];W[dd];B[tt])(;SZ[2])",
    "(;CA[Shift_JIS]SZ[3]PW[\u8868];B[bb])".encode("shift_jis"),
    words="AB[ AW[ AE[ PL[ HA[ KM[ RE[ CA[ SZ[ ;B[ ;W[ BW[",
)
def sgf(data: bytes) -> None:
    _read_and_write(data, "go", "sgf")


@target(f'# c\n{CASTLING} bm O-O; id "a;\\"b"; hmvc 3; fmvn 9;\n\n{CASTLING} 1 2 ;D1 26\n')
def epd(data: bytes) -> None:
    with refusable():
        epd_format.read(as_file(data, "input.epd"))
    _read_and_write(data, "chess", "epd", written_as="pgn")


def _saved(**game: object) -> str:
    return json.dumps({"format": "outplay.games", "version": 1, "games": [game]})


@target(
    _saved(game="go:size=3,komi=1", moves=["B2", "pass"], players=["a", "b"], points=[1, 0]),
    _saved(game="go", position=".X/.. w", moves=[], ending="time", reason="r", tags={"a": "b"}),
    words='null true "start": [] {}',
)
def saved_games(data: bytes) -> None:
    _read_and_write(data, "go", "json")


@target('# c\n1. 4 4 2. 3 # d\n"1, 2",,\n\n......./......./......./......./......./...X...\n')
def openings(data: bytes) -> None:
    start, book = outplay.load_game("connect4"), None
    with refusable():
        book = read_openings(as_file(data, "openings.txt"), Dealing(start), 1, seed=1)
    if book is not None:
        assert not position_after(start, book.get(0)).is_over()


_SETTINGS = {"game": "TicTacToe", "start": ".../.../...", "total": 2, "seed": 1}
_HEADER = {"format": "outplay.match", "version": 1}
_LOG = [
    _HEADER | {"settings": _SETTINGS | {"bots": [{"name": "a"}, {"name": "b"}]}},
    {"game": 1, "round": 1, "seats": [0, 1], "position": "XX./OO./...", "opening": []}
    | {"moves": ["c3"], "ending": "rules", "points": [1, 0], "payoffs": [1, -1]},
    {"game": 2, "round": 1, "seats": [1, 0], "opening": ["a1"], "moves": [], "ending": "forfeit"}
    | {"points": [1, 0], "forfeit": {"seat": 1, "reason": "r"}},
]


@target("".join(f"{json.dumps(line)}\n" for line in _LOG), words="null true NaN Infinity [] {}")
def logs(data: bytes) -> None:
    start = outplay.load_game("tictactoe")
    with refusable():
        reader = replaying.open_log(as_file(data, "log.jsonl"), start)
        for record in reader.records():
            replaying.positions_of(record, Dealing(start))
        assert reader.whole_bytes <= len(data) + 3  # a torn character counts as a whole one


@target(
    json.dumps({"format": "outplay.levels", "version": 1, "game": "Nim", "strengths": STRENGTHS}),
    words="null true NaN Infinity [] {}",
)
def calibrations(data: bytes) -> None:
    with refusable():
        strengths = read_calibration(as_file(data, "levels.json")).strengths
        assert all(0 <= strengths[level] <= 1 for level in STRENGTHS)
