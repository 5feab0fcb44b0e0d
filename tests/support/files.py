"""Game files for tests."""

import random

from outplay.formats.saved import Heading, SavedGame
from outplay.loading.files import choice_in, load_file
from outplay.loading.positions import load_history

AWKWARD_NAMES = ('a "quoted" \\ name]', "Renée {x}\n[y]; 表%")


def write(folder, name, content, encoding="utf-8"):
    path = folder / name
    path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
    return str(path)


def load(spec, file):
    return load_file(spec, choice_in(str(file)))


def random_game(spec, seed, plies=60, position=None) -> SavedGame:
    saved, rng = load_history(spec, position), random.Random(seed)
    game = saved.position()
    while len(saved.moves) < plies and not game.is_over():
        move = rng.choice(list(game.moves()))
        saved = saved.then(move, game.format_move(move))
        game.play(move)
    return saved.with_heading(**vars(Heading(AWKWARD_NAMES, (0.0, 1.0), "time", AWKWARD_NAMES[1])))
