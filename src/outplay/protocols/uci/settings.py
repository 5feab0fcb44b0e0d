"""The options of `outplay uci`, and its scale of strength."""

import bisect
from typing import Any

from outplay.errors import InputError
from outplay.protocols.uci import options
from outplay.protocols.uci.options import Option
from outplay.text import suggestion

ELO_SCALE = ((1350, 0.0), (1550, 0.4), (1750, 0.6), (1900, 0.8), (2050, 1.0))
"""Elo, and the `Level` strength that gives about that. `benchmarks.startup elo` measures it."""

HASH = Option("Hash", "spin", 128, 1, 2**20)
THREADS = Option("Threads", "spin", 1, 1, 256)
MULTI_PV = Option("MultiPV", "spin", 1, 1, 256)
PONDER = Option("Ponder", "check", False)
OVERHEAD = Option("Move Overhead", "spin", 10, 0, 10_000)
CLEAR_HASH = Option("Clear Hash", "button")
LIMIT_STRENGTH = Option("UCI_LimitStrength", "check", False)
ELO = Option("UCI_Elo", "spin", 1500, ELO_SCALE[0][0], ELO_SCALE[-1][0])
EVAL_FILE = Option("EvalFile", "string", options.EMPTY)
OPTIONS = (HASH, THREADS, MULTI_PV, PONDER, OVERHEAD, CLEAR_HASH, LIMIT_STRENGTH, ELO, EVAL_FILE)
LONGEST_PATH = 4096

Settings = dict[Option, Any]


def defaults() -> Settings:
    return {option: option.default for option in OPTIONS}


def read_setting(words: list[str]) -> tuple[Option, Any]:
    """From the words after `setoption`."""
    if "name" not in words:
        raise InputError("Write: setoption name NAME value VALUE")
    name, _, value = " ".join([*words[words.index("name") + 1 :], ""]).partition(" value ")
    if not (option := options.find(name, OPTIONS)):
        name, known = name.strip()[:40], [each.name for each in OPTIONS]
        raise InputError(f"There is no option {name!r}. {suggestion(name, known)}")
    return option, option.checked(value.strip()[: LONGEST_PATH if option is EVAL_FILE else 40])


def strength_for(elo: int) -> float:
    at = bisect.bisect_left(ELO_SCALE, elo, 1, len(ELO_SCALE) - 1, key=lambda point: point[0])
    (low, weaker), (high, stronger) = ELO_SCALE[at - 1 : at + 1]
    return weaker + (stronger - weaker) * (elo - low) / (high - low)
