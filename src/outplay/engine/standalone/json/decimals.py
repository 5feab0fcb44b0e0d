"""Exact conversion between floats and decimal digits. The C library's depends on the locale."""

import math

from outplay.native.structs import Array, Struct, bits_float, float_bits, struct

LIMBS = 80
LIMB_BITS = 30
LIMB = (1 << LIMB_BITS) - 1
FRACTION_BITS = 52
BIAS = 1023
MAX_TENS = 400
"""Eighteen digits with a larger exponent are zero or infinite."""


@struct
class Decimals(Struct):
    limbs: Array[int]
    """A large number, lowest part first."""
    count: int
    digits: int
    tens: int
    """What `shorten` found: the value is `digits * 10**tens`."""

    def multiply(self, factor: int, carry: int) -> None:
        for at in range(self.count):
            carry += self.limbs[at] * factor
            self.limbs[at], carry = carry & LIMB, carry >> LIMB_BITS
        while carry:
            self.limbs[self.count], carry = carry & LIMB, carry >> LIMB_BITS
            self.count += 1

    def divide(self, divisor: int) -> int:
        """Gives the remainder."""
        rest = 0
        for at in range(self.count - 1, -1, -1):
            whole = rest << LIMB_BITS | self.limbs[at]
            self.limbs[at] = whole // divisor
            rest = whole - self.limbs[at] * divisor
        while self.count and not self.limbs[self.count - 1]:
            self.count -= 1
        return rest

    def scale(self, base: int, power: int) -> bool:
        """Says whether anything was rounded off."""
        is_rounded, left = False, abs(power)
        while left:
            factor = 1
            while left and factor * base <= LIMB:
                factor, left = factor * base, left - 1
            if power > 0:
                self.multiply(factor, 0)
            else:
                is_rounded |= self.divide(factor) != 0
        return is_rounded

    def scaled(self, number: int, twos: int, tens: int) -> int:
        """`number * 2**twos * 10**tens`, rounded down, and made odd if that was not exact."""
        self.count = 0
        self.multiply(1, number)
        self.scale(2, max(twos, 0))
        is_rounded = self.scale(10, tens) | self.scale(2, min(twos, 0))
        result = 0
        for at in range(self.count - 1, -1, -1):
            result = result << LIMB_BITS | self.limbs[at]
        return result | is_rounded

    def value(self, digits: int, tens: int) -> float:
        if not digits or tens < -MAX_TENS:
            return 0.0
        if tens > MAX_TENS:
            return math.inf
        twos = 60 - (float_bits(float(digits)) >> FRACTION_BITS) + BIAS - (tens * 217706 >> 16)
        half = max(min(twos >> 1, BIAS - 1), 1 - BIAS)
        value = self.scaled(digits, twos, tens) * bits_float((BIAS - half) << FRACTION_BITS)
        return value * bits_float((BIAS + half - twos) << FRACTION_BITS)

    def shorten(self, value: float) -> None:
        """Find few digits that read back as this positive float."""
        bits = float_bits(value)
        number, twos = bits & (1 << FRACTION_BITS) - 1, max(bits >> FRACTION_BITS, 1) - BIAS
        number |= (bits >> FRACTION_BITS != 0) << FRACTION_BITS
        while not number >> FRACTION_BITS:
            number, twos = 2 * number, twos - 1
        tens = (twos * 78913 >> 18) - 17
        exact, unit = self.scaled(number, twos - FRACTION_BITS, -tens), 1000
        self.tens = tens + 3
        while True:
            self.digits = (exact + unit // 2) // unit
            if unit == 1 or self.value(self.digits, self.tens) == value:
                break
            unit, self.tens = unit // 10, self.tens - 1
        while self.digits % 10 == 0:
            self.digits, self.tens = self.digits // 10, self.tens + 1
