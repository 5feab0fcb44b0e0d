"""Compiled rules for a Python application that is frozen without their source."""

import sys
from pathlib import Path

from outplay.bots.uct import UCT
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
    starts = [dealing.deal(number) for number in range(DEALS)] if dealing.is_fresh else [game]
    # The application cannot translate again, so widths and capacities must settle here.
    for position in (*starts, *survey.survey(starts).spread(POSITIONS)):
        player = 0 if hooks.is_simultaneous(position) else None
        UCT(simulations=SIMULATIONS, seed=1, compile=True).search(position, player=player)
    try:
        return dict([shipped.file_for(starts[-1], choice.precedents_of(starts[-1]))])
    except Unsupported as problem:
        raise survey.refusal(game, problem) from None
