"""What Go's playouts and priors know. Each tactic is checked by really playing the moves."""

from collections import Counter

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import outplay
from outplay.games.go import Go, shapes, tactics
from outplay.native.random import Random, first_state


def replies(game, count=200):
    rng = Random(first_state(1))
    return Counter(game.format_move(game.playout_move(rng)) for _ in range(count))


def hope(game, move):
    wins, visits = game.outplay_prior(game.parse_move(move))
    return wins / visits


def playout(game, seed):
    rng = Random(first_state(seed))
    while not game.is_over():
        move = game.playout_move(rng)
        yield move
        game.play(move)


@settings(max_examples=30)
@given(st.integers(2, 8), st.sampled_from(["heavy", "light"]), st.integers())
def test_playouts_are_legal_and_fill_no_eye(size, kind, seed):
    game = Go(size=size, playouts=kind)
    for move in playout(game, seed):
        assert move in list(game.moves())
        assert not (game.point_of(move) and tactics.is_eye(game, move, game.turn))


@settings(max_examples=8)
@given(st.integers(3, 7), st.integers())
def test_a_self_atari_is_foreseen_exactly(size, seed):
    game = Go(size=size, playouts="light")
    for _ in playout(game, seed):
        for point in list(game.moves())[:-1]:
            after = game.copy()
            after.play(point)
            chain, captured = after.chain[point], after.empty_count >= game.empty_count
            expected = after.liberty_xor[chain] * (after.liberties[chain] == 1 and not captured)
            assert tactics.self_atari(game, point, game.turn) == expected


def test_light_playouts_draw_evenly_from_all_but_true_eyes():
    # A5 is an eye, E1 a false eye, and the rest lie in long runs that a scan would favour.
    game = Go.from_text(".XX../XXXXX/OOOOO/.O.OX/OO.X. b playouts=light")
    counts = replies(game, 4000)
    assert counts.keys() == {"D5", "E5", "C2", "C1", "E1"}
    assert all(700 < count < 900 for count in counts.values())


@pytest.mark.parametrize(
    "position, move, answer",
    [
        ("...../..X../.X.X./...../..... w", "C3", "C2"),  # capture
        ("...../..O../.OX../...../..... w", "D3", "C2"),  # escape
    ],
)
def test_heavy_playouts_answer_an_atari(position, move, answer):
    assert replies(Go.from_text(position).after(move))[answer] > 150


def test_heavy_playouts_take_the_vital_point_of_three():
    game = Go.from_text("...../...../XXXXX/OOOOX/....X w").after("D1")
    assert replies(game)["B1"] == 200


def test_heavy_playouts_leave_a_seki_alone():
    seki = "X.OX./X.OXX/XXOX./XXOXX/XXOOO"
    assert "B5" in replies(Go.from_text(f"{seki} w playouts=light"))
    assert replies(Go.from_text(f"{seki} w")).keys() == {"pass"}


@pytest.mark.parametrize("works", [True, False])
def test_a_ladder_is_read_up_to_its_breaker(works):
    game = Go(size=9)
    game.set_up(black=[(2, 1), (1, 2), (1, 3)], white=[(2, 2)] + [(6, 6)] * (not works))
    chased = game.after("C4")
    assert (replies(chased)["D3"] < 100) == works
    assert (hope(chased, "D3") < 0.5) == works


def test_the_shapes_are_the_same_from_every_side_and_for_both_colours():
    stones = {"black": [(2, 2), (3, 3)], "white": [(2, 3), (3, 1)]}

    def urgent(turned, swapped):
        game, names = Go(size=7), ["white", "black"] if swapped else ["black", "white"]
        game.set_up(
            **{n: [turned(*p) for p in ps] for n, ps in zip(names, stones.values(), strict=True)}
        )
        return [
            shapes.URGENT[game.surroundings[game.move_at(*turned(row, column))]]
            for row in range(7)
            for column in range(7)
        ]

    plain = urgent(lambda row, column: (row, column), False)
    assert plain[3 * 7 + 2] and not plain[5 * 7 + 5]  # the cut, and an open point
    for turned in (lambda r, c: (c, r), lambda r, c: (6 - r, c), lambda r, c: (c, 6 - r)):
        assert urgent(turned, False) == urgent(turned, True) == plain


def test_priors_rank_a_capture_over_a_quiet_move_over_a_self_atari_over_an_eye():
    game = Go.from_text(".X...../XX...../......./...X.../..XOX../O....../....... b")
    assert hope(game, "D2") > hope(game, "E5") > hope(game, "A1") > hope(game, "A7")


@pytest.mark.parametrize("kind", ["heavy", "light"])
def test_a_seeded_search_is_the_same_compiled_and_as_python(kind):
    game = Go(size=5, playouts=kind).after("C3", "C2", "B2", "D3")
    native, python = (
        outplay.UCT(simulations=150, seed=1, compile=mode).search(game) for mode in (True, False)
    )
    assert native.candidates == python.candidates
