from hypothesis import given
from hypothesis import strategies as st

from outplay.engine.core import scores

floats = st.floats(allow_nan=False)
payoffs = st.floats(allow_nan=False, allow_infinity=False)
plies = st.integers(0, 2000)
results = st.tuples(st.sampled_from([-1, 1]), payoffs, plies) | st.tuples(
    st.just(0), floats, st.just(0)
)


def score_of(outcome, value, ply):
    if outcome == 0:
        return scores.estimate(value)
    return (scores.win if outcome > 0 else scores.loss)(value, ply)


@given(results, results)
def test_scores_rank_by_outcome_then_payoff_then_haste(a, b):
    def rank(outcome, value, ply):
        return outcome, value, -outcome * ply

    assert (score_of(*a) < score_of(*b)) == (rank(*a) < rank(*b))


@given(results)
def test_a_score_keeps_its_float_whole(result):
    score = score_of(*result)
    assert (scores.outcome_of(score), scores.value_of(score), scores.distance_of(score)) == result
