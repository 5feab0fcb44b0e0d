"""Writing games to files, without destroying anything that was there."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli.arena import require_writable
from outplay.errors import InputError
from outplay.formats import files

if TYPE_CHECKING:
    from outplay.formats.saved import SavedGame

GamesFileOption = Annotated[
    str | None,
    typer.Option("--save", metavar="FILE", help="Save the games: as .pgn, .pdn, .sgf or JSON."),
]
OverwriteOption = Annotated[
    bool, typer.Option("--overwrite", help="Let --save replace a file that is already there.")
]


def text_of(path: str, saved: "SavedGame") -> str:
    return files.written(path, saved.start, [saved])


def require_free(path: str, advice: str, known: str = "") -> None:
    """A file may be replaced if it is empty, or if all that it holds is in the `known` text."""
    require_writable(path)
    if os.path.lexists(path) and not files.holds_only(path, known):
        raise InputError(f"{path} is already there, and has been left as it is. {advice}")


class GameFile:
    """The file that a game in progress is kept in."""

    def __init__(self, path: str, saved: "SavedGame", advice: str | None) -> None:
        """With no `advice` for when another file is there, that file will be replaced."""
        self.path = path
        text = text_of(path, saved)
        if advice is None:
            require_writable(path)
        else:
            require_free(path, advice, text)

    def is_at(self, path: str) -> bool:
        return os.path.realpath(path) == os.path.realpath(self.path)

    def save(self, saved: "SavedGame") -> None:
        files.replace_file(self.path, text_of(self.path, saved))


class MatchFile:
    """The file that a match's games go to. They come by way of its log."""

    def __init__(
        self, path: str, before: "SavedGame", log: str | None, number: int | None = None
    ) -> None:
        self._path, self._before, self._log, self._number = path, before, log, number
        text_of(path, before)  # a format that does not suit is refused before the first game
        require_writable(path)

    def require_free(self) -> None:
        """It may hold games of this log, as when a match is resumed."""
        if os.path.lexists(self._path):
            known = self._text(self._log) if self._log and os.path.isfile(self._log) else ""
            require_free(self._path, "Choose another name, or add --overwrite.", known)

    @contextlib.contextmanager
    def log(self) -> Iterator[str]:
        """The log to play with. However the match ends, the games in it are then saved."""
        with tempfile.TemporaryDirectory() as folder:
            log = self._log or os.path.join(folder, "log")
            is_refused = False
            try:
                yield log
            except InputError:
                is_refused = self._log is not None  # it may be the log of another match
                raise
            finally:
                if not is_refused and os.path.isfile(log):
                    self.save(log)

    def save(self, log: str) -> None:
        if text := self._text(log):
            files.replace_file(self._path, text)

    def _text(self, log: str) -> str:
        from outplay.arena.exporting import saved_games
        from outplay.arena.log import LogReader
        from outplay.cli.thinking import Progress

        reader, games = LogReader(log), []
        with contextlib.closing(Progress()) as progress:
            for game in saved_games(reader, self._before, self._number) if reader.settings else ():
                games.append(game)
                progress.show(f"saving game {len(games):,}")
        return files.written(self._path, self._before.start, games) if games else ""
