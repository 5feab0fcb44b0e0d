"""`outplay.analyse`: a verdict on each move of a game."""

import io
import os
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import Any

from rich.console import Console
from rich.text import Text

from outplay.analysis import graphs, summary
from outplay.analysis.judging import BLUNDER, SECONDS_A_MOVE, Judge, Verdict
from outplay.analysis.scale import Scale, scale_of
from outplay.bots import options
from outplay.contract import hooks, notation
from outplay.contract.display import notebook
from outplay.contract.guards import isolation
from outplay.errors import InputError
from outplay.formats.saved import SavedGame
from outplay.game import Game
from outplay.loading import files
from outplay.loading.bots import as_bot, is_bot, load_bot
from outplay.text import shown


@dataclass(frozen=True)
class Review:
    moves: tuple[Verdict, ...]
    saved: SavedGame = field(repr=False)
    scale: Scale = field(repr=False)

    @property
    def blunders(self) -> list[int]:
        """Their plies, from 1."""
        return [each.ply for each in self.moves if each.mark == BLUNDER]

    @property
    def plies(self) -> int:
        """So far. A turn of EVERYONE has a verdict for each player."""
        return self.moves[-1].ply if self.moves else 0

    @property
    def complete(self) -> bool:
        return self.plies == len(self.saved.moves)

    @property
    def curves(self) -> list[graphs.Curve]:
        return graphs.curves_of(self.moves, self.scale)

    def as_json(self) -> dict[str, Any]:
        return summary.as_json(self.saved, self.moves)

    def svg(self) -> str | None:
        """The graph. None if the bot gives no values."""
        titles = [summary.title_of(self.saved, each) for each in self.curves]
        return graphs.to_svg(self.curves, titles) if titles else None

    def __str__(self) -> str:
        text = io.StringIO()
        out = Console(file=text, width=120, markup=False, emoji=False, force_jupyter=False)
        summary.print_verdicts(out, self.saved, self.moves, self.scale, self.curves)
        return Text.from_ansi(text.getvalue()).plain.rstrip()

    def _repr_html_(self) -> str:
        tallies = notebook.preformatted("\n".join(summary.tallies(self.saved, self.moves)))
        rows = (summary.cells(each, self.scale) for each in self.moves)
        return (self.svg() or "") + tallies + notebook.table(summary.HEADS, rows)


def analyse(
    game: Game | str | os.PathLike[str],
    record: str | os.PathLike[str] | SavedGame | Iterable[Any],
    bot: Any = f"auto:seconds={SECONDS_A_MOVE}",
    *,
    number: int | None = None,
    ply: int | None = None,
    on_progress: Callable[[Review], object] | None = None,
) -> Review:
    """Value each move of a game, and find its blunders.

    The record is a file's name, a game read from a file, or a list of the moves from `game`.
    `number` picks one of a file's games, and `ply` keeps only so many moves.
    """
    for name, value in (("number", number), ("ply", ply)):
        if value is not None:
            options.whole(name, value)
    saved = _saved(os.fspath(game) if isinstance(game, os.PathLike) else game, record, number, ply)
    analyst = load_bot(os.fspath(bot)) if isinstance(bot, str | os.PathLike) else bot
    if not is_bot(analyst):
        raise InputError(
            f"{shown(bot)} is not a bot: give a BOT string, or an object with search()."
        )
    if not saved.moves:
        where = f" in {record}" if isinstance(record, str | os.PathLike) else ""
        raise InputError(f"The game{where} has no moves. For a position, use `best`.")
    review = Review((), saved, scale_of(saved.start, saved.position()))
    report = on_progress or (lambda _: None)
    report(review)
    for verdict in Judge(as_bot(analyst), review.scale).verdicts(saved):
        report(review := replace(review, moves=(*review.moves, verdict)))
    return review


def _saved(game: Game | str, record: Any, number: int | None, ply: int | None) -> SavedGame:
    if not isinstance(game, str):
        isolation.vet(game)
    if isinstance(record, str | os.PathLike):
        choice = files.choice_in(os.fspath(record))
        choice = choice._replace(game=number or choice.game, ply=ply or choice.ply)
        return files.load_file(game, choice)
    saved = record if isinstance(record, SavedGame) else _played(game, record)
    return saved.until(ply) if ply else saved


def _played(game: Game | str, moves: Any) -> SavedGame:
    if not isinstance(moves, Iterable):
        raise InputError(f"record must be a file's name or a list of moves, but is {shown(moves)}.")
    start = files.start_of(game) if isinstance(game, str) else hooks.copy_of(game)
    position, checked, texts = hooks.copy_of(start), [], []
    for count, given in enumerate(moves, 1):
        try:
            checked.append(move := notation.checked_move(position, given))
        except InputError as error:
            raise type(error)(f"Move {count}: {error}") from None
        texts.append(notation.text_of(position, move))
        notation.play(position, move)
    name = files.name_of(game, start) if isinstance(game, str) else type(start).__name__
    return SavedGame(name, start).extended(checked, texts)
