"""SGF's game information, as servers and editors write it: komi, rules, result and date."""

import re
from collections.abc import Callable

from outplay.errors import InputError
from outplay.formats import saved
from outplay.games.go import rulesets
from outplay.text import plain_typography

Doubt = Callable[[str], None]

ENDINGS = {"R": saved.RESIGNATION, "T": saved.TIME, "F": saved.FORFEIT}
LARGE_KOMI = 50

_KOMI = re.compile(
    r"(?P<number>[-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?) \s* (?P<half>½|1/2|目半|집\s*반)? \s*"
    r"(?: (?P<stones>子) | 目 | 집 | moku | points? | pts?\.? | komi )?",
    re.VERBOSE | re.IGNORECASE | re.ASCII,
)
# The Fox server writes hundredths of a point, or under Chinese rules of a stone, which is two.
_HUNDREDTHS = {"275": 5.5, "325": 6.5, "375": 7.5} | {str(n): n / 100 for n in range(450, 801, 50)}
_FOX_KOMI = {"25": 0.5, "50": 0.5, "350": 7.0, "400": 8.0, "2.75": 5.5, "3.25": 6.5, "3.75": 7.5}

_WIN = re.compile(
    r"(?:(?P<black>B(?:LACK)?|黑|黒|흑)|W(?:HITE)?|白|백)"
    r"\s*(?:\+|WINS?|WON|(?=.*[胜勝승]))(?P<how>.*)"
)
_HOW = {
    saved.RESIGNATION: r"^\s*R|RESIGN|中盘|中盤|中押|불계",
    saved.TIME: r"^\s*T|TIME|时|時|시간",
    saved.FORFEIT: r"^\s*F|FORFEIT|反則",
}
_DRAWS = ("0", "D", "DRAW", "JIGO", "=", "和棋", "持碁")


def komi_in(text: str, size: int, is_fox: bool, doubt: Doubt) -> float:
    plain = plain_typography(text).replace(",", ".").replace(" 1/2", "½")
    known = _HUNDREDTHS | (_FOX_KOMI if is_fox else {})
    if plain in known:
        doubt(f"KM[{text}] is taken to mean a komi of {known[plain]:g}, as on the Fox server.")
        return known[plain]
    if plain.lower() in ("", "?", "-", "none"):
        if plain in ("?", "-"):
            doubt(f"KM[{text}] is taken to mean a komi of 0.")
        return 0.0
    if not (match := _KOMI.fullmatch(plain)) or abs(komi := float(match["number"])) > 1e300:
        raise InputError(f"KM[{text:.20}] is not a number.")
    komi += 0 if not match["half"] else -0.5 if plain.startswith("-") else 0.5
    komi *= 2 if match["stones"] else 1
    advice = "To give another, write go:komi=7.5."
    if abs(komi) > size * size:
        doubt(f"a komi of {komi:g} is more than the board has, and decides the game. {advice}")
    elif abs(komi) >= LARGE_KOMI or komi in (2.75, 3.25, 3.75):
        doubt(f"KM[{text}] is taken to be in points, as SGF has it. {advice}")
    return komi


def rules_in(text: str, doubt: Doubt) -> str | None:
    name = rulesets.named(text)
    if text and not name:
        doubt(f"RU[{text:.40}] names no rules that outplay knows, and is passed over.")
    return name


def result_in(text: str) -> tuple[tuple[float, float] | None, str]:
    """Each side's points, and the kind of ending."""
    text = text.strip().upper()
    if not (win := _WIN.match(text)):
        return (0.5, 0.5) if text in _DRAWS else None, ""
    ending = next((name for name, words in _HOW.items() if re.search(words, win["how"])), "")
    return (1.0, 0.0) if win["black"] else (0.0, 1.0), ending


def pgn_date(date: str) -> str:
    """SGF leaves out what is not known, where PGN has question marks."""
    date = plain_typography(date).replace("-", ".")
    return date + "????.??.??"[len(date) :] if re.fullmatch(r"\d{4}(\.\d\d)?", date) else date


def sgf_date(date: str) -> str:
    return date.partition("?")[0].rstrip(".").replace(".", "-")
