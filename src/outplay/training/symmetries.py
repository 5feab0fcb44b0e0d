"""Finds the ways to flip or turn a board that leave the rules as they are.

Each guess says which tokens of each path name a cell, and becomes a permutation of the inputs. The
engine then tests it in random games. So only a symmetry of the starting position can be found.
"""

import ctypes
import itertools
from collections import defaultdict
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from outplay.bots.task import Task
from outplay.engine.network.symmetry import SymmetryTest
from outplay.native.memory import shared_array
from outplay.networks.inputs import Input, InputSet
from outplay.networks.schema import Schema
from outplay.training.parameters import ROWS

Tokens = tuple[int, ...]
Turn = tuple[bool, ...]
"""Whether to flip the rows, to flip the columns, and then to transpose."""

TURNS = [turn for turn in itertools.product((False, True), repeat=3) if any(turn)]
WIDTHS = range(3, 22)
LARGEST_CELL = 1024
MAX_GUESSES, GUESSES_A_TURN = 1500, 32
COMPARED = 100
"""Of a path's inputs, the most frequent ones are compared with their images."""
TOLERANCE = 0.45
TESTED_CHILDREN = 60_000


class Grid(NamedTuple):
    """How a path's tokens name a cell, from `place` on: as a row and a column, or by a number."""

    place: int
    rows: range
    columns: range | None
    """None if there is one index, which is simply reversed."""
    is_flat: bool = False

    def turned(self, tokens: Tokens, turn: Turn) -> Tokens:
        """What lies outside the grid, such as -1 or None, stays as it is."""
        rows, columns, place = self.rows, self.columns or range(1), self.place
        end = place + (1 if self.is_flat or not self.columns else 2)
        if len(tokens) < end:
            return tokens
        cell = divmod(tokens[place], len(columns)) if self.is_flat else (*tokens[place:end], 0)
        if cell[0] not in rows or cell[1] not in columns:
            return tokens
        flips_rows, flips_columns, transposes = turn if self.columns else (True, False, False)
        row = rows.index(cell[0]) if not flips_rows else rows[-1] - cell[0]
        column = columns.index(cell[1]) if not flips_columns else columns[-1] - cell[1]
        row, column = (column, row) if transposes else (row, column)
        new = (row * len(columns) + column,) if self.is_flat else (rows[row], columns[column])
        return (*tokens[:place], *new[: end - place], *tokens[end:])


class Symmetry(NamedTuple):
    turn: Turn
    grids: dict[int, Grid | None]
    """By path."""

    def image(self, entry: Input) -> Input:
        grid = self.grids.get(entry.path)
        return Input(entry.path, grid.turned(entry.tokens, self.turn)) if grid else entry


class Images:
    """For the identity and each symmetry, the row that each row becomes."""

    def __init__(self, inputs: InputSet, symmetries: list[Symmetry]) -> None:
        self._inputs, self._symmetries, self._done = inputs, symmetries, 0
        self.table = np.tile(np.arange(ROWS, dtype=np.int16), (1 + len(symmetries), 1))
        self.extend()

    def extend(self) -> None:
        """For the inputs that are new. Their images become inputs too."""
        inputs = self._inputs
        while self._done < len(inputs):
            for entry, row in list(inputs.rows.items())[self._done :]:
                for number, symmetry in enumerate(self._symmetries, 1):
                    self.table[number, row] = inputs.add(symmetry.image(entry)) or row
                self._done = row


def find(task: Task, inputs: InputSet, counts: Any) -> list[Symmetry]:
    """`counts` says how often each row has come up in random games."""
    test, found, tried = _Test(task, inputs), list[Symmetry](), set[bytes]()
    for guess in itertools.islice(_guesses(inputs, counts), MAX_GUESSES):
        images = np.array([0] + [inputs.rows.get(guess.image(each), 0) for each in inputs.rows])
        if images.tobytes() not in tried and all(each.turn != guess.turn for each in found):
            tried.add(images.tobytes())
            found += [guess] * test.holds(images)
    return found


def _guesses(inputs: InputSet, counts: Any) -> Iterator[Symmetry]:
    """The path with the most inputs is taken for the board, and must move."""
    by_path: dict[int, dict[Tokens, int]] = defaultdict(dict)
    for (path, tokens), row in sorted(inputs.rows.items(), key=lambda pair: -counts[pair[1]]):
        by_path[path][tokens] = int(counts[row])
    paths = sorted(by_path, key=lambda path: -len(by_path[path]))
    grids = {path: list(_grids(list(by_path[path]))) for path in paths}
    for board in grids[paths[0]] if paths else ():
        for turn in TURNS if board.columns else [(True, True, False)]:
            if not _keeps_counts(board, turn, by_path[paths[0]]):
                continue
            choices: list[list[Grid | None]] = [[board]]
            for path in paths[1:]:
                alike = (grid for grid in grids[path] if _is_alike(grid, board))
                choices.append([*(x for x in alike if _keeps_counts(x, turn, by_path[path])), None])
            for chosen in itertools.islice(itertools.product(*choices), GUESSES_A_TURN):
                yield Symmetry(turn, dict(zip(paths, chosen, strict=True)))


def _grids(entries: list[Tokens]) -> Iterator[Grid]:
    spans = []
    for column in itertools.zip_longest(*entries, fillvalue=LARGEST_CELL):
        cells = [token for token in column if abs(token) < LARGEST_CELL] or [0]
        spans.append(range(min(cells), max(cells) + 1))
    for place, (rows, columns) in enumerate(itertools.pairwise(spans)):
        if min(len(rows), len(columns)) > 2:
            yield Grid(place, rows, columns)
    for place, span in enumerate(spans):
        for width in sorted(WIDTHS, key=lambda width: abs(width * width - span.stop)):
            if (height := -(-span.stop // width)) in WIDTHS:
                yield Grid(place, range(height), range(width), True)
        if len(span) > 2:
            yield Grid(place, span, None)


def _is_alike(grid: Grid, board: Grid) -> bool:
    sizes = len(board.rows), len(board.columns or ())
    if not grid.columns:
        return len(grid.rows) in sizes or not board.columns
    return (len(grid.rows), len(grid.columns)) == sizes


def _keeps_counts(grid: Grid, turn: Turn, counts: dict[Tokens, int]) -> bool:
    if turn[2] and grid.columns and len(grid.rows) != len(grid.columns):
        return False
    common = list(itertools.islice(counts, COMPARED))
    gaps = sum(abs(counts[each] - counts.get(grid.turned(each, turn), 0)) for each in common)
    return gaps <= TOLERANCE * sum(counts[each] for each in common)


class _Test:
    def __init__(self, task: Task, inputs: InputSet) -> None:
        self._task, self._native = task, SymmetryTest()
        self._salts = np.random.default_rng(0).integers(2**62, size=len(inputs) + 1)
        self._salts[0] = 0
        self._bindings: list[Any] = []
        for mirror in (self._native.one, self._native.other):
            self._bindings.append(binding := task.bind(SymmetryTest))
            binding.embed_in(mirror)
            binding.set_root(task.game)
            Schema.of(inputs, task.identity).fill(mirror.inputs, inputs)  # type: ignore[arg-type]
            mirror.inputs.rules = ctypes.pointer(mirror.rules)  # type: ignore[assignment]

    def holds(self, images: Any) -> bool:
        """An input whose image has not come up counts on neither side."""
        native, salts = self._native, self._salts
        native.one.salts = shared_array(int, salts[images])
        native.other.salts = shared_array(int, salts * np.isin(np.arange(len(salts)), images))
        native.positions, native.one.rules.random_state = TESTED_CHILDREN, 1
        native.other.rules.fault = 0
        self._task.run([(self._bindings[0], native)])
        return native.holds
