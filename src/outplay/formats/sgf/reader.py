"""What the nodes of an SGF game mean. sgfmill reads the values."""

import re
from itertools import takewhile
from typing import Any

from sgfmill import common, sgf_grammar, sgf_properties

from outplay.errors import InputError
from outplay.formats.saved import SEATS_TAG, Edit, Heading, Note, one_line
from outplay.formats.sgf import info
from outplay.formats.sgf.syntax import Node, properties_of
from outplay.formats.transcript import Transcript, Written, built_in_start

DEFAULT_SIZE = 19
MAX_SIZE = 19

COLOURS = ("B", "W")
SETUP = ("AB", "AW", "AE")
TAGS = {"EV": "Event", "PC": "Site", "DT": "Date", "RO": "Round", "OUTPLAY": SEATS_TAG}

Steps = list[Written | Edit | Note]


class MainLine:
    def __init__(self, nodes: list[Node]) -> None:
        self._nodes = nodes
        self._doubts: list[str] = []
        if self._text("GM") not in ("", "1"):
            raise InputError(f"GM[{self._text('GM'):.20}] is not Go.")
        self._size = self._read_size()
        self._presenter = sgf_properties.Presenter(self._size, "UTF-8")

    def transcript(self, place: str, variations: dict[int, str]) -> Transcript:
        game = f"go:size={self._size},komi={self.komi()}"
        game += f",rules={rules}" if (rules := self.rules()) else ""
        transcript = Transcript(place, game, heading=self.heading(), doubts=self._doubts)
        transcript.add(self._with_handicap(self._steps(variations)))
        return transcript

    def komi(self) -> float:
        # Fox names itself in a second AP, after GNU Go.
        is_fox = any(b"fox" in raw.lower() for raw in self._nodes[0].get("AP", ()))
        return info.komi_in(self._text("KM"), self._size, is_fox, self._doubts.append)

    def rules(self) -> str | None:
        return info.rules_in(self._text("RU"), self._doubts.append)

    def _text(self, name: str) -> str:
        """What is said of a whole game may stand in any one of its nodes."""
        raw = next((node[name][0] for node in self._nodes if name in node), b"")
        return str(sgf_grammar.simpletext_value(raw).decode(errors="replace").strip())

    def _read_size(self) -> int:
        text = self._text("SZ") or str(DEFAULT_SIZE)
        match = re.fullmatch(r"(\d{1,2})(?:\s*:\s*\1)?", text)
        if not match or not 2 <= int(match[1]) <= MAX_SIZE:
            raise InputError(f"SZ[{text:.20}] is not a square board of size 2 to {MAX_SIZE}.")
        return int(match[1])

    def _steps(self, variations: dict[int, str]) -> Steps:
        steps: Steps = []
        for at, node in enumerate(self._nodes):
            if node.keys() & {"b", "w", "ab", "aw", "ae"}:
                raise InputError("a property's name must be in capitals, as in B[dd].")
            if at in variations:
                steps.append(Note(variations[at], is_variation=True))
            if is_set_up := node.keys() & {*SETUP}:
                steps.append(Edit("set_up", tuple(self._points(node, n, steps) for n in SETUP)))
            moves = [(name, raw) for name in node if name in COLOURS for raw in node[name]]
            if node.get("PL", [b""])[0].strip() and not moves:
                steps.append(Edit("give_turn", (self._player(node["PL"][0]),)))
            rest = {name: values for name, values in node.items() if name not in COLOURS}
            # The root and a set-up come before a move, so one that shares their node gets its own.
            if not moves or not at or is_set_up:
                rest = {name: rest[name] for name in rest if name != "PL" or not moves}
                steps.append(_note(rest, ";"))
                rest = {}
            for colour, raw in moves:
                raw = b"" if raw.strip().lower() == b"pass" else raw
                vertex = common.format_vertex(self._value(colour, [raw], steps))
                steps.append(Written(vertex, player=COLOURS.index(colour)))
            steps += [_note(rest, "")] if rest else []
        return steps

    def _with_handicap(self, steps: Steps) -> Steps:
        """The stones are setup stones, or Black's first moves, or else only implied."""
        text = self._text("HA")
        stones = int(text) if text.isdecimal() and len(text) < 4 else 0
        if stones < 2:
            return steps
        before = [*takewhile(lambda step: getattr(step, "player", 0) == 0, steps)]
        played = sum(isinstance(step, Written) for step in before)
        setups = [step for step in before if isinstance(step, Edit) and step.method == "set_up"]
        placed = played + sum(len(setup.arguments[0]) for setup in setups)
        opening: Steps = [] if played else [Edit("give_turn", (1,))]
        if not placed:
            try:
                fixed = built_in_start("go", size=self._size, handicap=stones)
            except ValueError as error:
                raise InputError(f"HA[{stones}] comes without its stones: {error}") from None
            opening.append(Edit("set_up", (stones_of(fixed, 0), (), ())))
        elif placed < stones:
            stones = placed if placed > 1 else 0
            self._doubts.append(
                f"HA[{text}] lacks its stones, so the handicap is taken as {stones}."
            )
        return [Edit("count_handicap", (stones,)), *opening, *steps]

    def _points(self, node: Node, name: str, steps: list[Any]) -> tuple[Any, ...]:
        values = [raw for raw in node.get(name, ()) if raw.strip()]
        return tuple(sorted(self._value(name, values, steps))) if values else ()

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
        player = {b"B": 0, b"1": 0, b"BLACK": 0, b"W": 1, b"2": 1, b"WHITE": 1}.get(
            raw.strip().upper()
        )
        if player is None:
            raise InputError("PL must be B or W.")
        return player

    def heading(self) -> Heading:
        players, result = (self._text("PB"), self._text("PW")), self._text("RE")
        tags = {tag: text for name, tag in TAGS.items() if (text := self._text(name))}
        if "Date" in tags:
            tags["Date"] = info.pgn_date(tags["Date"])
        return Heading(players, *info.result_in(result), self._text("GC"), tags, result)


def _note(node: Node, mark: str) -> Note:
    return Note(mark + b"".join(properties_of(node)).decode(errors="replace"))


def stones_of(game: Any, player: int) -> tuple[tuple[int, int], ...]:
    lines = range(game.size)
    return tuple((row, col) for row in lines for col in lines if game.stone_at(row, col) == player)
