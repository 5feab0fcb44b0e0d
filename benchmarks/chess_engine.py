"""Chess: counts, speed, tactics and strength. It needs `stockfish` and the rivals on the PATH.

`python -m benchmarks.chess_engine [PART ...]`. At the default sizes, on two cores, in minutes:
counts 1, perft 0.5, nodes 0.5, tactics 2.5, rivals 90, threads 12, switches 15.
"""

import argparse
import re
import shutil
import subprocess
import time
from contextlib import contextmanager
from functools import partial

import outplay
from benchmarks.measuring import ROOT, heading, in_turns, rate, read_command, row
from outplay.formats import epd
from outplay.games.chess import Chess

SUITES = ROOT.parent / "shared" / "data" / "chess"
# A name, a position, and a depth at which its perft takes about a second.
POSITIONS = [
    ("the start", Chess().to_text(), 6),
    ("Kiwipete", "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1", 5),
    ("a middlegame", "r1bq1rk1/pp2bppp/2n1pn2/2pp4/2PP4/1PN1PN2/PB2BPPP/R2Q1RK1 b - - 0 9", 5),
    ("an ending", "8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - - 0 1", 7),
]
SWITCHES = ("null_move", "reductions", "futility", "extensions", "aspiration")
OPENING_PLIES = 4


class Missing(Exception):
    """Something that a part needs is not on this machine."""


def suite(name):
    if not (SUITES / name).exists():
        raise Missing(SUITES / name)
    return epd.read(SUITES / name)


def stockfish_path():
    if not (path := shutil.which("stockfish") or shutil.which("stockfish", path="/usr/games")):
        raise Missing("stockfish")
    return path


@contextmanager
def stockfish():
    """Gives a function that sends commands, and returns all up to a line that starts so."""
    pipe = subprocess.PIPE
    with subprocess.Popen([stockfish_path()], stdin=pipe, stdout=pipe, text=True) as process:

        def ask(commands, last):
            print(commands, file=process.stdin, flush=True)
            lines = []
            for line in process.stdout:
                lines.append(line)
                if line.startswith(last):
                    return "".join(lines)
            raise RuntimeError("Stockfish has ended")

        ask("uci\nisready", "readyok")
        yield ask


def counts(options):
    wanted = [
        (entry.fen, int(name[1:]), int(count))
        for entry in suite("perft.epd")
        for name, (count,) in entry.operations.items()
    ]
    within = [each for each in wanted if each[2] <= options.most]
    wrong = [
        f"{fen} at depth {depth}"
        for fen, depth, count in within
        if outplay.perft(Chess(fen), depth, compile=True) != count
    ]
    heading("Chess perft: the published counts", "published", "checked", "the largest", "wrong")
    largest = max(count for _, _, count in within)
    row(str(len(wanted)), str(len(within)), f"{largest:,}", "; ".join(wrong) or "none")


def compare_speeds(title, ours, theirs, rounds):
    heading(title, "position", "outplay", "Stockfish", "ratio")
    for name, fen, depth in POSITIONS:
        speeds = in_turns(partial(ours, fen, depth), partial(theirs, fen, depth), rounds)
        row(name, f"{speeds[0] / 1e6:.2f}", f"{speeds[1] / 1e6:.2f}", f"{speeds[2]:.2f}")


def perft(options):
    def ours(fen, depth):
        return rate(lambda: outplay.perft(Chess(fen), depth, compile=True))

    def theirs(fen, depth):
        commands = f"position fen {fen}\ngo perft {depth}"
        return rate(lambda: int(ask(commands, "Nodes searched").split()[-1]))

    with stockfish() as ask:
        outplay.perft(Chess(), 1, compile=True)
        compare_speeds("Chess perft, in millions a second", ours, theirs, options.rounds)


def nodes(options):
    seconds = options.seconds or 1.0

    def ours(fen, _):
        result = outplay.AlphaBeta(seconds=seconds, compile=True).search(Chess(fen))
        return result.nodes / result.seconds

    def theirs(fen, _):
        ask("ucinewgame\nisready", "readyok")
        said = ask(f"position fen {fen}\ngo movetime {seconds * 1000:.0f}", "bestmove")
        return int(re.findall(r" nps (\d+)", said)[-1])

    with stockfish() as ask:
        outplay.AlphaBeta(depth=1, compile=True).search(Chess())
        compare_speeds("Chess search, in millions of nodes a second", ours, theirs, options.rounds)


def tactics(options):
    entries, seconds, missed = suite("wac.epd")[: options.positions], options.seconds or 1.0, []
    for entry in entries:
        game = Chess(entry.fen)
        move = outplay.AlphaBeta(seconds=seconds, compile=True).search(game).move
        if move not in map(game.parse_move, entry.operations["bm"]):
            missed += entry.operations["id"]
    heading("Win At Chess", "seconds each", "solved", "missed")
    row(f"{seconds:g}", f"{len(entries) - len(missed)} of {len(entries)}", " ".join(missed))


def duel(label, bots, games, jobs=2):
    start = time.perf_counter()
    result = outplay.match("chess", bots, games, seed=1, openings=OPENING_PLIES, jobs=jobs)
    [each] = result.pairings
    row(
        label,
        f"+{each.wins} ={each.draws} -{each.losses}",
        f"{each.score:.1%}",
        f"{each.elo:+.0f} ± {each.elo_error:.0f}",
        str(sum(standing.forfeits for standing in result.standings)),
        f"{time.perf_counter() - start:.0f}",
    )


def duel_heading(title, subject):
    heading(title, subject, "games", "score", "Elo", "forfeits", "seconds")


def engine(seconds, *settings):
    return ",".join([f"alphabeta:seconds={seconds},reuse=true,compile=true", *settings])


def rivals(options):
    """Debian's builds, at full strength. At this speed `UCI_Elo` is a poor yardstick."""
    seconds = options.seconds or 0.1
    duel_heading(f"Chess against other engines, at {seconds:g} s a move", "engine")
    for name in options.engine:
        if not (path := shutil.which(name) or shutil.which(name, path="/usr/games")):
            raise Missing(f"the program {name}")
        duel(name, [engine(seconds), f"uci:cmd={path},seconds={seconds}"], options.games or 200)


def threads(options):
    seconds = options.seconds or 0.03
    duel_heading(f"Chess: two threads against one, at {seconds:g} s a move", "threads")
    duel("2", [engine(seconds, "threads=2"), engine(seconds)], options.games or 200, jobs=1)


def switches(options):
    seconds = options.seconds or 0.02
    duel_heading(f"Chess: with each technique against without, at {seconds:g} s a move", "switch")
    for name in options.switch:
        duel(f"`{name}`", [engine(seconds), engine(seconds, f"{name}=false")], options.games or 140)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--most", type=float, default=1e10, help="the largest count to check")
    parser.add_argument("--rounds", type=int, default=3, help="of each comparison of speed")
    parser.add_argument("--positions", type=int, help="of the tactics; all by default")
    parser.add_argument("--seconds", type=float, help="for each move or position")
    parser.add_argument("--games", type=int, help="in each match")
    parser.add_argument("--engine", nargs="+", default=["glaurung", "toga2", "ethereal-chess"])
    parser.add_argument("--switch", nargs="+", choices=SWITCHES, default=SWITCHES)
    everything = [counts, perft, nodes, tactics, rivals, threads, switches]
    options, parts = read_command(parser, everything)
    for part in parts:
        try:
            part(options)
        except Missing as missing:
            print(f"\nSkipped chess {part.__name__}: it needs {missing}.")


if __name__ == "__main__":
    main()
