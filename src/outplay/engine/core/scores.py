"""A score is one integer that orders results exactly as the contract does.

From its most significant part: the outcome (win, neither, loss), then the payoff or estimate,
then the distance to the end. It has 128 bits, so a float is kept whole and any scale will do.
The opponent's score is its negation.
"""

from outplay.native.structs import Int128, Wide, bits_float, float_bits, low_word, native

Score = Int128

DISTANCE_BITS = 16
DECISIVE = Wide(1 << 80)
"""Every estimate and draw lies between this and its negation."""
WIN = Wide(1 << 81)
INFINITY = Wide(1 << 83)
SKIPPED = Wide(-INFINITY)
"""In place of the score of a move that was not searched."""

_MAGNITUDE = (1 << 63) - 1


@native
def estimate(value: float) -> Score:
    # The bits of a float's magnitude, read as an integer, are in the same order as the floats.
    magnitude = float_bits(value) & _MAGNITUDE
    return Wide(-magnitude if value < 0 else magnitude) << DISTANCE_BITS


@native
def win(payoff: float, ply: int) -> Score:
    return WIN + estimate(payoff) - ply


@native
def loss(payoff: float, ply: int) -> Score:
    return -WIN + estimate(payoff) + ply


@native
def is_decisive(score: Score) -> bool:
    return score > DECISIVE or score < -DECISIVE


@native
def delayed(score: Score, plies: int) -> Score:
    """The same result, reached this many plies later."""
    if score > DECISIVE:
        return score - plies
    if score < -DECISIVE:
        return score + plies
    return score


@native
def rounded(score: Score) -> Score:
    """Without its distance."""
    return (score + (1 << DISTANCE_BITS - 1)) >> DISTANCE_BITS << DISTANCE_BITS


@native
def estimate_in(score: Score) -> float:
    """The inverse of `estimate`."""
    bits = low_word(score >> DISTANCE_BITS)
    return -bits_float(-bits) if bits < 0 else bits_float(bits)


@native
def outcome_of(score: Score) -> int:
    """1 for a win, -1 for a loss, otherwise 0."""
    return 1 if score > DECISIVE else -1 if score < -DECISIVE else 0


@native
def value_of(score: Score) -> float:
    """The payoff or the estimate in a score of the root's player."""
    if is_decisive(score):
        score = score - WIN if score > 0 else score + WIN
    return estimate_in(rounded(score))


@native
def distance_of(score: Score) -> int:
    """The plies to the end, in a win or a loss."""
    return abs(low_word(score - rounded(score)))
