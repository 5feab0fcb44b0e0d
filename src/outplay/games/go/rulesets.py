"""Where the rules of Go differ from country to country. All are scored here by area."""

import re
from typing import NamedTuple

from outplay.errors import InputError

SIMPLE_KO, POSITIONAL_SUPERKO, SITUATIONAL_SUPERKO = range(3)
"""A move may not bring back: the board before the last move; any earlier board; or any earlier
board with the same player to move."""


class Ruleset(NamedTuple):
    sgf_name: str
    ko: int
    allows_suicide: bool
    """Of two stones or more."""
    free_stones: int | None
    """White gets a point for each handicap stone beyond these. None if for none at all."""

    def compensation(self, handicap: int) -> int:
        return 0 if handicap < 2 or self.free_stones is None else handicap - self.free_stones


DEFAULT = "chinese"
RULESETS = {
    "chinese": Ruleset("Chinese", POSITIONAL_SUPERKO, False, 0),
    # These count territory, in which stones are worth nothing. Taking all the handicap stones but
    # one off the area comes as near to that as area does in an even game.
    "japanese": Ruleset("Japanese", SIMPLE_KO, False, 1),
    "korean": Ruleset("Korean", SIMPLE_KO, False, 1),
    "aga": Ruleset("AGA", SITUATIONAL_SUPERKO, False, 1),
    "new-zealand": Ruleset("NZ", SITUATIONAL_SUPERKO, True, None),
    "ing": Ruleset("GOE", SITUATIONAL_SUPERKO, True, 0),
    "tromp-taylor": Ruleset("Tromp-Taylor", POSITIONAL_SUPERKO, True, None),
}
_SPELLINGS = {
    "chinese": r"chin|(cn|zh)\b|中国|中國",
    "japanese": r"japan|jpn?\b|日本",
    "korean": r"korea|kr\b|한국|韩国",
    "aga": r"aga\b|bga\b|american|british|french",
    "new-zealand": r"nz\b|new.?zealand",
    "ing": r"ing\b|goe\b|应氏|應氏",
    "tromp-taylor": r"tromp|tt\b",
}


def named(text: str) -> str | None:
    """The ruleset that servers and editors mean by this."""
    text = text.strip().lower()
    return next((name for name, form in _SPELLINGS.items() if re.match(form, text)), None)


def checked(rules: object) -> str:
    if not (isinstance(rules, str) and (name := named(rules))):
        raise InputError(f"rules must be one of {', '.join(RULESETS)}, but is {rules!r:.40}.")
    return name
