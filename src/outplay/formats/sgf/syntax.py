"""Each game of an SGF collection: its main line as nodes, and its variations as text.

sgfmill's parser holds all the tokens of a game at once, variations too, before a limit can apply.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from sgfmill import sgf_grammar

from outplay.errors import InputError
from outplay.formats.transcript import MAX_MOVES, TOO_LONG
from outplay.text.typography import INVISIBLE

MAX_VALUES = 200_000
"""Nodes and properties' values in one main line."""

Node = dict[str, list[bytes]]
"""The values of each property, in UTF-8, still with their escapes."""

_GAP = rf"[\s{INVISIBLE}]*+"
_VALUE = r"(?:[^\\\]]++|\\.)*+"
_START = re.compile(rf"\((?={_GAP}(?:;|(?:GM|FF|SZ|CA)\[))")
_ROOT = re.compile(
    r"\(\s*+;(?:\s*+[A-Za-z]++(?:\s*+\[[^\]]{0,200}+\]){1,40}+){0,30}?\s*+(?:GM|FF|SZ)\s*+\["
)
_SWALLOWED_ROOT = re.compile(r"\n\(;\s*(?:GM|FF|SZ|CA|AP)\[[^\]]*\Z")
_TOKEN = re.compile(
    rf"(?:{_GAP}\({_GAP}\))*+"  # an empty variation does not end the main line
    rf"{_GAP}(?:(?P<mark>[;()])|(?P<name>[A-Za-z]++)|\[(?P<value>{_VALUE})\]|(?P<other>.|\Z))",
    re.DOTALL,
)
_BRACKETS = re.compile(rf"(?:[^()\[]++|\[{_VALUE}\])*+(?P<mark>\(+|\)|\[|\Z)", re.DOTALL)


class Tree(NamedTuple):
    nodes: list[Node]
    variations: dict[int, str]
    """Those that could take the place of the node with this index, and of all after it."""


class Flaw(InputError):
    def __init__(self, at: int, cause: str) -> None:
        super().__init__(cause)
        self.at = at


def trees(text: str) -> Iterator[Tree | str]:
    """Each game, or else what is wrong with it. Text between the games is passed over."""
    end, is_damaged = 0, False
    line, counted, last = 1, 0, len(text.rstrip())
    while start := _START.search(text, end):
        # Once brackets are in doubt, a game can reach no further than the next one's root.
        limit = _next_root(text, start.end()) if is_damaged else len(text)
        try:
            tree, end = _tree(text, start.start(), limit)
        except Flaw as flaw:
            limit = _next_root(text, start.end())
            if not is_damaged and flaw.at > limit:
                is_damaged = True
                continue
            is_damaged, at = True, min(flaw.at, last)
            line, counted = line + text.count("\n", counted, at), max(at, counted)
            yield f", line {line}: {flaw}."
            end = _end_of_faulty_game(text, start.end(), limit)
        else:
            yield tree


def _next_root(text: str, at: int) -> int:
    root = _ROOT.search(text, at)
    return root.start() if root else len(text)


def _end_of_faulty_game(text: str, at: int, limit: int) -> int:
    try:
        return _closing(text, at, limit) + 1
    except Flaw:
        return limit


def node_in(properties: str) -> Node:
    text = f"(;{properties.removeprefix(';')})"
    return _tree(text, 0, len(text))[0].nodes[0]


def properties_of(node: Node) -> list[bytes]:
    names = sorted(node, key=lambda name: (name != "FF", name))
    return [b"%s[%s]" % (name.encode(), b"][".join(node[name])) for name in names]


def tree_text(tree: Tree) -> str:
    pieces = [b"("]
    nodes = [*tree.nodes, *([{}] if len(tree.nodes) in tree.variations else [])]
    for at, node in enumerate(nodes):
        pieces += [*([b"("] if at in tree.variations else []), b";", *properties_of(node)]
    for _, variations in sorted(tree.variations.items(), reverse=True):
        pieces += [b")", variations.encode(errors="replace")]
    return str(sgf_grammar.block_format([*pieces, b")"]).decode()) + "\n"


def _tree(text: str, start: int, limit: int) -> tuple[Tree, int]:
    nodes, forks, end = _main_line(text, start, limit)
    variations: dict[int, str] = {}
    for fork in reversed(forks[1:]):
        closing = _closing(text, end, limit)
        if "(" in (others := text[end:closing].strip()) and 0 < fork <= len(nodes):
            variations[fork] = variations.get(fork, "") + others
        end = closing + 1
    return Tree(nodes, variations), end


def _main_line(text: str, start: int, limit: int) -> tuple[list[Node], list[int], int]:
    """It ends at the first `)`. Also the node before which each `(` stands, and that end."""
    nodes: list[Node] = []
    forks: list[int] = []
    values: list[bytes] | None = None
    count = moves = 0
    needs_value = False
    for token in _TOKEN.finditer(text, start, limit):
        kind = str(token.lastgroup)
        at, word = token.start(kind), token[kind]
        if kind == "other" or (kind == "value" and values is None):
            raise _unreadable(text, at - (kind == "value"), limit)
        if needs_value and kind != "value":
            raise Flaw(at, "there is a property with no values")
        needs_value = kind == "name"
        if kind == "name":
            # Before FF[4], small letters in a name meant nothing, as in AddBlack.
            name = word if word.isupper() else re.sub("[a-z]", "", word) or word
            nodes = nodes or [{}]  # some programs leave out the first semicolon
            values = nodes[-1].setdefault(name, [])
            moves += name in ("B", "W")
        elif kind == "value" and values is not None:
            if "(" in word and _SWALLOWED_ROOT.search(word[-200:]):
                raise Flaw(at, "this value has no closing ]")
            values.append(word.encode(errors="replace"))
        elif word == ")":
            return nodes, forks, token.end()
        else:
            nodes += [{}] if word == ";" else []
            forks += [len(nodes)] if word == "(" else []
            values = None
        count += word != "(" and kind != "name"
        if moves > MAX_MOVES:
            raise Flaw(at, f"the game {TOO_LONG}")
        if max(count, len(forks)) > MAX_VALUES:
            raise Flaw(at, f"the game has over {MAX_VALUES:,} nodes and values, the limit")
    raise _unreadable(text, limit, limit)


def _closing(text: str, at: int, limit: int) -> int:
    """The place of the `)` that closes the bracket which is open here."""
    depth = 1
    for token in _BRACKETS.finditer(text, at, limit):
        if token["mark"] in ("[", ""):
            raise _unreadable(text, token.start("mark"), limit)
        depth += -1 if token["mark"] == ")" else len(token["mark"])
        if not depth:
            return token.start("mark")
    raise _unreadable(text, limit, limit)


def _unreadable(text: str, at: int, limit: int) -> Flaw:
    if at == limit:
        what = "the file ends" if limit == len(text) else "the next game begins"
        return Flaw(at, f"{what} before the game's closing )")
    if text[at] == "[" and not re.compile(rf"{_VALUE}\]", re.DOTALL).match(text, at, limit):
        return Flaw(at, "this value has no closing ]")
    return Flaw(at, f"cannot read {text[at : at + 20]!r}")
