"""Compares what is public with `record.txt`. Run as a module, it adds what is new to that file."""

import re
import textwrap
from collections import defaultdict
from pathlib import Path

from tests.support.shared import ROOT
from tests.surface import commands, names, routes

RECORD = Path(__file__).with_name("record.txt")
SURVEYS = (
    names.modules,
    names.results,
    names.game_hooks,
    names.strings,
    commands.flags,
    commands.json_keys,
    routes.routes,
    routes.picture,
)
WIDTH = 100


def surveyed():
    """Each public thing as a pair: its owner, and a word. What the docs never name is private."""
    pages = [ROOT / "README.md", *(ROOT / "docs").rglob("*.md")]
    manual = "".join(page.read_text(encoding="utf-8") for page in pages)
    shown = {*re.findall(r"[-\w]+", manual), *re.findall(r"\w+", manual)}

    def is_shown(word):
        name = re.search(r"[-\w]+", re.sub(r"^\d+:", "", word))
        return not name or name[0].isupper() or name[0] in shown  # capitals only hold a place

    entries = (entry for survey in SURVEYS for entry in survey())
    return list(dict.fromkeys(entry for entry in entries if is_shown(entry[1])))


def entries_in(text):
    lines = (line for line in text.splitlines() if line.strip() and not line.startswith("#"))
    rows = (line.partition(": ") for line in lines)
    return [(owner, word) for owner, _, words in rows for word in words.split()]


def lines_for(entries, unless_in):
    known, words = set(unless_in), defaultdict(list)
    # What may be left out may still be given.
    known |= {(owner, f"{word[:-1]}!") for owner, word in known if word.endswith("=")}
    for owner, word in entries:
        if (owner, word) not in known:
            words[owner].append(word)
    return "".join(
        f"{owner}: {line}\n"
        for owner in words
        for line in textwrap.wrap(
            " ".join(words[owner]),
            WIDTH - len(owner) - 2,
            break_long_words=False,
            break_on_hyphens=False,
        )
    )


if __name__ == "__main__":
    new = lines_for(surveyed(), unless_in=entries_in(RECORD.read_text(encoding="utf-8")))
    with RECORD.open("a", encoding="utf-8") as file:
        file.write(new)
    print(new or "Nothing is new.\n", end="")
