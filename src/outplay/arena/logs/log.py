"""A match's log, in JSON Lines: its settings, and then each game as it finishes."""

import json
import os
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

from outplay.arena.logs.log_entries import Damage, field, record_in
from outplay.arena.logs.log_entries import as_json as as_json
from outplay.arena.records import Record
from outplay.errors import InputError
from outplay.text import shown
from outplay.text.decoding import BYTE_ORDER_MARK, WESTERN, encoding_of
from outplay.text.files import unreadable
from outplay.text.stored import StoredFormat, json_in

FORMAT = StoredFormat("outplay.match", 1, "a match log", "It has been left as it is.", newest=2)
"""Version 2 adds each game's `deal`."""
MAX_LINE = 16 * 2**20

GLANCE = 2**16
_WHAT_DIFFERS = {
    "start": "another starting position",
    "fields": "other options for the game",
    "variants": "other options for the game, or another starting position",
    "deals": "another way of dealing: a GAME string is built again, and a position is redealt",
    "rules": "other rules: the game's code has changed, or its network",
    "bots": "other bots, or bots whose code or settings have changed",
}


class LogReader:
    """Reads a log a line at a time. A last line that was cut short is as if it were not there."""

    FORMAT = FORMAT

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        self.whole_bytes = 0
        """How much of the file has been read and found whole."""
        self.needs_newline = False
        try:
            with open(self.path, "rb") as file:
                self.encoding = _appendable_encoding(file.read(GLANCE))
        except (OSError, ValueError) as error:
            raise unreadable(self.path, error) from error
        self.settings = next((self._settings_in(data) for _, data in self._lines()), None)
        """None if not even the first line was written."""

    def _settings_in(self, header: Any) -> dict[str, Any]:
        self.FORMAT.checked(header, self.path)
        try:
            settings: dict[str, Any] = field(header, "settings", dict)
            self.names = [field(bot, "name", str) for bot in field(settings, "bots", list)]
            self._total = field(settings, "total", int)
            return settings | {"seed": field(settings, "seed", int)}
        except Damage as damage:
            raise InputError(f"{self.path} is damaged: in its first line, {damage}.") from None

    def _lines(self) -> Iterator[tuple[int, Any]]:
        self.whole_bytes, is_first = 0, True
        errors = "surrogateescape" if self.encoding in ("utf-8", "cp1252") else "replace"
        with open(self.path, encoding=self.encoding, errors=errors, newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                if len(line) == MAX_LINE:
                    cause = f"is longer than {MAX_LINE:,} characters, the limit"
                    raise InputError(f"{self.path}, line {number}, {cause}.")
                text = line.lstrip(BYTE_ORDER_MARK).strip()
                is_ended = line.endswith(("\n", "\r"))
                try:
                    data = json_in(text) if text else None
                except json.JSONDecodeError:
                    start = json.dumps({"format": self.FORMAT.name})[:-1]
                    is_ours = text[: len(start)] == start[: len(text)]
                    if not is_ended and (is_ours or not is_first):
                        return
                    foreign = self.FORMAT.foreign(self.path, f"line {number} is not JSON")
                    raise foreign if is_first else self._damaged(number, "it is not JSON") from None
                self.whole_bytes += len(line.encode(self.encoding, errors))
                self.needs_newline = not is_ended
                if text:
                    is_first = False
                    yield number, data

    def _damaged(self, number: int, cause: object) -> InputError:
        sentence = f"{cause}{'' if str(cause).endswith(('.', '?')) else '.'}"
        return InputError(
            f"{self.path}, line {number}, is not a game: {sentence} If you delete that line, a "
            "match that resumes will play the game again."
        )

    def records(self) -> Iterator[Record]:
        lines = self._lines()
        next(lines, None)
        for number, data in lines:
            try:
                record = record_in(data)
                if not 1 <= record.number <= self._total:
                    raise Damage(f"the match has no game {shown(record.number)}")
                self.check(record)
            except Damage as damage:
                raise self._damaged(number, damage) from None
            yield record

    def check(self, record: Record) -> None:
        """Raises `Damage` at a game that these settings cannot have given."""
        seats, bots = record.seats, set(record.seats) & set(range(len(self.names)))
        if not seats or bots != set(seats) or len(bots) != min(len(seats), len(self.names)):
            raise Damage("its seats do not fit the match's bots")

    def require_settings(self, settings: dict[str, Any]) -> None:
        for key, wanted in json.loads(json.dumps(settings)).items():
            if self.settings is not None and (found := self.settings.get(key)) != wanted:
                difference = _WHAT_DIFFERS.get(key) or f"{key} = {found}, not {wanted}"
                raise InputError(
                    f"{self.path} is the log of a match with {difference}. It has been left as "
                    "it is. Give the same settings to resume it, or choose another file."
                )


def _appendable_encoding(start: bytes) -> str:
    """By a name under which Python neither hides a byte order mark nor writes another."""
    encoding = encoding_of(start, WESTERN) or "utf-8"
    order = "-le" if start.startswith(b"\xff") else "-be"
    return encoding + order if encoding in ("utf-16", "utf-32") else encoding.removesuffix("-sig")


class LogWriter:
    """Holds a log for one match. Nothing in it changes before the first game is appended."""

    def __init__(self, path: str | os.PathLike[str], reader: type[LogReader] = LogReader) -> None:
        self._path = os.fspath(path)
        self._is_new = not os.path.lexists(path)
        self._header: dict[str, Any] | None = None
        if not self._is_new and not os.path.isfile(path):
            raise InputError(f"Cannot keep a log in {self._path}: it is not an ordinary file.")
        try:
            self._file: BinaryIO = open(path, "ab")  # noqa: SIM115
        except OSError as error:
            raise self._unwritable(error) from error
        try:
            _lock(self._file, self._path)
            self.reader = reader(path)
        except BaseException:
            self._file.close()
            raise

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(f"Cannot write {self._path}: {error.strerror}.")

    def resume(self, settings: dict[str, Any]) -> Iterator[Record]:
        """The games so far. Read them all before appending another."""
        self.reader.require_settings(settings)
        yield from self.reader.records()
        self._header = {**self.reader.FORMAT.header_for("deals" in settings), "settings": settings}

    def append(self, record: Record) -> None:
        text = json.dumps(as_json(record)) + "\n"
        try:
            if self._header:
                self._file.truncate(self.reader.whole_bytes)
                if self.reader.settings is None:
                    text = f"{json.dumps(self._header)}\n{text}"
                text = "\n" + text if self.reader.needs_newline else text
                self._header, self._is_new = None, False
            self._file.write(text.encode(self.reader.encoding))
            self._file.flush()
        except OSError as error:
            raise self._unwritable(error) from error

    def close(self) -> None:
        try:
            self._file.close()
            if self._is_new:
                os.unlink(self._path)
        except OSError as error:
            raise self._unwritable(error) from error


def _lock(file: BinaryIO, path: str) -> None:
    """The lock dies with the process. Where there is none, a game logged twice counts once."""
    try:
        if sys.platform == "win32":
            import msvcrt

            file.seek(2**40)  # nobody could read a byte that is locked
            msvcrt.locking(file.fileno(), msvcrt.LK_NBLCK, 1)
            file.seek(0, os.SEEK_END)
        else:
            import fcntl

            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except (BlockingIOError, PermissionError):
        raise InputError(f"Another match is writing to {path}.") from None
    except OSError:
        return  # some network file systems have no locks
