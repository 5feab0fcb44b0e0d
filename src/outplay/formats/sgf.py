"""Games of Go in the Smart Game Format, FF[4]. sgfmill reads the values, and writes."""

import math
import os
import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Any

from sgfmill import common, sgf, sgf_grammar, sgf_properties

from outplay.errors import InputError
from outplay.formats import saved
from outplay.formats.saved import Edit, Heading, SavedGame, one_line
from outplay.formats.sgf_syntax import Flaw, Node, main_lines
from outplay.formats.transcript import Transcript, Written, built_in_start
from outplay.text import decode, plain_typography, read_limited
from outplay.text.decoding import UNICODE, WORLDWIDE

DEFAULT_SIZE = 19
MAX_SIZE = 19

_COLOURS = ("B", "W")
_TAGS = {"EV": "Event", "PC": "Site", "DT": "Date", "RO": "Round"}
_ENDINGS = {"R": saved.RESIGNATION, "T": saved.TIME, "F": saved.FORFEIT}
_DECLARATION = re.compile(rb"(?<![A-Z])CA\s*\[\s*([\w.:-]{1,40})\s*\]")
# Files that claim the first are often written in the second, which extends it.
_SUPERSETS = {"shift_jis_2004": "cp932", "euc_kr": "cp949", "iso8859-1": "cp1252"}


def read(path: str | os.PathLike[str]) -> list[SavedGame]:
    """The main line of each game in the file."""
    return list(map(replayed, transcripts(read_limited(path), os.fspath(path))))


def replayed(transcript: Transcript, plies: int | None = None) -> SavedGame:
    """On the board that the file names, with its komi."""
    transcript.require_sound()
    size, komi = re.findall("=([^,]+)", transcript.game)
    try:
        start = built_in_start("go", size=int(size), komi=float(komi))
    except InputError as error:
        raise InputError(f"{transcript.place}: {error}") from None
    return transcript.replay(start, plies)


def transcripts(data: bytes, source: str) -> Iterator[Transcript]:
    number = 0
    try:
        for number, nodes in enumerate(main_lines(_text_in(data, source)), 1):
            place = f"{source}, game {number}"
            try:
                yield _MainLine(nodes).transcript(place)
            except InputError as error:
                yield Transcript(place, "go", flaw=f": {error}")
    except Flaw as flaw:
        yield Transcript(f"{source}, game {number + 1}", "go", flaw=str(flaw))
        return
    if not number:
        raise InputError(f"{source} holds no SGF game: one begins with (; and ends with ).")


def _text_in(data: bytes, source: str) -> str:
    """It is decoded first: in Shift-JIS, GBK and Big5 a character may end in the byte of `]`."""
    from chardet.registry import lookup_encoding

    declared = _DECLARATION.search(data)
    name = declared and lookup_encoding(declared[1].decode())
    if not name or name in ("ascii", *UNICODE):
        return decode(data, source, WORLDWIDE)
    # An editor may have saved the file again, in Unicode, without changing what it declares.
    return decode(data, source, (_SUPERSETS.get(name, name), *UNICODE))


class _MainLine:
    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        if self._text("GM") not in ("", "1"):
            raise InputError(f"GM[{self._text('GM'):.20}] is not Go.")
        self._size = self._read_size()
        self._presenter = sgf_properties.Presenter(self._size, "UTF-8")

    def transcript(self, place: str) -> Transcript:
        game = f"go:size={self._size},komi={self._number('KM')}"
        return Transcript(place, game, steps=self._steps(), heading=self._heading())

    def _text(self, name: str) -> str:
        """What is said of a whole game may stand in any one of its nodes."""
        raw = next((node[name][0] for node in self._nodes if name in node), b"")
        return str(sgf_grammar.simpletext_value(raw).decode(errors="replace").strip())

    def _number(self, name: str) -> float:
        text = self._text(name)
        try:
            number = float(plain_typography(text).replace(",", ".") or 0)
        except ValueError:
            number = math.nan
        if not math.isfinite(number):
            raise InputError(f"{name}[{text:.20}] is not a number.")
        return number

    def _read_size(self) -> int:
        text = self._text("SZ") or str(DEFAULT_SIZE)
        match = re.fullmatch(r"(\d{1,2})(?:\s*:\s*\1)?", text)
        if not match or not 2 <= int(match[1]) <= MAX_SIZE:
            raise InputError(f"SZ[{text:.20}] is not a square board of size 2 to {MAX_SIZE}.")
        return int(match[1])

    def _steps(self) -> list[Written | Edit]:
        steps: list[Written | Edit] = []
        for node in self._nodes:
            if "" in node:
                raise InputError("a property's name must be in capitals, as in B[dd].")
            if node.keys() & {"AB", "AW", "AE"}:
                points = (self._points(node, name, steps) for name in ("AB", "AW", "AE"))
                steps.append(Edit("set_up", tuple(points)))
            moves = [name for name in node if name in _COLOURS]
            if "PL" in node and not moves:
                steps.append(Edit("give_turn", (self._player(node["PL"][0]),)))
            for colour in moves:
                for raw in node[colour]:
                    vertex = common.format_vertex(self._value(colour, [raw], steps))
                    steps.append(Written(vertex, player=_COLOURS.index(colour)))
        return self._with_handicap(steps)

    def _with_handicap(self, steps: list[Written | Edit]) -> list[Written | Edit]:
        """The stones are setup stones, or Black's first moves, or else only implied."""
        stones = int(self._number("HA")) if self._text("HA").isdecimal() else 0
        first = next((step for step in steps if isinstance(step, Written)), None)
        if stones < 2 or (first and first.player == 0):
            return steps
        opening: list[Written | Edit] = [Edit("give_turn", (1,))]
        if not any("AB" in node for node in self._nodes):
            try:
                fixed = built_in_start("go", size=self._size, handicap=stones)
            except ValueError as error:
                raise InputError(f"HA[{stones}] comes without its stones: {error}") from None
            opening.insert(0, Edit("set_up", (_stones(fixed, 0), (), ())))
        return opening + steps

    def _points(self, node: Node, name: str, steps: list[Any]) -> tuple[Any, ...]:
        return tuple(sorted(self._value(name, node[name], steps))) if name in node else ()

    def _value(self, name: str, values: list[bytes], steps: list[Any]) -> Any:
        try:
            return self._presenter.interpret(name, [b"".join(raw.split()) for raw in values])
        except (ValueError, TypeError):
            ply = sum(isinstance(step, Written) for step in steps) + 1
            shown = b"][".join(values)[:40].decode(errors="replace")
            raise InputError(
                f"{name}[{one_line(shown)}], at ply {ply}, is not on a board of size {self._size}."
            ) from None

    def _player(self, raw: bytes) -> int:
        player = {b"B": 0, b"1": 0, b"W": 1, b"2": 1}.get(raw.strip().upper())
        if player is None:
            raise InputError("PL must be B or W.")
        return player

    def _heading(self) -> Heading:
        players = self._text("PB"), self._text("PW")
        tags = {tag: text for name, tag in _TAGS.items() if (text := self._text(name))}
        if "Date" in tags:
            tags["Date"] = _pgn_date(tags["Date"])
        winner, _, how = self._text("RE").upper().partition("+")
        results = {"B": (1.0, 0.0), "W": (0.0, 1.0), **dict.fromkeys(("0", "DRAW"), (0.5, 0.5))}
        points = results.get(winner.strip())
        ending = _ENDINGS.get(how.strip()[:1], "") if points else ""
        return Heading(players, points, ending, self._text("GC"), tags)


def _pgn_date(date: str) -> str:
    """SGF leaves out what is not known, where PGN has question marks."""
    date = plain_typography(date).replace("-", ".")
    return date + "????.??.??"[len(date) :] if re.fullmatch(r"\d{4}(\.\d\d)?", date) else date


def write(games: Iterable[SavedGame]) -> str:
    return "".join(map(_game, games))


def _game(game: SavedGame) -> str:
    start: Any = game.start
    record = sgf.Sgf_game(start.size)
    root, heading = record.get_root(), game.heading
    root.set_raw("KM", f"{Decimal(repr(start.komi)).normalize():f}".encode())  # sgfmill rounds
    root.set("RU", "Chinese")
    texts = {name: heading.tags.get(tag, "") for name, tag in _TAGS.items()}
    texts["DT"] = texts["DT"].partition("?")[0].rstrip(".").replace(".", "-")
    texts |= {"PB": heading.player(0), "PW": heading.player(1), "GC": heading.reason}
    for name, text in (texts | {"RE": _result(game)}).items():
        if text:
            root.set(name, one_line(text))
    black, white = _stones(start, 0), _stones(start, 1)
    root.set_setup_stones(black, white)
    if len(black) > 1 and not white and start.turn == 1:
        root.set("HA", len(black))
    if start.turn == 1:
        root.set("PL", "w")
    for ply, position in enumerate(game.positions()):
        for edit in game.edits.get(ply, ()):
            if edit.method == "set_up":
                record.extend_main_sequence().set_setup_stones(*edit.arguments)
            elif ply == len(game.moves):  # before a move, its colour says whose turn it is
                record.extend_main_sequence().set("PL", _COLOURS[position.turn].lower())
        if ply < len(game.moves):
            _add_move(record.extend_main_sequence(), position, game.moves[ply])
    return str(record.serialise().decode())


def _add_move(node: Any, position: Any, move: Any) -> None:
    colour, point = _COLOURS[position.turn], position.point_of(move)
    if point is None:
        node.set_raw(colour, b"")  # sgfmill would write FF[3]'s tt
    else:
        node.set(colour, point)


def _stones(game: Any, player: int) -> tuple[tuple[int, int], ...]:
    lines = range(game.size)
    return tuple((row, col) for row in lines for col in lines if game.stone_at(row, col) == player)


def _result(game: SavedGame) -> str:
    points, ending = game.heading.points, game.heading.ending
    if points is None or len(points) != len(_COLOURS):
        return ""
    if points[0] == points[1]:
        return "0"
    how = next((letter for letter, name in _ENDINGS.items() if name == ending), "")
    if ending == saved.BY_RULES:
        how = f"{abs(game.position().score()):g}"  # type: ignore[attr-defined]
    return f"{_COLOURS[points[1] > points[0]]}+{how}"
