"""A match's log, in JSON Lines: its settings, and then each game as it finishes."""

import codecs
import json
import os
import sys
from collections.abc import Iterator
from typing import Any, BinaryIO

from outplay.arena.records import ENDINGS, Forfeit, Opening, Record
from outplay.errors import InputError

FORMAT = "outplay.match"
VERSION = 1
MAX_LINE = 64 * 2**20

_HEADER_START = json.dumps({"format": FORMAT})[:-1]
_MARK = "\N{ZERO WIDTH NO-BREAK SPACE}"
_WHAT_DIFFERS = {
    "start": "another starting position",
    "fields": "other options for the game",
    "rules": "other rules: the game's code has changed",
    "bots": "other bots, or bots whose code or settings have changed",
}


class LogReader:
    """Reads a log a line at a time. A last line that was cut short is as if it were not there."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = os.fspath(path)
        self.whole_bytes = 0
        """How much of the file has been read and found whole."""
        self.needs_newline = False
        try:
            with open(self.path, "rb") as file:
                self.encoding = _encoding(file.read(4))
        except OSError as error:
            raise InputError(f"Cannot read {self.path}: {error.strerror}.") from error
        self.settings = next((self._settings_in(data) for _, data in self._lines()), None)
        """None if not even the first line was written."""

    def _settings_in(self, header: Any) -> dict[str, Any]:
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise self._foreign()
        if header.get("version") not in (VERSION, str(VERSION)):
            raise InputError(
                f"{self.path} is a log of version {header.get('version')!r}, and this outplay "
                f"reads version {VERSION}. Upgrade outplay."
            )
        settings = header.get("settings")
        try:
            assert isinstance(settings, dict)
            self.names = [_typed(bot["name"], str) for bot in settings["bots"]]
            self._total = _typed(settings["total"], int)
            _typed(settings["seed"], int)
        except (AssertionError, KeyError, TypeError):
            raise InputError(f"{self.path} is damaged: its first line lacks settings.") from None
        return settings

    def _foreign(self) -> InputError:
        return InputError(f"{self.path} is not a match log. It has been left as it is.")

    def _lines(self) -> Iterator[tuple[int, Any]]:
        self.whole_bytes, is_first = 0, True
        errors = "surrogateescape" if self.encoding == "utf-8" else "replace"
        with open(self.path, encoding=self.encoding, errors=errors, newline="") as file:
            for number, line in enumerate(iter(lambda: file.readline(MAX_LINE), ""), 1):
                text, is_ended = line.lstrip(_MARK).strip(), line.endswith(("\n", "\r"))
                try:
                    data = json.loads(text) if text else None
                except (ValueError, RecursionError):
                    is_torn = not is_ended and len(line) < MAX_LINE
                    is_ours = text[: len(_HEADER_START)] == _HEADER_START[: len(text)]
                    if is_torn and (is_ours or not is_first):
                        return
                    raise self._foreign() if is_first else self._damaged(number) from None
                self.whole_bytes += len(line.encode(self.encoding, errors))
                self.needs_newline = not is_ended
                if text:
                    is_first = False
                    yield number, data

    def _damaged(self, number: int) -> InputError:
        return InputError(
            f"{self.path}, line {number}, is not a game. If you delete that line, a match that "
            "resumes will play the game again."
        )

    def records(self) -> Iterator[Record]:
        lines = self._lines()
        next(lines, None)
        for number, data in lines:
            try:
                record = _record_in(data)
                in_range = 1 <= record.number <= self._total and self._are_seats(record.seats)
            except (KeyError, TypeError, ValueError, AttributeError):
                in_range = False
            if not in_range:
                raise self._damaged(number)
            yield record

    def _are_seats(self, seats: tuple[int, ...]) -> bool:
        bots = set(seats) & set(range(len(self.names)))
        return bool(seats) and bots == set(seats) and len(bots) == min(len(seats), len(self.names))

    def require_settings(self, settings: dict[str, Any]) -> None:
        for key, wanted in json.loads(json.dumps(settings)).items():
            if self.settings is not None and (found := self.settings.get(key)) != wanted:
                difference = _WHAT_DIFFERS.get(key) or f"{key} = {found}, not {wanted}"
                raise InputError(
                    f"{self.path} is the log of a match with {difference}. It has been left as "
                    "it is. Give the same settings to resume it, or choose another file."
                )


def _encoding(start: bytes) -> str:
    """We write ASCII, but an editor may have saved it again."""
    found = json.detect_encoding(start)
    if found in ("utf-16", "utf-32"):
        return f"{found}-le" if start.startswith(codecs.BOM_LE) else f"{found}-be"
    return found.removesuffix("-sig")


def _typed(value: Any, *types: type) -> Any:
    if type(value) not in types:
        raise TypeError(value)
    return value


def _list_of(values: Any, *types: type) -> tuple[Any, ...]:
    return tuple(_typed(value, *types) for value in _typed(values, list))


def _record_in(data: dict[str, Any]) -> Record:
    seats, points = _list_of(data["seats"], int), _list_of(data["points"], int, float)
    payoffs, lost = data.get("payoffs"), data.get("forfeit")
    forfeit = Forfeit(_typed(lost["seat"], int), _typed(lost["reason"], str)) if lost else None
    if len(points) != len(seats) or not all(0 <= each <= 1 for each in points):
        raise ValueError(points)
    if data["ending"] not in ENDINGS or (forfeit and not 0 <= forfeit.seat < len(seats)):
        raise ValueError(data["ending"])
    position = _typed(data.get("position"), str, type(None))
    return Record(
        number=_typed(data["game"], int),
        round=_typed(data["round"], int),
        seats=seats,
        opening=Opening(position, _list_of(data["opening"], str)),
        moves=_list_of(data["moves"], str),
        ending=data["ending"],
        points=points,
        payoffs=None if payoffs is None else _list_of(payoffs, int, float),
        forfeit=forfeit,
    )


def as_json(record: Record) -> dict[str, Any]:
    return {
        "game": record.number,
        "round": record.round,
        "seats": record.seats,
        "position": record.opening.position,
        "opening": record.opening.moves,
        "moves": record.moves,
        "ending": record.ending,
        "points": record.points,
        "payoffs": record.payoffs,
        "forfeit": record.forfeit and record.forfeit._asdict(),
    }


class LogWriter:
    """Holds a log for one match. Nothing in it changes before the first game is appended."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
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
            self.reader = LogReader(path)
        except BaseException:
            self._file.close()
            raise

    def _unwritable(self, error: OSError) -> InputError:
        return InputError(f"Cannot write {self._path}: {error.strerror}.")

    def resume(self, settings: dict[str, Any]) -> Iterator[Record]:
        """The games so far. Read them all before appending another."""
        self.reader.require_settings(settings)
        yield from self.reader.records()
        self._header = {"format": FORMAT, "version": VERSION, "settings": settings}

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
    if sys.platform == "win32":
        return
    import fcntl

    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        raise InputError(f"Another match is writing to {path}.") from None
    except OSError:
        return  # some network file systems have no locks
