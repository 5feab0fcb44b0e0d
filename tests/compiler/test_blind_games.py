"""Games that models wrote from the contract alone, in many styles, blind to the whitelist.

Every third one is played. Set OUTPLAY_FUZZ to play them all.
"""

import os

import pytest

import outplay
from outplay.compiler.driver import choice
from outplay.compiler.unsupported import Unsupported
from tests.support.compiled.native_games import SideBySide
from tests.support.shared import ROOT

GAMES = {
    f"{path.parent.name}/{path.stem}": path
    for path in sorted((ROOT / "tests" / "blind_games").glob("*/*.py"))
}
DECLINED = {
    "round3/amazons": "complex",
    "round4/game_of_y": "the order of a set",
}
PLAYED = sorted(GAMES.keys() - DECLINED.keys())[:: 1 if os.environ.get("OUTPLAY_FUZZ") else 3]


@pytest.mark.parametrize("name", PLAYED)
def test_it_compiles_and_agrees_with_python_at_every_call(name):
    played = SideBySide(outplay.load_game(GAMES[name])).play_games(2)
    assert played.calls > 10
    assert (played.stops, played.unsuited) == ([], 0)


@pytest.mark.parametrize("name", DECLINED)
def test_it_is_declined_at_its_own_line(name):
    refusal = choice.attempt(outplay.load_game(GAMES[name]))
    assert isinstance(refusal, Unsupported)
    assert DECLINED[name] in refusal.construct
    assert refusal.place.file == str(GAMES[name])
