"""The file in which `outplay calibrate` saves the strengths of one game's levels."""

import os
from dataclasses import dataclass

from outplay.bots import options
from outplay.bots.built_in.levels import STRENGTHS
from outplay.errors import InputError
from outplay.text import read_text, shown, suggestion
from outplay.text.files import named_path
from outplay.text.stored import StoredFormat

FORMAT = StoredFormat("outplay.levels", 1, "a calibration", "`outplay calibrate GAME` makes one.")
MAX_BYTES = 2**20


@dataclass(frozen=True)
class Calibration:
    game: str
    """The name of the game's class."""
    strengths: dict[str, float]


def read_calibration(path: str | os.PathLike[str]) -> Calibration:
    data = FORMAT.read(read_text(named_path(os.fspath(path)), MAX_BYTES), path)
    game, strengths = data.get("game"), data.get("strengths")
    if not isinstance(game, str) or not isinstance(strengths, dict):
        raise InputError(f'{path} needs a name under "game" and a table under "strengths".')
    for name in strengths:
        if name not in STRENGTHS:
            raise InputError(f"In {path}, {shown(name)} is no level. {suggestion(name, STRENGTHS)}")
    return Calibration(
        game,
        {
            name: options.amount(f"In {path}, the strength of {name}", strengths.get(name), most=1)
            for name in STRENGTHS
        },
    )
