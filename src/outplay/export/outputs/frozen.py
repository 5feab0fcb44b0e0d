"""Compiled rules for a Python application that is frozen without their source."""

import os
import sys
from pathlib import Path
from typing import Any

from outplay.bots.built_in.uct import UCT
from outplay.bots.network_options import network_owner, own_network
from outplay.compiler.driver import choice, shipped
from outplay.compiler.unsupported import Unsupported
from outplay.contract import hooks
from outplay.contract.guards import quiet
from outplay.contract.hidden.deals import Dealing
from outplay.errors import InputError
from outplay.export import survey

DEALS = 32
POSITIONS = 24
SIMULATIONS = 500


@quiet.silenced()
def files(dealing: Dealing) -> dict[str, bytes]:
    game, cls = dealing.start, type(dealing.start)
    module = sys.modules[cls.__module__]
    if not module.__spec__:
        raise InputError(
            "For --to python, name the GAME as your program imports it: "
            f"{Path(module.__file__ or 'module').stem}:{cls.__name__}."
        )
    network = _network_file(game)
    starts = [dealing.deal(number) for number in range(DEALS)] if dealing.is_fresh else [game]
    # The application cannot translate again, so widths and capacities must settle here.
    for position in (*starts, *survey.survey(starts).spread(POSITIONS)):
        player = 0 if hooks.is_simultaneous(position) else None
        UCT(simulations=SIMULATIONS, seed=1, compile=True).search(position, player=player)
    try:
        return dict([shipped.file_for(starts[-1], choice.precedents_of(starts[-1])), *network])
    except Unsupported as problem:
        raise survey.refusal(game, problem) from None


def _network_file(game: Any) -> list[tuple[str, bytes]]:
    """The game's own, where it will lie beside the frozen module that names it."""
    owner = network_owner(type(game))
    package = owner.__module__.split(".")
    if package[0] == "outplay" or not (network := own_network(game)):
        return []  # PyInstaller's hook for outplay takes those of the built-in games
    if not hasattr(sys.modules[owner.__module__], "__path__"):
        package.pop()
    file = Path(os.path.normpath(Path(*package, game.outplay_network)))
    if file.is_absolute() or ".." in file.parts:
        raise InputError(
            f"{type(game).__name__}.outplay_network lies outside your program, so an application "
            "cannot carry it. Move it beside the game's file, and name it by a relative path."
        )
    return [(file.as_posix(), network.as_bytes())]
