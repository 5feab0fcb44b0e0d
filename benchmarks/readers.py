"""That each reader is linear in time and memory, and refuses quickly what is past its limit.

Times are CPU time, so a busy machine changes them little.
"""

import argparse
import contextlib
import io
import json
import logging
import math
import random
import tempfile
import time
import tracemalloc
from pathlib import Path

import outplay
from benchmarks.measuring import heading, read_command, row
from outplay.arena.logs.log import LogReader
from outplay.arena.openings import read_openings
from outplay.contract.hidden.deals import Dealing
from outplay.explain.trees.reading import read_plan
from outplay.formats import epd, pdn, pgn, sgf
from outplay.loading.options import parse_options
from outplay.loading.positions import load_history
from outplay.protocols.gtp.server import Server as GtpServer
from outplay.protocols.lines import read_lines
from outplay.protocols.uci.position import Position

GROWTH = 10
MOST_RATIO = 2 * GROWTH
"""Quadratic work would give a hundred."""
SHUFFLE = "g1f3 g8f6 f3g1 f6g8 "
FEN = "k7/8/8/8/8/8/8/K6R w - -"
SAVED = '{"format": "outplay.games", "version": 1, "games": [{"game": "chess", "moves": %s}]}'
LOG = Path(__file__).parent.parent / "tests" / "arena" / "samples" / "match-v1.jsonl"


def go_moves(count):
    """Each with its colour and its point. Play goes on after two passes."""
    game, rng = outplay.load_game("go"), random.Random(1)
    for _ in range(count):
        game.give_turn(game.turn)
        move = game.playout_move(rng)
        yield "BW"[game.turn], game.point_of(move), game.format_move(move)
        game.play(move)


def chess_moves(count):
    """Knights go to and fro, and a pawn moves about as often as the fifty-move rule asks."""
    steps = [(file, rank) for rank in (2, 3) for file in "abcdegh"]
    pawns = (
        f"{file}{rank}{file}{rank + 1} {file}{9 - rank}{file}{8 - rank} " for file, rank in steps
    )
    return "".join(SHUFFLE * 36 + pair for pair in pawns).split()[:count]


def sgf_game(count):
    def node(colour, point, _):
        return f";{colour}[{chr(97 + point[1]) + chr(115 - point[0]) if point else ''}]"

    return f"(;{''.join(node(*move) for move in go_moves(count))})"


def gtp_script(count):
    moves = "".join(f"play {colour} {text}\n" for colour, _, text in go_moves(count))
    return moves + "undo\n" * count


def match_log(count):
    header, game, *_ = LOG.read_text().splitlines(keepends=True)
    return header + game * count


def saved_game(count):
    return SAVED % json.dumps(chess_moves(count))


def option_list(path):
    parse_options(path.read_text())


def tree(path):
    read_plan(path)[0].unfold()


def chess_game(path):
    load_history("chess", str(path))


def book(path):
    read_openings(path, Dealing(outplay.load_game("connect4")), 1, seed=1)


def log(path):
    for _ in LogReader(path).records():
        pass


def gtp(path):
    GtpServer(None).serve(read_lines(io.BytesIO(path.read_bytes())), len)


def uci(path):
    Position().set(["startpos", "moves", *path.read_text().split()])


def move_list(path):
    load_history("go", None, path.read_text())


def go_words(count):
    words = [text for _, _, text in go_moves(count)]
    return " ".join(words[: words.index("pass")] if "pass" in words else words)


# What is read, the usual size, its text at any size, the file's suffix, and the reader.
SIZED = [
    ("leaves in brackets", 1000, lambda n: f"[{'[1, -2], ' * (n // 2)}]", "txt", tree),
    ("lines of an outline", 1000, lambda n: "R\n" + "  A\n    x = 1\n" * (n // 2), "txt", tree),
    ("PGN games", 20, lambda n: f'[Event "é"]\n{SHUFFLE} {{c}} (e4) *\n' * n, "pgn", pgn.read),
    ("moves of a PGN game", 200, lambda n: " ".join(chess_moves(n)), "pgn", chess_game),
    ("PDN games", 50, lambda n: '[Event "a"]\n1. 11-15 22-18 2. 15x22 *\n' * n, "pdn", pdn.read),
    ("EPD lines", 1000, lambda n: f'{FEN} bm Rh8; id "a";\n' * n, "epd", epd.read),
    ("moves of an SGF game", 300, sgf_game, "sgf", sgf.read),
    ("SGF variations", 5000, lambda n: f"(;{'(;B[aa]C[x])' * n})", "sgf", sgf.read),
    ("moves in JSON", 200, saved_game, "json", chess_game),
    ("openings", 100, lambda n: "1. 4 4 2. 3\n" * n, "txt", book),
    ("games of a log", 1000, match_log, "jsonl", log),
    ("`--moves`", 40, go_words, "txt", move_list),
    ("options", 50, lambda n: ",".join(f"k{i}=(1,2)" for i in range(n)), "txt", option_list),
    ("moves over UCI", 200, lambda n: " ".join(chess_moves(n)), "txt", uci),
    ("moves over GTP, then undone", 300, gtp_script, "txt", gtp),
]
# What is read, how the file starts, the piece that fills the rest, the suffix, and the reader.
PAST_A_LIMIT = [
    ("nested brackets", "", "[", "txt", tree),
    ("leaves", "[", "1,", "txt", tree),
    ("moves of a PGN game", "", SHUFFLE, "pgn", chess_game),
    ("nested PGN variations", "1. e4 ", "(", "pgn", chess_game),
    ("PGN comments", "1. e4 ", "{}", "pgn", chess_game),
    ("an EPD line", FEN, " a;", "epd", epd.read),
    ("moves of an SGF game", "(", ";B[]", "sgf", sgf.read),
    ("SGF nodes", "(", ";", "sgf", sgf.read),
    ("nested JSON", SAVED.partition("%")[0], "[", "json", chess_game),
    ("openings", "", "4\n", "txt", book),
    ("`--moves`", "", "A1 ", "txt", move_list),
]


@contextlib.contextmanager
def as_file(text, suffix):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"input.{suffix}")
        path.write_text(text, encoding="utf-8")
        yield path


def cpu_seconds(read, path):
    start = time.process_time()
    read(path)
    return time.process_time() - start


def peak_bytes(read, path):
    tracemalloc.start()
    try:
        read(path)
        return tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


def growth(options):
    heading(f"At {GROWTH} times the usual size", "input", "usual size", "ms", "time", "memory")
    is_linear = True
    for name, usual, text_of, suffix, read in SIZED:
        measured = []
        for size in (usual, GROWTH * usual):
            with as_file(text_of(size), suffix) as path:
                seconds = min(cpu_seconds(read, path) for _ in range(options.rounds))
                measured.append((seconds, peak_bytes(read, path)))
        ratios = [large / small for small, large in zip(*measured, strict=True)]
        is_linear &= max(ratios) <= MOST_RATIO
        row(name, f"{usual:,}", f"{1000 * measured[0][0]:.1f}", *(f"{r:.1f}x" for r in ratios))
    return is_linear


def refusals(options):
    heading(f"Refusing {options.megabytes:g} MB", "input", "seconds", "message")
    are_refused = True
    for name, start, piece, suffix, read in PAST_A_LIMIT:
        text = start + piece * math.ceil(options.megabytes * 10**6 / len(piece))
        with as_file(text, suffix) as path:
            began, message = time.process_time(), "NOT REFUSED"
            try:
                read(path)
                are_refused = False
            except outplay.OutplayError as error:
                message = str(error).replace(str(path), "FILE")
            row(name, f"{time.process_time() - began:.2f}", message)
    return are_refused


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--megabytes", type=float, default=16, help="of each input that is refused")
    options, parts = read_command(parser, [growth, refusals])
    logging.getLogger("outplay").disabled = True
    if not all([part(options) for part in parts]):  # noqa: C419
        raise SystemExit("A reader is not linear, or has taken what it should refuse.")


if __name__ == "__main__":
    main()
