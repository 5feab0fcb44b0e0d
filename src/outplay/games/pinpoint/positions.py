"""A position as one line of text, such as `10/10/10/10/10/10/10/2Rg6/10/10 RRJ,GPY 1,1 1`.

Its fields are the rows from the top, the hands, the scores, and who places next. Options that
differ from their defaults follow as `name=value`, and so does the evaluation's `credit`.
"""

import re
from dataclasses import fields
from typing import Any, TypeVar

from outplay.errors import InputError
from outplay.games.pinpoint.board import CELLS, EMPTY, SIDE, cell_at
from outplay.games.pinpoint.evaluation import Evaluation
from outplay.games.pinpoint.notation import LETTERS, hand_of, hand_text
from outplay.games.pinpoint.pins import COLOURS, HAND_SIZE
from outplay.games.pinpoint.rules import PLAYERS, number

E = TypeVar("E", bound=Evaluation)

MAX_CREDIT = 10**9
_HAND = re.compile(f"[{LETTERS}]{{1,{HAND_SIZE}}}|-")
_SCORE = re.compile("[0-9]{1,6}")


def mark_at(game: Evaluation, cell: int) -> str:
    """A Joker is the small letter of its colour."""
    if game.board[cell] == EMPTY:
        return "."
    letter = LETTERS[game.board[cell]]
    return letter.lower() if game.is_joker[cell] else letter


def position_text(game: Evaluation) -> str:
    rows = "/".join(
        "".join(mark_at(game, cell_at(column, row)) for column in range(SIDE))
        for row in reversed(range(SIDE))
    )
    words = [
        re.sub(r"\.+", lambda gap: str(len(gap[0])), rows),
        ",".join(hand_text(hand) or "-" for hand in game.hands),
        ",".join(map(str, game.scores)),
        str(game.placer + 1),
    ]
    for name, default in _options(type(game)).items():
        if getattr(game, name) != default:
            words.append(f"{name}={_numeral(getattr(game, name))}")
    if any(game.credit):
        words.append(f"credit={','.join(map(_numeral, game.credit))}")
    return " ".join(words)


def read_position(cls: type[E], text: str) -> E:
    words = re.sub(" ?([/,=]) ?", r"\1", " ".join(text.split())).split()
    if len(words) < 4:
        raise InputError(
            "a Pinpoint position is the rows, the hands, the scores and who places next, as in "
            "10/10/10/10/10/10/10/2Rg6/10/10 RRJ,GPY 1,1 1"
        )
    rows, hands, scores, placer, *rest = words
    all_hands = _hands(hands)
    players = len(all_hands)
    settings = _settings(rest, [*_options(cls), "credit"])
    credit = settings.pop("credit", ",".join("0" * players))
    game = cls(players, **{name: _number(name, value) for name, value in settings.items()})
    _set_rows(game, rows.split("/"))
    game.hands = all_hands
    game.scores = [_score(score) for score in _one_each("scores", scores, players)]
    game.credit = [
        number("credit", _number("credit", each), -MAX_CREDIT, MAX_CREDIT)
        for each in _one_each("credits", credit, players)
    ]
    if placer not in map(str, range(1, players + 1)):
        raise InputError(f"the player who places next must be 1 to {players}, not {placer[:20]!r}")
    game.placer = int(placer) - 1
    return game


def _options(cls: type[Evaluation]) -> dict[str, Any]:
    return {field.name: field.default for field in fields(cls) if field.name != "players"}


def _numeral(value: float) -> str:
    return repr(value).removesuffix(".0")


def _number(name: str, text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"{name} must be a number, not {text[:20]!r}") from None


def _settings(words: list[str], known: list[str]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for word in words:
        name, _, value = word.partition("=")
        if name not in known:
            raise InputError(f"{word[:20]!r} is not name=value, for any of {', '.join(known)}")
        if name in settings:
            raise InputError(f"{name} is given twice")
        settings[name] = value
    return settings


def _hands(text: str) -> list[list[int]]:
    hands = text.upper().split(",")
    if len(hands) not in PLAYERS:
        raise InputError(f"there must be 2 to 4 hands, with commas between, not {len(hands)}")
    for hand in hands:
        if not _HAND.fullmatch(hand):
            raise InputError(f"a hand is up to four of {LETTERS}, or - for none, not {hand[:20]!r}")
    return [hand_of(hand) for hand in hands]


def _one_each(what: str, text: str, players: int) -> list[str]:
    items = text.split(",")
    if len(items) != players:
        raise InputError(f"{players} hands need {players} {what}, not {len(items)}")
    return items


def _score(text: str) -> int:
    if not _SCORE.fullmatch(text):
        raise InputError(f"a score is a whole number below a million, not {text[:20]!r}")
    return int(text)


def _set_rows(game: Evaluation, rows: list[str]) -> None:
    if len(rows) != SIDE:
        raise InputError(f"the board has {SIDE} rows, with / between them, not {len(rows)}")
    for row, text in enumerate(reversed(rows)):
        marks = re.sub("10|[1-9]", lambda gap: "." * int(gap[0]), text)
        if not re.fullmatch(f"[RGPYrgpy.]{{{SIDE}}}", marks):
            raise InputError(
                f"row {row + 1} must be {SIDE} cells: R, G, P or Y for a pin, a small letter for "
                f"a Joker, and dots or a count for empty cells, not {text[:20]!r}"
            )
        for column, mark in enumerate(marks):
            if mark != ".":
                game.board[cell_at(column, row)] = LETTERS.index(mark.upper())
                game.is_joker[cell_at(column, row)] = mark.islower()
    game.empty_cells = sum(game.board[cell] == EMPTY for cell in CELLS)
    for colour in COLOURS:
        game.count_offers(colour)
