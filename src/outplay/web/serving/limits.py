"""What a server will do for its clients, at the most."""

import os
from dataclasses import dataclass

MAX_MOVES = 2000
MAX_DEAD = 2500
"""The cells of the largest picture."""
MAX_OPTIONS = 16
MAX_SETUPS = 100
MAX_LINES = 10
MAX_MOVE_LENGTH = 200
MAX_SEALED_LENGTH = 1200
MAX_NAME_LENGTH = 200
MAX_POSITION_LENGTH = 10_000
MAX_BODY_BYTES = 256 * 2**10
MAX_FILE_BYTES = 2 * 2**20
MAX_UPLOAD_BYTES = 3 * 2**20
"""Room for a file in base64."""
MAX_REQUESTS = 100
"""At once."""


@dataclass(frozen=True)
class Limits:
    """The limits that `outplay serve` has flags for."""

    searches: int = min(max((os.cpu_count() or 1) - 1, 2), 8)
    """At once. More than there are processors would only weaken each, and delay every answer."""
    seconds: float = 30.0
    memory_mb: float = 128.0
    """These two are for each search."""
