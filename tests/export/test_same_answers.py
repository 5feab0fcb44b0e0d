"""Node's perft and whole results, against Python's. `benchmarks.export games` has all the games."""

import dataclasses

import pytest

import outplay
from outplay.export import rules
from outplay.export.building import LEAST_ROOM
from outplay.export.survey import keyed_attributes, survey
from outplay.games.chess import Chess
from tests.support import networks
from tests.support.exports import differences, export, in_node, searches_for
from tests.support.shared import EXAMPLES, ROOT

CONNECT4 = {
    "alphabeta:depth=7": {"bot": "alphabeta", "depth": 7},
    "solve:nodes=20000": {"bot": "solve", "nodes": 20000},
}
THREE_PLAYERS = {f"{bot}:depth=3": {"bot": bot, "depth": 3} for bot in ("maxn", "bestreply")}


@pytest.mark.parametrize(
    ("spec", "more"),
    [
        ("connect4", CONNECT4),
        ("tests.support.chance_games:Race:players=3", THREE_PLAYERS),
        (str(ROOT / "tests/blind_games/round1/dots_and_boxes.py"), {}),
        ("tests.support.hidden_games:Letters", {}),
        (f"{EXAMPLES / 'goofspiel.py'}:cards=4", {}),
    ],
    ids=["connect4", "chance for three", "sets", "secrets", "at once"],
)
def test_an_export_gives_pythons_answers(exported, spec, more):
    searches = searches_for(outplay.load_game(spec)) | more
    assert differences(spec, exported(spec), plies=2, searches=searches) == []


def test_go_is_drawn_with_its_komi(exported):
    picture = in_node(exported("go:size=5"), "return rules.newGame().picture();")
    assert dict(picture["entries"])["note"] == "Komi 7.5."


def test_the_moves_of_chess_can_be_named_in_an_export():
    wishes = rules.Wishes(LEAST_ROOM, keyed_attributes(game := Chess()), (rules.LABEL,))
    unit = rules.translate(game, wishes).unit
    assert [check for check in unit.checks if check.refusal] == []


def test_a_difference_is_seen(exported):
    searches = {"uct:simulations=300": {"bot": "uct", "simulations": 301}}
    assert differences("connect4", exported("connect4"), searches=searches)


@pytest.mark.parametrize(
    ("spec", "search"),
    [
        (f"{EXAMPLES / 'hex.py'}:size=5", "tree"),
        ("tests.support.hidden_games:Letters", "uct"),
        ("tests.support.networks:Draft", "tree"),
    ],
    ids=["hex", "secrets", "correcting"],
)
def test_a_network_gives_pythons_values(spec, search, tmp_path):
    network = networks.scrambled(networks.quick(spec))
    dataclasses.replace(network, search=search).save(file := tmp_path / "a.net")
    folder = export(spec, tmp_path / "out", network=str(file))
    assert differences(spec, folder, plies=1, network=file) == []
    assert differences(spec, folder, plies=1), "the network must count"


def test_a_secret_does_not_reach_the_bot(exported):
    script = """
        const fields = rules.newGame({ seed: 1 }).fields(), results = [];
        for (const flip of [false, true]) {
          if (flip) fields.deck.reverse();
          const result = await rules.fromFields(fields).search({ simulations: 300, seed: 1 });
          results.push({ ...result, seconds: 0 });
        }
        return results;
    """
    one, other = in_node(exported("tests.support.hidden_games:Letters"), script)
    assert one == other
    assert one["simulations"] == 300


def test_the_page_is_told_whether_moves_go_face_down(exported):
    class Discard(outplay.Game):
        outplay_hidden = {"hands": outplay.OWNER, "pile": outplay.NOBODY}

        def __init__(self):
            self.hands, self.pile, self.turn = [[1, 2], [3, 4]], [], 0

        def moves(self):
            return self.hands[self.turn]

        def play(self, card):
            self.pile.append(self.hands[self.turn].pop(self.hands[self.turn].index(card)))
            self.turn = 1 - self.turn

        def payoff(self, player):
            return self.pile[player] - self.pile[1 - player]

    assert survey([Discard()]).has_face_down_moves()
    about = (exported("tests.support.hidden_games:Letters") / "about.js").read_text()
    assert '"hidesMoves": false' in about
