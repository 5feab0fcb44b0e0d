"""Pinpoint positions for tests, and a second set of rules that shares no code with the first."""

import itertools
import random

import outplay
from outplay.games.pinpoint import Pinpoint

CELLS = {f"{letter}{y + 1}": (x, y) for x, letter in enumerate("abcdefghij") for y in range(10)}
CENTRES = {CELLS[name] for name in ("c3", "c8", "h3", "h8")}
OPPOSITE = dict(zip("RGPY", "GRYP", strict=True))


def position(hands, scores=None, options="", **pins):
    """The first player is to move. `R="a1 b1"` puts red pins there, and `r=` red Jokers."""
    marks = {CELLS[name]: mark for mark, names in pins.items() for name in names.split()}
    rows = ("".join(marks.get((x, y), ".") for x in range(10)) for y in reversed(range(10)))
    scores = scores or ",".join("0" for _ in hands.split(","))
    return Pinpoint.from_text(f"{'/'.join(rows)} {hands} {scores} 1 {options}")


def random_game(spec, seed):
    """Each position with its move. Half the moves are greedy, or long lines would be rare."""
    game, rng = outplay.load_game(spec), random.Random(seed)
    while not game.is_over():
        if game.turn == outplay.CHANCE:
            move = outplay.sample_chance(game, rng)
        else:
            moves = list(game.moves())
            rng.shuffle(moves)
            move = max(moves, key=game.points) if rng.random() < 0.5 else moves[0]
        yield game, move
        game = game.copy()
        game.play(move)


class PlainPinpoint:
    """Scores by listing every shape on the board that holds the new pin."""

    def __init__(self, players):
        self.pins, self.jokers = {}, set()
        self.hands, self.scores = [""] * players, [0] * players
        self.reversals = 0

    @property
    def player(self):
        return len(self.pins) % len(self.hands)

    def placements(self):
        hand = self.hands[self.player]
        pins = {*hand} - {"J"} | {"J" + colour for colour in "RGPY" if "J" in hand}
        return {f"{pin}@{name}" for pin in pins for name in CELLS if CELLS[name] not in self.pins}

    def play(self, text):
        if "@" not in text:
            self.hands[self.hands.index("")] = text
            return
        pin, name = text.split("@")
        player, cell, colour = self.player, CELLS[name], pin[-1]
        self.hands[player] = self.hands[player].replace(pin[0], "", 1)
        self.scores[player] += self.points(cell, colour)
        long_lines = [line for line in self.lines(cell, colour) if len(line) >= 6]
        self.pins[cell] = colour
        if pin[0] == "J":
            self.jokers.add(cell)
        self.pins.update(dict.fromkeys(set().union(*long_lines) - self.jokers, OPPOSITE[colour]))
        self.reversals += bool(long_lines)

    def same(self, cell, colour):
        return {cell} | {other for other, pin in self.pins.items() if pin == colour}

    def lines(self, cell, colour):
        same = self.same(cell, colour)
        for dx, dy in (1, 0), (0, 1), (1, 1), (1, -1):
            across = [(cell[0] + n * dx, cell[1] + n * dy) for n in range(-9, 10)]
            runs = (set(run) for _, run in itertools.groupby(across, same.__contains__))
            yield next(run for run in runs if cell in run)

    def points(self, cell, colour):
        same = self.same(cell, colour)
        lengths = [len(line) for line in self.lines(cell, colour)]
        total = sum(10 if length >= 6 else length for length in lengths if length > 1)
        for x, y in same:
            square = {(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)}
            if cell in square and square <= same:
                total += 8 if square & CENTRES else 4
            plus = {(x, y), (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)}
            if cell in plus and plus <= same:
                total += 10 if {x, y} & {4, 5} else 5
        return total or 1
