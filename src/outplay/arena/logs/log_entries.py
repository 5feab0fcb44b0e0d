"""One game of a match's log, as JSON and back."""

import math
import sys
from typing import Any

from outplay.arena.records import ENDINGS, Forfeit, Opening, Record
from outplay.text import shown, suggestion


class Damage(Exception):
    """Its text says what is wrong."""


def field(data: Any, key: str, *types: type) -> Any:
    return _typed(data.get(key) if isinstance(data, dict) else None, key, types)


def _list(data: Any, key: str, *types: type) -> tuple[Any, ...]:
    return tuple(_typed(value, key, types) for value in field(data, key, list))


def _typed(value: Any, key: str, types: tuple[type, ...]) -> Any:
    """JSON has only one kind of number, so another program may write 12 as 12.0, or the reverse."""
    if int in types and type(value) is float and value.is_integer():
        return int(value)
    if float in types and type(value) is int and abs(value) <= sys.float_info.max:
        return float(value)
    if type(value) not in types:
        raise Damage(f'"{key}" is missing' if value is None else f'"{key}" has {shown(value)}')
    return value


def _deal_in(data: Any) -> int | None:
    text = field(data, "deal", str, type(None))
    if text is not None and not (text.isascii() and text.isdecimal() and len(text) < 40):
        raise Damage(f'"deal" has {shown(text)}')
    return None if text is None else int(text)


def record_in(data: Any) -> Record:
    seats, points = _list(data, "seats", int), _list(data, "points", float)
    if len(points) != len(seats) or not all(0 <= each <= 1 for each in points):
        raise Damage('"points" needs a number from 0 to 1 for each seat')
    payoffs = None if data.get("payoffs") is None else _list(data, "payoffs", float)
    if payoffs is not None and (len(payoffs) < len(seats) or any(map(math.isnan, payoffs))):
        raise Damage('"payoffs" needs a number for each seat')
    if (ending := field(data, "ending", str)) not in ENDINGS:
        raise Damage(f"there is no ending {shown(ending)}. {suggestion(ending, ENDINGS)}")
    lost = data.get("forfeit")
    forfeit = Forfeit(field(lost, "seat", int), field(lost, "reason", str)) if lost else None
    if forfeit and not 0 <= forfeit.seat < len(seats):
        raise Damage('"forfeit" names no seat')
    return Record(
        number=field(data, "game", int),
        round=field(data, "round", int),
        seats=seats,
        opening=Opening(
            field(data, "position", str, type(None)), _list(data, "opening", str), _deal_in(data)
        ),
        moves=_list(data, "moves", str),
        ending=ending,
        points=points,
        payoffs=payoffs,
        forfeit=forfeit,
        notes=field(data, "notes", dict, type(None)),
    )


def as_json(record: Record) -> dict[str, Any]:
    return {
        "game": record.number,
        "round": record.round,
        "seats": record.seats,
        "position": record.opening.position,
        **({} if record.opening.deal is None else {"deal": str(record.opening.deal)}),
        "opening": record.opening.moves,
        "moves": record.moves,
        "ending": record.ending,
        "points": record.points,
        "payoffs": record.payoffs,
        "forfeit": record.forfeit and record.forfeit._asdict(),
        **({} if record.notes is None else {"notes": record.notes}),
    }
