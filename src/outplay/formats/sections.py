"""One game of a PGN or PDN file as its tokens come in, or the text between two games."""

import re
from dataclasses import dataclass, field

from outplay.formats import saved
from outplay.formats.saved import Edit, Note
from outplay.formats.transcript import MAX_MOVES, TOO_LONG, Written

MAX_NESTING = 1000
MAX_TOKENS = 500_000
NULL_MOVES = ("--", "Z0", "0000", "@@@@")

# Marks such as !?, +- and arrows follow a move, and so may an N for a novelty.
_MOVE = re.compile(r"(.*[0-9A-Za-z])(?:\)?(?:#|\+\+?(?![-/=])))?(.*)", re.DOTALL)
_NOVELTY = re.compile(r"(.*[1-7O+#!?])(T?N)")
_LETTER_MARKS = ("N", "TN", "D", "RR")


@dataclass
class Section:
    tags: dict[str, str] = field(default_factory=dict)
    names: dict[str, str] = field(default_factory=dict)
    """The tags' names, by their lower case."""
    steps: list[Written | Edit | Note] = field(default_factory=list)
    moves: int = 0
    variations: list[tuple[int, int]] = field(default_factory=list)
    """The line and the offset at which each open one began."""
    preamble: list[Note] = field(default_factory=list)
    epilogue: str = ""
    """The comments before the tags, and after the result."""
    result: str = ""
    is_game: bool = False
    has_movetext: bool = False
    flaw: str | None = None
    tokens: int = 0
    is_abandoned: bool = False
    """If so, the rest of the game need not be read."""

    def count(self, line: int) -> None:
        self.tokens += 1
        if self.tokens > MAX_TOKENS:
            self.give_up(line, f"the game has more than {MAX_TOKENS:,} words and marks, the limit")

    def tag(self, name: str) -> str:
        return self.tags.get(self.names.get(name.lower(), ""), "")

    def add_tag(self, name: str, value: str) -> None:
        if not self.tags and not self.has_movetext:
            self.preamble, self.steps = [each for each in self.steps if isinstance(each, Note)], []
        if self.tag(name) not in ("", value) and not set(self.tag(name)) & {'"', "\\"}:
            self.preamble.append(Note(f'[{name} "{self.tag(name)}"]'))  # the later one counts
        self.tags[self.names.setdefault(name.lower(), name)] = value
        self.is_game = True

    def add_note(self, text: str) -> None:
        if text and not self.variations:
            self.steps.append(Note(text))

    def add(self, kind: str, word: str, token: re.Match[str], line: int) -> None:
        if word == "[":
            self.spoil(line, 'cannot read this tag. Write it as [Name "value"]')
        elif self.flaw and not self.has_movetext and kind != "number":
            return  # the rest of that tag
        elif word == "(" and len(self.variations) >= MAX_NESTING:
            self.give_up(line, f"variations are nested more than {MAX_NESTING:,} deep, the limit")
        elif word == "(":
            self.variations.append((line, token.start()))
        elif word == ")" and self.variations:
            _, start = self.variations.pop()
            if not self.variations:
                self.steps.append(Note(token.string[start : token.end()], is_variation=True))
        elif kind == "mark":
            self.spoil(line, f"{word!r} is out of place")
        elif kind == "number":
            self.is_game = True
        elif kind != "bare number" and not self.variations:
            self._add_word(word, line, is_last=token.end() == len(token.string))
        self.has_movetext |= word != "["

    def _add_word(self, word: str, line: int, is_last: bool) -> None:
        """A letter at the very end of a file is more likely a move that was cut short."""
        move, marks = _move_and_marks(word)
        if word in _LETTER_MARKS and self.moves and not is_last:
            move, marks = "", word
        if move:
            self.steps.append(Written(move, line))
            self.moves += 1
            if self.moves > MAX_MOVES:
                self.give_up(line, f"the game {TOO_LONG}")
        # Saved apart from its move, such a mark would be read as another.
        self.add_note(f"{{{marks}}}" if marks.strip("!? TN") in NULL_MOVES else marks)

    def set_up(self, fen: str, line: int) -> None:
        """PDN may give a position among the moves."""
        if self.moves and not self.variations:
            self.steps += [Edit("set_up", (fen,)), Note(f'/FEN "{fen}"/')]
        elif not self.variations:
            self.add_tag("FEN", fen)

    def end_with(self, result: str) -> None:
        """A result that stands alone, such as a star after another, is no game."""
        self.result = result
        self.is_game |= self.has_movetext or self.flaw is not None

    def give_up(self, line: int, cause: str) -> None:
        self.spoil(line, cause)
        self.is_game = self.is_abandoned = True

    def spoil(self, line: int, cause: str) -> None:
        self.flaw = self.flaw or f", line {line}: {cause}."

    def closed(self) -> "Section":
        if self.variations:
            self.spoil(self.variations[0][0], "this variation has no closing )")
        return self


def _move_and_marks(word: str) -> tuple[str, str]:
    """Either may be empty. A sign of check is neither, since the move is written anew."""
    if (bare := word.rstrip("!?")) in NULL_MOVES:
        return saved.NULL_MOVE.value, word[len(bare) :]
    word, novelty = parts.groups() if (parts := _NOVELTY.fullmatch(word)) else (word, "")
    if not (parts := _MOVE.fullmatch(word)):
        return "", word + novelty
    return parts[1], f"{parts[2]} {novelty}".strip()
