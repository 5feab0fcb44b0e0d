"""What the benchmarks share. Machines are noisy, so rivals take turns and we report their ratio."""

import statistics
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CASES = ROOT.parent / "shared" / "cases" / "games"


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def rate(work):
    """Per second. `work` returns how much it did."""
    start = time.perf_counter()
    return work() / (time.perf_counter() - start)


def in_turns(first, second, rounds=5):
    """The median of each measurement, and the median of the rounds' ratios."""
    pairs = [(first(), second()) for _ in range(rounds)]
    firsts, seconds = zip(*pairs, strict=True)
    ratio = statistics.median(a / b for a, b in pairs)
    return statistics.median(firsts), statistics.median(seconds), ratio


def heading(title, *columns):
    print(f"\n### {title}\n")
    row(*columns)
    row(*["---"] * len(columns))


def row(*cells):
    print(f"| {' | '.join(cells)} |", flush=True)


def read_command(parser, parts):
    """The options, and the parts that the command line names: by default, all."""
    by_name = {part.__name__: part for part in parts}
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(by_name)}")
    options = parser.parse_args()
    if unknown := set(options.parts) - by_name.keys():
        parser.error(f"no such part: {', '.join(sorted(unknown))}")
    return options, [by_name[name] for name in options.parts or by_name]
