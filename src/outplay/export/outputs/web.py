"""The files of an npm package, with a page that plays the game."""

import html
import json
from importlib import resources
from itertools import chain
from string import Template
from typing import Any

from outplay.contract import hooks, move_text
from outplay.contract.hidden.sight import POOL_WORLDS, REDEALT_WORLDS
from outplay.engine.standalone.manifest import MAX_PLY
from outplay.export import wasm
from outplay.export.building import Build
from outplay.export.data import json_text, plain
from outplay.export.outputs import typescript
from outplay.export.rules import DESCRIBE, LABEL

MOST_NAMES = 1000
_FROM_THE_PAGE = ("base.css", "dom.js")


def files(build: Build, name: str) -> dict[str, bytes]:
    module, game = wasm.link(build.code), build.game
    static = resources.files("outplay") / "web" / "static"
    found = _read(resources.files(__package__) / "web_files") | _read(
        static / "board", "page/board/"
    )
    found |= {f"page/{each}": (static / each).read_bytes() for each in _FROM_THE_PAGE}
    about = _about(build, module)
    move = typescript.type_of(build.rules.answers[DESCRIBE])
    words = {
        "title": html.escape(type(game).__name__),
        "move": move,
        "played": "Move | Move[]" if hooks.defines(game, "outplay_moves_of") else "Move",
        "fields": typescript.fields_of(build.rules.unit),
        "chance": hooks.CHANCE,
        "everyone": hooks.EVERYONE,
        **{key: typescript.union(list(map(json_text, about[key]))) for key in ("levels", "bots")},
    }
    for each in ("index.html", "index.d.ts"):
        found[each] = Template(found[each].decode()).substitute(words).encode()
    return found | {
        "game.wasm": module.code,
        "about.js": f"export default {json.dumps(about, indent=2)};\n".encode(),
        "package.json": f"{json.dumps(_package(name), indent=2)}\n".encode(),
    }


def _read(folder: Any, prefix: str = "") -> dict[str, bytes]:
    found: dict[str, bytes] = {}
    for each in folder.iterdir():
        name = prefix + each.name
        found |= _read(each, f"{name}/") if each.is_dir() else {name: each.read_bytes()}
    return found


def _about(build: Build, module: wasm.Module) -> dict[str, Any]:
    contents, hidden = build.contents, build.rules.unit.secrets.places
    return {
        "name": type(build.game).__name__,
        "numPlayers": build.game.num_players,
        "levels": [each.name for each in build.players if each.is_level],
        "bots": [each.name for each in build.players if not each.is_level],
        "hidden": [[place.path, place.is_owned] for place in hidden],
        "hidesMoves": bool(hidden) and build.survey.has_face_down_moves(),
        "names": _names(build),
        "worlds": REDEALT_WORLDS if build.rules.unit.secrets.redeals else POOL_WORLDS,
        "chance": hooks.CHANCE,
        "everyone": hooks.EVERYONE,
        "maxDepth": MAX_PLY,
        "free": module.free,
        "textRoom": contents.text_room,
        "leastMemory": contents.least_memory,
        "searchMemory": contents.search_memory,
        "usualMemory": contents.usual_memory,
    }


def _names(build: Build) -> dict[str, str]:
    """For the page's default notation: the text of each object, such as a card, by its JSON."""
    listed = (move for step in build.survey.steps for moves in step.choices for move in moves)
    parts = () if LABEL in build.rules.answers else chain(*map(move_text.self_written, listed))
    names = {
        json.dumps(plain(part), separators=(",", ":"), sort_keys=True, ensure_ascii=False): text
        for part in parts
        if " at 0x" not in str(part) and (text := move_text.bare(part))
    }
    return dict(sorted(names.items())) if len(names) <= MOST_NAMES else {}


def _package(name: str) -> dict[str, Any]:
    return {
        "name": name.replace("_", "-"),
        "version": "1.0.0",
        "description": "A game's rules and its bots, exported by outplay.",
        "type": "module",
        "main": "./index.js",
        "types": "./index.d.ts",
        "exports": {
            ".": {"types": "./index.d.ts", "default": "./index.js"},
            "./game.wasm": "./game.wasm",
        },
        "engines": {"node": ">=18"},
    }
