"""The syntax that PGN and PDN share: tags, and then moves among comments and variations."""

import re
import textwrap
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from outplay.formats import saved
from outplay.formats.saved import Heading, SavedGame, one_line
from outplay.formats.transcript import Transcript, Written
from outplay.text import plain_typography

MAX_NESTING = 1000
LINE_WIDTH = 79

WIN, LOSS, DRAW = (1.0, 0.0), (0.0, 1.0), (0.5, 0.5)
RESULTS: dict[str, tuple[float, ...] | None] = {"1-0": WIN, "0-1": LOSS, "1/2-1/2": DRAW, "*": None}
TERMINATIONS = {
    saved.BY_RULES: "normal",
    saved.RESIGNATION: "normal",
    saved.TIME: "time forfeit",
    saved.FORFEIT: "rules infraction",
    saved.ADJUDICATION: "adjudication",
}

# The second form of a tag is for programs that do not escape quotes and backslashes.
_TOKENS = r"""
    \[ \s* (?P<tag> \w[\w+\#=:-]* ) \s*
        (?: " (?P<value> (?:[^"\\\n]|\\.)*+ ) " | ["“”] (?P<loose> [^\n]{0,1000}? ) ["“”] ) \s* \]
    | (?P<comment> \{ [^}]* \} | (?: ; | ^% ) [^\n]* )
    | (?P<glyph> \$\d+ | e\.p\. | [.…,\x1a\ufeff\u200b]+ )
    | (?P<number> \d+ \s* [.…]+ )
    | (?P<draw> (?:1/2|½) \s*[-\u2013]\s* (?:1/2|½) | 1/2 | ½ )
    | (?P<word> MOVE | [^\s{}()\[\];$*,]+ | \* )
    | (?P<mark> \S )
"""
_ESCAPE = re.compile(r'\\(["\\])')
_BLANK_LINE = re.compile(r"\n[^\S\n]*\n")


class Dialect:
    """What PGN and PDN do differently."""

    def __init__(
        self,
        game: str,
        seats: tuple[str, str],
        results: Mapping[str, tuple[float, ...] | None],
        move_pattern: str = "(?!)",
    ) -> None:
        self.game, self.seats, self.results = game, seats, results
        self.tokens = re.compile(_TOKENS.replace("MOVE", move_pattern), re.VERBOSE | re.MULTILINE)

    def transcripts(self, text: str, source: str) -> Iterator[Transcript]:
        """The main line of each game. Prose before, between or after the games is passed over."""
        count, prose = 0, None
        for section in self._sections(text):
            if section.is_game:
                count += 1
                yield self._transcript(section, f"{source}, game {count}")
            elif section.moves or section.flaw:
                prose = prose or section
        if prose and not count:  # or bare moves: replaying them will tell
            yield self._transcript(prose, f"{source}, game 1")

    def _sections(self, text: str) -> Iterator["_Section"]:
        section, line, read = _Section(), 1, 0
        for token in self.tokens.finditer(text):
            line, gap_start, read = (
                line + text.count("\n", read, token.start()),
                read,
                token.start(),
            )
            if name := token["tag"]:
                is_repeat = name.lower() in section.names
                if section.has_movetext or (
                    is_repeat and _BLANK_LINE.search(text, gap_start, read)
                ):
                    yield section.closed()
                    section = _Section()
                value = token["loose"] or _ESCAPE.sub(r"\1", token["value"] or "")
                section.add_tag(name, value)
            elif token[0] == "{":
                section.spoil(line, "this comment has no closing }")
                break
            elif token.lastgroup not in ("comment", "glyph"):
                word = "1/2-1/2" if token["draw"] else plain_typography(token[0])
                if word in self.results and not section.variations:
                    section.result, section.is_game = word, True
                    yield section.closed()
                    section = _Section()
                else:
                    section.add(str(token.lastgroup), word, line)
        yield section.closed()

    def _transcript(self, section: "_Section", place: str) -> Transcript:
        def take(name: str) -> str:
            return section.tags.pop(section.names.get(name.lower(), ""), "").strip()

        stated, fen, _ = take("Result"), plain_typography(take("FEN")), take("SetUp")
        players = tuple("" if name == "?" else name for name in map(take, self.seats))
        points = self.results.get(section.result) or self.results.get(stated)
        heading = Heading(players, points, tags=section.tags)
        return Transcript(
            place, self.game, fen or None, [*section.moves], heading, flaw=section.flaw
        )

    def write(self, game: SavedGame, setup: Mapping[str, str], plies_before: int) -> str:
        """In export format. `plies_before` gives the first move its number and its side."""
        heading = game.heading
        result = next((text for text, points in RESULTS.items() if points == heading.points), "*")
        names = {seat: heading.player(at) or "?" for at, seat in enumerate(self.seats)}
        tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
        tags |= {"White": names["White"], "Black": names["Black"], "Result": result}
        given = {name: value for name, value in heading.tags.items() if _is_tag_name(name)}
        stale = {"White", "Black", "Result", "FEN", "SetUp", "PlyCount"}
        stale |= set() if heading.points else {"Termination"}
        tags |= {name: value for name, value in given.items() if name not in stale} | dict(setup)
        if heading.ending:
            tags["Termination"] = TERMINATIONS[heading.ending]
        words: list[str] = []
        for ply, text in enumerate(game.texts, plies_before):
            if ply % 2 == 0 or not words:
                words.append(f"{ply // 2 + 1}{'...' if ply % 2 else '.'}")
            words.append(text)
        if reason := one_line(heading.reason):
            words.append("{" + reason.translate(_SAFE_IN_COMMENT) + "}")
        lines = textwrap.wrap(
            " ".join([*words, result]), LINE_WIDTH, break_long_words=False, break_on_hyphens=False
        )
        return "\n".join(
            [*(f'[{name} "{_escaped(tags[name])}"]' for name in tags), "", *lines, "\n"]
        )


# A brace would end the comment, and some readers take [ or % at the start of a line as syntax.
_SAFE_IN_COMMENT = str.maketrans("{}[]%", "()()\N{FULLWIDTH PERCENT SIGN}")


def _is_tag_name(name: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z0-9]\w*", name, re.ASCII))


def _escaped(value: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", one_line(value))


@dataclass
class _Section:
    """One game as it is being read, or the text between two."""

    tags: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """The tags' names, by their lower case."""
    moves: list[Written] = field(default_factory=list)
    variations: list[int] = field(default_factory=list)
    """The line at which each open one began."""
    result: str = ""
    is_game: bool = False
    has_movetext: bool = False
    flaw: str | None = None

    def add_tag(self, name: str, value: str) -> None:
        self.tags[self.names.setdefault(name.lower(), name)] = value
        self.is_game = True

    def add(self, kind: str, word: str, line: int) -> None:
        if word == "[":
            self.spoil(line, 'cannot read this tag. Write it as [Name "value"]')
        elif self.flaw and not self.has_movetext and kind != "number":
            return  # the rest of that tag
        elif word == "(" and len(self.variations) >= MAX_NESTING:
            self.spoil(line, f"variations are nested more than {MAX_NESTING:,} deep, the limit")
        elif word == "(":
            self.variations.append(line)
        elif word == ")" and self.variations:
            self.variations.pop()
        elif kind == "mark":
            self.spoil(line, f"{word!r} is out of place")
        elif kind == "number":
            self.is_game = True
        elif not self.variations and (move := _move_in(word)):
            self.moves.append(Written(move, line))
        self.has_movetext |= word != "["

    def spoil(self, line: int, cause: str) -> None:
        self.flaw = self.flaw or f", line {line}: {cause}."

    def closed(self) -> "_Section":
        if self.variations:
            self.spoil(self.variations[0], "this variation has no closing )")
        return self


def _move_in(word: str) -> str:
    """Without its annotation. Empty for a verdict such as +-, or a move's number with no dot."""
    if word in ("--", "Z0", "0000", "@@@@"):
        return saved.NULL_MOVE.value
    is_move = any(map(str.isalnum, word)) and not word.isdecimal()
    return word.rstrip("!?*") if is_move else ""
