"""The board for a terminal, with the hands and the scores beside it. It needs no colour."""

from itertools import zip_longest

from outplay.games.pinpoint.board import CENTRES, EMPTY, SIDE, cell_at
from outplay.games.pinpoint.evaluation import Evaluation
from outplay.games.pinpoint.notation import COLUMNS, hand_text, move_text
from outplay.games.pinpoint.pins import cell_of
from outplay.games.pinpoint.positions import mark_at

HALF = SIDE // 2
MARK_COLOURS = {
    **dict.fromkeys("Rr", "red"),
    **dict.fromkeys("Gg", "green"),
    **dict.fromkeys("Pp", "magenta"),
    **dict.fromkeys("Yy", "yellow"),
}
_KEY = ("*  a quadrant's centre", "small letter: a Joker", "Moves: R@c3, or JR@c3 for a Joker")


def picture(game: Evaluation) -> str:
    grid = _grid(game)
    rows = zip_longest(grid, ["", *_panel(game)], fillvalue="")
    return "\n".join(f"{left:{len(grid[1])}}   {right}".rstrip() for left, right in rows)


def _grid(game: Evaluation) -> list[str]:
    def line(label: object, cells: list[str], divide: str = "|") -> str:
        return f"{label:>2} {''.join(cells[:HALF])}{divide}{''.join(cells[HALF:])}"

    rows = [
        line(row + 1, [_cell(game, cell_at(column, row)) for column in range(SIDE)])
        for row in reversed(range(SIDE))
    ]
    letters = line("", [f" {letter} " for letter in COLUMNS], " ")
    return [letters, *rows[:HALF], line("", ["---"] * SIDE, "+"), *rows[HALF:], letters]


def _cell(game: Evaluation, cell: int) -> str:
    if cell in CENTRES and game.board[cell] == EMPTY:
        return " * "
    is_last = game.last_placement and cell == cell_of(game.last_placement[0])
    return f"[{mark_at(game, cell)}]" if is_last else f" {mark_at(game, cell)} "


def _panel(game: Evaluation) -> list[str]:
    lines = [f"{'':10}  score  hand"]
    for player, (score, hand) in enumerate(zip(game.scores, game.hands, strict=True)):
        pointer = ">" if player == game.placer and not game.is_over() else " "
        lines.append(f"{pointer} Player {player + 1}  {score:5}  {' '.join(hand_text(hand))}")
    if game.last_placement:
        move, points = game.last_placement
        player = (game.placer - 1) % game.num_players
        lines += ["", f"Last: {move_text(move)} by Player {player + 1}, for {points}"]
    return [*lines, "", *_KEY]
