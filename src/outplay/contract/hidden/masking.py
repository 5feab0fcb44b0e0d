"""What several drawings have in common. Whatever differs between them is shown face down."""

import re
from collections.abc import Callable, Sequence
from typing import Any

Json = dict[str, Any]

FACE_DOWN = "?"
_PIECE = {"shape": "card", "text": FACE_DOWN}
_WORD = re.compile(r"""([^\s,:;()\[\]{}|'"<>=]+)""")
_SHORTEST_ROW = 4


def common_text(texts: Sequence[str]) -> str:
    return "\n".join(_merged([text.split("\n") for text in texts], _common_line))


def _merged(rows: list[list[str]], merge: Callable[[Sequence[str]], str]) -> list[str]:
    """Where their lengths differ, only the ends that they share are kept."""
    if len(set(map(len, rows))) == 1:
        return [each[0] if len(set(each)) == 1 else merge(each) for each in zip(*rows, strict=True)]
    head = _shared_start(rows)
    tail = _shared_start([row[len(head) :][::-1] for row in rows])
    return [*head, FACE_DOWN, *tail[::-1]]


def _shared_start(rows: list[list[str]]) -> list[str]:
    columns = list(zip(*rows, strict=False))
    end = next((at for at, each in enumerate(columns) if len(set(each)) > 1), len(columns))
    return rows[0][:end]


def _common_line(lines: Sequence[str]) -> str:
    rows = [_WORD.split(line) for line in lines]
    if len(set(map(len, rows))) > 1 and len(set(map(len, lines))) == 1:
        return _common_characters(lines)  # a grid in which a space is an empty cell
    return "".join(_merged(rows, _common_word))


def _common_word(words: Sequence[str]) -> str:
    if len({word.strip() for word in words}) == 1 or not _WORD.match(words[0]):
        return words[0]
    if len(set(map(len, words))) > 1:
        return FACE_DOWN
    is_row = len(words[0]) >= _SHORTEST_ROW and not all(map(str.isalpha, words))
    return _common_characters(words) if is_row else FACE_DOWN * len(words[0])


def _common_characters(texts: Sequence[str]) -> str:
    return "".join(_merged(list(map(list, texts)), lambda _: FACE_DOWN))


def common_picture(pictures: Sequence[Json]) -> Json:
    """The first keeps its layout and its clicks."""
    first = pictures[0]
    by_place = [{(c["row"], c["column"]): c for c in each["cells"]} for each in pictures]

    def texts(key: str) -> list[str]:
        return _merged([each[key] for each in pictures], common_text)

    return first | {
        "cells": [_common_cell([each.get(place) for each in by_place]) for place in by_place[0]],
        "rows": texts("rows"),
        "columns": texts("columns"),
        "lines": [x for x in first["lines"] if all(x in each["lines"] for each in pictures)],
        "players": list(map(_common_player, zip(*(p["players"] for p in pictures), strict=False))),
        "note": common_text([each["note"] for each in pictures]),
    }


def _agreed(parts: Sequence[Any]) -> Json:
    return {k: v for k, v in parts[0].items() if all(each.get(k) == v for each in parts)}


def _common_cell(cells: Sequence[Any]) -> Json:
    if None in cells:  # where it lies is itself a secret
        return {"row": cells[0]["row"], "column": cells[0]["column"]}
    is_known = all(cell.get("piece") == cells[0].get("piece") for cell in cells)
    return _agreed(cells) | ({} if is_known else {"piece": _PIECE})


def _common_player(players: Sequence[Json]) -> Json:
    player = _agreed(players)
    for key in players[0].keys() & {"name", "score"}:
        player[key] = common_text([each.get(key, "") for each in players])
    if "hand" in players[0]:
        columns = zip(*(each.get("hand", ()) for each in players), strict=False)
        player["hand"] = [x[0] if x.count(x[0]) == len(x) else _PIECE for x in columns]
    return player


def common_data(values: Sequence[Any]) -> Any:
    """Of JSON values. What differs is null."""
    if (first := values[0]) is None:
        return None
    if all(each == first for each in values):
        return first
    if len(set(map(type, values))) > 1:
        return None
    if all(isinstance(each, dict) and each.keys() == first.keys() for each in values):
        return {key: common_data([each[key] for each in values]) for key in first}
    if all(isinstance(each, list) and len(each) == len(first) for each in values):
        return list(map(common_data, zip(*values, strict=True)))
    return None
