"""Exports: whether they answer as Python does, and how fast and small they are.

`peers` needs boardgame.io: `npm install --no-save --prefix .venv/node boardgame.io@0.50`.
"""

import argparse
import gzip
import os
import shutil
import statistics
import sys
import tempfile
from pathlib import Path

import outplay
from benchmarks.measuring import CASES, ROOT, heading, in_turns, read_command, row, seconds
from outplay.games import BUILT_IN
from outplay.loading.games import load_dealing
from tests.support.exports import NODE_MODULES, differences, export, hosting, in_node, program

FOLDERS = ROOT / "examples", CASES, CASES.parent / "slow"
C_TIMER = """
#include <stdio.h>
#include <stdlib.h>
#include "NAME.h"
int main(void) {
    NAME_game *game = NAME_open(malloc(1 << 28), 1 << 28);
    NAME_options options = {OPTIONS, .has_seed = 1};
    NAME_result result;
    for (int round = 0; round < 2; round++) NAME_search(game, &options, &result);
    printf("%f", result.nodes / result.seconds);
}
"""


def all_games(options):
    files = [file for folder in FOLDERS for file in sorted(folder.glob("*.py"))]
    files += sorted((ROOT / "tests" / "blind_games").glob("*/*.py")) * options.blind
    specs = ["go:size=9" if name == "go" else name for name in BUILT_IN] + list(map(str, files))
    return [x for x in specs if not options.game or any(word in x for word in options.game)]


def native_speed(spec, bot, **limit):
    searcher, game = outplay.load_bot(f"{bot}:seed=0"), load_dealing(spec).deal(0)
    vars(searcher).update(limit)
    result = searcher.search(game, player=0 if game.turn == outplay.EVERYONE else None)
    return result.nodes, result.seconds


def node_speed(folder, bot, **limit):
    """V8 optimises what has run once."""
    script = """
        const game = rules.newGame({ seed: 0 });
        const options = { ...given, ...(game.turn === EVERYONE && { player: 0 }) };
        for (let round = 0; round < 2; round++) await game.search(options);
        return await game.search(options);
    """
    result = in_node(folder, script, {"bot": bot, "seed": 0, **limit}, "{ memoryMb: 256 }")
    return result["nodes"], result["seconds"]


def per_second(work):
    return work[0] / work[1]


def node_over_native(spec, folder, bot):
    """None for a search that does not suit the game, or that is over at once."""
    try:
        if native_speed(spec, bot, seconds=0.03)[1] < 0.025:
            return None
    except outplay.OutplayError:
        return None
    return in_turns(
        lambda: per_second(node_speed(folder, bot, seconds=0.1)),
        lambda: per_second(native_speed(spec, bot, seconds=0.1)),
        3,
    )[2]


def size_of(folder):
    return len(gzip.compress((folder / "game.wasm").read_bytes())) / 1000


def games(options):
    heading("In node", "game", "seconds", "KB gzipped", "answers", "UCT", "alpha-beta")
    ratios = {"uct": [], "alphabeta": []}
    for number, spec in enumerate(all_games(options)):
        folder, cells = options.folder / str(number), []
        try:
            taken = seconds(lambda: export(spec, folder))  # noqa: B023
            cells += f"{taken:.1f}", f"{size_of(folder):.0f}"
            cells.append("; ".join(differences(spec, folder)) or "same")
        except (outplay.OutplayError, AssertionError) as error:
            row(Path(spec).stem, *cells, " ".join(str(error).split())[:400])
            continue
        for bot in () if options.no_speed else ratios:
            ratios[bot] += filter(None, [ratio := node_over_native(spec, folder, bot)])
            cells.append(f"{ratio:.2f}" if ratio else "")
        row(Path(spec).stem, *cells)
    for bot, found in ratios.items():
        if found:
            print(f"\n{bot}: a median of {statistics.median(found):.2f} in {len(found)} games")


def peers(options):
    folder = export("connect4", options.folder / "connect4")
    script = """
        for (let round = 0; round < 2; round++) await rules.newGame().search(given);
        return 1e5 / (await rules.newGame().search(given)).seconds;
    """
    heading("Connect Four UCT: simulations a second", "peer", "ours", "theirs", "ratio")
    for peer in ("typed", "boardgame"):
        command = "node", ROOT / "benchmarks" / "export_peers.mjs", peer, NODE_MODULES
        ours, theirs, ratio = in_turns(
            lambda: in_node(folder, script, {"bot": "uct", "simulations": 10**5}),
            lambda: float(program(*command)),  # noqa: B023
        )
        row(peer, f"{ours:,.0f}", f"{theirs:,.0f}", f"{ratio:,.1f}x")


def c_library(options):
    heading("C over native: nodes a second", "game", "search", "any x86-64", "x86-64-v3")
    for name in ("connect4", "checkers"):
        folders = [
            export(name, options.folder / f"{name}-{cpu}", "c", cpu=cpu)
            for cpu in ("x86-64", "x86-64-v3")
        ]
        for bot in ("uct", "alphabeta"):
            cells = []
            for folder in folders:
                source = C_TIMER.replace("OPTIONS", f'.bot = "{bot}", .seconds = 0.2')
                (folder / "timer.c").write_text(source.replace("NAME", name))
                program("cc", "timer.c", f"{name}.o", "-lm", "-o", "timer", cwd=folder)
                *_, ratio = in_turns(
                    lambda: float(program(folder / "timer")),  # noqa: B023
                    lambda: per_second(native_speed(name, bot, seconds=0.2)),  # noqa: B023
                )
                cells.append(f"{ratio:.2f}")
            row(name, bot, *cells)


IN_CHROMIUM = """async () => {
  const { load, CHANCE } = await import("./index.js");
  const timed = async (work) => {
    const start = performance.now();
    return [await work(), performance.now() - start];
  };
  const [rules, loading] = await timed(load);
  const [moves, late] = [[], []];
  for (let seed = 0; moves.length < 400; ) {
    for (const game = rules.newGame(); !game.isOver(); ) {
      const who = game.turn === CHANCE ? { bot: "random" } : { level: "expert" };
      const [{ move }, taken] = await timed(() => game.search({ ...who, seed: seed++ }));
      if (who.level) moves.push(taken);
      game.play(move);
    }
  }
  for (let round = 0; round < 20; round++) {
    const limit = round < 10 ? { seconds: 0.1 } : { seconds: 9, signal: AbortSignal.timeout(100) };
    late.push((await timed(() => rules.newGame().search({ bot: "uct", ...limit })))[1] - 100);
  }
  return [loading, moves, Math.max(...late)];
}"""


def chromium(options):
    """Chromium throttles only the page's own thread, so a worker's time is multiplied here."""
    from playwright.sync_api import sync_playwright

    columns = "load, ms", "99th percentile of expert's move, times four", "latest stop, ms"
    heading("In Chromium", "game", *columns)
    with sync_playwright() as playwright, hosting(options.folder) as url:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        for name in ("connect4", "pinpoint"):
            export(name, options.folder / name)
            page = browser.new_page()
            page.goto(f"{url}/{name}/package.json")
            loading, moves, late = page.evaluate(IN_CHROMIUM)
            slow = 4 * statistics.quantiles(moves, n=100)[-1] / 1000
            row(name, f"{loading:.0f}", f"{slow:.2f} s", f"{late:.0f}")


def command(options):
    heading("The command, with an empty cache", "game", "seconds")
    arguments = "export", ROOT / "benchmarks" / "gems.py", "--to=web", "--output=gems"
    os.environ["OUTPLAY_CACHE_DIR"] = str(options.folder / "cache")
    taken = seconds(
        lambda: program(sys.executable, "-m", "outplay", *arguments, cwd=options.folder)
    )
    row("Gems", f"{taken:.1f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--game", nargs="+", metavar="WORD", help="only games with such a name")
    parser.add_argument("--blind", action="store_true", help="also those in tests/blind_games")
    parser.add_argument("--no-speed", action="store_true", help="only compare the answers")
    options, parts = read_command(parser, [games, peers, c_library, chromium, command])
    with tempfile.TemporaryDirectory() as folder:
        options.folder = Path(folder)
        for part in parts:
            part(options)


if __name__ == "__main__":
    main()
