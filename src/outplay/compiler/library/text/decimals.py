"""Floats in decimal digits, in the Python that compiles.

Every float has a finite decimal expansion. It is worked out whole and then rounded, so the digits
are Python's own. The shortest are those of Steele and White, "How to print floating-point numbers
accurately" (1990). No number that is written is negative, infinite or NaN.
"""

import math

from outplay.compiler.library.text.text_stand_ins import DIGITS

_LEAST_POWER = -1074
_HIDDEN_BIT = 2**52
_STEP = 20
_TWOS, _FIVES = (tuple(base**n for n in range(_STEP + 1)) for base in (2, 5))
MOST_PLACES = 22
"""A higher power of ten is no float."""
_TENS = tuple(float(10**n) for n in range(MOST_PLACES + 1))


def _binary(number: float) -> tuple[int, int]:
    """A whole number, and the power of two that scales it."""
    power = 0
    while number >= 2 * _HIDDEN_BIT:
        number, power = number / 2, power + 1
    while 0 < number < _HIDDEN_BIT and power > _LEAST_POWER:
        number, power = number * 2, power - 1
    return int(number), power


def _expansion(whole: int, power: int) -> tuple[list[int], int]:
    """Its digits, and how many lie before the point. The first is a zero, to take a carry."""
    digits: list[int] = []
    carry, left, after = whole, abs(power), max(-power, 0)
    while carry or left:
        step = 0 if carry else min(left, _STEP)
        if step:
            factor, left = _FIVES[step] if after else _TWOS[step], left - step
            for place in range(len(digits)):
                carry, digits[place] = divmod(digits[place] * factor + carry, 10)
        else:
            digits.append(carry % 10)
            carry //= 10
    for _ in range(max(after - len(digits), 0) + 1):
        digits.append(0)
    return digits[::-1], len(digits) - after


def _rounded(digits: list[int], keep: int, goes_up: bool) -> list[int]:
    """With zeros after the first `keep`, and at least that many."""
    result = [digits[at] if at < min(keep, len(digits)) else 0 for at in range(keep + len(digits))]
    while goes_up:
        keep -= 1
        goes_up = result[keep] == 9
        result[keep] = (result[keep] + 1) % 10
    return result


def _is_nearer_above(digits: list[int], keep: int) -> bool:
    if keep >= len(digits) or digits[keep] != 5:
        return keep < len(digits) and digits[keep] > 5
    return any(digits[keep + 1 :]) or digits[keep - 1] % 2 == 1


def _bare(digits: list[int], point: int) -> tuple[int, list[int]]:
    """The exponent, and the digits from the first to the last that is not zero."""
    places = [at for at, digit in enumerate(digits) if digit]
    if not places:
        return 0, digits[:0]
    return point - places[0] - 1, digits[places[0] : places[-1] + 1]


def _significant(number: float, places: int, is_fixed: bool) -> tuple[int, list[int]]:
    """These follow the point if it is fixed, and else the first digit."""
    digits, point = _expansion(*_binary(number))
    keep = point + places - (0 if is_fixed else _bare(digits, point)[0])
    return _bare(_rounded(digits, keep, _is_nearer_above(digits, keep)), point)


def _shortest(number: float) -> tuple[int, list[int]]:
    """That no other float is nearer to."""
    if not number:
        return _significant(number, 0, False)
    whole, power = _binary(number)
    gap_below = 1 if whole == _HIDDEN_BIT and power > _LEAST_POWER else 2
    low, high = (_bare(*_expansion(4 * whole + n, power - 2)) for n in [-gap_below, 2])
    digits, point = _expansion(4 * whole, power - 2)
    keep = point - _bare(digits, point)[0]
    while True:
        # At a power of two, only the farther one may be near enough.
        for goes_up in (_is_nearer_above(digits, keep), True):
            found = _bare(_rounded(digits, keep, goes_up), point)
            if low < found < high or (whole % 2 == 0 and found in (low, high)):
                return found
        keep += 1


def _written(exponent: int, digits: list[int], places: int, is_scientific: bool) -> str:
    """With at least so many places after the point."""
    point = 1 if is_scientific else exponent + 1
    text = ""
    for at in range(min(point - 1, 0), max(len(digits), point + places)):
        text += "." * (at == point) + DIGITS[digits[at] if 0 <= at < len(digits) else 0]
    if not is_scientific:
        return text
    return text + ("e-" if exponent < 0 else "e+") + "0" * (abs(exponent) < 10) + str(abs(exponent))


def fixed(number: float, precision: int) -> str:
    return _written(*_significant(number, precision, True), precision, False)


def scientific(number: float, precision: int) -> str:
    return _written(*_significant(number, precision, False), precision, True)


def general(number: float, precision: int, places: int = 0) -> str:
    exponent, digits = _significant(number, max(precision, 1) - 1, False)
    is_plain = -4 <= exponent < max(precision, 1) - places
    return _written(exponent, digits, places * is_plain, not is_plain)


def with_a_point(number: float, precision: int) -> str:
    return general(number, precision, 1)


def shortest(number: float, _: int) -> str:
    if number < _HIDDEN_BIT and number == int(number):  # quick, for a mark on a board of floats
        return f"{int(number)}.0"
    exponent, digits = _shortest(number)
    is_plain = -4 <= exponent < 16
    return _written(exponent, digits, 1 * is_plain, not is_plain)


def _halves(number: float) -> tuple[float, float]:
    spread = number * (2**27 + 1)
    return (high := spread - (spread - number)), number - high


def to_places(number: float, places: int) -> float:
    """As `round`, with no digits. Dekker's exact product (1971) settles what looks like a tie."""
    unit = _TENS[places]
    if not abs(scaled := number * unit) < 2 * _HIDDEN_BIT:
        return number
    whole = float(round(scaled))
    if abs(scaled - whole) == 0.5:
        (a, b), (c, d) = _halves(number), _halves(unit)
        if error := a * c - scaled + a * d + b * c + b * d:
            whole = scaled + math.copysign(0.5, error)
    return math.copysign(whole / unit, number)
