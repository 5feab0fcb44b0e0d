"""Solving Pascal Pons's Connect Four sets, in turns with BitBully. Neither has an opening book."""

import argparse
import time

import bitbully

import outplay
from benchmarks.measuring import ROOT, heading, row
from outplay.games.connect4 import ConnectFour

DATA = ROOT.parent / "shared" / "data" / "connect4"
SETS = {
    "L3_R1": "late, near the end",
    "L2_R1": "middle, near the end",
    "L2_R2": "middle",
    "L1_R1": "early, near the end",
    "L1_R2": "early",
    "L1_R3": "early, far from the end",
}
SLOWEST = "L1_R3"


def our_score(columns):
    """In the files' terms: 22 less the winner's stones, and negative if the mover loses."""
    result = outplay.solve(ConnectFour.from_text(columns), compile=True)
    stones = (len(columns) + (result.plies_to_end or 0) + 1) // 2
    return result.value * (22 - stones), result.nodes


def timed(clock, work, *arguments):
    start = clock()
    return work(*arguments), clock() - start


def measure(name, count, peer, clock):
    """Each position starts from an empty table. Clearing BitBully's is not timed."""
    totals = [0] * 5
    rows = (DATA / f"Test_{name}").read_text().splitlines()[:count]
    for columns, score in map(str.split, rows):
        (ours, nodes), our_time = timed(clock, our_score, columns)
        peer.reset_transposition_table()
        peer.reset_node_counter()
        board = bitbully.Board([int(column) - 1 for column in columns])
        _, peer_time = timed(clock, peer.mtdf, board)
        found = ours == int(score), our_time, peer_time, nodes, peer.get_node_counter()
        totals = [total + each for total, each in zip(totals, found, strict=True)]
    return [len(rows), *totals]


def show(label, count, right, ours, theirs, nodes, peer_nodes):
    times = (f"{1000 * total / count:,.2f} ms" for total in (ours, theirs))
    row(label, f"{right} of {count}", *times, f"{ours / theirs:.2f}x", f"{nodes / peer_nodes:.2f}x")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=list(SETS))
    parser.add_argument("--positions", type=int, default=200)
    parser.add_argument("--slowest", type=int, default=30, help="positions of the slowest set")
    parser.add_argument("--cpu", action="store_true", help="count processor time")
    given = parser.parse_args()
    if not DATA.exists():
        print("Skipped: needs data/connect4 in a folder `shared` beside the repository.")
        return
    peer, results = bitbully.BitBully(opening_book=None), []
    clock = time.process_time if given.cpu else time.perf_counter
    our_score("44444455555533")
    heading("Connect Four", "set", "right", "ours", "BitBully", "time", "nodes")
    for name in given.sets:
        count = given.slowest if name == SLOWEST else given.positions
        results.append(measure(name, count, peer, clock))
        show(f"{name}: {SETS[name]}", *results[-1])
    show("all", *map(sum, zip(*results, strict=True)))


if __name__ == "__main__":
    main()
