"""What the exported page shows of a game with secrets, beside what `outplay serve` shows."""

import json
import random

import pytest

from outplay.contract.hidden.masking import common_text
from outplay.contract.hidden.sight import Sight
from outplay.export.data import plain
from outplay.loading.games import load_dealing
from tests.support.exports import in_node
from tests.support.shared import EXAMPLES

RULES = """
import random
from dataclasses import dataclass
import outplay

@dataclass(frozen=True)
class Card:
    rank: int

    def __str__(self):
        return f"{self.rank}♥"

@dataclass(frozen=True)
class Lay:
    card: Card
    at: tuple
    wish: int | None = None

class Lays(outplay.Game):
    outplay_hidden = {"hands": outplay.OWNER}

    def __init__(self, seed=None):
        cards = [Card(rank) for rank in random.Random(seed).sample(range(6), 6)]
        self.hands, self.turn = [cards[:3], cards[3:]], 0

    def moves(self):
        return [Lay(card, (0, 1)) for card in self.hands[self.turn]]

    def play(self, move):
        self.hands[self.turn].remove(move.card)
        self.turn = 1 - self.turn

    def payoff(self, player):
        return 0

    def __str__(self):
        return " | ".join(" ".join(map(str, hand)) for hand in self.hands)
"""


def imported(folder, name):
    return f"await import({json.dumps((folder / 'page' / name).as_uri())})"


@pytest.fixture(scope="module")
def lays(tmp_path_factory):
    (file := tmp_path_factory.mktemp("rules") / "lays.py").write_text(RULES, "utf-8")
    return str(file)


def test_text_is_covered_and_moves_are_named_as_in_python(exported, lays):
    folder, game = exported(lays), load_dealing(lays).deal(3)
    script = f"""
        const {{ sightOf }} = {imported(folder, "sight.js")};
        const {{ moveText }} = {imported(folder, "fields.js")};
        const game = rules.newGame({{ seed: 3 }}), before = game.text();
        const texts = [0, 1, null].map((viewer) => sightOf(game, viewer, []).text);
        return [texts, game.moves().map(moveText), game.text() === before];
    """
    assert in_node(folder, script) == [
        [Sight(game, viewer).text(str) for viewer in (0, 1, None)],
        [game.format_move(move) for move in game.moves()],
        True,
    ]


def test_any_texts_are_merged_as_in_python(exported, lays):
    rng, folder = random.Random(1), exported(lays)

    def alike():
        letters = rng.choices("ab1♥🂡 ,:\n", k=rng.randrange(12))
        changed = lambda x: x if rng.random() < 0.8 else rng.choice(["", "b", " ", "2"])  # noqa: E731
        return ["".join(map(changed, letters)) for _ in range(rng.randint(1, 3))]

    given = [alike() for _ in range(2000)]
    script = f"return given.map(({imported(folder, 'masking.js')}).commonText);"
    assert in_node(folder, script, given) == list(map(common_text, given))


@pytest.mark.parametrize("name", ["kuhn_poker.py", "liars_dice.py", "goofspiel.py:cards=4"])
def test_a_picture_shows_each_seat_what_the_server_would(exported, name):
    spec = str(EXAMPLES / name)
    folder, game = exported(spec), load_dealing(spec).deal(3)
    script = f"""
        const {{ sightOf }} = {imported(folder, "sight.js")};
        const game = rules.newGame({{ seed: 3 }});
        return [0, 1, null].map((viewer) => sightOf(game, viewer, []).picture.cells);
    """
    for viewer, cells in zip((0, 1, None), in_node(folder, script), strict=True):
        theirs = plain(Sight(game, viewer).picture()["cells"])
        assert [cell.get("piece") for cell in cells] == [cell.get("piece") for cell in theirs]
