"""A game of Go as SGF. What a record said, and is still true, stays in the record's own words."""

from decimal import Decimal
from typing import Any

from sgfmill import sgf_grammar, sgf_properties

from outplay.formats import saved
from outplay.formats.saved import SavedGame, one_line
from outplay.formats.sgf import info
from outplay.formats.sgf.reader import COLOURS, SETUP, TAGS, MainLine, stones_of
from outplay.formats.sgf.syntax import Node, Tree, node_in, tree_text
from outplay.games.go import rulesets


def write_game(game: SavedGame) -> str:
    tree = _tree_of(game)
    _bring_up_to_date(tree.nodes, game)
    return tree_text(tree)


def _tree_of(game: SavedGame) -> Tree:
    start: Any = game.start
    present = sgf_properties.Presenter(start.size, "UTF-8").serialise
    tree = Tree([] if game.notes.get(0) else [_root_for(start, present)], {})
    nodes, first_of_ply = tree.nodes, 0
    for ply, position in enumerate[Any](game.positions()):
        for note in game.notes.get(ply, ()):
            if note.is_variation:
                tree.variations[len(nodes)] = tree.variations.get(len(nodes), "") + note.text
            elif note.text.startswith(";") or not nodes:
                nodes.append(node_in(note.text))
            else:
                nodes[-1] |= node_in(note.text)
        said = {name for node in nodes[first_of_ply:] for name in node}
        for edit in game.edits.get(ply, ()):
            if edit.method == "set_up" and not said & {*SETUP}:
                given = zip(SETUP, edit.arguments, strict=True)
                nodes.append({name: present(name, places) for name, places in given if places})
            elif edit.method == "give_turn" and ply == len(game.moves) and "PL" not in said:
                # Before a move, its colour says whose turn it is.
                nodes.append({"PL": [COLOURS[position.turn].encode()]})
        if ply < len(game.moves):
            colour, point = COLOURS[position.turn], position.point_of(game.moves[ply])
            first_of_ply = len(nodes)
            # sgfmill would write a pass as FF[3]'s tt.
            nodes.append({colour: present(colour, point) if point else [b""]})
    return tree


def _root_for(start: Any, present: Any) -> Node:
    root = {"FF": [b"4"], "GM": [b"1"], "SZ": [b"%d" % start.size], "KM": [b"0"]}
    root["RU"] = [rulesets.RULESETS[start.rules].sgf_name.encode()]
    for player, name in enumerate(("AB", "AW")):
        if stones := stones_of(start, player):
            root[name] = present(name, stones)
    if start.handicap > 1:
        root["HA"] = [b"%d" % start.handicap]
    if start.turn == 1:
        root["PL"] = [b"W"]
    return root


def _bring_up_to_date(nodes: list[Node], game: SavedGame) -> None:
    start: Any = game.start
    record, heading = MainLine(nodes), game.heading
    stated = record.heading()

    def restate(name: str, text: str) -> None:
        node = next((node for node in nodes if name in node), nodes[0])
        node.pop(name, None)
        if text:
            node[name] = [sgf_grammar.escape_text(text.encode(errors="replace"))]

    nodes[0]["CA"] = [b"UTF-8"]
    if record.komi() != start.komi:
        komi = f"{Decimal(repr(start.komi)).normalize():f}"
        # Without its point, a large whole number would be read as hundredths.
        restate("KM", f"{start.komi:.1f}" if len(komi) == 3 and komi.isdecimal() else komi)
    if (record.rules() or rulesets.DEFAULT) != start.rules:
        restate("RU", rulesets.RULESETS[start.rules].sgf_name)
    for seat, name in enumerate(("PB", "PW")):
        if stated.player(seat) != heading.player(seat):
            restate(name, one_line(heading.player(seat)))
    for name, tag in TAGS.items():
        if stated.tag(tag) != (text := heading.tag(tag)):
            restate(name, one_line(info.sgf_date(text) if name == "DT" else text))
    if heading.reason and one_line(heading.reason) not in one_line(stated.reason):
        restate("GC", one_line(f"{stated.reason} {heading.reason}"))
    if stated.result != (result := _result(game)):
        restate("RE", result)


def _result(game: SavedGame) -> str:
    points, ending, text = game.heading.points, game.heading.ending, game.heading.result
    if text is not None and info.result_in(text) == (points, ending):
        return text
    if points is None or len(points) != len(COLOURS):
        return ""
    if points[0] == points[1]:
        return "0"
    how = next((letter for letter, name in info.ENDINGS.items() if name == ending), "")
    if ending == saved.BY_RULES:
        how = f"{abs(game.position().score()):g}"  # type: ignore[attr-defined]
    return f"{COLOURS[points[1] > points[0]]}+{how}"
