"""The command `new`."""

import keyword
import re
import sys
from importlib import resources
from pathlib import Path
from typing import Annotated

import typer

from outplay.cli.outputs import OutputFile, OverwriteOption
from outplay.cli.quoting import quoted
from outplay.errors import InputError
from outplay.text import shown

NEXT_STEPS = {
    "play": "play it in the terminal",
    "serve": "or in a browser",
    "check": "after each change, look for mistakes in the rules",
    "balance": "is it any good?",
}


def new(
    name: Annotated[
        str,
        typer.Argument(metavar="NAME", show_default=False, help="The game is written to NAME.py."),
    ],
    dice: Annotated[bool, typer.Option("--dice", help="Start from a game with dice.")] = False,
    cards: Annotated[bool, typer.Option("--cards", help="Start from a card game.")] = False,
    overwrite: OverwriteOption = False,
) -> None:
    """Write a small game that works, for you to turn into your own."""
    if dice and cards:
        raise InputError("Give --dice or --cards, not both: each is another game to start from.")
    path = name if name.lower().endswith(".py") else f"{name}.py"
    class_name = _class_name(Path(path).name[: -len(".py")])
    kind = "dice" if dice else "cards" if cards else "board"
    template = resources.files("outplay.cli").joinpath("templates", f"{kind}.py.txt")
    source = template.read_text(encoding="utf-8").replace("MyGame", class_name)
    OutputFile(path, "new", overwrite, is_own=lambda _: False).write(source)
    print(f"Wrote {class_name} to {path}. Next:")
    commands = {quoted("outplay", command, path): why for command, why in NEXT_STEPS.items()}
    for command, why in commands.items():
        print(f"  {command:<{max(map(len, commands))}}  # {why}")


def _class_name(stem: str) -> str:
    if stem in sys.stdlib_module_names or stem == "outplay":
        raise InputError(f"{stem}.py would hide Python's module {stem}. Choose another name.")
    name = "".join(word[0].upper() + word[1:] for word in re.findall(r"[^\W_]+", stem))
    if name and (name[0].isdigit() or keyword.iskeyword(name)):
        name = f"Game{name}"
    if not name.isidentifier():
        raise InputError(f"{shown(stem)} cannot name a class. Use letters, as in castle_siege.")
    return name
