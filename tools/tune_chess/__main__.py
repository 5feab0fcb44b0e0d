"""python -m tools.tune_chess play SAMPLES; then python -m tools.tune_chess fit SAMPLES..."""

import argparse
import csv
import itertools
from pathlib import Path

from rich.console import Console
from rich.progress import track

from outplay.games.chess import terms, weights
from tools.tune_chess import fitting, self_play
from tools.tune_chess.priors import prior_weights

HEADER = '''"""Each term's weights for the middlegame and the endgame, in hundredths of a pawn.

Written by `python -m tools.tune_chess fit`, from {origin}. Do not edit.
"""

# fmt: off
WEIGHTS: dict[str, tuple[tuple[int, int], ...]] = {{
'''


def progress(items, description, total=None):
    return track(items, description, total, console=Console(stderr=True))


def weights_source(values, origin):
    lines = []
    for name, block in terms.BLOCKS.items():
        pairs = [f"({round(values[term][0]):4}, {round(values[term][1]):4})," for term in block]
        rows = [" " * 8 + " ".join(pairs[at : at + 4]) for at in range(0, len(pairs), 4)]
        lines += [f'    "{name}": (', *rows, "    ),"]
    return HEADER.format(origin=origin) + "\n".join([*lines, "}\n"])


def play(options):
    games = itertools.islice(self_play.games(options.seed, options.nodes), options.games)
    with options.samples.open("a", newline="") as file:
        for samples in progress(games, "Playing", options.games):
            csv.writer(file).writerows((fen, f"{score:.2f}", end) for fen, score, end in samples)
            file.flush()


def fit(options):
    prior = prior_weights()
    values, origin = prior, "the priors alone"
    if options.samples:
        lines = [line for path in options.samples for line in path.read_text().splitlines()]
        samples = [self_play.Sample(fen, *map(float, rest)) for fen, *rest in csv.reader(lines)]
        data = fitting.Data(progress(fitting.with_targets(samples), "Counting"))
        trial = fitting.fit(data, prior, fitting.HELD_OUT)
        before, after = (fitting.error_on_last_games(data, each) for each in (prior, trial))
        print(f"Error on games left out: {before:.5f} with the priors, {after:.5f} fitted.")
        values, origin = fitting.fit(data, prior), f"{len(data.results):,} positions of self-play"
    options.output.write_text(weights_source(values, origin))
    print(f"Wrote {options.output}.")


def main(arguments=None):
    parser = argparse.ArgumentParser(prog="python -m tools.tune_chess")
    commands = parser.add_subparsers(required=True)
    playing = commands.add_parser("play", help="add games of self-play to a file of samples")
    playing.add_argument("samples", type=Path)
    playing.add_argument("--games", type=int, default=1000)
    playing.add_argument("--nodes", type=int, default=3000, help="for each move")
    playing.add_argument("--seed", type=int, help="the same seed plays the same games")
    playing.set_defaults(run=play)
    fits = commands.add_parser("fit", help="rewrite the weights; with no samples, as the priors")
    fits.add_argument("samples", type=Path, nargs="*")
    fits.add_argument("--output", type=Path, default=Path(weights.__file__))
    fits.set_defaults(run=fit)
    options = parser.parse_args(arguments)
    try:
        options.run(options)
    except OSError as error:
        parser.error(str(error))
    except KeyboardInterrupt:
        parser.exit(130, "Stopped. Finished games are kept.\n")


if __name__ == "__main__":
    main()
