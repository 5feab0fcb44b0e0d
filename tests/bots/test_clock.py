import pytest
from hypothesis import given
from hypothesis import strategies as st

import outplay
from outplay import Candidate, Clock, Result
from outplay.bots.clock import allowance, note_progress

CHOICES = 30
times = st.floats(0, 1e5)


@given(times, times, st.none() | st.integers(1, 100), times, st.integers(1, 400))
def test_no_move_may_take_more_than_the_clock_shows(seconds, increment, to_go, byoyomi, choices):
    clock = Clock(seconds, increment, moves_to_go=to_go, byoyomi=byoyomi)
    time = allowance(clock, choices)
    usual, hard = time.usual, time.hard
    assert 0 <= usual <= hard <= seconds + byoyomi
    assert seconds + byoyomi < 0.1 or 0 < hard <= seconds + byoyomi - clock.overhead


@pytest.mark.parametrize(("seconds", "increment"), [(1, 0.01), (10, 0.1), (60, 0), (0.2, 1)])
def test_the_flag_stays_up_even_if_every_move_takes_its_hard_limit(seconds, increment):
    for _ in range(300 if increment else 150):
        seconds -= allowance(Clock(seconds, increment), CHOICES).hard + 0.004
        assert seconds > 0
        seconds += increment


def test_a_period_is_mostly_used_and_never_overrun():
    left = 60.0
    for to_go in range(40, 0, -1):
        left -= allowance(Clock(left, moves_to_go=to_go), CHOICES).usual + 0.01
    assert 0 < left < 2


def test_byoyomi_is_used_to_the_full():
    time = allowance(Clock(0, byoyomi=10, overhead=0.5), CHOICES)
    assert (time.usual, time.hard) == pytest.approx((9.5, 9.5))


def test_a_game_with_many_choices_is_given_more_moves_to_last():
    assert allowance(Clock(600), 361).usual < allowance(Clock(600), CHOICES).usual / 4


def deadline_after(moves, values, elapsed=0.0):
    pace = allowance(Clock(250, overhead=0), CHOICES)
    assert pace.usual == 10
    for depth, (move, value) in enumerate(zip(moves, values, strict=True), 1):
        note_progress(pace, Result(move=move, value=value, depth=depth), elapsed)
    return pace.deadline


@pytest.mark.parametrize("scale", [1e-3, 1, 1e6])
def test_a_change_of_mind_or_a_drop_in_value_earns_more_time(scale):
    level = [scale * each for each in (1, 1.2, 1, 1.2, 1)]
    steady = deadline_after("aaaaa", level)
    assert steady < 10 < deadline_after("aaaab", level) < deadline_after("ababa", level)
    assert deadline_after("aaaaa", [*level[:-1], -scale]) > 10
    assert deadline_after("aaaaa", [*level[:-1], 9 * scale]) == steady


def test_no_iteration_starts_that_cannot_finish():
    assert deadline_after("aaa", [0, 0, 0], elapsed=2) > 2
    assert deadline_after("aaa", [0, 0, 0], elapsed=6) == 6


def test_a_forced_move_takes_next_to_no_time():
    assert allowance(Clock(250), 1).hard < allowance(Clock(250), 2).usual / 10


@pytest.mark.parametrize(("lead", "goes_on"), [(100, True), (4000, False)])
def test_sampling_ends_when_the_favourite_cannot_be_overtaken(lead, goes_on):
    pace, visits = allowance(Clock(250), CHOICES), (2500 + lead // 2, 2500 - lead // 2)
    candidates = tuple(Candidate(move, 0, "exact", n) for move, n in enumerate(visits))
    for _ in range(2):
        note_progress(
            pace, Result(move=0, value=0, simulations=5000, seconds=5, candidates=candidates), 5
        )
    assert (pace.deadline > 5) == goes_on


@pytest.mark.parametrize("name", ["alphabeta", "minimax", "uct", "auto", "expert", "random"])
def test_every_bot_takes_a_clock_in_place_of_its_default_second(name, monkeypatch):
    monkeypatch.setattr("outplay.bots.bot.DEFAULT_SECONDS", 1e6)
    game = outplay.load_game("connect4")
    assert outplay.load_bot(name).search(game, clock=Clock(0.5)).move in list(game.moves())


def test_a_bots_own_limits_hold_beside_a_clock():
    game, seen = outplay.load_game("connect4"), []
    assert outplay.AlphaBeta(depth=3).search(game, clock=Clock(1e9), on_progress=seen.append)
    assert [each.depth for each in seen][-1] == 3
    assert outplay.UCT(seconds=0.01).search(game, clock=Clock(1e9)).move in list(game.moves())


def test_a_bad_clock_is_refused():
    with pytest.raises(outplay.InputError, match="increment must be a number, 0 or more"):
        Clock(1, -1)
    with pytest.raises(outplay.InputError, match="moves_to_go"):
        Clock(1, moves_to_go=0)
    with pytest.raises(outplay.InputError, match=r"outplay\.Clock"):
        outplay.UCT().search(outplay.load_game("connect4"), clock=60)
