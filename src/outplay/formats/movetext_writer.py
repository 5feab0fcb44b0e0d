"""A game in the export format of PGN, which PDN shares."""

import re
from collections.abc import Iterable, Iterator, Mapping

from outplay.formats import saved
from outplay.formats.movetext import RESULTS, Dialect
from outplay.formats.saved import EPILOGUE, PREAMBLE, SavedGame, one_line

LINE_WIDTH = 79
TERMINATIONS = {
    saved.BY_RULES: "normal",
    saved.RESIGNATION: "normal",
    saved.TIME: "time forfeit",
    saved.FORFEIT: "rules infraction",
    saved.ADJUDICATION: "adjudication",
}

_TAG_NAME = re.compile(r"\w[\w+#=:-]*")
_SUFFIX = re.compile(r"[!?]+|\*|")
# A brace would end the comment, and some readers take [ or % at the start of a line as syntax.
_SAFE_IN_COMMENT = str.maketrans("{}[]%", "()()\N{FULLWIDTH PERCENT SIGN}")


def write(game: SavedGame, dialect: Dialect, setup: Mapping[str, str], plies_before: int) -> str:
    """`plies_before` gives the first move its number and its side."""
    heading = game.heading
    marker = next((text for text, points in RESULTS.items() if points == heading.points), "*")
    result = marker
    if heading.result and dialect.points_in(heading.result) == heading.points:
        result = heading.result
        marker = result if result in dialect.results else marker
    names = {seat: heading.player(at) or "?" for at, seat in enumerate(dialect.seats)}
    tags = {"Event": "?", "Site": "?", "Date": "????.??.??", "Round": "?"}
    tags |= {"White": names["White"], "Black": names["Black"], "Result": result}
    others = {
        name: value
        for name, value in heading.tags.items()
        if _TAG_NAME.fullmatch(name) and name not in ("White", "Black", "Result", "FEN")
    } | dict(setup)
    if heading.ending:
        others["Termination"] = TERMINATIONS[heading.ending]
    tags |= dict(sorted(others.items()))
    lines = [note.text for note in game.notes.get(PREAMBLE, ())]
    lines += [*(f'[{name} "{_escaped(value)}"]' for name, value in tags.items()), ""]
    lines += _filled([*_words(game, plies_before), marker])
    return "\n".join(lines) + "".join(note.text for note in game.notes.get(EPILOGUE, ())) + "\n\n"


def _words(game: SavedGame, plies_before: int) -> Iterator[str]:
    notes = [note.text for note in game.notes.get(0, ())]
    yield from notes
    needs_number = True
    for ply, text in enumerate(game.texts, plies_before):
        if ply % 2 == 0 or needs_number:
            yield f"{ply // 2 + 1}{'...' if ply % 2 else '.'}"
        notes = [note.text for note in game.notes.get(ply - plies_before + 1, ())]
        if notes and (suffix := _SUFFIX.match(notes[0])):
            text, notes[0] = text + suffix[0], notes[0][suffix.end() :].lstrip()
        yield from filter(None, [text, *notes])
        needs_number = any(note[:1] in ("{", "(", ";") for note in notes)
    reason = "{" + one_line(game.heading.reason).translate(_SAFE_IN_COMMENT) + "}"
    if reason != "{}" and reason not in map(one_line, notes):
        yield from reason.split()


def _filled(words: Iterable[str]) -> list[str]:
    """A comment or a variation is one word, so that it stays as its author laid it out."""
    lines, is_closed = [""], False
    for word in words:
        width = len(lines[-1].rpartition("\n")[2]) + 1 + len(word.partition("\n")[0])
        if lines[-1] and (is_closed or width > LINE_WIDTH or word[0] == "%"):
            lines.append("")
        lines[-1] += f" {word}" if lines[-1] else word
        is_closed = word[0] in ";%"  # such a comment runs to the end of its line
    return lines


def _escaped(value: str) -> str:
    return re.sub(r'["\\]', r"\\\g<0>", re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", value))
