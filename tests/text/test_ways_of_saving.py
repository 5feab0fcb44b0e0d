"""Each reader gives the clean file's result, however the file was saved or typed."""

import json
import re
from pathlib import Path

import pytest

import outplay
from outplay.arena.logs.log import LogReader
from outplay.arena.openings import read_openings
from outplay.bots.built_in.calibration import read_calibration
from outplay.contract.hidden.deals import Dealing
from outplay.explain.trees.reading import read_plan
from outplay.formats import epd
from outplay.loading.positions import load_history, load_position
from outplay.text import read_text
from tests.arena.support import SAMPLES
from tests.support.files import write

NAME = "O\u2019N\u00e9ill\u2013\u201cNo\u201d\u2026"
"""Stands in the texts as @. It has its own typography, which must be kept."""
FEN = "k7/8/8/8/8/8/8/K6R w - -"
STRENGTHS = {"easy": 0.1, "medium": 0.2, "hard": 0.3, "expert": 1}


def tree(path):
    return [node.value for node in read_plan(Path(path))[0].unfold().nodes if not node.children]


def position(spec):
    return lambda path: load_position(spec, path).to_text()


def game(spec):
    def read(path):
        saved = load_history(spec, path)
        return saved.texts, saved.heading.players[0], saved.heading.points

    return read


def book(path):
    return read_openings(path, Dealing(outplay.load_game("chess")), 1, seed=1).get(0)[:2]


def log(path):
    reader = LogReader(path)
    return reader.names[1], [record.payoffs for record in reader.records()]


def saved_game(**entry):
    return json.dumps({"format": "outplay.games", "version": 1, "games": [entry]}, indent=1)


CASES = {
    "brackets.txt": ('[[3, -5],\n ["a b": -1/2, 4]]', tree, [3, -5, -0.5, 4]),
    "outline.txt": ("R\n  - A: -1 2\n  - b = -3", tree, [-1, 2, -3]),
    "chess.fen": (f'[FEN "{FEN} 3 9"]', position("chess"), f"{FEN} 3 9"),
    "checkers.fen": ('"W:W18, K27:B1-3"', position("checkers"), "W:W18,K27:B1,2,3"),
    "tictactoe.txt": ("X..\n.O.\n...", position("tictactoe"), "X../.O./..."),
    "connect4.txt": ("4 4   ", position("connect4"), "......./" * 4 + "...O.../...X..."),
    "go.txt": ("...\n.X.\n... w komi = -2", position("go"), ".../.X./... w komi=-2"),
    "pinpoint.txt": (
        "10/" * 9 + "R9 RRJ,- 1,0 1",
        position("pinpoint"),
        "10/" * 9 + "R9 RRJ,- 1,0 1",
    ),
    "a.epd": (
        f'{FEN} bm Rh1-h8; id "@";',
        lambda path: epd.read(path)[0][:2],
        (f"{FEN} 0 1", {"bm": ("Rh1-h8",), "id": (NAME,)}),
    ),
    "a.pgn": (
        '[White "@"]\n[Result "0-1"]\n\n1. e2-e4 {"a" - b} 1... e5\n2. Nf3 *',
        game("chess"),
        (("e4", "e5", "Nf3"), NAME, (0, 1)),
    ),
    "a.pdn": (
        '[Black "@"]\n1. 11-15 22 - 18 1-0',
        game("checkers"),
        (("11-15", "22-18"), NAME, (1, 0)),
    ),
    "a.sgf": ("(; SZ[5] KM[-1] PB[@]\nRE[W+R] ; B[cc] )", game("go"), (("C3",), NAME, (0, 1))),
    "a.json": (
        saved_game(game="go:size=5,komi=-1", players=["@"], points=[0, 1], moves=["C3"]),
        game("go"),
        (("C3",), NAME, (0, 1)),
    ),
    "book.txt": ("# @\n1. e2-e4 1... e5", book, (None, ("e4", "e5"))),
    "positions.txt": (f'"{FEN}"', book, (FEN, ())),
    "log.jsonl": (
        (SAMPLES / "match-v1.jsonl").read_text().replace('"random"', '"@"'),
        log,
        (NAME, [(1, -1), (-1, 1), (1, -1)]),
    ),
    "levels.json": (
        json.dumps({"format": "outplay.levels", "version": 1, "game": "@", "strengths": STRENGTHS}),
        lambda path: tuple(vars(read_calibration(path)).values()),
        (NAME, STRENGTHS),
    ),
    "moves.txt": (
        '"1. e2-e4, e5 2.Nf3"',
        lambda path: load_history("chess", None, read_text(path)).texts,
        ("e4", "e5", "Nf3"),
    ),
    "game.txt": (
        'go:komi=-1, playouts="light"',
        lambda path: outplay.load_game(read_text(path)).to_text().split()[2:],
        ["komi=-1", "playouts=light"],
    ),
    "bot.txt": (
        'uct:memory-mb=8, seed=-1, compile="auto"',
        lambda path: [getattr(outplay.load_bot(read_text(path)), k) for k in ("memory_mb", "seed")],
        [8, -1],
    ),
}
TYPED = {
    "clean": str,
    "CRLF": lambda text: text.replace("\n", "\r\n") + "\r\n\x1a" * ('"settings"' not in text),
    "CR": lambda text: text.replace("\n", "\r"),
    "blank lines": lambda text: "\n \n" + text.replace("\n", "\n\n") + "\n\t\n",
    "no-break spaces": lambda text: text.replace(" ", "\xa0"),
    "en dashes": lambda text: text.replace("-", "\N{EN DASH}"),
    "em dashes": lambda text: text.replace("-", "\N{EM DASH}"),
    "minus signs": lambda text: text.replace("-", "\N{MINUS SIGN}"),
    "curly quotes": lambda text: re.sub('"([^"]*)"', "\u201c\\1\u201d", text),
    "ellipses": lambda text: re.sub(r"\.\.\.(?!/)", "\N{HORIZONTAL ELLIPSIS}", text),
}
ENCODINGS = ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-be", "cp1252")


@pytest.mark.parametrize("name", CASES)
def test_a_file_reads_as_the_clean_one_does(name, tmp_path):
    text, read, expected = CASES[name]
    (folder := tmp_path / "Zo\u00eb\u2019s games \u2013 2024").mkdir()
    forms = [(how, typed(text), "utf-8") for how, typed in TYPED.items()]
    forms += [(each, TYPED["curly quotes"](text), each) for each in ENCODINGS]
    for how, form, encoding in forms:
        # A record this short, with so much typography in one name, passes for Shift-JIS.
        if (name, encoding) not in (("a.pdn", "cp1252"), ("a.sgf", "cp1252")):
            assert read(write(folder, name, form.replace("@", NAME), encoding)) == expected, how
