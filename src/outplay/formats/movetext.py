"""The syntax that PGN and PDN share: tags, and then moves among comments and variations."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from outplay.formats.saved import EPILOGUE, PREAMBLE, Edit, Heading, Note
from outplay.formats.sections import NULL_MOVES, Section
from outplay.formats.transcript import Transcript, Written
from outplay.text import plain_typography
from outplay.text.typography import DASHES, DOUBLE_QUOTES, INVISIBLE

Steps = Iterable[Written | Edit | Note]

WIN, LOSS, DRAW = (1.0, 0.0), (0.0, 1.0), (0.5, 0.5)
RESULTS: dict[str, tuple[float, ...] | None] = {"1-0": WIN, "0-1": LOSS, "1/2-1/2": DRAW, "*": None}
_OTHER_RESULTS = {
    **dict.fromkeys(("+/-", "+-", "+--", "1F-0F", "1-0FF", "1-0F", "1/0"), WIN),
    **dict.fromkeys(("-/+", "-+", "--+", "0F-1F", "0-1FF", "0-1F", "0/1"), LOSS),
    **dict.fromkeys(("1/2", "=", "=-=", "0.5-0.5", "DRAW"), DRAW),
}
"""Forfeits and draws, as pairing programs write them in the tag."""

_HALF = r"(?:1/2|[½˝]|0\.5(?!\d))"
"""Windows-1250 has the accent where Windows-1252 has the half."""
_TAG_LINE = r"""\[\w+[ ]+" """
# A comment may quote a tag. But if another opens after that, this one was never closed.
_COMMENT = rf"""\{{ (?: [^}}\n]++ | \n(?!{_TAG_LINE}) )*+ [^{{}}]*+ \}} | (?: ; | ^% ) [^\n]*"""
_TO = rf"\s*+[-:{DASHES}]\s*+"
# The second form of a tag is for programs that do not escape quotes and backslashes. It may hold
# only a few brackets, or a line of broken tags would be scanned again for each of them.
_TOKENS = rf"""
    \[ \s*+ (?P<tag> \w[\w+\#=:-]*+ ) \s*+
        (?: " (?P<value> (?:[^"\\\n]|\\.)*+ ) "
          | ["{DOUBLE_QUOTES}] (?P<loose> [^\n\[]*? (?:\[[^\n\[]*?){{0,3}}? ) ["{DOUBLE_QUOTES}]
          | (?<=\s) (?P<bare> [^\n\[\]"{DOUBLE_QUOTES}]*+ )
        ) \s*+ \]
    | /FEN \s*+ ["{DOUBLE_QUOTES}] (?P<setup> [^/\n]*? ) ["{DOUBLE_QUOTES}] \s*+ /
    | (?P<comment> {_COMMENT} | DIALECT )
    | (?P<glyph> \$\d+ )
    | (?P<filler> e\.p\. | [.…,\x1a{INVISIBLE}]+ )
    | (?P<draw> {_HALF} {_TO} {_HALF} | {_HALF} (?! {_TO} 0 ) )
    | (?P<number> \d++ \s*+ [.…]+ )
    | (?P<word> MOVE | (?: 1 {_TO} 0 | 0 {_TO} 1 ) (?!\w) | [^\s{{}}()\[\];$*,]+ | \* )
    | (?P<mark> \S )
"""
_ESCAPE = re.compile(r'\\(["\\])')
_BLANK_LINE = re.compile(r"\n[^\S\n]*+\n")
_AT_THE_END = re.compile(r"\s*+(?:\[|\Z)")
_EPILOGUE = re.compile(rf"(?:\s*+(?:{_COMMENT}))++(?=\s*+(?:\[|\Z))", re.VERBOSE | re.MULTILINE)
_STARTS_AGAIN = re.compile(r"(?<=\n)1\.(?!\s*\.)")
"""A game with no tags, after one with no result."""
_NEXT_TAG = re.compile(r"\n\[\s*+\w|\Z")


class Dialect:
    """What PGN and PDN do differently."""

    def __init__(
        self,
        game: str,
        seats: tuple[str, str],
        results: Mapping[str, tuple[float, ...] | None],
        move_pattern: str = "(?!)",
        comment_pattern: str = "(?!)",
        longest_move_number: int = 1000,
        tidy: Callable[[Steps], Steps] = iter,
    ) -> None:
        """Bare digits are a move's number without its dot, unless there are more than that."""
        self.game, self.seats, self.results = game, seats, results
        self.longest_move_number, self.tidy = longest_move_number, tidy
        tokens = _TOKENS.replace("MOVE", move_pattern).replace("DIALECT", comment_pattern)
        self.tokens = re.compile(tokens, re.VERBOSE | re.MULTILINE)

    def points_in(self, result: str) -> tuple[float, ...] | None:
        return {**_OTHER_RESULTS, **self.results}.get(_as_result(result).upper())

    def transcripts(self, text: str, source: str) -> Iterator[Transcript]:
        """Prose before, between or after the games is passed over."""
        count, prose = 0, None
        for section in self._sections(text):
            if section.is_game:
                count += 1
                yield self._transcript(section, f"{source}, game {count}")
            elif section.moves or section.flaw:
                prose = prose or section
        if prose and not count:  # or bare moves: replaying them will tell
            yield self._transcript(prose, f"{source}, game 1")

    def _sections(self, text: str) -> Iterator[Section]:
        section, line, start, end = Section(), 1, 0, 0
        while token := self.tokens.search(text, end):
            line += text.count("\n", start, token.start())
            gap_start, (start, end) = end, token.span()
            if section.moves > 1 and not section.variations and _STARTS_AGAIN.match(text, start):
                yield section.closed()
                section = Section()
            section.count(line)
            if (name := token["tag"]) and not (section.variations and token["bare"] is not None):
                is_repeat = name.lower() in section.names
                if section.has_movetext or (
                    is_repeat and _BLANK_LINE.search(text, gap_start, start)
                ):
                    yield section.closed()
                    section = Section()
                value = _ESCAPE.sub(r"\1", token["value"] or "")
                section.add_tag(name, token["loose"] or token["bare"] or value)
            elif token[0] == "{":
                section.give_up(line, "this comment has no closing }")
            elif token.lastgroup in ("comment", "glyph"):
                section.add_note(token[0])
            elif token.lastgroup != "filler" and self._ends(section, token, line):
                if epilogue := _EPILOGUE.match(text, end):
                    section.epilogue, end = epilogue[0], epilogue.end()
                yield section.closed()
                section = Section()
            if section.is_abandoned:
                yield section
                following = _NEXT_TAG.search(text, end)
                section, end = Section(), following.start() if following else len(text)
        yield section.closed()

    def _ends(self, section: Section, token: re.Match[str], line: int) -> bool:
        """Add a token of the movetext, and say whether it is the result."""
        word = "1/2-1/2" if token["draw"] else plain_typography(token[0])
        result = _as_result(word)
        # Any result may end a game whose tag has it, even 0-0, which is otherwise castling.
        is_stated = _AT_THE_END.match(token.string, token.end()) and (
            result == _as_result(section.tag("Result"))
            or (result == "0-0" and not section.moves and not section.tag("FEN"))
        )
        if (result in self.results or is_stated) and not section.variations:
            section.end_with(result)
            return True
        if token["setup"] is not None:
            section.set_up(token["setup"], line)
        else:
            is_number = word.isdecimal() and len(word) <= self.longest_move_number
            kind = "bare number" if is_number and word not in NULL_MOVES else token.lastgroup
            section.add(str(kind), word, token, line)
        return False

    def _transcript(self, section: Section, place: str) -> Transcript:
        def take(name: str) -> str:
            return section.tags.pop(section.names.get(name.lower(), ""), "").strip()

        stated, fen = take("Result"), take("FEN")
        players = tuple("" if name == "?" else name for name in map(take, self.seats))
        in_tag, at_end = self.points_in(stated), self.points_in(section.result)
        result = stated if stated and (in_tag or not at_end) else section.result
        heading = Heading(players, in_tag or at_end, tags=section.tags, result=result)
        game = Transcript(place, self.game, fen or None, heading=heading, flaw=section.flaw)
        if in_tag and at_end and in_tag != at_end:
            game.doubts.append(
                f"its moves end with {section.result}, but its tag's {stated} is taken."
            )
        game.add(self.tidy(section.steps))
        if section.preamble:
            game.notes[PREAMBLE] = section.preamble
        if section.epilogue:
            game.notes[EPILOGUE] = [Note(section.epilogue)]
        return game


def _as_result(text: str) -> str:
    return re.sub(_HALF, "1/2", "".join(plain_typography(text).split())).replace(":", "-")
