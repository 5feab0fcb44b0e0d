"""Writing games to files, without destroying anything that was there."""

import contextlib
import os
import tempfile
from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli.outputs import ADVICE, OutputFile
from outplay.errors import InputError
from outplay.formats import files
from outplay.text.files import is_stream

if TYPE_CHECKING:
    from outplay.contract.hidden.deals import Dealing
    from outplay.formats.saved import SavedGame

GamesFileOption = Annotated[
    str | None,
    typer.Option("--save", metavar="FILE", help="Save the games: as .pgn, .pdn, .sgf or JSON."),
]


def text_of(path: str, saved: "SavedGame") -> str:
    return files.written(path, saved.start, [saved])


class GameFile:
    """The file that a game in progress is kept in."""

    def __init__(
        self, path: str, saved: "SavedGame", overwrite: bool, advice: str = ADVICE
    ) -> None:
        if is_stream(path):
            raise InputError(f"Cannot write {path} after every move: it is not an ordinary file.")
        self.path, text = path, text_of(path, saved)
        self._file = OutputFile(
            path, "play", overwrite, is_own=lambda at: files.holds_only(at, text), advice=advice
        )

    def is_at(self, path: str) -> bool:
        return os.path.realpath(path) == os.path.realpath(self.path)

    def save(self, saved: "SavedGame") -> None:
        self._file.write(text_of(self.path, saved))


class MatchFile:
    """The file that a match's games go to. They come by way of its log."""

    def __init__(
        self,
        path: str,
        command: str,
        overwrite: bool,
        before: "SavedGame",
        dealing: "Dealing",
        log: str | None,
        number: int | None = None,
    ) -> None:
        self._path, self._before, self._log, self._number = path, before, log, number
        self._dealing = dealing
        text_of(path, before)  # a format that does not suit is refused before the first game
        self._file = OutputFile(path, command, overwrite, is_own=self._holds_only_the_log)

    def _holds_only_the_log(self, path: str) -> bool:
        """As when a match is resumed. Another match's games are never replaced."""
        known = self._text(self._log) if self._log and os.path.isfile(self._log) else ""
        return files.holds_only(path, known)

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
            self._file.write(text)

    def _text(self, log: str) -> str:
        from outplay.arena.logs.exporting import saved_games
        from outplay.arena.logs.log import LogReader
        from outplay.cli.thinking import Progress

        reader, games = LogReader(log), []
        with contextlib.closing(Progress()) as progress:
            found = saved_games(reader, self._before, self._number, self._dealing)
            for game in found if reader.settings else ():
                games.append(game)
                progress.show(f"saving game {len(games):,}")
        return files.written(self._path, self._before.start, games) if games else ""
