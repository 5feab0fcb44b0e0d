"""Writing games to files, without destroying anything that was there."""

import os
from typing import TYPE_CHECKING, Annotated

import typer

from outplay.cli.arena import require_writable
from outplay.errors import InputError
from outplay.formats import files

if TYPE_CHECKING:
    from outplay.formats.saved import SavedGame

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
