import random
import subprocess

import pytest

import outplay
from outplay.games.go import Go, rulesets
from outplay.protocols.gtp.server import Server
from tests.protocols.support import needs

SEND_TWO_RETURN_ONE = "B1 A2 C2 B2 D1 E5 A1 C1 B1"


def gnugo(options, lines):
    command = ["gnugo", "--mode", "gtp", *options.split()]
    said = subprocess.run(command, input="\n".join([*lines, ""]), capture_output=True, text=True)
    return [answer.strip() for answer in said.stdout.split("\n\n")[:-1]]


def ours(lines):
    said = []
    Server(None).serve(iter(lines), said.append)
    return [answer.strip() for answer in said]


@needs("gnugo")
@pytest.mark.parametrize(
    ("rules", "options"),
    [
        ("japanese", "--simple-ko"),
        ("aga", "--situational-superko"),
        ("tromp-taylor", "--positional-superko --allow-suicide"),
    ],
)
def test_the_legal_moves_are_those_of_gnu_go(rules, options):
    rng, lines, expected = random.Random(1), ["boardsize 3"], {}
    for _ in range(25):
        game = Go(3, rules=rules)
        lines.append("clear_board")
        for _ in range(40):
            colour, moves = "bw"[game.turn], [*map(game.format_move, game.moves())]
            assert (
                moves == [*map(game.format_move, Go.from_text(game.to_text()).moves())]
                or game.allows_suicide
            )
            expected[len(lines)] = set(moves[:-1])
            move = rng.choice(moves[:-1] or moves)
            lines += [f"all_legal {colour}", f"play {colour} {move}"]
            game = game.after(move)
            if move == "pass" or game.empty_count == 9:
                break
    answers = gnugo(options, lines)
    assert {at: set(answers[at].split()[1:]) for at in expected} == expected


@needs("gnugo")
@pytest.mark.parametrize("handicap", ["fixed_handicap 2", "set_free_handicap C3 C7"])
def test_the_final_score_with_a_handicap_is_that_of_gnu_go(handicap):
    walls = [
        f"play {stone}{row}"
        for stone in ("b E", "b D", "w F", "w G")
        for row in range(1, 10)
        if (stone, row) != ("w G", 7)
    ]
    lines = ["boardsize 9", "komi 0.5", handicap, *walls, "play w H7", "final_score"]
    assert ours(lines)[-1] == gnugo("--chinese-rules", lines)[-1] == "= B+6.5"


@pytest.mark.parametrize(("rules", "points"), [("chinese", 3), ("aga", 2), ("new-zealand", 0)])
def test_white_is_given_points_for_the_handicap(rules, points):
    game = Go(9, komi=0, handicap=3, rules=rules)
    assert game.score() == game.margin() == Go.from_text(game.to_text()).margin() == 81 - points


def test_the_rules_may_be_set_over_gtp_at_any_time():
    *plays, last = (
        f"play {'bw'[at % 2]} {move}" for at, move in enumerate(SEND_TWO_RETURN_ONE.split())
    )
    said = ours(["boardsize 9", *plays, last, "kgs-rules x", "kgs-rules japanese", last])
    assert said[-4:] == ["? illegal move", "? unknown rules", "=", "="]
    assert ours(["kgs-rules japanese", "boardsize 9", "clear_board", *plays, last])[-1] == "="


def test_native_code_plays_by_the_same_rules():
    game = Go(2, rules="new-zealand")
    assert outplay.perft(game, 8, compile=True) == outplay.perft(game, 8, compile=False)


def test_unknown_rules_are_refused_with_the_known_ones():
    with pytest.raises(outplay.InputError, match=", ".join(rulesets.RULESETS)):
        Go(rules="martian")
