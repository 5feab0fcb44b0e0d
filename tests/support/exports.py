"""Exports a game, runs that in node, and sets its answers beside Python's."""

import contextlib
import dataclasses
import functools
import http.server
import io
import json
import math
import random
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest

import outplay
from outplay.cli.exporting.export import Platform
from outplay.cli.exporting.export import export as command
from outplay.contract import hooks
from outplay.contract.hidden import declaration
from outplay.contract.json_fields import _Writer
from outplay.loading.games import load_dealing
from tests.support.shared import ROOT

SEED = 7
DEAL = 3
NODE_MODULES = Path(sys.prefix) / "node" / "node_modules"


def export(spec, folder, to="web", **options):
    with contextlib.redirect_stdout(io.StringIO()):
        command(str(spec), Platform(to), str(folder), **options)
    return Path(folder)


def recipe(language):
    """The one block in this language on the manual's page."""
    page = (ROOT / "docs" / "shipping.md").read_text("utf-8")
    [block] = re.findall(f"^```{language}\n(.*?)^```", page, re.DOTALL | re.MULTILINE)
    return block


def node_tool(name):
    if not (path := NODE_MODULES / ".bin" / name).exists():
        pytest.skip(f"needs {name}, which `make test` installs")
    return path


def program(*command, cwd=None):
    """What it prints."""
    if not shutil.which(command[0]):
        pytest.skip(f"needs {command[0]} on the PATH")
    done = subprocess.run(command, cwd=cwd, capture_output=True, encoding="utf-8", timeout=200)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@contextlib.contextmanager
def hosting(folder):
    """The URL of a plain static host."""
    handler = functools.partial(_QuietHandler, directory=folder)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


class _QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def in_node(folder, script, given=None, options="{}"):
    """The script is the body of an async function. It has `rules`, `given` and `failure(work)`."""
    module = f"""
        import {{ load, CHANCE, EVERYONE }} from {json.dumps((folder / "index.js").as_uri())};
        import {{ readFileSync }} from "node:fs";
        const [rules, given] = [await load({options}), JSON.parse(readFileSync(0))];
        const failure = async (work) => {{
          try {{ await work(); }} catch (error) {{ return `${{error.code}}: ${{error.message}}`; }}
        }};
        const answer = await (async () => {{ {script} }})();
        const finite = (_, x) => (x === Infinity ? "inf" : x === -Infinity ? "-inf" : x);
        console.log(JSON.stringify(answer ?? null, finite));
    """
    done = subprocess.run(
        ["node", "--input-type=module", "-e", module],
        input=json.dumps(given),
        capture_output=True,
        encoding="utf-8",
        timeout=200,
    )
    assert (done.returncode, done.stderr) == (0, ""), done.stderr
    return json.loads(done.stdout)


def as_json(value):
    """By the writer that `outplay serve` uses, which an export does not."""
    return _Writer(None).value(value)


def searches_for(game):
    """Each as a BOT string, with the same options for JavaScript."""
    found = {level: {"level": level} for level in ("easy", "medium", "hard")}
    found["uct:simulations=300"] = {"bot": "uct", "simulations": 300}
    found["auto:nodes=3000"] = {"nodes": 3000}
    if declaration.is_open(game):
        found["auto:depth=2,nodes=20000"] = {"depth": 2, "nodes": 20000}
        found["auto:nodes=500,simulations=200"] = {"nodes": 500, "simulations": 200}
    return found


def played(spec, plies):
    """A position after so many random moves, or just before the end, and those moves."""
    game, rng, line = load_dealing(spec).deal(DEAL), random.Random(SEED), []
    while not declaration.secrets_of(game).draws:
        move = rng.choice(hooks.legal_moves(game))
        text, after = as_json(move), game.copy()
        after.play(move)
        if after.is_over() or (len(line) >= plies and game.turn != outplay.CHANCE):
            break
        game, line = after, [*line, text]
    return game, line


def differences(spec, folder, plies=6, depth=2, searches=None, network=None):
    """Of perft, and of seeded searches from a position that has been made anew from its fields."""
    game, line = played(spec, plies)
    searches = searches or searches_for(game)
    player = {"player": 0} if game.turn == outplay.EVERYONE else {}
    script = """
        const first = rules.newGame({ seed: given.deal }), results = [];
        for (const move of given.line) first.play(move);
        const game = rules.fromFields(first.fields());
        for (const options of given.searches) results.push(await game.search(options));
        return { perft: game.perft(given.depth), results };
    """
    options = [each | player | {"seed": SEED} for each in searches.values()]
    given = {"deal": DEAL, "line": line, "depth": depth, "searches": options}
    ours, found = in_node(folder, script, given, "{ memoryMb: 256 }"), []
    if not declaration.secrets_of(game).draws and ours["perft"] != outplay.perft(game, depth):
        found.append("perft")
    for name, result in zip(searches, ours["results"], strict=True):
        theirs = _search(name, game, player, network)
        is_own = name in getattr(game, "outplay_levels", ())  # its Python adds details
        if wrong := [
            key
            for key in (["move"] if is_own else result)
            if not _agree(result[key], theirs[key], key)
        ]:
            found.append(f"{name}: {', '.join(wrong)}")
    return found


def _search(name, game, player, network):
    if name.startswith("solve"):
        result = outplay.solve(game, nodes=int(name.partition("=")[2]), seed=SEED)
    else:
        bot = outplay.load_bot(f"{name}{',' if ':' in name else ':'}seed={SEED}")
        bot.network = network or bot.network
        result = bot.search(game, **player)
    return {each.name: as_json(getattr(result, each.name)) for each in dataclasses.fields(result)}


def _agree(ours, theirs, key=""):
    """V8's logarithm may differ from the C library's in the last bit."""
    if isinstance(ours, dict):
        return all(_agree(item, theirs.get(name)) for name, item in ours.items())
    if isinstance(ours, list):
        return len(ours) == len(theirs) and all(map(_agree, ours, theirs))
    if isinstance(ours, float) or isinstance(theirs, float):
        return key == "seconds" or math.isclose(float(ours), float(theirs), abs_tol=1e-9)
    return ours == theirs
