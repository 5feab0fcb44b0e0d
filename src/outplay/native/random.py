"""The random numbers of playouts: a 64-bit linear congruential generator with Knuth's constants.

Only its high bits are used. It is this simple so that Python can run it too: with one seed,
compiled rules and callbacks play the very same playouts.
"""

import hashlib
import secrets

MULTIPLIER = 6364136223846793005
INCREMENT = 1442695040888963407
MASK = (1 << 64) - 1
MAX_RANGE = 1 << 32


def first_state(seed: int | None, stream: int = 0) -> int:
    """Nearby seeds must not give related sequences, so the seed is hashed."""
    if seed is None:
        return secrets.randbits(63)
    return int.from_bytes(hashlib.sha256(f"{seed:x} {stream}".encode()).digest()[:8]) >> 1


class Random:
    """The `rng` that `playout_move` is given."""

    __slots__ = ("state",)

    def __init__(self, state: int) -> None:
        self.state = state

    def randrange(self, stop: int) -> int:
        if not 0 < stop <= MAX_RANGE:
            raise ValueError(f"rng.randrange(n) needs n from 1 to 2**32, not {stop}")
        self.state = state = (self.state * MULTIPLIER + INCREMENT) & MASK
        return (state >> 32) * stop.__index__() >> 32

    def random(self) -> float:
        self.state = state = (self.state * MULTIPLIER + INCREMENT) & MASK
        return (state >> 11) / (1 << 53)
