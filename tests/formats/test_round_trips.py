"""Loading and saving loses nothing, as other programs' readers see it."""

import io
import re

import chess.pgn
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sgfmill import sgf_grammar

from outplay.formats import own, pdn, pgn, sgf
from outplay.formats.transcript import replay_all
from outplay.loading.positions import continued
from tests.support.commands import run
from tests.support.files import load, write
from tests.support.shared import shared_file

ANNOTATED = """\
[Event "A  b"]
[Result "1-0"]
[White_Team "é"]

{Before} 1. e4!? $14 {[%clk 0:01:00] two
lines} (1. d4 {x} d5 (1... Nf6 $2) 2. c4) (1. c4) 1... e5 ; to the end
2. Qh5 Nc6 3. Qxf7+?? {oops} 1-0
"""


def chess_trees(text):
    def tree(node):
        return str(node.accept(chess.pgn.StringExporter(headers=False)))

    stream = io.StringIO(text)
    return [(dict(g.headers), tree(g)) for g in iter(lambda: chess.pgn.read_game(stream), None)]


def go_trees(text):
    """Without the encoding, and with one form of a pass."""

    def tree(branch):
        nodes = [
            {
                name: [
                    b"" if (name, raw) in {("B", b"tt"), ("W", b"tt")} else raw for raw in values
                ]
                for name, values in node.items()
                if name != "CA"
            }
            for node in branch.sequence
        ]
        children = [*map(tree, branch.children)]
        return (nodes + children[0][0], children[0][1]) if len(children) == 1 else (nodes, children)

    return [*map(tree, sgf_grammar.parse_sgf_collection(text.encode()))]


def test_every_public_pgn_file_is_the_same_to_python_chess(tmp_path):
    for path in [
        *shared_file("data/chess").glob("*.pgn"),
        tmp_path / write(tmp_path, "a", ANNOTATED),
    ]:
        assert chess_trees(pgn.write(pgn.read(path))) == chess_trees(path.read_text("utf-8-sig")), (
            path
        )


def test_every_public_sgf_file_is_the_same_to_sgfmill():
    paths = [*shared_file("data/go").rglob("*.sgf")]
    assert paths
    for path in paths:
        assert go_trees(sgf.write(sgf.read(path))) == go_trees(path.read_text()), path


@pytest.mark.parametrize("name", ["tinsley", "sample"])
def test_every_public_pdn_file_keeps_its_tags_comments_and_results(name):
    path = shared_file(f"data/checkers/{name}.pdn")
    before, after = path.read_text(), pdn.write(games := pdn.read(path))
    for part in re.findall(r'\[\w+ "[^"]+"\]|\{[^}]*\}', before):
        assert after.count(part) >= before.count(part), part
    again = replay_all(pdn.transcripts(after.encode(), "x"))
    assert [(g.texts, g.heading.result, g.notes) for g in again] == [
        (g.texts, g.heading.result, g.notes) for g in games
    ]


@pytest.mark.parametrize("name", ["wac", "mates", "perft"])
def test_a_position_of_epd_keeps_its_operations_as_a_comment(name):
    path = shared_file(f"data/chess/{name}.epd")
    (headers, comment), line = (
        chess_trees(pgn.write([load("chess", path)]))[0],
        path.read_text().split("\n")[0],
    )
    assert headers.get("FEN", chess.STARTING_FEN).split()[:3] == line.split()[:3]
    assert re.findall(r"\w+", line)[-1] in comment


def test_our_own_format_carries_the_notes(tmp_path):
    (game,) = pgn.read(write(tmp_path, "a.pgn", ANNOTATED))
    assert pgn.write([load("chess", write(tmp_path, "a.json", own.write([game])))]) == pgn.write(
        [game]
    )


def test_comments_outside_the_moves_are_kept(tmp_path):
    text = pgn.write(pgn.read(write(tmp_path, "a", '; by me\n[A "1"] 1. e4 1-0 {flag}\n[A "2"] *')))
    assert text.startswith("; by me\n[Event") and "1. e4 1-0 {flag}\n" in text


def test_a_changed_game_of_go_keeps_what_is_still_true(tmp_path):
    text = "(;SZ[9]KM[6.5]BR[9p]RE[W+Resign];B[cc]C[a](;W[dd]C[b];B[ee])(;W[gg]C[c]))"
    game = load("go:komi=0.5", write(tmp_path, "a.sgf", text))
    expected = "(;SZ[9]KM[0.5]BR[9p];B[cc]C[a](;W[aa])(;W[gg]C[c]))"
    assert go_trees(sgf.write([continued(game.until(1), ["A9"])])) == go_trees(expected)
    assert sgf.read(write(tmp_path, "b.sgf", sgf.write([game.until(1)])))[0].texts == ("C7",)


NODES = st.lists(
    st.sampled_from([";B[]", ";W[]C[(;\\])]", ";C[a]LB[aa:x][bb:y]", ";AE[aa]", ";"]),
    min_size=1,
    max_size=3,
).map("".join)
TREES = st.recursive(
    NODES,
    lambda inner: st.tuples(NODES, st.lists(inner.map("({})".format), max_size=3).map("".join)).map(
        "".join
    ),
    max_leaves=8,
)


@settings(max_examples=60)
@given(TREES)
def test_any_tree_of_sgf_comes_back(tmp_path, tree):
    text = f"(;SZ[3]{tree})"
    assert go_trees(sgf.write(sgf.read(write(tmp_path, "a.sgf", text)))) == go_trees(text)


@pytest.mark.parametrize(
    ("game", "name", "trees"),
    [
        ("chess", "chess/anastasian-lewis.pgn", chess_trees),
        ("go", "go/9x9/olympiad2004-gnu-ind.sgf", go_trees),
    ],
)
def test_the_terminal_saves_a_record_as_it_was(tmp_path, game, name, trees):
    path = shared_file(f"data/{name}")
    copy = tmp_path / path.name
    done = run(
        "play", game, "--resume", path, "--save", copy, *["--player=human"] * 2, typed="quit\n"
    )
    assert done.returncode == 0, done.stderr
    assert trees(copy.read_text()) == trees(path.read_text())


def test_a_record_that_is_played_on_remembers_who_sat_down(tmp_path):
    copy, record = tmp_path / "b.pgn", write(tmp_path, "a.pgn", ANNOTATED)
    run(
        "play", "chess", "--resume", record, "--save", copy, *["--player=human"] * 2, typed="Kxf7\n"
    )
    run("play", "chess", "--resume", copy, typed="d4\nd5\n")
    game = load("chess", copy)
    assert (game.texts[-3:], game.heading.tag("Event")) == (("Kxf7", "d4", "d5"), "A  b")
    assert game.notes == load("chess", record).notes
