"""Fuzz one parser with atheris, which you must install: `pip install atheris`.

An input that crashes or hangs is saved in tools/fuzz/found/, and from then on is a test.
"""

import argparse
import logging
import os
import sys
import tempfile
from pathlib import Path

HANG_SECONDS = 10
LONGEST_INPUT = 1024
# Their loops are the rules', or are run by the compiler. Counting their branches would only slow
# the fuzzer down, and code that atheris has rewritten does not compile.
NOT_FOLLOWED = ("native", "compiler", "engine", "contract.values")
NOT_FOLLOWED += ("games.tictactoe", "games.go.board", "games.go.grid", "games.pinpoint.evaluation")
NOT_FOLLOWED += tuple(f"games.chess.{name}" for name in ("bitboards", "movegen", "position"))
EVERYWHERE = ("\N{EN DASH}", "\u201c", "\u201d", "\xa0", "\ufeff", "\r\n", "nan", "1e999", "\u0663")


def not_followed() -> list[str]:
    """Atheris takes whole names of modules, and no packages."""
    root = Path(__file__).parents[2] / "src" / "outplay"
    names = (".".join(path.relative_to(root).with_suffix("").parts) for path in root.rglob("*.py"))
    return [f"outplay.{x.removesuffix('.__init__')}" for x in names if x.startswith(NOT_FOLLOWED)]


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m tools.fuzz", description=__doc__)
    parser.add_argument("target", nargs="?", help="with none, they are listed")
    parser.add_argument("--seconds", type=int, default=45)
    options = parser.parse_args()

    import atheris

    with atheris.instrument_imports(include=["outplay"], exclude=not_followed()):
        from tools.fuzz.targets import FOUND, all_targets, inputs_for

        targets = all_targets()
        if options.target not in targets:
            parser.error(f"choose a target from: {' '.join(targets)}")
        logging.getLogger("outplay").disabled = True
        target, inputs = targets[options.target], inputs_for(options.target)
        target.run(inputs[0])  # what it imports late is then followed too

    FOUND.mkdir(exist_ok=True)
    # libFuzzer ends the process itself, so this folder stays, and the next run goes on from it.
    folder = Path(tempfile.gettempdir(), f"outplay-fuzz-{options.target}")
    (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
    for number, data in enumerate(inputs):
        (corpus / f"seed-{number}").write_bytes(data)
    words = ("".join(f"\\x{b:02x}" for b in word.encode()) for word in target.words + EVERYWHERE)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in words))
    os.chdir(folder)
    flags = {
        "max_total_time": options.seconds,
        "timeout": HANG_SECONDS,
        "max_len": LONGEST_INPUT,
        "len_control": 0,
        "dict": "words",
        "artifact_prefix": FOUND / f"{options.target}-",
    }
    atheris.Setup([sys.argv[0], *(f"-{k}={v}" for k, v in flags.items()), "corpus"], target.run)
    atheris.Fuzz()


main()
